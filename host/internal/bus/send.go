package bus

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// maxBatch bounds the messages of one transaction.
	maxBatch = 256
	// A connection that has been idle for this long is tested first, since the database may have restarted.
	pingAfter = time.Second
)

var (
	errAway = errors.New("the database is away")
	errBusy = errors.New("too many messages are waiting for the database")
)

func (l *postgresLink) enqueue(topic Topic, payload []byte) error {
	if l.isAway.Load() {
		return errAway
	}
	// Scripts may fill half of the queue, which leaves the rest for the engine.
	if !topic.isEngine && len(l.queue) >= queueLength/2 {
		return errBusy
	}
	select {
	case l.queue <- envelope{From: l.id, IsEngine: topic.isEngine, Topic: []byte(topic.name), Payload: payload}:
		return nil
	default:
		return errBusy
	}
}

// sender is the connection that sends. Its conn is nil while there is none.
type sender struct {
	link     *postgresLink
	conn     *pgx.Conn
	channel  string
	lastUsed time.Time
}

func (l *postgresLink) keepSending() {
	s := sender{link: l}
	defer s.disconnect()
	for batch := l.nextBatch(); batch != nil; batch = l.nextBatch() {
		// A batch that fails is not sent again: it may have arrived, and nobody is to get a message twice.
		if err := s.send(batch); err != nil {
			l.isAway.Store(true)
			l.bus.dropped.Add(uint64(len(batch)))
			l.log.Warn("messages cannot be sent to other hosts; trying again", "error", err)
			if !s.reconnect() {
				return
			}
			l.isAway.Store(false)
			l.log.Info("messages are sent to other hosts again")
		}
	}
}

// nextBatch waits for messages. It returns nil once the bus is closing and none is left.
func (l *postgresLink) nextBatch() (batch []envelope) {
	select {
	case first := <-l.queue:
		batch = append(batch, first)
	case <-l.closing.Done():
	}
	for len(batch) < maxBatch && len(l.queue) > 0 {
		batch = append(batch, <-l.queue)
	}
	return batch
}

func (s *sender) send(batch []envelope) error {
	if s.conn != nil && time.Since(s.lastUsed) > pingAfter && ping(s.link.closed, s.conn) != nil {
		s.disconnect()
	}
	if s.conn == nil {
		if err := s.connect(); err != nil {
			return err
		}
	}
	texts := make([]string, len(batch))
	for i, message := range batch {
		message.Number = i
		text, err := json.Marshal(message)
		if err != nil {
			return err
		}
		texts[i] = string(text)
	}
	ctx, cancel := context.WithTimeout(s.link.closed, queryTimeout)
	defer cancel()
	_, err := s.conn.Exec(ctx, `SELECT pg_notify($1, message) FROM unnest($2::text[]) AS message`, s.channel, texts)
	s.lastUsed = time.Now()
	return err
}

// reconnect reports false if the bus is closed first. It drops what was queued, which is stale by then.
func (s *sender) reconnect() bool {
	s.disconnect()
	for retry := firstRetry; s.link.pause(retry); retry = min(2*retry, slowestRetry) {
		for len(s.link.queue) > 0 {
			<-s.link.queue
			s.link.bus.dropped.Add(1)
		}
		if s.connect() == nil {
			return true
		}
	}
	return false
}

func (s *sender) connect() (err error) {
	s.conn, s.channel, err = s.link.connectToStore(s.link.closed)
	return err
}

func (s *sender) disconnect() {
	if s.conn != nil {
		disconnect(s.conn)
		s.conn = nil
	}
}
