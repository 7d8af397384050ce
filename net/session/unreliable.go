package session

import (
	"errors"
	"math/bits"
	"slices"
	"sync"

	"github.com/gamehost/gamehost/net/internal/ring"
	"github.com/gamehost/gamehost/net/internal/wire"
)

// How many fragmented messages may be incomplete at once.
const (
	partialsOnClient = 32
	partialsOnServer = 8
)

type notice struct {
	sequence  uint64
	delivered bool
}

// outgoing is an unreliable message, from its queueing to its notice.
type outgoing struct {
	size    int32
	packets uint8 // that carry it and are not yet acknowledged
	settled bool
}

type unreliableSender struct {
	messages ring.Queue[outgoing] // by sequence number
	unsent   uint64               // the first that waits for Flush
	queued   *[]byte              // the bytes of those, end to end; borrowed until then
	count    int
	notices  ring.Queue[notice]
}

// start spends sequence number 0, which callers can then use for "none".
func (s *unreliableSender) start() {
	s.drop(false)
	s.unsent = s.messages.End()
}

var queueBuffers = sync.Pool{New: func() any { return new([]byte) }}

func (s *unreliableSender) queuedBytes() []byte {
	if s.queued == nil {
		return nil
	}
	return *s.queued
}

// queuedSize counts each message with the two bytes that its frame takes at least.
func (s *unreliableSender) queuedSize() int { return len(s.queuedBytes()) + 2*s.count }

func (s *unreliableSender) queue(message []byte) uint64 {
	if s.queued == nil {
		s.queued = queueBuffers.Get().(*[]byte)
	}
	*s.queued = append(*s.queued, message...)
	s.count++
	return s.messages.Push(outgoing{size: int32(len(message))})
}

// drop numbers a message that will not be sent.
func (s *unreliableSender) drop(notify bool) uint64 {
	sequence := s.messages.Push(outgoing{settled: true})
	if notify {
		s.notices.Push(notice{sequence: sequence})
	}
	s.forgetSettled()
	return sequence
}

func (s *unreliableSender) noteFlushed() {
	if s.queued != nil {
		*s.queued = (*s.queued)[:0]
		queueBuffers.Put(s.queued)
	}
	s.unsent, s.queued, s.count = s.messages.End(), nil, 0
}

// settle applies a packet's fate to the messages in it.
func (s *unreliableSender) settle(packet *sentPacket, delivered bool) {
	for sequence := packet.firstMessage; sequence < packet.firstMessage+uint64(packet.messages); sequence++ {
		if !s.messages.Has(sequence) || s.messages.At(sequence).settled {
			continue
		}
		message := s.messages.At(sequence)
		if message.packets--; message.packets == 0 || !delivered {
			message.settled = true
			s.notices.Push(notice{sequence, delivered})
		}
	}
	s.forgetSettled()
}

func (s *unreliableSender) forgetSettled() {
	for s.messages.Len() > 0 && s.messages.Front().settled {
		s.messages.Pop()
	}
}

// abandon forgets every message, but goes on counting.
func (s *unreliableSender) abandon() {
	for s.messages.Len() > 0 {
		s.messages.Pop()
	}
	s.queued, s.count = nil, 0
}

func (s *unreliableSender) trim() {
	s.messages.Trim()
	s.notices.Trim()
}

// partial is a fragmented message that is not yet whole.
type partial struct {
	sequence uint64
	have     uint64 // a bit for each fragment
	count    int    // 0 until the last fragment comes
	pieces   [wire.MaxFragments]*piece
}

var (
	partials      = sync.Pool{New: func() any { return new(partial) }}
	wholeMessages = sync.Pool{New: func() any { return new([wire.MaxFragments * wire.MaxPayload]byte) }}
)

func (p *partial) free() {
	for _, held := range p.pieces {
		if held != nil {
			held.free()
		}
	}
	*p = partial{}
	partials.Put(p)
}

// reassembler joins fragments. When it is full it gives up its oldest message, and from then on
// turns away, unacknowledged, any packet with a fragment that it can no longer use. So a sender
// whose fragments were all acknowledged knows that the message was delivered.
type reassembler struct {
	partials []*partial // by sequence number
	limit    int
	floor    uint64 // no message below it may start
}

func (r *reassembler) find(sequence uint64) (at int, found bool) {
	for at < len(r.partials) && r.partials[at].sequence < sequence {
		at++
	}
	return at, at < len(r.partials) && r.partials[at].sequence == sequence
}

func (r *reassembler) canTake(frames []byte) bool {
	if r.floor == 0 && len(r.partials) < r.limit {
		return true
	}
	var frame wire.Frame
	for reader := wire.NewReader(frames); reader.Next(&frame); {
		if frame.Kind != wire.Fragment {
			continue
		}
		at, found := r.find(frame.Number)
		if !found && (frame.Number < r.floor || at == 0 && len(r.partials) == r.limit) {
			return false
		}
	}
	return true
}

func (r *reassembler) add(frame *wire.Frame, handler Handler) error {
	index, last := frame.Extra/2, frame.Extra%2 == 1
	if index >= wire.MaxFragments {
		return errors.New("a message has too many fragments")
	}
	at := r.open(frame.Number)
	p := r.partials[at]
	if p.pieces[index] != nil || last && p.count != 0 {
		return errors.New("a fragment came twice")
	}
	p.pieces[index] = newPiece(frame.Body)
	p.have |= 1 << index
	if last {
		p.count = int(index) + 1
	}
	if p.count != 0 && bits.Len64(p.have) > p.count {
		return errors.New("a fragment lies past the end of its message")
	}
	if bits.OnesCount64(p.have) != p.count {
		return nil
	}
	r.partials = slices.Delete(r.partials, at, at+1)
	return deliverWhole(p, handler)
}

// open returns the place of a message, which it makes if need be.
func (r *reassembler) open(sequence uint64) int {
	at, found := r.find(sequence)
	if found {
		return at
	}
	if len(r.partials) == r.limit {
		r.floor = max(r.floor, r.partials[0].sequence+1)
		r.partials[0].free()
		r.partials = slices.Delete(r.partials, 0, 1)
		at = max(at-1, 0)
	}
	p := partials.Get().(*partial)
	p.sequence = sequence
	r.partials = slices.Insert(r.partials, at, p)
	return at
}

func deliverWhole(p *partial, handler Handler) error {
	buffer := wholeMessages.Get().(*[wire.MaxFragments * wire.MaxPayload]byte)
	defer wholeMessages.Put(buffer)
	defer p.free()
	message := buffer[:0]
	for _, held := range p.pieces[:p.count] {
		message = append(message, held.bytes()...)
	}
	if len(message) > MaxUnreliable {
		return errors.New("an unreliable message is over the limit")
	}
	handler.OnUnreliable(p.sequence, slices.Clip(message))
	return nil
}
