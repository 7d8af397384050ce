package server

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"

	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/session"
)

const (
	packetBits = session.MaxUnfragmented * 8
	// maxGapBits is the most that the gap between two slots can take.
	maxGapBits = 43
	// maxKeptBytes is the largest batch whose memory is kept for the next.
	maxKeptBytes = 1 << 20
	// A client that is sent nothing else is sent the time this often, in seconds.
	heartbeatSeconds = 0.5
)

// outbox gathers one connection's frame, and turns it into messages. The connections use it one after another.
// An unreliable message, here called a packet, is laid out as:
//
//	epoch, stamp
//	for each call: a one, the call. Then a zero
//	for each actor, in the order of slots: the gap since the last slot, then a shared delta or a record
type outbox struct {
	to *connection

	// batch is the reliable message. It has no items while its length is batchHeaderBits.
	batch           bitio.Writer
	batchHeaderBits int

	// These go unreliably. The bits of the records are in recordWords.
	calls       []orderedCall
	records     []slotRecord
	recordWords []uint64
	deltaSlots  bitset
	// unreliableBits is about what calls and records take.
	unreliableBits int

	// packet is the one being written, and contents says what it holds. contents is nil between two packets.
	packet   bitio.Writer
	contents *sentPacket
	// inCalls is set until the zero that ends the packet's calls is written.
	inCalls bool
	// nextSlot is the slot that a gap of zero stands for.
	nextSlot  int
	bytesSent int

	cache packetCache
	// blocks has one for each 64 slots.
	blocks []encodedBlock
	// usedBlocks is one past the last that this frame has used.
	usedBlocks int

	// These only keep memory from one use to the next.
	message       []byte
	recordScratch bitio.Writer
	rankedDeltas  rankQueue
	sendGroup     []*view
}

// Rooms send one after another, so an outbox that they share stays in the cache.
var outboxes = sync.Pool{New: func() any { return new(outbox) }}

// endFrame adds what was shared to the statistics, and lets go of all that is the server's.
func (o *outbox) endFrame() {
	o.cache.reset()
	for i := range o.usedBlocks {
		o.blocks[i].reset()
	}
	o.usedBlocks = 0
	o.calls = emptied(o.calls)
}

// orderedCall is a call with its place among the connection's calls of this frame.
type orderedCall struct {
	order int
	*outgoingCall
}

type slotRecord struct {
	slot int
	bitio.Block
}

func (o *outbox) begin(c *connection) {
	o.to = c
	o.batch.Reset()
	o.batch.Uint(codec.MessageBatch)
	c.server.stamp().Write(&o.batch)
	o.batchHeaderBits = o.batch.Len()
	o.calls = emptied(o.calls)
	o.records = emptied(o.records)
	o.recordWords = o.recordWords[:0]
	o.deltaSlots = o.deltaSlots[:0]
	o.unreliableBits = 0
	o.bytesSent = 0
}

func (o *outbox) bitsWithoutDeltas() int { return o.batch.Len() - o.batchHeaderBits + o.unreliableBits }

func (o *outbox) addCall(call *outgoingCall, order int) {
	if call.rpc.Unreliable {
		o.calls = append(o.calls, orderedCall{order, call})
		o.unreliableBits += call.body.Len
	} else {
		o.batch.Bits(codec.ItemCall, codec.ItemBits)
		call.write(&o.batch, order)
	}
}

// addRecord takes an unreliable record, and returns about how many bits it will take.
func (o *outbox) addRecord(slot int, record *codec.Record, fields bitio.Block) int {
	o.recordScratch.Reset()
	record.Write(&o.recordScratch, fields)
	encoded := o.recordScratch.Block()
	start := len(o.recordWords)
	o.recordWords = append(o.recordWords, encoded.Words...)
	o.records = append(o.records, slotRecord{slot, bitio.Block{Words: o.recordWords[start:], Len: encoded.Len}})
	size := encoded.Len + typicalGapBits
	o.unreliableBits += size
	return size
}

// finish hands the messages to the session, and returns about how many bytes they take on the wire.
func (o *outbox) finish() int {
	c := o.to
	o.sendBatch()
	o.sendPackets()
	if o.bytesSent == 0 && c.server.now >= c.lastSentAt+heartbeatSeconds {
		o.cache.reset() // The other connections may not be due a heartbeat.
		o.startPacket()
		o.endPacket()
	}
	o.to = nil
	if o.bytesSent == 0 {
		return 0
	}
	c.lastSentAt = c.server.now
	const countedHeaderBytes = 8 // The epoch and the stamp are in both figures.
	return o.bytesSent + frameOverhead - countedHeaderBytes
}

