package lobby

import (
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/gamehost/gamehost/host/internal/bus"
	"github.com/gamehost/gamehost/internal/rooms"
)

// A message between directories may be larger than the bus carries, so it goes in parts. Each part starts with
// a random id of the message, the part's index, and the count of parts.
const (
	messageIDSize = 8
	partHeader    = messageIDSize + 2
	maxParts      = 128
	// The parts of a message that is still incomplete after this long are dropped.
	partLifetime = 30 * time.Second
)

// peers carries the messages between this host's directory and those of other hosts. It needs the lobby's mutex.
type peers struct {
	bus      *bus.Bus
	entrance func() rooms.Host
	// incomplete has the messages of which only the first parts have come, by id.
	incomplete map[string]*partialMessage
}

type partialMessage struct {
	text    []byte
	parts   int
	started time.Time
}

func hostTopic(name string) bus.Topic { return bus.EngineTopic("host " + name) }

// Entrance is part of directory.Peers.
func (p *peers) Entrance() rooms.Host { return p.entrance() }

// Send is part of directory.Peers.
func (p *peers) Send(host string, message []byte) error {
	const partSize = bus.MaxPayload - partHeader
	parts := slices.Collect(slices.Chunk(message, partSize))
	if len(parts) > maxParts {
		return fmt.Errorf("the party's names and options take %d KiB, and the limit is %d", len(message)>>10, maxParts*partSize>>10)
	}
	id := make([]byte, messageIDSize)
	_, _ = rand.Read(id) // it never fails
	for i, part := range parts {
		if err := p.bus.Publish(hostTopic(host), slices.Concat(id, []byte{byte(i), byte(len(parts))}, part)); err != nil {
			return err
		}
	}
	return nil
}

// assemble returns the message that a part completes, or nil. The bus keeps the parts of one sender in order.
func (p *peers) assemble(part []byte) []byte {
	if len(part) < partHeader {
		return nil
	}
	maps.DeleteFunc(p.incomplete, func(_ string, m *partialMessage) bool { return time.Since(m.started) > partLifetime })
	id, index, count := string(part[:messageIDSize]), int(part[messageIDSize]), int(part[messageIDSize+1])
	if index == 0 {
		p.incomplete[id] = &partialMessage{started: time.Now()}
	}
	m := p.incomplete[id]
	if m == nil || m.parts != index {
		return nil
	}
	m.text = append(m.text, part[partHeader:]...)
	m.parts++
	if m.parts < count {
		return nil
	}
	delete(p.incomplete, id)
	return m.text
}

// hearPeers gives the directory what other hosts send it, for as long as the bus is open.
func (l *Lobby) hearPeers(p *peers) {
	p.bus.Subscribe(hostTopic(l.config.Server.HostName), func(part []byte) {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		if message := p.assemble(part); message != nil {
			l.directory.Receive(message)
		}
	})
}
