package savestore

import (
	"context"
	"database/sql"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/gamehost/gamehost/internal/storage"
)

// lockID names what a transaction must have to itself. Two things may share one, and then only wait for each other.
type lockID int64

const (
	// schemaLock is "gamehost" in ASCII.
	schemaLock lockID = 0x67616d65686f7374
	tidyLock          = schemaLock + 1
)

func saveLock(key storage.Key) lockID {
	return lockID(xxhash.Sum64String("save\x00" + key.Name + "\x00" + key.Slot))
}

func boardLock(board storage.Board) lockID {
	return lockID(xxhash.Sum64String("board\x00" + board.Name + "\x00" + board.Period))
}

// write runs work in a durable transaction that holds the locks. It makes the tables if there are none.
func (s *Store) write(ctx context.Context, locks []lockID, work func(*sql.Tx) error) error {
	return s.use(ctx, func() error {
		if _, err := s.ready(ctx, true); err != nil {
			return err
		}
		return s.transact(ctx, writing, func(tx *sql.Tx) error {
			if err := s.dialect.beginWrite(ctx, tx); err != nil {
				return err
			}
			if err := s.requireCurrent(ctx, tx); err != nil {
				return err
			}
			// All hosts lock in one order, so none deadlock.
			for _, lock := range slices.Sorted(slices.Values(locks)) {
				if err := s.dialect.lock(ctx, tx, lock); err != nil {
					return err
				}
			}
			return work(tx)
		})
	})
}

// read runs work on the store as it is at one moment. It does not run work if there are no tables.
func (s *Store) read(ctx context.Context, work func(*sql.Tx) error) error {
	return s.use(ctx, func() error {
		if ready, err := s.ready(ctx, false); !ready {
			return err
		}
		return s.transact(ctx, reading, func(tx *sql.Tx) error {
			if err := s.requireCurrent(ctx, tx); err != nil {
				return err
			}
			return work(tx)
		})
	})
}

var (
	// A write must see what was committed while it waited for a lock, whatever the database's default level is.
	writing = &sql.TxOptions{Isolation: sql.LevelReadCommitted}
	reading = &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}
)

func (s *Store) transact(ctx context.Context, options *sql.TxOptions, work func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	if err = work(tx); err != nil {
		_ = tx.Rollback() // work's error says more, and a connection that cannot roll back is dropped
		return err
	}
	return tx.Commit()
}

func countRows(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// queryAll reads every row of a query. Fields returns where the columns of one row go.
func queryAll[T any](ctx context.Context, tx *sql.Tx, fields func(*T) []any, query string, args ...any) (all []T, err error) {
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}