func (o *outbox) sendBatch() {
	if o.batch.Len() == o.batchHeaderBits {
		return
	}
	c := o.to
	o.message = o.batch.Bytes(o.message[:0])
	o.bytesSent += len(o.message)
	if len(o.message) <= maxKeptBytes {
		c.checkSent(c.conn.SendReliable(o.message))
	} else {
		// The session keeps the message. The writers are let go too, so that one huge frame does not hold memory for ever.
		c.sendLarge(o.message)
		o.message = nil
		o.batch = bitio.Writer{}
		c.server.encoder.Writer = bitio.Writer{}
	}
	c.batches.add(c.conn, c.server.frame)
}

func (o *outbox) sendPackets() {
	if onlyDeltas := len(o.calls) == 0 && len(o.records) == 0; onlyDeltas {
		if o.cache.matches(o.to, o.deltaSlots) {
			o.bytesSent += o.cache.sendTo(o.to)
			return
		}
		o.cache.startFilling(o.to, o.deltaSlots)
	}
	o.packCalls()
	o.packState()
	o.endPacket()
}

// startPacket sends the current packet, if there is one, and starts another.
func (o *outbox) startPacket() {
	o.endPacket()
	c := o.to
	o.packet.Reset()
	o.packet.Uint(c.epoch)
	c.server.stamp().Write(&o.packet)
	o.contents = c.packets.newPacket(c.server.frame)
	o.inCalls = true
	o.nextSlot = 0
}

func (o *outbox) endCalls() {
	if o.inCalls {
		o.packet.Bool(false)
		o.inCalls = false
	}
}

func (o *outbox) endPacket() {
	if o.contents == nil {
		return
	}
	c := o.to
	o.endCalls()
	o.message = o.packet.Bytes(o.message[:0])
	sequence := c.conn.SendUnreliable(o.message)
	c.packets.add(sequence, o.contents)
	if o.cache.source == c {
		o.cache.add(o.message, o.contents)
	}
	o.bytesSent += len(o.message)
	o.contents = nil
}

func (o *outbox) packCalls() {
	for _, call := range o.calls {
		if o.contents == nil || o.packet.Len()+call.body.Len+maxGapBits > packetBits {
			o.startPacket()
		}
		o.packet.Bool(true)
		call.write(&o.packet, call.order)
	}
}

// packState merges the shared deltas and the connection's own records, in the order of their slots.
// This loop is most of what a busy server does for each client, so it copies many deltas at a time.
//
// Say a block has deltas for slots 0, 1, 2, 5, 6 and 9. This connection has a record for 3, and skips the delta of 6.
// Then it copies 0 to 2 in one piece, writes the record, copies 5, and copies 9.
func (o *outbox) packState() {
	slices.SortFunc(o.records, func(a, b slotRecord) int { return cmp.Compare(a.slot, b.slot) })
	records := o.records
	for word, remaining := range o.deltaSlots {
		if remaining == 0 {
			continue
		}
		block := o.blockFor(word)
		block.countRecipient(remaining)
		for remaining != 0 {
			firstSlot := word*wordSize + bits.TrailingZeros64(remaining)
			for len(records) > 0 && records[0].slot < firstSlot {
				o.packRecord(records[0])
				records = records[1:]
			}
			// The piece stops at the next delta that this connection does not take, or at its next record.
			stops := block.slots &^ remaining &^ belowLowestBit(remaining)
			if len(records) > 0 && records[0].slot/wordSize == word {
				stops |= 1 << (records[0].slot % wordSize)
			}
			packed := o.packDeltas(block, word, remaining&belowLowestBit(stops))
			remaining &^= packed
		}
	}
	for _, record := range records {
		o.packRecord(record)
	}
}

// belowLowestBit returns all the bits below the lowest that is set. For 0, that is all 64.
func belowLowestBit(word uint64) uint64 { return word&-word - 1 }

// writeGap writes the gap to a slot. It first starts a new packet if this one has no room for size more bits.
func (o *outbox) writeGap(slot, size int) {
	if o.contents == nil || o.packet.Len()+size+maxGapBits >= packetBits {
		o.startPacket()
	}
	o.endCalls()
	o.packet.Small(slot - o.nextSlot)
}

func (o *outbox) packRecord(record slotRecord) {
	o.writeGap(record.slot, record.Len)
	o.packet.Append(record.Block)
	o.contents.records = append(o.contents.records, int32(record.slot))
	o.nextSlot = record.slot + 1
}

// packDeltas copies deltas that lie side by side in a block, as many as fit the packet. It returns the slots that it copied.
func (o *outbox) packDeltas(block *encodedBlock, word int, slots uint64) (packed uint64) {
	first := bits.TrailingZeros64(slots)
	o.writeGap(word*wordSize+first, int(block.ends[first]-block.starts[first]))
	packed = block.trimToFit(slots, packetBits-o.packet.Len())
	last := bits.Len64(packed) - 1
	o.packet.AppendRange(block.encoded.Block(), int(block.starts[first]), int(block.ends[last]))
	o.contents.addDeltas(word, packed)
	o.nextSlot = word*wordSize + last + 1
	return packed
}
