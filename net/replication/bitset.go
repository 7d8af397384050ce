package replication

import (
	"iter"
	"math/bits"
)

// bitset is a set of slots. Only has may be given a slot past its end.
type bitset []uint64

func (b bitset) has(slot int) bool { return slot>>6 < len(b) && b[slot>>6]>>(slot&63)&1 != 0 }
func (b bitset) add(slot int)      { b[slot>>6] |= 1 << (slot & 63) }
func (b bitset) remove(slot int)   { b[slot>>6] &^= 1 << (slot & 63) }

func (b bitset) count() (n int) {
	for _, word := range b {
		n += bits.OnesCount64(word)
	}
	return n
}

// stretches counts the runs of neighbouring slots, each word by itself.
func (b bitset) stretches() (n int) {
	for _, word := range b {
		n += bits.OnesCount64(word &^ (word << 1))
	}
	return n
}

// all yields the slots in rising order. The loop may remove the one that it was given.
func (b bitset) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(i<<6 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// firstAbsent returns the lowest slot that is not in the set, from the word of start on.
func (b bitset) firstAbsent(start int) int {
	for i := start >> 6; i < len(b); i++ {
		if b[i] != ^uint64(0) {
			return i<<6 + bits.TrailingZeros64(^b[i])
		}
	}
	return max(len(b), start>>6) << 6
}

// emptied returns items with no length, holding on to nothing.
func emptied[T any](items []T) []T {
	clear(items)
	return items[:0]
}
