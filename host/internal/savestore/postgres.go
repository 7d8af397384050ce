package savestore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/runtime/save"
)

const (
	// A fleet multiplies these, and PostgreSQL takes 100 connections by default.
	maxPostgresConnections = 4
	maxPostgresIdleTime    = time.Minute
	// schemaLock is "gamehost" in ASCII.
	schemaLock = 0x67616d65686f7374
)

type postgres struct{}

// Postgres returns the store in the database at a URL.
func Postgres(at config.SaveStore) (*Store, error) {
	if err := at.Check(); err != nil {
		return nil, fmt.Errorf("saves.store %w", err)
	}
	settings, err := pgx.ParseConfig(string(at))
	if err != nil {
		// The driver's error quotes the URL.
		return nil, fmt.Errorf("saves.store: the URL of %s has a port or a parameter that PostgreSQL does not take, or names a file that cannot be read", at)
	}
	if settings.RuntimeParams["application_name"] == "" {
		settings.RuntimeParams["application_name"] = "gamehost"
	}
	db := stdlib.OpenDB(*settings)
	db.SetMaxOpenConns(maxPostgresConnections)
	db.SetMaxIdleConns(maxPostgresConnections)
	db.SetConnMaxIdleTime(maxPostgresIdleTime)
	return newStore(db, postgres{}, at.String()), nil
}

func (postgres) exists() (bool, error) { return true, nil }

func (postgres) prepare(ctx context.Context, db *sql.DB) error {
	var encoding string
	err := db.QueryRowContext(ctx, `SHOW server_encoding`).Scan(&encoding)
	if err == nil && encoding != "UTF8" && encoding != "SQL_ASCII" {
		err = fmt.Errorf("%w: its encoding, %s, cannot hold every player's text; create the database with ENCODING 'UTF8'", save.ErrUnusable, encoding)
	}
	return err
}

func (postgres) lockSchema(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1)`, int64(schemaLock))
	return err
}

// It reads the catalogue itself: to_regclass may answer from a cache that predates the lock.
func (postgres) hasTableQuery() string {
	return `SELECT COUNT(*) FROM pg_catalog.pg_tables WHERE tablename = $1 AND schemaname = ANY (current_schemas(false))`
}

func (postgres) isHopeless(err error) bool {
	const badLogin, noSuchDatabase, notAllowed = "28", "3D000", "42501"
	var failure *pgconn.PgError
	return errors.As(err, &failure) &&
		(strings.HasPrefix(failure.Code, badLogin) || failure.Code == noSuchDatabase || failure.Code == notAllowed)
}
