package bus

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/savestore"
)

const (
	// queueLength bounds the messages that wait for the database.
	queueLength = 4096
	// queryTimeout bounds a login and each statement.
	queryTimeout = 5 * time.Second
	// The pause between two attempts to connect doubles, from the first of these to the second.
	firstRetry, slowestRetry = 50 * time.Millisecond, 2 * time.Second
	// closeTimeout is how long a host that stops waits for its last messages to leave.
	closeTimeout = time.Second
)

// postgresLink joins a bus to those of other hosts. One connection sends with NOTIFY, and another one hears with LISTEN.
// Neither is made before it is needed, so a game that has no messages takes no connections.
type postgresLink struct {
	bus *Bus
	log *slog.Logger
	// id tells this process's notifications from those of other hosts.
	id string
	// store is the database of the saves, and listenAt the way to it that LISTEN takes.
	store, listenAt *pgx.ConnConfig
	// probeTimeout is how long a new listener waits to hear itself.
	probeTimeout time.Duration

	queue chan envelope
	// isAway is set from a failure to send until the database answers again.
	isAway, isListening atomic.Bool

	startListening func()
	// closing ends when Close is called, and closed when it has waited enough.
	closing, closed         context.Context
	beginClose, finishClose context.CancelFunc
	goroutines              sync.WaitGroup
}

// envelope is the payload of a NOTIFY, as JSON. Hosts of different releases share a database, so only add to it.
type envelope struct {
	From string `json:"from"`
	// Number makes each notification of a transaction differ, since PostgreSQL merges those that are equal.
	Number   int    `json:"number"`
	IsEngine bool   `json:"engine,omitempty"`
	Topic    []byte `json:"topic"`
	Payload  []byte `json:"payload"`
}

// Open returns the bus of a host, which crosses hosts if the saves are in PostgreSQL. It does not connect yet.
func Open(settings config.Saves, log *slog.Logger) (*Bus, error) {
	b := New()
	if !settings.Store.IsPostgres() {
		return b, nil
	}
	store, err := savestore.PostgresSettings("saves.store", settings.Store)
	if err != nil {
		return nil, err
	}
	listenAt, err := savestore.PostgresSettings("saves.listen_url", cmp.Or(settings.ListenURL, settings.Store))
	if err != nil {
		return nil, err
	}
	l := &postgresLink{
		bus: b, log: log.With("category", "messages"), id: rand.Text(), store: store, listenAt: listenAt,
		probeTimeout: queryTimeout, queue: make(chan envelope, queueLength),
	}
	l.closing, l.beginClose = context.WithCancel(context.Background())
	l.closed, l.finishClose = context.WithCancel(context.Background())
	l.startListening = sync.OnceFunc(func() { l.goroutines.Go(l.keepListening) })
	l.goroutines.Go(l.keepSending)
	b.link = l
	return b, nil
}

func (l *postgresLink) close() {
	l.beginClose()
	defer time.AfterFunc(closeTimeout, l.finishClose).Stop()
	l.goroutines.Wait()
}

// The channels of a database are common to its schemas. So the channel is named for the schema that has the saves,
// or that will get them, and games whose saves are apart do not hear each other.
const channelQuery = `SELECT 'gamehost_' || COALESCE(
	(SELECT relnamespace FROM pg_catalog.pg_class WHERE oid = to_regclass('gamehost_schema')),
	(SELECT oid FROM pg_catalog.pg_namespace WHERE nspname = current_schema()))::text`

// connectToStore returns a connection that can NOTIFY, and the channel of this game.
func (l *postgresLink) connectToStore(ctx context.Context) (conn *pgx.Conn, channel string, err error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	if conn, err = pgx.ConnectConfig(ctx, l.store); err != nil {
		return nil, "", err
	}
	if err = conn.QueryRow(ctx, channelQuery).Scan(&channel); err != nil {
		disconnect(conn)
		return nil, "", fmt.Errorf("finding the schema of the saves: %w", err)
	}
	return conn, channel, nil
}

func disconnect(conn *pgx.Conn) {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	_ = conn.Close(ctx) // the socket is closed even if the goodbye fails
}

func ping(ctx context.Context, conn *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	return conn.Ping(ctx)
}

// pause reports false if the bus is closed first.
func (l *postgresLink) pause(d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-l.closing.Done():
		return false
	}
}
