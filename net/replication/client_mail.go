package replication

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/net/internal/ring"
	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/mirror"
)

// Limits on what waits while a client loads scripts. Past the second, state is thrown away and asked for again.
const (
	maxReliableMail   = 128 << 20
	maxUnreliableMail = 16 << 20
	letterOverhead    = 128
)

// letter is a message whose heading has been read.
type letter struct {
	kind      uint64 // of a reliable one
	epoch     uint64 // of an unreliable one
	stamp     codec.Stamp
	body      bitio.Reader
	size      int
	arrivedAt float64
}

type mail struct {
	reliable                     ring.Queue[letter]
	unreliable                   []letter
	reliableSize, unreliableSize int
	overflowed, broken           bool
}

// clientHandler keeps the methods of session.Handler off Client's exported face. It runs no game code.
type clientHandler Client

func (h *clientHandler) open(message []byte) letter {
	return letter{body: bitio.NewReader(bytes.Clone(message)), size: len(message) + letterOverhead, arrivedAt: h.now}
}

func (h *clientHandler) OnReliable(message []byte) {
	l := h.open(message)
	if l.kind = l.body.Uint(); l.kind == codec.MessageBatch || l.kind == codec.MessageLevel {
		l.stamp = codec.ReadStamp(&l.body)
	}
	h.mail.reliable.Push(l)
	if h.mail.reliableSize += l.size; h.mail.reliableSize > maxReliableMail {
		(*Client)(h).fail(fmt.Sprintf("the server sent over %d MiB while the client was loading", maxReliableMail>>20))
	}
}

func (h *clientHandler) OnUnreliable(_ uint64, message []byte) {
	l, m := h.open(message), &h.mail
	l.epoch, l.stamp = l.body.Uint(), codec.ReadStamp(&l.body)
	if m.unreliableSize += l.size; m.unreliableSize > maxUnreliableMail {
		m.unreliable, m.unreliableSize, m.overflowed = nil, l.size, true
	}
	m.unreliable = append(m.unreliable, l)
}

func (h *clientHandler) OnDelivered(uint64) {}
func (h *clientHandler) OnLost(uint64)      {}

// readMail applies messages a frame at a time, in the order in which the server made them.
func (c *Client) readMail() {
	m, conn := &c.mail, c.conn
	if c.loading {
		return
	}
	slices.SortStableFunc(m.unreliable, func(a, b letter) int {
		return cmp.Or(cmp.Compare(a.epoch, b.epoch), cmp.Compare(a.stamp.Frame, b.stamp.Frame))
	})
	for !c.loading && !m.broken && c.conn == conn {
		var batch *letter
		if m.reliable.Len() > 0 && m.reliable.Front().kind == codec.MessageBatch {
			batch = m.reliable.Front()
		}
		var err error
		switch hasState := c.hasState(); {
		case hasState && (batch == nil || m.unreliable[0].stamp.Frame < batch.stamp.Frame):
			err = c.readFrame(m.unreliable[0].stamp.Frame, nil)
		case batch != nil:
			l := m.takeReliable()
			err = c.readFrame(l.stamp.Frame, &l)
		case m.reliable.Len() > 0:
			l := m.takeReliable()
			err = c.readControl(&l)
		default:
			if m.overflowed && c.mirror != nil {
				m.overflowed, c.mirror.NeedsResync = false, true
			}
			return
		}
		if err != nil {
			c.fail("the server broke the protocol: " + err.Error())
		}
	}
}

func (c *Client) hasState() bool {
	return len(c.mail.unreliable) > 0 && c.mail.unreliable[0].epoch <= c.epoch
}

func (m *mail) takeReliable() letter {
	m.reliableSize -= m.reliable.Front().size
	return m.reliable.Pop()
}

func (c *Client) readFrame(now frame, batch *letter) (err error) {
	m := &c.mail
	current := c.mirror != nil && c.epoch > 0 && now >= c.openedAt
	if batch != nil {
		if !current {
			return fmt.Errorf("a batch of frame %d belongs to no level", now)
		}
		c.clock.observe(batch.stamp, batch.arrivedAt)
		err = c.mirror.ReadBatch(batch.stamp, &batch.body)
	}
	for err == nil && c.hasState() && m.unreliable[0].stamp.Frame == now {
		l := m.unreliable[0]
		m.unreliable[0], m.unreliable, m.unreliableSize = letter{}, m.unreliable[1:], m.unreliableSize-l.size
		if err = l.body.Err(); current && err == nil {
			c.clock.observe(l.stamp, l.arrivedAt)
			err = c.mirror.ReadState(l.stamp, &l.body)
		}
	}
	if current && err == nil {
		c.present(now)
	}
	return err
}

func (c *Client) readControl(l *letter) error {
	r := &l.body
	switch l.kind {
	case codec.MessageWelcome:
		c.token, c.welcomed = r.Text(codec.MaxName), true
	case codec.MessageScripts:
		if generation := int(r.Uint()); r.Err() == nil {
			c.epoch++
			c.useScripts(generation, r.Rest())
		}
	case codec.MessageLevel:
		if number, name := int(r.Uint()), r.Text(codec.MaxName); r.Err() == nil {
			c.epoch++
			c.openLevel(l, number, name)
		}
	default:
		r.Failf("a message is of the unknown kind %d", l.kind)
	}
	return r.Err()
}

func (c *Client) useScripts(generation int, pack []byte) {
	conn := c.conn
	run := func(files *gamefiles.Files) {
		c.files, c.generation = files, generation
		if c.conn == conn {
			c.tell(codec.MessageRunning, generation)
		}
	}
	if len(pack) == 0 { // the request declined them
		run(c.files)
		return
	}
	files, err := gamefiles.Unpack(pack, c.files)
	if err != nil {
		c.fail(scriptFailure + err.Error())
		return
	}
	c.recordFiles(files)
	if resumed := c.epoch == 1 && c.files != nil; resumed && files.Digest() == c.files.Digest() {
		run(files)
		return
	}
	c.loading = true
	c.game.UseScripts(files, func(err error) {
		c.loading = false
		c.forgetRPCs()
		if clear(c.bindings); err != nil {
			c.fail(scriptFailure + err.Error())
		} else {
			run(files)
		}
	})
}

func (c *Client) recordFiles(files *gamefiles.Files) {
	if c.onText == nil {
		return
	}
	for _, path := range gamefiles.Diff(c.files, files) {
		if data, found := files.Read(path); found {
			c.onText(path)
			c.onText(string(data))
		}
	}
}

func (c *Client) openLevel(l *letter, number int, name string) {
	if c.onText != nil {
		c.onText(name)
	}
	c.stage = stage{mirror: mirror.New(c.onText), openedAt: l.stamp.Frame}
	clear(c.bindings)
	c.clock.observe(l.stamp, l.arrivedAt)
	c.clock.advance(c.now, 0)
	if err := c.game.OpenLevel(name); err != nil {
		c.fail(fmt.Sprintf("cannot open the level %q: %v", name, err))
	} else if c.engine.World() == nil {
		c.fail(fmt.Sprintf("opening the level %q made no world", name))
	}
	c.hasLevel = true
	c.tell(codec.MessageLoaded, number)
}
