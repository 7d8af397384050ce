package replication

import (
	"github.com/gamehost/gamehost/net/internal/ring"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/session"
)

// stream knows which frames' reliable batches have arrived.
type stream struct{ unconfirmed ring.Queue[sentBatch] }

type sentBatch struct {
	frame frame
	end   uint64
}

func (s *stream) add(conn *session.Conn, now frame) {
	queued, _ := conn.Progress()
	s.unconfirmed.Push(sentBatch{now, queued})
}

func (s *stream) update(conn *session.Conn) {
	for _, arrived := conn.Progress(); s.unconfirmed.Len() > 0 && s.unconfirmed.Front().end <= arrived; {
		s.unconfirmed.Pop()
	}
}

// confirmed returns the last frame up to which every batch has arrived.
func (s *stream) confirmed(now frame) frame {
	if s.unconfirmed.Len() > 0 {
		return s.unconfirmed.Front().frame - 1
	}
	return now - 1
}

type fate uint8

const (
	inFlight fate = iota
	delivered
	lost
	repaired
)

// delivery is what one unreliable message carried.
type delivery struct {
	frame frame
	fate  fate
	// steps has the slots that took a step, counted from firstSlot, which starts a word.
	steps     bitset
	firstSlot int
	// records are the slots that had one of their own.
	records []int32
}

// deliveries holds the messages of one level from the oldest whose fate is not known.
type deliveries struct {
	sent ring.Queue[*delivery]
	// offset turns a session's sequence number into an index of sent.
	offset uint64
	noted  []uint64
	spare  []*delivery
}

func (d *deliveries) start(now frame) *delivery {
	if last := len(d.spare) - 1; last >= 0 {
		m := d.spare[last]
		d.spare, *m = d.spare[:last], delivery{frame: now, steps: m.steps[:0], records: m.records[:0]}
		return m
	}
	return &delivery{frame: now}
}

func (d *deliveries) add(sequence uint64, m *delivery) { d.offset = sequence - d.sent.Push(m) }

func (d *deliveries) note(sequence uint64, outcome fate) {
	if index := sequence - d.offset; d.sent.Has(index) {
		(*d.sent.At(index)).fate = outcome
		d.noted = append(d.noted, index)
	}
}

// settled returns the last frame up to which every message has arrived, or has been made up for.
func (d *deliveries) settled(now frame) frame {
	if d.sent.Len() > 0 {
		return (*d.sent.Front()).frame - 1
	}
	return now - 1
}

// settleDeliveries acts on the session's notices, once it has them all.
func (c *connection) settleDeliveries() {
	d := &c.deliveries
	for _, index := range d.noted {
		m := *d.sent.At(index)
		for _, slot := range m.records {
			switch v := c.views[slot]; {
			case !v.spawned || m.frame <= v.known:
			case m.fate == delivered:
				v.known = m.frame
			case m.frame == v.sentAt:
				c.miss(v, m.frame)
			}
		}
		if m.fate == lost {
			c.repairSteps(index, m)
			m.fate = repaired
		}
	}
	d.noted = d.noted[:0]
	for d.sent.Len() > 0 && (*d.sent.Front()).fate != inFlight {
		d.spare = append(d.spare, d.sent.Pop())
	}
}

func (c *connection) repairSteps(index uint64, m *delivery) {
	for offset := range m.steps.all() {
		slot := m.firstSlot + offset
		v := c.views[slot]
		if !v.spawned || m.frame <= v.sentAt {
			continue
		}
		if t := v.entity.track; t == nil || t.restartedAt >= m.frame || !c.deliveries.steppedSoonAfter(index, slot) {
			c.miss(v, m.frame)
		}
	}
}

// steppedSoonAfter reports whether a step arrived that was near enough after a lost one to do without it.
func (d *deliveries) steppedSoonAfter(index uint64, slot int) bool {
	lostAt := (*d.sent.At(index)).frame
	for index++; d.sent.Has(index); index++ {
		m := *d.sent.At(index)
		if m.frame >= lostAt+codec.Window {
			break
		}
		if m.fate == delivered && slot >= m.firstSlot && m.steps.has(slot-m.firstSlot) {
			return true
		}
	}
	return false
}
