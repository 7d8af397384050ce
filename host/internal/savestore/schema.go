package savestore

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/gamehost/gamehost/runtime/save"
)

// migrations[n] takes a store from version n to the next, in SQL that both databases read.
// Add to the end, and never edit one that has been released.
var migrations = []string{`
	CREATE TABLE gamehost_schema (version INTEGER NOT NULL);
	INSERT INTO gamehost_schema (version) VALUES (0);
	CREATE TABLE gamehost_saves (
		name     TEXT    NOT NULL,
		slot     TEXT    NOT NULL,
		revision BIGINT  NOT NULL,
		version  INTEGER NOT NULL,
		data     TEXT    NOT NULL,
		saved_at BIGINT  NOT NULL,
		PRIMARY KEY (name, slot)
	)`, `
	CREATE TABLE gamehost_hosts (host BIGINT NOT NULL PRIMARY KEY, expires_at BIGINT NOT NULL);
	CREATE TABLE gamehost_claims (
		name       TEXT    NOT NULL,
		slot       TEXT    NOT NULL,
		place      INTEGER NOT NULL,
		lease      BIGINT  NOT NULL,
		host       BIGINT  NOT NULL,
		lease_time BIGINT  NOT NULL,
		deadline   BIGINT  NOT NULL,
		expires_at BIGINT  NOT NULL,
		PRIMARY KEY (name, slot, place)
	);
	CREATE INDEX gamehost_claims_by_host ON gamehost_claims (host);
	CREATE TABLE gamehost_receipts (receipt BIGINT NOT NULL PRIMARY KEY, made_at BIGINT NOT NULL);
	CREATE INDEX gamehost_receipts_by_age ON gamehost_receipts (made_at);
	CREATE TABLE gamehost_boards (
		board        TEXT    NOT NULL,
		period       TEXT    NOT NULL,
		lowest_first BOOLEAN NOT NULL,
		turn         BIGINT  NOT NULL,
		PRIMARY KEY (board, period)
	);
	CREATE TABLE gamehost_scores (
		board    TEXT             NOT NULL,
		period   TEXT             NOT NULL,
		id       TEXT             NOT NULL,
		score    DOUBLE PRECISION NOT NULL,
		data     TEXT             NOT NULL,
		sort_key BYTEA            NOT NULL,
		PRIMARY KEY (id, board, period)
	);
	CREATE UNIQUE INDEX gamehost_scores_by_rank ON gamehost_scores (board, period, sort_key);
	CREATE TABLE gamehost_ranges (
		board     TEXT    NOT NULL,
		period    TEXT    NOT NULL,
		first_key BYTEA   NOT NULL,
		entries   INTEGER NOT NULL,
		PRIMARY KEY (board, period, first_key)
	)`,
}

type querier interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// ready reports whether the tables are there and current. It migrates older ones, and makes them only for a writer.
func (s *Store) ready(ctx context.Context, forWriter bool) (isReady bool, err error) {
	select {
	case isReady = <-s.setUp:
	case <-ctx.Done():
		return false, ctx.Err()
	}
	defer func() { s.setUp <- isReady }()
	if isReady {
		return true, nil
	}
	exists, err := s.dialect.exists()
	version := 0
	if exists {
		version, err = s.versionIfAny(ctx, s.db)
	}
	if err != nil || version == 0 && !forWriter {
		return false, err
	}
	if err = s.dialect.prepare(ctx, s.db); err == nil && version < len(s.migrations) {
		err = s.transact(ctx, writing, func(tx *sql.Tx) error { return s.migrate(ctx, tx) })
	}
	return err == nil, err
}

// forgetSetUp has the next use look at the tables again.
func (s *Store) forgetSetUp() {
	<-s.setUp
	s.setUp <- false
}

// CheckWritable tries each sort of write and rolls it back, so the store stays as it was.
// An error that wraps save.ErrUnusable will not pass by itself.
func (s *Store) CheckWritable(ctx context.Context) error {
	return s.use(ctx, func() error {
		err := s.tryWrites(ctx)
		if err != nil && s.dialect.isMisconfigured(err) && !s.dialect.isHopeless(err) {
			return fmt.Errorf("%w: %w", save.ErrUnusable, err)
		}
		return err
	})
}

func (s *Store) tryWrites(ctx context.Context) error {
	if err := s.dialect.checkWritable(ctx, s.db); err != nil {
		return err
	}
	if exists, err := s.dialect.exists(); !exists {
		return err
	}
	tx, err := s.db.BeginTx(ctx, writing)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // a connection that cannot roll back is dropped
	version, err := s.versionIfAny(ctx, tx)
	if err == nil && version < len(s.migrations) {
		err = s.migrate(ctx, tx)
	}
	if err != nil {
		return err
	}
	// No save has an empty name, so this touches none.
	first, second := save.Record{Revision: 1, Data: []byte("{}")}, save.Record{Revision: 2, Data: []byte("{}")}
	var old save.Revision
	for _, record := range []save.Record{first, second, {}} {
		query, args := swapStatement(save.Key{}, old, record)
		if _, err := tx.ExecContext(ctx, query, args...); err != nil {
			return err
		}
		old = record.Revision
	}
	return nil
}

func (s *Store) migrate(ctx context.Context, tx *sql.Tx) error {
	if err := s.dialect.beginWrite(ctx, tx); err != nil {
		return err
	}
	if err := s.dialect.lock(ctx, tx, schemaLock); err != nil {
		return err
	}
	version, err := s.versionIfAny(ctx, tx)
	if err != nil {
		return err
	}
	for ; version < len(s.migrations); version++ {
		if _, err := tx.ExecContext(ctx, s.migrations[version]); err != nil {
			return fmt.Errorf("bringing its tables to version %d: %w", version+1, err)
		}
	}
	_, err = tx.ExecContext(ctx, `UPDATE gamehost_schema SET version = $1`, version)
	return err
}

// versionIfAny is 0 for a database that has none of the tables.
func (s *Store) versionIfAny(ctx context.Context, from querier) (int, error) {
	var tables int
	if err := from.QueryRowContext(ctx, s.dialect.hasTableQuery(), "gamehost_schema").Scan(&tables); err != nil || tables == 0 {
		return 0, err
	}
	return s.version(ctx, from)
}

// version refuses a newer store.
func (s *Store) version(ctx context.Context, from querier) (version int, err error) {
	err = from.QueryRowContext(ctx, `SELECT COALESCE(MAX(version), 0) FROM gamehost_schema`).Scan(&version)
	switch {
	case err == nil && version > len(s.migrations):
		err = fmt.Errorf("%w: a newer gamehost has brought it to version %d, and this one knows up to %d; upgrade gamehost",
			save.ErrUnusable, version, len(s.migrations))
	case err == nil && version < 1:
		err = fmt.Errorf("%w: its table gamehost_schema holds no version", save.ErrUnusable)
	}
	return version, err
}

// requireCurrent is asked with every call, since another server of a fleet may migrate the store at any time.
func (s *Store) requireCurrent(ctx context.Context, from querier) error {
	_, err := s.version(ctx, from)
	return err
}
