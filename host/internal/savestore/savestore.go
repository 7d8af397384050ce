// Package savestore holds the save stores that last, SQLite and PostgreSQL. They share their tables and their SQL.
package savestore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/gamehost/gamehost/internal/storage"
	"github.com/gamehost/gamehost/runtime/save"
)

// dialect is all that the two databases do differently.
type dialect interface {
	// exists reports whether there may be something to read. It makes nothing.
	exists() (bool, error)
	// prepare runs before the tables are written to, once the store is known not to be newer.
	prepare(ctx context.Context, db *sql.DB) error
	// lock keeps other servers from taking the same lock until the transaction ends.
	lock(ctx context.Context, tx *sql.Tx, id lockID) error
	// nowMillis is an expression for the store's clock, in milliseconds since 1970.
	nowMillis() string
	// hasTableQuery counts the tables named $1.
	hasTableQuery() string
	// isHopeless tells the errors that waiting does not mend.
	isHopeless(err error) bool
	// checkWritable looks for what would fail every write, as far as that can be seen without one. It makes nothing.
	checkWritable(ctx context.Context, db *sql.DB) error
	// isMisconfigured tells the errors of a trial write that only an operator can mend.
	isMisconfigured(err error) bool
	// beginWrite has the transaction's commit wait for the disk, and its locks not outlast a host that stalls.
	beginWrite(ctx context.Context, tx *sql.Tx) error
	// guard runs one use of the store. It fails if what the use wrote may not be where the next host will look.
	guard(ctx context.Context, s *Store, use func() error) error
}

// Store is a save.Store in a database. It connects when it is first used, and makes nothing until the first write.
type Store struct {
	db      *sql.DB
	dialect dialect
	// name is safe to log.
	name       string
	migrations []string
	// setUp holds a token that says whether the tables are known to be current. Its holder may migrate.
	setUp chan bool
	log   *slog.Logger
	// rangeSize is that of ranges.go. Tests lower it.
	rangeSize int
	// tidiedAt is in seconds since 1970.
	tidiedAt atomic.Int64
}

func newStore(db *sql.DB, d dialect, name string) *Store {
	s := &Store{db: db, dialect: d, name: name, migrations: migrations, setUp: make(chan bool, 1), log: slog.New(slog.DiscardHandler)}
	s.rangeSize = defaultRangeSize
	s.setUp <- false
	return s
}

// Close releases the connections. For SQLite it folds the log into the one file.
func (s *Store) Close() error {
	// The guard puts back a file that was deleted since the last use.
	err := s.use(context.Background(), func() error { return nil })
	return errors.Join(err, s.explain(s.db.Close()))
}

func (s *Store) use(ctx context.Context, work func() error) error {
	return s.explain(s.dialect.guard(ctx, s, work))
}

// Check reports whether the store can be used, and migrates an older one. An error that wraps
// save.ErrUnusable will not pass by itself.
func (s *Store) Check(ctx context.Context) error {
	return s.use(ctx, func() error {
		_, err := s.ready(ctx, false)
		return err
	})
}

// Load implements save.Store.
func (s *Store) Load(ctx context.Context, key save.Key) (record save.Record, err error) {
	err = s.use(ctx, func() (err error) {
		record, err = s.load(ctx, key)
		return err
	})
	if err != nil {
		return save.Record{}, err
	}
	return record, nil
}

func (s *Store) load(ctx context.Context, key save.Key) (record save.Record, err error) {
	if ready, err := s.ready(ctx, false); !ready {
		return record, err
	}
	err = s.db.QueryRowContext(ctx, `SELECT revision, version, data FROM gamehost_saves WHERE name = $1 AND slot = $2`, key.Name, key.Slot).
		Scan(&record.Revision, &record.Version, &record.Data)
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	// Versions only rise, so one that is current now was current for the read.
	if newer := s.requireCurrent(ctx, s.db); err == nil || errors.Is(newer, save.ErrUnusable) {
		err = newer
	}
	if err == nil && record.Data != nil && record.Revision == 0 {
		err = fmt.Errorf("%w: %s has the revision 0, which stands for no record", save.ErrUnusable, key)
	}
	return record, err
}

// Swap implements save.Store.
func (s *Store) Swap(ctx context.Context, key save.Key, old save.Revision, record save.Record) error {
	if old == 0 && record.Revision == 0 {
		found, err := s.Load(ctx, key)
		if found.Revision != 0 {
			return save.ErrConflict
		}
		return err
	}
	return s.write(ctx, nil, func(tx *sql.Tx) error { return swapIn(ctx, tx, key, old, record) })
}

func swapIn(ctx context.Context, tx *sql.Tx, key save.Key, old save.Revision, record save.Record) error {
	if old == 0 && record.Revision == 0 {
		var found int
		err := tx.QueryRowContext(ctx, `SELECT COUNT(*) FROM gamehost_saves WHERE name = $1 AND slot = $2`, key.Name, key.Slot).Scan(&found)
		if found > 0 {
			return save.ErrConflict
		}
		return err
	}
	query, args := swapStatement(key, old, record)
	changed, err := countRows(tx.ExecContext(ctx, query, args...))
	if err == nil && changed == 0 {
		return save.ErrConflict
	}
	return err
}

func swapStatement(key save.Key, old save.Revision, record save.Record) (query string, args []any) {
	if record.Revision == 0 {
		return `DELETE FROM gamehost_saves WHERE name = $1 AND slot = $2 AND revision = $3`, []any{key.Name, key.Slot, int64(old)}
	}
	args = []any{key.Name, key.Slot, int64(record.Revision), record.Version, string(record.Data), time.Now().Unix()}
	if old == 0 {
		return `INSERT INTO gamehost_saves (name, slot, revision, version, data, saved_at) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (name, slot) DO NOTHING`, args
	}
	return `UPDATE gamehost_saves SET revision = $3, version = $4, data = $5, saved_at = $6
		WHERE name = $1 AND slot = $2 AND revision = $7`, append(args, int64(old))
}

func (s *Store) explain(err error) error {
	switch {
	case err == nil || errors.Is(err, save.ErrConflict) || errors.Is(err, storage.ErrLeaseLost) || errors.Is(err, storage.ErrOtherOrder):
		return err
	case s.dialect.isHopeless(err):
		return fmt.Errorf("%s: %w: %w", s.name, save.ErrUnusable, err)
	}
	return fmt.Errorf("%s: %w", s.name, err)
}
