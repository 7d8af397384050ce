package replication

import (
	"math/bits"
	"slices"
)

// echo is the last frame's worth of messages that held nothing but steps. Where players see the same
// actors in the same slots, the next connection can be sent those very bytes.
type echo struct {
	// source is nil when there is none. Its slots do not change while the others are served.
	source   *connection
	stepping bitset
	bytes    []byte
	messages []echoedMessage
	repeats  int32
}

type echoedMessage struct {
	end     int // in bytes
	carried *delivery
}

func (e *echo) suits(c *connection, stepping bitset) bool {
	if e.source == nil || e.source.epoch != c.epoch || !slices.Equal(e.stepping, stepping) {
		return false
	}
	return c.likeness.covers(c, e.source, stepping)
}

// likeness remembers which of a connection's slots hold the same entities as another's, until either changes.
type likeness struct {
	other                 uint32
	ownEdits, othersEdits uint64
	same                  bitset
}

func (l *likeness) covers(c, other *connection, wanted bitset) bool {
	if l.other != other.number || l.ownEdits != c.edits || l.othersEdits != other.edits {
		*l = likeness{other.number, c.edits, other.edits, l.same[:0]}
	}
	for i, word := range wanted {
		if i == len(l.same) {
			l.same = append(l.same, 0)
		}
		if unknown := word &^ l.same[i]; unknown != 0 {
			if !sameEntities(other.wordOfEntities(i), c.wordOfEntities(i), unknown) {
				return false
			}
			l.same[i] |= unknown
		}
	}
	return true
}

func (e *echo) start(c *connection, stepping bitset) {
	e.end()
	e.source, e.stepping = c, append(e.stepping[:0], stepping...)
}

func (e *echo) add(message []byte, carried *delivery) {
	e.bytes = append(e.bytes, message...)
	e.messages = append(e.messages, echoedMessage{len(e.bytes), carried})
}

// repeat sends the messages to another connection, and returns their size.
func (e *echo) repeat(c *connection) int {
	start := 0
	for _, m := range e.messages {
		carried := c.deliveries.start(m.carried.frame)
		carried.steps, carried.firstSlot = append(carried.steps, m.carried.steps...), m.carried.firstSlot
		c.deliveries.add(c.conn.SendUnreliable(e.bytes[start:m.end]), carried)
		start = m.end
	}
	e.repeats++
	return len(e.bytes)
}

// end counts the repeats to the steps, and empties the echo.
func (e *echo) end() {
	for i := 0; e.repeats > 0 && i < len(e.stepping); i++ {
		entities := e.source.wordOfEntities(i)
		for steps := e.stepping[i]; steps != 0; steps &= steps - 1 {
			entities[bits.TrailingZeros64(steps)&63].step.takers += e.repeats
		}
	}
	e.source, e.bytes, e.messages, e.repeats = nil, e.bytes[:0], emptied(e.messages), 0
}
