package bus

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// After this much silence the connection is tested, since one that the network has lost is silent too.
	silenceLimit = 15 * time.Second
	// deafRetry is the pause after errDeaf, which seldom passes by itself.
	deafRetry = time.Minute
	// probeChannel is where a new listener tests that it can hear.
	probeChannel = "gamehost_probe"
)

var errDeaf = errors.New("LISTEN hears nothing on this connection, as happens behind a pooler in transaction mode; " +
	"set saves.listen_url to the same database without the pooler, or through a pool in session mode")

func (l *postgresLink) keepListening() {
	retry, hasWarned := firstRetry, false
	for {
		conn, channel, err := l.listen()
		if err == nil {
			if hasWarned {
				l.log.Info("messages from other hosts arrive again")
			}
			retry, hasWarned = firstRetry, false
			l.isListening.Store(true)
			err = l.receive(conn, channel)
			l.isListening.Store(false)
			disconnect(conn)
		}
		switch {
		case l.closing.Err() != nil:
			return
		case errors.Is(err, errDeaf):
			l.log.Error("messages from other hosts do not arrive: " + err.Error())
			retry = deafRetry
		case !hasWarned:
			l.log.Warn("messages from other hosts do not arrive; trying again", "error", err)
		}
		hasWarned = true
		if !l.pause(retry) {
			return
		}
		retry = min(2*retry, slowestRetry)
	}
}

// listen returns a connection that hears the game's channel.
func (l *postgresLink) listen() (*pgx.Conn, string, error) {
	store, channel, err := l.connectToStore(l.closing)
	if err != nil {
		return nil, "", err
	}
	defer disconnect(store)
	ctx, cancel := context.WithTimeout(l.closing, 2*queryTimeout+l.probeTimeout)
	defer cancel()
	conn, err := pgx.ConnectConfig(ctx, l.listenAt)
	if err != nil {
		return nil, "", err
	}
	if err = l.probe(ctx, conn, store); err == nil {
		_, err = conn.Exec(ctx, "UNLISTEN "+probeChannel+"; LISTEN "+pgx.Identifier{channel}.Sanitize())
	}
	if err != nil {
		disconnect(conn)
		return nil, "", err
	}
	return conn, channel, nil
}

// probe tests that listener hears what store sends. A pooler in transaction mode accepts LISTEN, and then lends that
// session to its other clients. The probe has a channel of its own so that those never get the game's messages.
func (l *postgresLink) probe(ctx context.Context, listener, store *pgx.Conn) error {
	if _, err := listener.Exec(ctx, "LISTEN "+probeChannel); err != nil {
		return err
	}
	if _, err := store.Exec(ctx, `SELECT pg_notify($1, $2)`, probeChannel, l.id); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, l.probeTimeout)
	defer cancel()
	for {
		heard, err := listener.WaitForNotification(ctx)
		if pgconn.Timeout(err) {
			return errDeaf
		}
		if err != nil || heard.Payload == l.id {
			return err
		}
	}
}

// receive delivers the messages of other hosts until the connection fails or the bus closes.
func (l *postgresLink) receive(conn *pgx.Conn, channel string) error {
	for {
		ctx, cancel := context.WithTimeout(l.closing, silenceLimit)
		heard, err := conn.WaitForNotification(ctx)
		cancel()
		if pgconn.Timeout(err) {
			err = ping(l.closing, conn)
		} else if err == nil && heard.Channel == channel {
			l.deliver(heard.Payload)
		}
		if err != nil {
			return err
		}
	}
}

func (l *postgresLink) deliver(text string) {
	var message envelope
	if err := json.Unmarshal([]byte(text), &message); err != nil {
		l.log.Debug("a notification is not a message of gamehost", "error", err)
		return
	}
	if message.From != l.id {
		l.bus.received.Add(1)
		l.bus.deliver(Topic{name: string(message.Topic), isEngine: message.IsEngine}, message.Payload)
	}
}
