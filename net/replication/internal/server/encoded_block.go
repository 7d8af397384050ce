package server

import (
	"math"
	"math/bits"

	"github.com/gamehost/gamehost/net/replication/internal/bitio"
)

// encodedBlock holds the shared deltas of 64 consecutive slots as a packet would, with the gaps between them.
// Players who see the same actors tend to have them in the same slots, so most can copy the block that was made for the one before.
type encodedBlock struct {
	// slots has a bit for each that has a delta. The three arrays are valid only at those positions.
	slots    uint64
	entities [wordSize]*entity
	// starts and ends say where each delta lies in encoded, without the gap before it.
	starts, ends [wordSize]int32
	encoded      bitio.Writer
	// recipients counts the connections that have used the block, for the statistics.
	recipients int32
}

// blockFor returns the block for one word of the connection's slots. It encodes it anew unless the last one is the same.
func (o *outbox) blockFor(word int) *encodedBlock {
	for word >= len(o.blocks) {
		o.blocks = append(o.blocks, encodedBlock{})
	}
	o.usedBlocks = max(o.usedBlocks, word+1)
	b, c := &o.blocks[word], o.to
	slots, entities := c.hasDelta[word], c.entitiesOfWord(word)
	if b.slots == slots && sameEntities(&b.entities, entities, slots) {
		return b
	}

	b.reset()
	b.slots = slots
	b.encoded.Reset()
	previous := -1
	for ; slots != 0; slots &= slots - 1 {
		at := bits.TrailingZeros64(slots)
		if previous >= 0 {
			b.encoded.Small(at - previous - 1)
		}
		previous = at
		b.entities[at] = entities[at]
		b.starts[at] = int32(b.encoded.Len())
		if delta := &entities[at].changes.delta; delta.length < 64 {
			b.encoded.Bits(delta.bits, int(delta.length))
		} else {
			b.encoded.Append(bitio.Block{Words: c.server.deltas.longBits[delta.bits:], Len: int(delta.length)})
		}
		b.ends[at] = int32(b.encoded.Len())
	}
	return b
}

// sameEntities compares two words of slots, at the positions that are set in slots.
func sameEntities(a, b *[wordSize]*entity, slots uint64) bool {
	if slots == math.MaxUint64 {
		return *a == *b
	}
	for ; slots != 0; slots &= slots - 1 {
		if at := bits.TrailingZeros64(slots); a[at] != b[at] {
			return false
		}
	}
	return true
}

// trimToFit leaves out the last of some deltas, which lie side by side, until the rest take at most room bits.
func (b *encodedBlock) trimToFit(slots uint64, room int) uint64 {
	limit := b.starts[bits.TrailingZeros64(slots)] + int32(room)
	for slots != 0 {
		last := bits.Len64(slots) - 1
		if b.ends[last] <= limit {
			break
		}
		slots &^= 1 << last
	}
	return slots
}

// countRecipient counts a connection that is sent some of the block's deltas. Since that is nearly always all of them,
// it counts for the whole block, and takes one off for each delta that is left out.
func (b *encodedBlock) countRecipient(taken uint64) {
	b.recipients++
	for left := b.slots &^ taken; left != 0; left &= left - 1 {
		b.entities[bits.TrailingZeros64(left)].changes.delta.recipients--
	}
}

// reset adds the block's recipients to those of its deltas, and empties it.
func (b *encodedBlock) reset() {
	for ; b.slots != 0; b.slots &= b.slots - 1 {
		at := bits.TrailingZeros64(b.slots)
		b.entities[at].changes.delta.recipients += b.recipients
		b.entities[at] = nil
	}
	b.recipients = 0
}
