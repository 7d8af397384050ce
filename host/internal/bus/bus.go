// Package bus carries messages by topic: between the rooms of a process and, with a PostgreSQL store, between
// the hosts that share their saves.
//
// A subscriber gets a message at most once, and gets those of one publisher in order. Nothing is stored, so
// a host that is not listening at that moment never gets it. Whoever needs an answer must wait for one, with a timeout.
package bus

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gamehost/gamehost/internal/rooms"
)

// With these limits, a message still fits the 8,000 bytes of a NOTIFY when it is written as base64.
const (
	// MaxPayload is the most bytes that a message holds.
	MaxPayload = 5 << 10
	// MaxTopic is the most bytes that a topic's name has.
	MaxTopic = rooms.MaxTopic
)

var (
	// ErrTooLarge is for a message past MaxPayload or MaxTopic. Nobody got it.
	ErrTooLarge = errors.New("the message is too large")
	// ErrThisHostOnly is for a message that the subscribers in this process got, and that other hosts will not get.
	ErrThisHostOnly = errors.New("the message reached only the rooms of this host")
)

// Topic names what a message is about. The topics of scripts and of the engine never meet, whatever their names.
type Topic struct {
	name     string
	isEngine bool
}

// ScriptTopic is a topic whose name a script chose.
func ScriptTopic(name string) Topic { return Topic{name: name} }

// EngineTopic is a topic that no script can publish to or hear.
func EngineTopic(name string) Topic { return Topic{name: name, isEngine: true} }

// Bus is safe for concurrent use.
type Bus struct {
	// link is nil unless messages cross hosts.
	link *postgresLink

	mutex sync.Mutex
	// A list is replaced and never changed, so that messages are delivered without the mutex.
	subscribers map[Topic][]*subscriber

	published, received, dropped atomic.Uint64
}

type subscriber struct{ deliver func(payload []byte) }

// New returns a bus for one process. It starts no goroutine, so specs can use it.
func New() *Bus { return &Bus{subscribers: map[Topic][]*subscriber{}} }

// CrossesHosts reports whether the bus has a database through which other hosts hear it.
func (b *Bus) CrossesHosts() bool { return b.link != nil }

// Subscribe has deliver called with each message of a topic, those of this process too. Deliver runs on the
// goroutine that publishes, or on the one that reads the database. It must not block or change the payload, and may
// use the bus. A call that has begun may still run when cancel returns.
//
// The first subscription makes the host connect to the database, so messages from other hosts start a moment later.
func (b *Bus) Subscribe(topic Topic, deliver func(payload []byte)) (cancel func()) {
	added := &subscriber{deliver}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.subscribers[topic] = append(b.subscribers[topic], added)
	if b.link != nil {
		b.link.startListening()
	}
	return func() { b.unsubscribe(topic, added) }
}

func (b *Bus) unsubscribe(topic Topic, gone *subscriber) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	left := slices.DeleteFunc(slices.Clone(b.subscribers[topic]), func(s *subscriber) bool { return s == gone })
	if len(left) == 0 {
		delete(b.subscribers, topic)
	} else {
		b.subscribers[topic] = left
	}
}

// Publish delivers a message in this process before it returns, and queues it for the other hosts. It never waits.
// The caller must not change the payload afterwards. An error wraps ErrTooLarge or ErrThisHostOnly.
func (b *Bus) Publish(topic Topic, payload []byte) error {
	if len(payload) > MaxPayload {
		return fmt.Errorf("%w: it has %d bytes, and the limit is %d", ErrTooLarge, len(payload), MaxPayload)
	}
	if len(topic.name) > MaxTopic {
		return fmt.Errorf("%w: its topic has %d bytes, and the limit is %d", ErrTooLarge, len(topic.name), MaxTopic)
	}
	b.published.Add(1)
	var err error
	if b.link != nil {
		err = b.link.enqueue(topic, payload) // first, so that an answer from a subscriber here does not overtake it
	}
	b.deliver(topic, payload)
	if err != nil {
		b.dropped.Add(1)
		return fmt.Errorf("%w: %w", ErrThisHostOnly, err)
	}
	return nil
}

func (b *Bus) deliver(topic Topic, payload []byte) {
	b.mutex.Lock()
	subscribers := b.subscribers[topic]
	b.mutex.Unlock()
	for _, s := range subscribers {
		s.deliver(payload)
	}
}

// CountDropped is for a subscriber that had no space for a message.
func (b *Bus) CountDropped() { b.dropped.Add(1) }

// Stats are a bus's figures since it was made.
type Stats struct {
	// Published counts the messages of this process, and Received those of other hosts.
	Published, Received uint64
	// Dropped counts the messages that could not be sent to other hosts, or that a subscriber had no space for.
	Dropped uint64
	// Listening is set while messages from other hosts arrive.
	Listening bool
}

// Stats returns the figures.
func (b *Bus) Stats() Stats {
	return Stats{
		Published: b.published.Load(), Received: b.received.Load(), Dropped: b.dropped.Load(),
		Listening: b.link != nil && b.link.isListening.Load(),
	}
}

// Close gives the queued messages a moment to leave, and ends the connections to the database.
func (b *Bus) Close() {
	if b.link != nil {
		b.link.close()
	}
}
