//go:build !js

package peer

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/gamehost/gamehost/host/internal/bus"
	"github.com/gamehost/gamehost/internal/ratelimit"
	"github.com/gamehost/gamehost/internal/tape"
	"github.com/gamehost/gamehost/runtime/engine"
)

// The limits on the messages of one room.
const (
	messagesPerSecond, messageBurst = 100, 500
	maxTopics                       = 10_000
	maxWaitingMessages              = 2048
	messagesPerFrame                = 256
)

const (
	messagesPlace = "message"
	// sweepFrames is how often topics that nobody listens to any more are given up.
	sweepFrames = 60
)

// mailbox is behind Rooms.Publish and Rooms.Subscribe. In a replay it has no bus, and takes its messages from the tape.
type mailbox struct {
	s      *Server
	topics map[string]*subscription
	// now is the sum of the frames' seconds.
	now  float64
	rate ratelimit.Bucket

	// The bus writes these from other goroutines.
	mutex   sync.Mutex
	waiting []message
	dropped int
}

type subscription struct {
	listeners engine.Event
	cancel    func()
}

// message is stored in recordings, so its fields are never renamed.
type message struct{ Topic, JSON string }

func newMailbox(s *Server) *mailbox {
	return &mailbox{s: s, topics: map[string]*subscription{}, rate: ratelimit.New(messagesPerSecond, messageBurst)}
}

// Publish sends a JSON text to every room that subscribes to a topic, this one too.
func (m *mailbox) Publish(topic, text string) error {
	_, err := askOrFail(m.s.tape, "publish", func() (bool, error) {
		if !m.rate.Take(m.now) {
			return false, fmt.Errorf("this room has published more than %d messages a second", messagesPerSecond)
		}
		if m.s.tape.IsPlaying() {
			return true, nil
		}
		return true, m.s.settings.Bus.Publish(bus.ScriptTopic(topic), []byte(text))
	})
	return err
}

// Topic returns the event that is broadcast with the value of each message of a topic.
func (m *mailbox) Topic(topic string) (*engine.Event, error) {
	if m.topics[topic] == nil {
		if len(m.topics) == maxTopics {
			return nil, engine.TooManyError{Things: "topics with subscribers", Limit: maxTopics}
		}
		added := &subscription{cancel: func() {}}
		if !m.s.tape.IsPlaying() {
			added.cancel = m.s.settings.Bus.Subscribe(bus.ScriptTopic(topic), func(payload []byte) { m.receive(message{topic, string(payload)}) })
		}
		m.topics[topic] = added
	}
	return &m.topics[topic].listeners, nil
}

func (m *mailbox) receive(arrived message) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if len(m.waiting) < maxWaitingMessages {
		m.waiting = append(m.waiting, arrived)
	} else {
		m.dropped++
		m.s.settings.Bus.CountDropped()
	}
}

// step delivers the messages that have come, at the start of a frame.
func (m *mailbox) step(seconds float64) {
	m.now += seconds
	if len(m.topics) == 0 {
		return
	}
	for _, next := range m.take() {
		var value any
		if s := m.topics[next.Topic]; s != nil && json.Unmarshal([]byte(next.JSON), &value) == nil {
			s.listeners.Broadcast(value)
		}
	}
	if m.s.frames%sweepFrames == 0 {
		m.sweep()
		m.reportDropped()
	}
}

func (m *mailbox) take() []message {
	if m.s.tape.IsPlaying() {
		return tape.Notes[message](m.s.tape, messagesPlace)
	}
	m.mutex.Lock()
	count := min(len(m.waiting), messagesPerFrame)
	taken := slices.Clone(m.waiting[:count])
	m.waiting = slices.Delete(m.waiting, 0, count)
	m.mutex.Unlock()
	for _, next := range taken {
		m.s.tape.Note(messagesPlace, next)
	}
	return taken
}

func (m *mailbox) sweep() {
	for topic, s := range m.topics {
		if !s.listeners.IsBound() {
			s.cancel()
			delete(m.topics, topic)
		}
	}
	// What still waits for such a topic must not reach whoever subscribes to it later.
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.waiting = slices.DeleteFunc(m.waiting, func(next message) bool { return m.topics[next.Topic] == nil })
}

func (m *mailbox) reportDropped() {
	m.mutex.Lock()
	dropped := m.dropped
	m.dropped = 0
	m.mutex.Unlock()
	if dropped > 0 {
		m.s.settings.Log.Warn("messages came faster than this room takes them, and some were dropped", "category", "messages", "dropped", dropped)
	}
}

func (m *mailbox) close() {
	for _, s := range m.topics {
		s.cancel()
	}
}
