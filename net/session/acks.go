package session

import (
	"encoding/binary"
	"time"

	"github.com/gamehost/gamehost/net/internal/wire"
)

const (
	// An ack with no packet to ride on waits this long, so that a client that only
	// listens sends one packet for three frames at 30 Hz.
	ackDelay        = 60 * time.Millisecond
	maxUnacked      = 32
	ackRedundancy   = 16 // each packet is reported in this many acks
	maxAckBody      = 256
	repeatInterval  = 30 * time.Millisecond
	maxAckDelayTold = time.Second

	// A resent segment or a probe shows that acks are being lost: they are repeated for a while.
	repeatAfterResend = 250 * time.Millisecond
	repeatAfterProbe  = time.Second
)

type ackUrgency int

const (
	ackNever ackUrgency = iota
	ackSoon
	ackNow
)

// receivedPackets is the replay window, and the source of acks.
type receivedPackets struct {
	next      uint64 // one past the largest number
	seen      [wire.AckSpan / 64]uint64
	largestAt time.Duration

	unacked        int
	dueAt, ackedAt time.Duration
	repeatUntil    time.Duration
	// The lowest number that arrived before each recent ack, plus one; 0 is none.
	lowest [ackRedundancy]uint64
	epoch  int
}

func (r *receivedPackets) bit(number uint64) (word *uint64, mask uint64) {
	return &r.seen[number%wire.AckSpan/64], 1 << (number % 64)
}

func (r *receivedPackets) has(number uint64) bool {
	word, mask := r.bit(number)
	return *word&mask != 0
}

func (r *receivedPackets) isNew(number uint64) bool {
	return number >= r.next || r.next-number <= wire.AckSpan && !r.has(number)
}

func (r *receivedPackets) record(now time.Duration, number uint64, urgency ackUrgency) {
	inOrder := number == r.next
	if number >= r.next {
		for n := max(r.next, number-min(number, wire.AckSpan)); n < number; n++ {
			word, mask := r.bit(n)
			*word &^= mask
		}
		r.next, r.largestAt = number+1, now
	}
	word, mask := r.bit(number)
	*word |= mask
	if urgency == ackNever {
		return
	}
	if lowest := &r.lowest[r.epoch]; *lowest == 0 || number+1 < *lowest {
		*lowest = number + 1
	}
	if r.unacked++; r.unacked == 1 {
		r.dueAt = now + ackDelay
	}
	if urgency == ackNow || !inOrder || r.unacked >= maxUnacked {
		r.dueAt = now
	}
}

func (r *receivedPackets) repeatAcks(until time.Duration) { r.repeatUntil = max(r.repeatUntil, until) }

func (r *receivedPackets) repeating(now time.Duration) bool {
	return r.next > 0 && now < r.repeatUntil && now-r.ackedAt >= repeatInterval
}

// wantsRide reports whether an ack should join a packet that is going anyway.
func (r *receivedPackets) wantsRide(now time.Duration) bool { return r.unacked > 0 || r.repeating(now) }

// isDue reports whether an ack is worth a packet of its own.
func (r *receivedPackets) isDue(now time.Duration) bool {
	return r.unacked > 0 && now >= r.dueAt || r.repeating(now)
}

// ack builds the frame, with its body in scratch.
func (r *receivedPackets) ack(now time.Duration, scratch []byte) wire.Frame {
	floor := r.next - 1
	for _, lowest := range r.lowest {
		if lowest != 0 {
			floor = min(floor, lowest-1)
		}
	}
	floor = max(floor, r.next-min(r.next, wire.AckSpan))
	for top, received := r.next, true; top > floor && len(scratch) <= maxAckBody-2; received = !received {
		start := top
		for top > floor && r.has(top-1) == received {
			top--
		}
		scratch = binary.AppendUvarint(scratch, start-top-1)
	}
	delay := min(now-r.largestAt, maxAckDelayTold)
	return wire.Frame{Kind: wire.Ack, Number: r.next - 1, Extra: uint64(delay.Milliseconds()), Body: scratch}
}

func (r *receivedPackets) noteAckSent(now time.Duration) {
	if r.unacked > 0 {
		r.epoch = (r.epoch + 1) % ackRedundancy
		r.lowest[r.epoch] = 0
	}
	r.unacked, r.ackedAt = 0, now
}
