package server

import (
	"iter"
	"math/bits"
)

// bitset is a set of slots. Slot n is bit n%64 of word n/64. Only has may be given a slot past its end.
//
// The loops that run for each client in each frame work on whole words. They use these idioms:
//
//	bits.TrailingZeros64(word)   the position of the lowest set bit
//	word &= word - 1             clears that bit
//	word & -word                 that bit alone
type bitset []uint64

const wordSize = 64

func (b bitset) has(slot int) bool { return slot>>6 < len(b) && b[slot>>6]>>(slot&63)&1 != 0 }
func (b bitset) add(slot int)      { b[slot>>6] |= 1 << (slot & 63) }
func (b bitset) remove(slot int)   { b[slot>>6] &^= 1 << (slot & 63) }

func (b bitset) count() (n int) {
	for _, word := range b {
		n += bits.OnesCount64(word)
	}
	return n
}

// countRanges counts the ranges of consecutive slots. One that crosses into another word counts twice.
func (b bitset) countRanges() (n int) {
	for _, word := range b {
		starts := word &^ (word << 1)
		n += bits.OnesCount64(starts)
	}
	return n
}

// all yields the slots in rising order. The loop may remove the one that it was given.
func (b bitset) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(i*wordSize + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// firstAbsent returns the lowest slot that is not in the set. It starts to look at the word that holds start.
func (b bitset) firstAbsent(start int) int {
	first := start / wordSize
	for i := first; i < len(b); i++ {
		if absent := ^b[i]; absent != 0 {
			return i*wordSize + bits.TrailingZeros64(absent)
		}
	}
	return max(len(b), first) * wordSize
}
