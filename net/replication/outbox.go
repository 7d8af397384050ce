package replication

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/session"
)

const (
	packetBits = session.MaxUnfragmented * 8
	maxGapBits = 43
	// An idle client is still sent the time, this often in seconds.
	clockSeconds = 0.5
)

// outbox builds the messages of one connection's frame. All connections share its memory.
type outbox struct {
	// batch is the reliable message, which has no item while it is no longer than batchStart.
	batch      bitio.Writer
	batchStart int

	// These go unreliably.
	calls      []numberedCall
	records    []slotRecord
	stepping   bitset
	unreliable int // bits of calls and records
	arena      []uint64

	packet bitio.Writer
	// carried is what packet holds, or nil if none is begun.
	carried *delivery
	// nextSlot is the slot that a gap of zero means.
	nextSlot   int
	inCalls    bool
	bytes      []byte
	bytesSent  int
	recordBits bitio.Writer

	echo echo

	unchosen bitset
	ranked   []candidate
	party    []*view
}

type numberedCall struct {
	order int
	*outgoingCall
}

type slotRecord struct {
	slot int
	bitio.Block
}

func (o *outbox) begin(c *connection) {
	o.batch.Reset()
	o.batch.Uint(codec.MessageBatch)
	c.server.stamp().Write(&o.batch)
	o.batchStart, o.unreliable, o.bytesSent = o.batch.Len(), 0, 0
	o.calls, o.records, o.arena = emptied(o.calls), emptied(o.records), o.arena[:0]
	o.stepping, o.unchosen = o.stepping[:0], o.unchosen[:0]
	for i, lively := range c.lively {
		for word := lively & c.apart[i] &^ c.behind[i]; word != 0; word &= word - 1 {
			slot := i<<6 + bits.TrailingZeros64(word)
			if v := c.views[slot]; c.canRejoin(v) {
				v.privateAt = 0
				c.apart.remove(slot)
			} else {
				c.miss(v, c.server.frame)
			}
		}
		o.stepping = append(o.stepping, lively&^c.behind[i])
	}
}

// size returns the bits so far, without steps.
func (o *outbox) size() int { return o.batch.Len() - o.batchStart + o.unreliable }

func (o *outbox) addRecord(slot int, record *codec.Record, fields bitio.Block) (size int) {
	o.recordBits.Reset()
	record.Write(&o.recordBits, fields)
	block, start := o.recordBits.Block(), len(o.arena)
	o.arena = append(o.arena, block.Words...)
	o.records = append(o.records, slotRecord{slot, bitio.Block{Words: o.arena[start:], Len: block.Len}})
	o.unreliable += block.Len + 8
	return block.Len + 8
}

// finish hands the messages to the session, and returns about how many bytes they take.
func (o *outbox) finish(c *connection) int {
	if o.batch.Len() > o.batchStart {
		o.bytes = o.batch.Bytes(o.bytes[:0])
		c.checkSent(c.conn.SendReliable(o.bytes))
		c.stream.add(c.conn, c.server.frame)
		o.bytesSent += len(o.bytes)
	}
	switch plain := len(o.calls) == 0 && len(o.records) == 0; {
	case plain && o.echo.suits(c, o.stepping):
		o.bytesSent += o.echo.repeat(c)
	case plain:
		o.echo.start(c, o.stepping)
		fallthrough
	default:
		o.packCalls(c)
		o.packRecords(c)
		o.endPacket(c)
	}
	if o.bytesSent == 0 {
		if c.server.now < c.lastSentAt+clockSeconds {
			return 0
		}
		o.echo.end() // the others may not need the time
		o.nextPacket(c)
		o.endPacket(c)
	}
	c.lastSentAt = c.server.now
	return o.bytesSent + frameOverhead - 8
}

func (o *outbox) packCalls(c *connection) {
	for _, call := range o.calls {
		if o.carried == nil || o.packet.Len()+call.body.Len+maxGapBits > packetBits {
			o.nextPacket(c)
		}
		o.packet.Bool(true)
		call.write(&o.packet, call.order)
	}
}

func (o *outbox) nextPacket(c *connection) {
	o.endPacket(c)
	o.packet.Reset()
	o.packet.Uint(c.epoch)
	c.server.stamp().Write(&o.packet)
	o.carried, o.inCalls, o.nextSlot = c.deliveries.start(c.server.frame), true, 0
}

func (o *outbox) endCalls() {
	if o.inCalls {
		o.packet.Bool(false)
		o.inCalls = false
	}
}

func (o *outbox) endPacket(c *connection) {
	if o.carried != nil {
		o.endCalls()
		o.bytes = o.packet.Bytes(o.bytes[:0])
		c.deliveries.add(c.conn.SendUnreliable(o.bytes), o.carried)
		if o.echo.source == c {
			o.echo.add(o.bytes, o.carried)
		}
		o.bytesSent, o.carried = o.bytesSent+len(o.bytes), nil
	}
}

// packRecords merges the shared steps and the connection's own records, by slot.
// This loop is most of what a busy server does for each client.
func (o *outbox) packRecords(c *connection) {
	slices.SortFunc(o.records, func(a, b slotRecord) int { return cmp.Compare(a.slot, b.slot) })
	records := o.records
	for i, steps := range o.stepping {
		if steps == 0 {
			continue
		}
		r := c.server.changes.runOf(c, i)
		r.take(steps)
		for steps != 0 {
			first := steps & -steps
			for ; len(records) > 0 && records[0].slot < i<<6+bits.TrailingZeros64(first); records = records[1:] {
				o.packRecord(c, records[0])
			}
			// The stretch ends at a step that this connection does not take, or at a record of its own.
			breaks := r.steps &^ steps &^ (first - 1)
			if len(records) > 0 && records[0].slot>>6 == i {
				breaks |= 1 << (records[0].slot & 63)
			}
			steps &^= o.packSteps(c, r, i, steps&(breaks&-breaks-1))
		}
	}
	for _, record := range records {
		o.packRecord(c, record)
	}
}

// makeRoom writes the gap to a slot, in a packet that has room for size more bits.
func (o *outbox) makeRoom(c *connection, slot, size int) {
	if o.carried == nil || o.packet.Len()+size+maxGapBits >= packetBits {
		o.nextPacket(c)
	}
	o.endCalls()
	o.packet.Small(slot - o.nextSlot)
}

func (o *outbox) packRecord(c *connection, record slotRecord) {
	o.makeRoom(c, record.slot, record.Len)
	o.packet.Append(record.Block)
	o.carried.records, o.nextSlot = append(o.carried.records, int32(record.slot)), record.slot+1
}

// packSteps copies as much of a stretch of a run as one packet takes, and returns that much.
func (o *outbox) packSteps(c *connection, r *run, word int, stretch uint64) (packed uint64) {
	first := bits.TrailingZeros64(stretch)
	o.makeRoom(c, word<<6+first, int(r.ends[first]-r.starts[first]))
	packed = r.fitting(stretch, packetBits-o.packet.Len())
	end := bits.Len64(packed)
	o.packet.AppendRange(r.bits.Block(), int(r.starts[first]), int(r.ends[end-1]))
	o.noteSteps(word, packed)
	o.nextSlot = word<<6 + end
	return packed
}

func (o *outbox) noteSteps(index int, word uint64) {
	m := o.carried
	if len(m.steps) == 0 {
		m.firstSlot = index << 6
	}
	at := index - m.firstSlot>>6
	for len(m.steps) <= at {
		m.steps = append(m.steps, 0)
	}
	m.steps[at] |= word
}
