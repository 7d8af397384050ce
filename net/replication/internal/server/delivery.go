package server

import (
	"github.com/gamehost/gamehost/net/internal/ring"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/session"
)

// sentBatches lists the reliable batches that the client has not acked yet, the oldest first.
type sentBatches struct{ unacked ring.Queue[sentBatch] }

type sentBatch struct {
	frame frame
	// end is its place in the session's reliable stream.
	end uint64
}

// add notes the batch that has just been given to the session.
func (b *sentBatches) add(conn *session.Conn, now frame) {
	queued, _ := conn.Progress()
	b.unacked.Push(sentBatch{now, queued})
}

func (b *sentBatches) forgetAcked(conn *session.Conn) {
	_, arrived := conn.Progress()
	for b.unacked.Len() > 0 && b.unacked.Front().end <= arrived {
		b.unacked.Pop()
	}
}

// ackedBatchFrame returns the last frame up to which the client has every batch.
func (c *connection) ackedBatchFrame() frame {
	if unacked := &c.batches.unacked; unacked.Len() > 0 {
		return unacked.Front().frame - 1
	}
	return c.server.frame - 1
}

type packetStatus uint8

const (
	inFlight packetStatus = iota
	acked
	lost
)

// sentPacket says which actors one unreliable message had news of, so that its loss can be made up for.
type sentPacket struct {
	frame  frame
	status packetStatus
	// deltas has the slots whose shared delta it carried. Bit 0 stands for firstSlot, which is a multiple of 64.
	deltas    bitset
	firstSlot int
	// records has the slots whose own record it carried.
	records []int32
}

func (p *sentPacket) hasDelta(slot int) bool {
	return slot >= p.firstSlot && p.deltas.has(slot-p.firstSlot)
}

// addDeltas notes some slots of one word. Words come in rising order.
func (p *sentPacket) addDeltas(word int, slots uint64) {
	if len(p.deltas) == 0 {
		p.firstSlot = word * wordSize
	}
	at := word - p.firstSlot/wordSize
	for len(p.deltas) <= at {
		p.deltas = append(p.deltas, 0)
	}
	p.deltas[at] |= slots
}

// sentPackets holds a connection's unreliable messages, from the oldest that is still in flight.
type sentPackets struct {
	queue ring.Queue[*sentPacket]
	// sequenceOffset is what to take from the session's sequence number to get an index of queue.
	sequenceOffset uint64
	// reported has the indexes of those that the session has just reported as acked or lost.
	reported []uint64
	spare    []*sentPacket
}

// newPacket returns an empty one, to be filled and then added.
func (s *sentPackets) newPacket(now frame) *sentPacket {
	last := len(s.spare) - 1
	if last < 0 {
		return &sentPacket{frame: now}
	}
	p := s.spare[last]
	s.spare = s.spare[:last]
	*p = sentPacket{frame: now, deltas: p.deltas[:0], records: p.records[:0]}
	return p
}

func (s *sentPackets) add(sequence uint64, p *sentPacket) {
	index := s.queue.Push(p)
	s.sequenceOffset = sequence - index
}

func (s *sentPackets) at(index uint64) *sentPacket { return *s.queue.At(index) }

// report takes the session's word on a packet. One from an earlier level is not in the queue, and is ignored.
func (s *sentPackets) report(sequence uint64, status packetStatus) {
	if index := sequence - s.sequenceOffset; s.queue.Has(index) {
		s.at(index).status = status
		s.reported = append(s.reported, index)
	}
}

// settledFrame returns the last frame up to which each packet was acked, or was lost and has been dealt with.
func (s *sentPackets) settledFrame(now frame) frame {
	if s.queue.Len() > 0 {
		return (*s.queue.Front()).frame - 1
	}
	return now - 1
}

// handleAcksAndLosses acts on the session's reports. It runs after all of a frame's have come,
// since the ack of a later packet can make a loss harmless.
func (c *connection) handleAcksAndLosses() {
	packets := &c.packets
	for _, index := range packets.reported {
		p := packets.at(index)
		c.handleRecordsOf(p)
		if p.status == lost {
			c.handleLostDeltas(index)
		}
	}
	packets.reported = packets.reported[:0]
	for packets.queue.Len() > 0 && (*packets.queue.Front()).status != inFlight {
		packets.spare = append(packets.spare, packets.queue.Pop())
	}
}

func (c *connection) handleRecordsOf(p *sentPacket) {
	for _, slot := range p.records {
		v := c.views[slot]
		switch {
		case !v.spawned || p.frame <= v.baseline:
			// The actor has gone, or the client has something newer.
		case p.status == acked:
			v.baseline = p.frame
		case p.frame == v.recordSentAt:
			// It was lost, and no later record is on its way.
			c.markStale(v, p.frame)
		}
	}
}

func (c *connection) handleLostDeltas(index uint64) {
	p := c.packets.at(index)
	for offset := range p.deltas.all() {
		slot := p.firstSlot + offset
		v := c.views[slot]
		if !v.spawned || p.frame <= v.recordSentAt { // The actor has gone, or a later record has the change.
			continue
		}
		m := v.entity.changes.movement
		wasPlainMove := m != nil && m.restartedAt < p.frame
		if !wasPlainMove || !c.packets.hasAckedDeltaSoonAfter(index, slot) {
			c.markStale(v, p.frame)
		}
	}
}

// hasAckedDeltaSoonAfter reports whether the client got a delta for a slot within two frames of a lost packet.
// If the lost one held only a move, that delta has replaced it: see movementHistory.
func (s *sentPackets) hasAckedDeltaSoonAfter(lostIndex uint64, slot int) bool {
	tooLate := s.at(lostIndex).frame + codec.Window
	for index := lostIndex + 1; s.queue.Has(index) && s.at(index).frame < tooLate; index++ {
		if p := s.at(index); p.status == acked && p.hasDelta(slot) {
			return true
		}
	}
	return false
}
