// Package bitio reads and writes streams of bits. Each byte fills from its lowest bit,
// and each number is written from its lowest bit.
package bitio

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// Writer builds a stream. Its zero value is empty.
type Writer struct {
	words []uint64
	last  uint64
	used  uint // bits of last
}

// Block is a finished run of bits, to be copied into many streams.
type Block struct {
	Words []uint64
	Len   int
}

// Clone returns a block with memory of its own.
func (b Block) Clone() Block { return Block{slices.Clone(b.Words), b.Len} }

// Reset empties the writer and keeps its memory.
func (w *Writer) Reset() { w.words, w.last, w.used = w.words[:0], 0, 0 }

// Len returns the count of bits written.
func (w *Writer) Len() int { return len(w.words)*64 + int(w.used) }

// Bits writes a value that fits count bits, which is at most 64.
func (w *Writer) Bits(value uint64, count int) {
	w.last |= value << (w.used & 63)
	w.used += uint(count)
	if w.used >= 64 {
		w.words = append(w.words, w.last)
		w.used -= 64
		w.last = value >> (uint(count) - w.used)
	}
}

// Bool writes one bit.
func (w *Writer) Bool(b bool) {
	var bit uint64
	if b {
		bit = 1
	}
	w.Bits(bit, 1)
}

// Small writes a number that is usually near zero: k zeros, a one, and the low k bits of n+1.
func (w *Writer) Small(n int) {
	k := bits.Len64(uint64(n)+1) - 1
	w.Bits(1<<k, k+1)
	w.Bits((uint64(n)+1)&^(1<<k), k)
}

// Uint writes seven bits at a time, each group followed by a bit that says whether more follow.
func (w *Writer) Uint(n uint64) {
	for ; n >= 0x80; n >>= 7 {
		w.Bits(n&0x7f|0x80, 8)
	}
	w.Bits(n, 8)
}

// Int writes a sign and a magnitude.
func (w *Writer) Int(n int64) {
	w.Bool(n < 0)
	w.Uint(uint64(max(n, -n)))
}

// Float writes the 64 bits of an IEEE 754 number.
func (w *Writer) Float(f float64) { w.Bits(math.Float64bits(f), 64) }

// Text writes a length and that many bytes.
func (w *Writer) Text(s string) {
	w.Uint(uint64(len(s)))
	for ; len(s) >= 8; s = s[8:] {
		w.Bits(binary.LittleEndian.Uint64([]byte(s[:8])), 64)
	}
	for i := range len(s) {
		w.Bits(uint64(s[i]), 8)
	}
}

// Append copies a block.
func (w *Writer) Append(b Block) { w.AppendRange(b, 0, b.Len) }

// AppendRange copies the bits of a block from start up to end.
func (w *Writer) AppendRange(b Block, start, end int) {
	if head := min(-start&63, end-start); head > 0 {
		w.Bits(b.Words[start>>6]>>(start&63)&(1<<head-1), head)
		start += head
	}
	if whole := b.Words[start>>6:][:(end-start)>>6]; len(whole) > 0 {
		at, last, used := len(w.words), w.last, w.used&63
		w.words = slices.Grow(w.words, len(whole))[:at+len(whole)]
		out := w.words[at:][:len(whole)]
		for i, word := range whole {
			out[i], last = last|word<<used, word>>1>>(63-used)
		}
		w.last = last
	}
	if tail := (end - start) & 63; tail > 0 {
		w.Bits(b.Words[end>>6]&(1<<tail-1), tail)
	}
}

// Sized writes a block after its length, so that a reader can skip it.
func (w *Writer) Sized(b Block) {
	w.Small(b.Len)
	w.Append(b)
}

// Block returns what was written. It is good until the next write.
func (w *Writer) Block() Block {
	words := append(w.words, w.last)
	w.words = words[:len(w.words)]
	return Block{words, w.Len()}
}

// Bytes appends the stream to buffer, with zeros up to a whole byte.
func (w *Writer) Bytes(buffer []byte) []byte {
	start, room := len(buffer), 8*len(w.words)+8
	buffer = slices.Grow(buffer, room)
	out := buffer[start : start+room]
	for _, word := range w.words {
		binary.LittleEndian.PutUint64(out, word)
		out = out[8:]
	}
	binary.LittleEndian.PutUint64(out, w.last)
	return buffer[:start+(w.Len()+7)/8]
}

// WithRoom returns a writer that takes count bits without growing.
func WithRoom(count int) Writer { return Writer{words: make([]uint64, 0, count/64+1)} }
