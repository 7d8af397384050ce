package session

import (
	"bytes"
	"time"
)

// A peer is taken to be paused for this long after its last mark, unless a message comes first.
const pauseMarkLasts = time.Second

// hold is the state of KeepAlive.
type hold struct {
	isActive bool
	// reliable has the messages that wait for the next Receive, and size adds up what they cost.
	reliable [][]byte
	size     int

	peerPausedUntil time.Duration
}

// KeepAlive stands in for Receive and Flush while the owner is held up in the middle of a frame, as by a
// debugger. It may be called anywhere but in a Handler. passed is the time since the last call.
//
// With a nil handler, reliable messages wait for the next Receive, and unreliable ones are thrown away.
// Notices always wait. A server's Conn also tells the client that the game is paused.
func (c *Conn) KeepAlive(passed time.Duration, handler Handler) {
	if handler == nil {
		handler = (*holder)(c)
	}
	c.hold.isActive = true
	c.clock.now += min(passed, maxClockStep)
	c.Receive(c.clock.outside, handler)
	c.Flush(c.clock.outside)
	c.hold.isActive = false
}

// IsPeerPaused reports whether the server says that its game stands still.
func (c *Conn) IsPeerPaused() bool {
	return c.phase == phaseOpen && c.clock.now < c.hold.peerPausedUntil
}

func (c *Conn) notePauseMark(isMarked bool) {
	if isMarked {
		c.hold.peerPausedUntil = c.clock.now + pauseMarkLasts
	}
}

func (c *Conn) deliverHeld(handler Handler) {
	if c.hold.isActive || c.hold.reliable == nil {
		return
	}
	held := c.hold.reliable
	c.hold.reliable, c.hold.size = nil, 0
	for _, message := range held {
		if c.phase != phaseClosed {
			handler.OnReliable(message)
		}
	}
}

// holder is the Handler of a KeepAlive that was given none.
type holder Conn

func (h *holder) OnReliable(message []byte) {
	const overhead = 32
	h.hold.size += len(message) + overhead
	if h.hold.size > h.config.MaxIncoming {
		(*Conn)(h).end(Violation, "too many reliable messages came while the game was paused")
		return
	}
	h.hold.reliable = append(h.hold.reliable, bytes.Clone(message))
}

func (*holder) OnUnreliable(uint64, []byte) {}
func (*holder) OnDelivered(uint64)          {}
func (*holder) OnLost(uint64)               {}
