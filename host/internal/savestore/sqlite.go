package savestore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"modernc.org/sqlite"
	sqlitecodes "modernc.org/sqlite/lib"
)

type sqliteFile struct {
	path string
	// turn is held during each use of the store, and guards held.
	turn chan struct{}
	held fileSet
}

// SQLite returns the store in a file, which is made at the first write.
func SQLite(path string) (*Store, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// SQLite keeps its log beside the file that a link leads to.
	if target, err := filepath.EvalSymlinks(absolute); err == nil {
		absolute = target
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
	return newStore(db, &sqliteFile{path: absolute, turn: make(chan struct{}, 1)}, path), nil
}

func (f *sqliteFile) exists() (bool, error) {
	_, err := os.Stat(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

func (f *sqliteFile) prepare(ctx context.Context, db *sql.DB) error {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o755); err != nil {
		return err
	}
	_, err := db.ExecContext(ctx, `PRAGMA journal_mode = WAL`)
	return err
}

// Every transaction holds the whole file.
func (*sqliteFile) lock(context.Context, *sql.Tx, lockID) error { return nil }

// The processes that share a file share a machine, and so a clock.
func (*sqliteFile) nowMillis() string { return `CAST(unixepoch('subsec') * 1000 AS INTEGER)` }

func (*sqliteFile) hasTableQuery() string {
	return `SELECT COUNT(*) FROM sqlite_schema WHERE type = 'table' AND name = $1`
}

// Every connection is opened with synchronous(FULL).
func (*sqliteFile) beginWrite(context.Context, *sql.Tx) error { return nil }

// checkWritable makes and removes a file where the first write will make the database, or its folder.
func (f *sqliteFile) checkWritable(context.Context, *sql.DB) error {
	if exists, err := f.exists(); exists || err != nil {
		return err
	}
	folder := filepath.Dir(f.path)
	for stat(folder) == nil && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
	}
	trial, err := os.CreateTemp(folder, ".gamehost-trial-")
	if err != nil {
		return fmt.Errorf("no file can be made in %s: %w", folder, errors.Unwrap(err))
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}

func (*sqliteFile) isMisconfigured(err error) bool {
	switch primaryCode(err) {
	case sqlitecodes.SQLITE_READONLY, sqlitecodes.SQLITE_CANTOPEN, sqlitecodes.SQLITE_PERM:
		return true
	}
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.ENOTDIR)
}

func (f *sqliteFile) isHopeless(err error) bool {
	switch primaryCode(err) {
	case sqlitecodes.SQLITE_OK:
		return false
	case sqlitecodes.SQLITE_NOTADB, sqlitecodes.SQLITE_CORRUPT:
		return true
	}
	info := stat(f.path)
	return info != nil && info.IsDir()
}

// primaryCode is SQLITE_OK for an error that is not SQLite's.
func primaryCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return sqlitecodes.SQLITE_OK
}
