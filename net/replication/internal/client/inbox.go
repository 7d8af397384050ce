package client

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/net/internal/ring"
	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
)

const (
	// Limits on the messages that wait while a client loads scripts. Past the first, it disconnects.
	// Past the second, it throws the unreliable ones away and asks for a resync.
	maxReliableBytes   = 128 << 20
	maxUnreliableBytes = 16 << 20
	// messageOverhead is about what a waiting message takes in memory, besides its bytes.
	messageOverhead = 128
)

// message is one whose header has been read.
type message struct {
	kind      uint64 // of a reliable one
	epoch     uint64 // of an unreliable one
	stamp     codec.Stamp
	body      bitio.Reader
	size      int
	arrivedAt float64
}

// inbox holds the server's messages until they are applied.
type inbox struct {
	reliable                       ring.Queue[message]
	unreliable                     []message
	reliableBytes, unreliableBytes int
	// largestReliable is the size of the largest since reliable was last empty. It does not count towards the limit.
	largestReliable int
	// long has the pieces so far of a message of longLength bytes. Between two such messages, longLength is 0.
	long       []byte
	longLength int
	// overflowed is set once unreliable messages were thrown away, until a resync is asked for.
	overflowed bool
	// failed is set once the client has given up on this server.
	failed bool
}

func (in *inbox) popReliable() *message {
	m := in.reliable.Pop()
	in.reliableBytes -= m.size
	return &m
}

func (in *inbox) popUnreliable() message {
	m := in.unreliable[0]
	in.unreliable[0] = message{}
	in.unreliable = in.unreliable[1:]
	in.unreliableBytes -= m.size
	return m
}

// sessionHandler is a client as its session sees it. It is a type of its own so that these methods
// are not among Client's public ones. They run no game code.
type sessionHandler Client

// newMessage keeps data.
func (h *sessionHandler) newMessage(data []byte) message {
	return message{body: bitio.NewReader(data), size: len(data) + messageOverhead, arrivedAt: h.now}
}

func (h *sessionHandler) OnReliable(data []byte) {
	var err error
	if h.inbox.longLength > 0 {
		err = h.addPiece(data)
	} else {
		err = h.addReliable(bytes.Clone(data))
	}
	if err != nil {
		(*Client)(h).fail(err.Error())
	}
}

func (h *sessionHandler) addReliable(data []byte) error {
	m, in := h.newMessage(data), &h.inbox
	m.kind = m.body.Uint()
	switch m.kind {
	case codec.MessageLong:
		in.longLength = m.body.Count(codec.MaxLong)
		if in.longLength == 0 {
			return fmt.Errorf("the server broke the protocol: a long message must have from 1 to %d bytes", codec.MaxLong)
		}
		return nil
	case codec.MessageBatch, codec.MessageLevel:
		m.stamp = codec.ReadStamp(&m.body)
	}
	if in.reliable.Len() == 0 {
		in.largestReliable = 0
	}
	in.reliable.Push(m)
	in.reliableBytes += m.size
	in.largestReliable = max(in.largestReliable, m.size)
	if in.reliableBytes-in.largestReliable > maxReliableBytes {
		return fmt.Errorf("the server sent over %d MiB while the client was loading", maxReliableBytes>>20)
	}
	return nil
}

// addPiece takes the next piece of a long message. Memory is taken as the pieces come, and not on the server's word.
func (h *sessionHandler) addPiece(piece []byte) error {
	in := &h.inbox
	if len(in.long)+len(piece) > in.longLength {
		return errors.New("the server broke the protocol: a long message is longer than it said")
	}
	in.long = append(in.long, piece...)
	if len(in.long) < in.longLength {
		return nil
	}
	whole := in.long
	in.long, in.longLength = nil, 0
	return h.addReliable(whole)
}

