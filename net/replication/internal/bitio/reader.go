package bitio

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"strings"
)

// MaxUint is the largest number that Uint reads: past it, JavaScript's and Lua's are not exact.
const MaxUint = 1 << 53

var errShort = errors.New("a message is cut short")

// Reader reads a stream that it does not trust. After the first error every read gives zero.
type Reader struct {
	data    []byte
	at, end int
	err     error
}

// NewReader reads data, which it keeps.
func NewReader(data []byte) Reader { return Reader{data: data, end: len(data) * 8} }

// Err returns the first error.
func (r *Reader) Err() error { return r.err }

// Fail records an error, unless it is nil or there is one already.
func (r *Reader) Fail(err error) {
	if r.err == nil && err != nil {
		r.err, r.at = err, r.end
	}
}

// Failf is Fail with a formatted error.
func (r *Reader) Failf(format string, args ...any) {
	if r.err == nil {
		r.Fail(fmt.Errorf(format, args...))
	}
}

// Left returns the count of unread bits.
func (r *Reader) Left() int { return r.end - r.at }

// More reports whether anything is left but the zeros that fill the last byte.
func (r *Reader) More() bool { return r.Left() >= 8 || r.peek(r.Left()) != 0 }

// peek returns up to 56 bits.
func (r *Reader) peek(count int) uint64 {
	rest := r.data[r.at/8:]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	return binary.LittleEndian.Uint64(rest) >> (r.at & 7) & (1<<count - 1)
}

// Bits reads up to 56 bits.
func (r *Reader) Bits(count int) uint64 {
	if count > r.Left() {
		r.Fail(errShort)
		return 0
	}
	value := r.peek(count)
	r.at += count
	return value
}

// Bool reads one bit.
func (r *Reader) Bool() bool { return r.Bits(1) != 0 }

// Small reads what Writer.Small wrote, and fails if it is over limit.
func (r *Reader) Small(limit int) int {
	k := bits.TrailingZeros64(r.peek(min(r.Left(), 54)))
	if k == 64 {
		r.Fail(errShort)
		return 0
	}
	r.at += k + 1
	return int(r.within(1<<k|r.Bits(k)-1, uint64(max(limit, 0))))
}

// Uint reads what Writer.Uint wrote, up to MaxUint.
func (r *Reader) Uint() uint64 {
	var n uint64
	for shift := 0; shift < 56; shift += 7 {
		group := r.Bits(8)
		n |= group & 0x7f << shift
		if group < 0x80 {
			return r.within(n, MaxUint)
		}
	}
	r.Failf("a number is too long")
	return 0
}

// Count is Uint with a lower limit.
func (r *Reader) Count(limit int) int { return int(r.within(r.Uint(), uint64(max(limit, 0)))) }

func (r *Reader) within(n, limit uint64) uint64 {
	if n > limit {
		r.Failf("a number is %d where at most %d fits", n, limit)
	}
	if r.err != nil {
		return 0
	}
	return n
}

// Int reads what Writer.Int wrote.
func (r *Reader) Int() int64 {
	if r.Bool() {
		return -int64(r.Uint())
	}
	return int64(r.Uint())
}

// Float reads what Writer.Float wrote.
func (r *Reader) Float() float64 { return math.Float64frombits(r.Bits(32) | r.Bits(32)<<32) }

// Text reads a string of at most limit bytes.
func (r *Reader) Text(limit int) string {
	size := r.Count(limit)
	if size > r.Left()/8 {
		r.Fail(errShort)
		return ""
	}
	var text strings.Builder
	text.Grow(size)
	var word [8]byte
	for size > 0 {
		count := min(size, 7) // as many bytes as Bits reads at once
		binary.LittleEndian.PutUint64(word[:], r.Bits(8*count))
		text.Write(word[:count])
		size -= count
	}
	return text.String()
}

// Sized returns a reader of what Writer.Sized wrote, and skips it.
func (r *Reader) Sized() Reader {
	size := r.Small(math.MaxInt)
	if size > r.Left() {
		r.Fail(errShort)
		return Reader{}
	}
	r.at += size
	return Reader{data: r.data, at: r.at - size, end: r.at}
}

// Rest returns the unread bytes of a reader that stands between two bytes.
func (r *Reader) Rest() []byte { return r.data[r.at/8 : r.end/8] }

// Clone returns a reader of the unread bits that keeps no other memory alive.
func (r *Reader) Clone() Reader {
	first := r.at / 8
	return Reader{data: bytes.Clone(r.data[first : (r.end+7)/8]), at: r.at - first*8, end: r.end - first*8, err: r.err}
}
