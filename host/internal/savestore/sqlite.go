package savestore

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	sqlitecodes "modernc.org/sqlite/lib"
)

type sqliteFile struct{ path string }

// SQLite returns the store in a file, which is made at the first write.
func SQLite(path string) (*Store, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// FULL syncs each commit. An immediate transaction waits for another process's, where a deferred one would fail.
	source := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
		RawQuery: "_pragma=busy_timeout(1000)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)&_txlock=immediate",
	}
	db, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	return newStore(db, sqliteFile{absolute}, path), nil
}

func (f sqliteFile) exists() (bool, error) {
	_, err := os.Stat(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

func (f sqliteFile) prepare(ctx context.Context, db *sql.DB) error {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o755); err != nil {
		return err
	}
	_, err := db.ExecContext(ctx, `PRAGMA journal_mode = WAL`)
	return err
}

// Every transaction holds the whole file.
func (sqliteFile) lockSchema(context.Context, *sql.Tx) error { return nil }

func (sqliteFile) hasTableQuery() string {
	return `SELECT COUNT(*) FROM sqlite_schema WHERE type = 'table' AND name = $1`
}

func (f sqliteFile) isHopeless(err error) bool {
	var failure *sqlite.Error
	if !errors.As(err, &failure) {
		return false
	}
	const primaryCode = 0xff
	switch failure.Code() & primaryCode {
	case sqlitecodes.SQLITE_NOTADB, sqlitecodes.SQLITE_CORRUPT:
		return true
	}
	info, err := os.Stat(f.path)
	return err == nil && info.IsDir()
}