func (h *sessionHandler) OnUnreliable(_ uint64, data []byte) {
	m, in := h.newMessage(bytes.Clone(data)), &h.inbox
	m.epoch = m.body.Uint()
	m.stamp = codec.ReadStamp(&m.body)
	if in.unreliableBytes+m.size > maxUnreliableBytes {
		in.unreliable = nil
		in.unreliableBytes = 0
		in.overflowed = true
	}
	in.unreliable = append(in.unreliable, m)
	in.unreliableBytes += m.size
}

func (h *sessionHandler) OnDelivered(uint64) {}
func (h *sessionHandler) OnLost(uint64)      {}

// readInbox applies messages a frame at a time, in the order in which the server made them.
func (c *Client) readInbox() {
	if c.loadingScripts {
		return
	}
	in, conn := &c.inbox, c.conn
	slices.SortStableFunc(in.unreliable, func(a, b message) int {
		return cmp.Or(cmp.Compare(a.epoch, b.epoch), cmp.Compare(a.stamp.Frame, b.stamp.Frame))
	})
	// A message may start a load of scripts, and game code may resume on another connection.
	for !c.loadingScripts && !in.failed && c.conn == conn {
		batchIsNext := in.reliable.Len() > 0 && in.reliable.Front().kind == codec.MessageBatch
		var err error
		switch {
		case c.hasUnreliableReady() && (!batchIsNext || in.unreliable[0].stamp.Frame < in.reliable.Front().stamp.Frame):
			err = c.readFrame(in.unreliable[0].stamp.Frame, nil)
		case batchIsNext:
			batch := in.popReliable()
			err = c.readFrame(batch.stamp.Frame, batch)
		case in.reliable.Len() > 0:
			err = c.readControl(in.popReliable())
		default:
			if in.overflowed && c.mirror != nil {
				in.overflowed = false
				c.mirror.NeedsResync = true
			}
			return
		}
		if err != nil {
			c.fail("the server broke the protocol: " + err.Error())
		}
	}
}

// hasUnreliableReady reports whether an unreliable message waits whose scripts and level the client already has.
func (c *Client) hasUnreliableReady() bool {
	return len(c.inbox.unreliable) > 0 && c.inbox.unreliable[0].epoch <= c.epoch
}

// readFrame applies one frame's batch, which may be nil, together with those of its unreliable messages that have come.
func (c *Client) readFrame(now frame, batch *message) error {
	inThisLevel := c.mirror != nil && c.epoch > 0 && now >= c.levelOpenedAt
	if batch != nil {
		if !inThisLevel {
			return fmt.Errorf("a batch of frame %d belongs to no level", now)
		}
		c.clock.observe(batch.stamp, batch.arrivedAt)
		if err := c.mirror.ReadBatch(batch.stamp, &batch.body); err != nil {
			return err
		}
	}
	for c.hasUnreliableReady() && c.inbox.unreliable[0].stamp.Frame == now {
		m := c.inbox.popUnreliable()
		if err := m.body.Err(); err != nil {
			return err
		}
		if !inThisLevel {
			continue
		}
		c.clock.observe(m.stamp, m.arrivedAt)
		if err := c.mirror.ReadState(m.stamp, &m.body); err != nil {
			return err
		}
	}
	if inThisLevel {
		c.applyFrame(now)
	}
	return nil
}

// readControl handles any reliable message but a batch.
func (c *Client) readControl(m *message) error {
	r := &m.body
	switch m.kind {
	case codec.MessageWelcome:
		c.token = r.Text(codec.MaxName)
		c.welcomed = true
	case codec.MessageScripts:
		generation := int(r.Uint())
		if r.Err() == nil {
			c.epoch++
			c.loadScripts(generation, r.Rest())
		}
	case codec.MessageLevel:
		number := int(r.Uint())
		name := r.Text(codec.MaxName)
		if r.Err() == nil {
			c.epoch++
			c.openLevel(m, number, name)
		}
	default:
		r.Failf("a message is of the unknown kind %d", m.kind)
	}
	return r.Err()
}
