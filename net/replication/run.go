package replication

import (
	"math/bits"

	"github.com/gamehost/gamehost/net/replication/internal/bitio"
)

// run is the steps of 64 neighbouring slots, with the gaps between them. Players who see the same
// actors tend to have them in the same slots, so each copies the run that the one before it made.
type run struct {
	steps    uint64
	entities [64]*entity
	// starts and ends say where each step lies in bits.
	starts, ends [64]int32
	bits         bitio.Writer
	takers       int32
}

// runOf returns the run for one word of a connection's slots.
func (s *steps) runOf(c *connection, word int) *run {
	steps := c.lively[word]
	for word >= len(s.runs) {
		s.runs = append(s.runs, run{})
	}
	r, entities := &s.runs[word], c.wordOfEntities(word)
	if r.steps == steps && sameEntities(&r.entities, entities, steps) {
		return r
	}
	r.end()
	r.steps = steps
	r.bits.Reset()
	for next := -1; steps != 0; steps &= steps - 1 {
		at := bits.TrailingZeros64(steps)
		if next >= 0 {
			r.bits.Small(at - next)
		}
		r.entities[at], r.starts[at], next = entities[at], int32(r.bits.Len()), at+1
		if st := &entities[at].step; st.length < 64 {
			r.bits.Bits(st.bits, int(st.length))
		} else {
			r.bits.Append(bitio.Block{Words: s.arena[st.bits:], Len: int(st.length)})
		}
		r.ends[at] = int32(r.bits.Len())
	}
	return r
}

func (s *slots) wordOfEntities(word int) *[64]*entity { return (*[64]*entity)(s.entities[word<<6:]) }

// sameEntities compares two words of slots at the places that mask has.
func sameEntities(a, b *[64]*entity, mask uint64) bool {
	if mask == 1<<64-1 {
		return *a == *b
	}
	for ; mask != 0; mask &= mask - 1 {
		if at := bits.TrailingZeros64(mask) & 63; a[at] != b[at] {
			return false
		}
	}
	return true
}

// fitting returns those of some steps, which the run has side by side, that fit in room.
func (r *run) fitting(steps uint64, room int) uint64 {
	limit := r.starts[bits.TrailingZeros64(steps)&63] + int32(room)
	for steps != 0 && r.ends[(bits.Len64(steps)-1)&63] > limit {
		steps &^= 1 << (bits.Len64(steps) - 1)
	}
	return steps
}

// take counts a connection that is sent some of the run's steps.
func (r *run) take(steps uint64) {
	r.takers++
	for left := r.steps &^ steps; left != 0; left &= left - 1 {
		r.entities[bits.TrailingZeros64(left)].step.takers--
	}
}

// end counts the run's takers to its steps, and empties it.
func (r *run) end() {
	for ; r.steps != 0; r.steps &= r.steps - 1 {
		at := bits.TrailingZeros64(r.steps)
		r.entities[at].step.takers += r.takers
		r.entities[at] = nil
	}
	r.takers = 0
}
