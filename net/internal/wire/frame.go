package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
)

// Kind is a frame's type: the low bits of its first byte.
type Kind byte

// The frames. Numbers are unsigned LEB128. A body is a length and that many bytes or,
// when the first byte has ToEnd, the rest of the packet.
const (
	Padding     Kind = iota // the rest of the packet is ignored
	Ping                    // asks for an ack
	Probe                   // asks for acks to be repeated
	Ack                     // largest, delay in ms, body of run lengths
	Segment                 // index, body
	Message                 // sequence, body
	NextMessage             // body; its sequence follows that of the packet's last message or fragment
	Fragment                // sequence, index * 2 + 1 if last, body
	Goodbye                 // code, body of text

	ToEnd = 0x80
)

// PauseMark is a first byte of padding which says that the sender's game stands still. A peer may ignore it.
const PauseMark = 1

// The codes of a Goodbye.
const (
	GoodbyeClosed = iota
	GoodbyeTimeout
	GoodbyeViolation
	GoodbyeRedirect
)

// Limits that both ends rely on.
const (
	AckSpan       = 1024 // packets that one ack may reach over, and the replay window
	SegmentWindow = 1024 // segments that may be sent past the oldest unacknowledged one
	MaxFragments  = 64
	MaxNumber     = 1<<49 - 1 // seven bytes, and exact in JavaScript
	maxNumberSize = 7

	// MaxBody fits an empty packet under any frame's header.
	MaxBody = MaxPayload - (1 + maxNumberSize + 1 + 2)
)

// Frame is any frame. Number and Extra are its first and second numbers, where it has them.
type Frame struct {
	Kind   Kind
	Number uint64
	Extra  uint64
	Body   []byte
}

var layouts = [...]struct{ number, extra, body bool }{
	Padding:     {},
	Ping:        {},
	Probe:       {},
	Ack:         {true, true, true},
	Segment:     {true, false, true},
	Message:     {true, false, true},
	NextMessage: {false, false, true},
	Fragment:    {true, true, true},
	Goodbye:     {true, false, true},
}

var errTruncated = errors.New("a frame is cut short")

// NumberSize is the encoded size of n.
func NumberSize(n uint64) int { return (bits.Len64(n|1) + 6) / 7 }

// Size is the frame's encoded size, with its length.
func (f Frame) Size() int {
	size, layout := 1, layouts[f.Kind]
	if layout.number {
		size += NumberSize(f.Number)
	}
	if layout.extra {
		size += NumberSize(f.Extra)
	}
	if layout.body {
		size += NumberSize(uint64(len(f.Body))) + len(f.Body)
	}
	return size
}

// Builder fills one packet with frames.
type Builder struct {
	buffer [MaxDatagram]byte
	size   int // of the frames
	// Where the last frame, its length and its body start; length is 0 if it has no body.
	last, length, body int
}

// Empty reports whether no frame was added.
func (b *Builder) Empty() bool { return b.size == 0 }

// Room is the count of bytes still free.
func (b *Builder) Room() int { return MaxPayload - b.size }

// Add appends a frame, which must fit.
func (b *Builder) Add(f Frame) {
	out, layout := b.buffer[:HeaderSize+b.size], layouts[f.Kind]
	b.last, b.length = len(out), 0
	out = append(out, byte(f.Kind))
	if layout.number {
		out = binary.AppendUvarint(out, f.Number)
	}
	if layout.extra {
		out = binary.AppendUvarint(out, f.Extra)
	}
	if layout.body {
		b.length = len(out)
		out = binary.AppendUvarint(out, uint64(len(f.Body)))
		b.body = len(out)
		out = append(out, f.Body...)
	}
	b.size = len(out) - HeaderSize
}

// Pad fills the packet to the full size.
func (b *Builder) Pad() {
	clear(b.buffer[HeaderSize+b.size:])
	b.size, b.length = MaxPayload, 0
}

// AddPauseMark ends the packet with padding that begins with the PauseMark. Two bytes must be free.
func (b *Builder) AddPauseMark() {
	b.Add(Frame{Kind: Padding})
	b.buffer[HeaderSize+b.size] = PauseMark
	b.size++
}

// Finish returns the packet for Cipher.Seal, and empties the builder.
func (b *Builder) Finish() []byte {
	end := HeaderSize + b.size
	if b.length != 0 {
		b.buffer[b.last] |= ToEnd
		end = b.length + copy(b.buffer[b.length:], b.buffer[b.body:end])
	}
	b.size, b.length = 0, 0
	return b.buffer[:end]
}

// Reader walks the frames of one packet. It gives a NextMessage as a Message.
type Reader struct {
	rest       []byte
	sequence   uint64
	inSequence bool
	err        error
}

// NewReader reads the frames of a decrypted packet.
func NewReader(frames []byte) Reader { return Reader{rest: frames} }

// Err is why Next stopped before the end of the packet.
func (r *Reader) Err() error { return r.err }

// HasPauseMark reports, once Next has returned false, whether the packet's padding begins with the PauseMark.
func (r *Reader) HasPauseMark() bool {
	return r.err == nil && len(r.rest) >= 2 && Kind(r.rest[0]) == Padding && r.rest[1] == PauseMark
}

// Next reads a frame into f. It returns false at the end, or at an error.
func (r *Reader) Next(f *Frame) bool {
	if r.err != nil || len(r.rest) == 0 || Kind(r.rest[0]) == Padding {
		return false
	}
	first := r.rest[0]
	*f = Frame{Kind: Kind(first &^ ToEnd)}
	if int(f.Kind) >= len(layouts) || first&ToEnd != 0 && !layouts[f.Kind].body {
		r.err = fmt.Errorf("unknown frame type %d", first)
		return false
	}
	r.rest = r.rest[1:]
	layout := layouts[f.Kind]
	if layout.number {
		f.Number = r.number()
	}
	if layout.extra {
		f.Extra = r.number()
	}
	if layout.body {
		f.Body = r.body(first&ToEnd != 0)
	}
	switch f.Kind {
	case NextMessage:
		if !r.inSequence {
			r.err = errors.New("a message has no sequence number")
		}
		r.sequence++
		f.Kind, f.Number = Message, r.sequence
	case Message, Fragment:
		r.sequence, r.inSequence = f.Number, true
	}
	return r.err == nil
}

func (r *Reader) number() uint64 {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 || size > maxNumberSize {
		r.err = errTruncated
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

func (r *Reader) body(toEnd bool) []byte {
	length := uint64(len(r.rest))
	if !toEnd {
		length = r.number()
	}
	if length > uint64(len(r.rest)) {
		r.err = errTruncated
		return nil
	}
	body := r.rest[:length:length]
	r.rest = r.rest[length:]
	return body
}

// AckedRanges calls visit with each range of packet numbers in an Ack, highest first.
// The body holds run lengths, each less one, from the largest down: received, missing, received, …
func AckedRanges(ack *Frame, visit func(low, high uint64)) error {
	runs := NewReader(ack.Body)
	reach, covered := min(ack.Number+1, AckSpan), uint64(0)
	for received := true; len(runs.rest) > 0; received = !received {
		run := runs.number() + 1
		if runs.err != nil || covered+run > reach {
			return errors.New("an ack has a bad range")
		}
		if received {
			visit(ack.Number+1-covered-run, ack.Number-covered)
		}
		covered += run
	}
	return nil
}
