package savestore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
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
	// After a failover the database's name leads to another machine, which only a new connection finds.
	maxPostgresLifetime = 5 * time.Minute
)

// PostgreSQL's error codes. Those of two characters stand for a whole class.
const (
	badLogin          = "28"
	noSuchDatabase    = "3D000"
	notAllowed        = "42501"
	readOnly          = "25006"
	noSchema          = "3F000"
	unknownParameter  = "42704"
	badParameterValue = "22023"
	fixedParameter    = "55P02"
	protocolViolation = "08P01"
)

type postgres struct{}

// Postgres returns the store in the database at a URL.
func Postgres(at config.SaveStore) (*Store, error) {
	settings, err := PostgresSettings("saves.store", at)
	if err != nil {
		return nil, err
	}
	db := stdlib.OpenDB(*settings)
	db.SetMaxOpenConns(maxPostgresConnections)
	db.SetMaxIdleConns(maxPostgresConnections)
	db.SetConnMaxIdleTime(maxPostgresIdleTime)
	db.SetConnMaxLifetime(maxPostgresLifetime)
	return newStore(db, postgres{}, at.String()), nil
}

// PostgresSettings reads a URL. Its errors name the config's key, and never the password.
func PostgresSettings(key string, at config.SaveStore) (*pgx.ConnConfig, error) {
	if err := at.Check(); err != nil {
		return nil, fmt.Errorf("%s %w", key, err)
	}
	settings, err := pgx.ParseConfig(string(at))
	if err != nil {
		// The driver's error quotes the URL.
		return nil, fmt.Errorf("%s: the URL of %s has a port or a parameter that PostgreSQL does not take, or names a file that cannot be read", key, at)
	}
	if err := applyClientParameters(&settings.Config); err != nil {
		return nil, fmt.Errorf("%s: in the URL of %s, %w", key, at, err)
	}
	if !strings.Contains(string(at), "default_query_exec_mode=") {
		// The driver's default names its prepared statements, and PgBouncer mixes up those of its clients.
		settings.DefaultQueryExecMode = pgx.QueryExecModeExec
	}
	// A connection to a primary that has become a standby would fail for ever. False closes it.
	keepsConnection := settings.OnPgError
	settings.OnPgError = func(conn *pgconn.PgConn, failure *pgconn.PgError) bool {
		return failure.Code != readOnly && keepsConnection(conn, failure)
	}
	isAnotherServer := func(other *pgconn.FallbackConfig) bool {
		return other.Host != settings.Host || other.Port != settings.Port
	}
	if settings.ValidateConnect == nil && slices.ContainsFunc(settings.Fallbacks, isAnotherServer) {
		settings.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	}
	return settings, nil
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

// These locks end with the transaction, so they work through a pooler.
func (postgres) lock(ctx context.Context, tx *sql.Tx, id lockID) error {
	_, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1)`, int64(id))
	return err
}

func (postgres) nowMillis() string {
	return `CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)`
}

// It reads the catalogue itself: to_regclass may answer from a cache that predates the lock.
func (postgres) hasTableQuery() string {
	return `SELECT COUNT(*) FROM pg_catalog.pg_tables WHERE tablename = $1 AND schemaname = ANY (current_schemas(false))`
}

func (p postgres) checkWritable(ctx context.Context, db *sql.DB) error { return p.prepare(ctx, db) }

// beginWrite overrides a database or a role that has synchronous_commit off, and leaves its stronger values alone.
// It also has the server end the transaction of a host that stalls in it, whose locks would keep the others from its saves.
func (postgres) beginWrite(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, `SELECT set_config('idle_in_transaction_session_timeout', '2s', true),
		CASE WHEN current_setting('synchronous_commit') = 'off' THEN set_config('synchronous_commit', 'on', true) END`)
	return err
}

// The server answers for its own files.
func (postgres) guard(_ context.Context, _ *Store, use func() error) error { return use() }

func (postgres) isHopeless(err error) bool { return hasCode(err, badLogin, noSuchDatabase, notAllowed) }

func (postgres) isMisconfigured(err error) bool {
	if hasCode(err, protocolViolation) {
		// PgBouncer gives all its refusals this one code, those that pass too.
		lasting := []string{"authentication failed", "no such database", "no such user", "unsupported startup parameter"}
		return slices.ContainsFunc(lasting, func(words string) bool { return strings.Contains(err.Error(), words) })
	}
	return hasCode(err, readOnly, noSchema, unknownParameter, badParameterValue, fixedParameter)
}

func hasCode(err error, codes ...string) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && slices.ContainsFunc(codes, func(code string) bool { return strings.HasPrefix(failure.Code, code) })
}
