package session

import (
	"errors"
	"math/bits"
	"time"

	"github.com/gamehost/gamehost/net/internal/ring"
	"github.com/gamehost/gamehost/net/internal/wire"
)

const (
	initialLossTimeout = 500 * time.Millisecond
	maxLossTimeout     = 5 * time.Second
	ackAllowance       = ackDelay + 50*time.Millisecond // the peer's delay, and its next frame
	minReorderWindow   = 5 * time.Millisecond
	// A lost packet is remembered, so that a late ack can correct a round trip that was set too low.
	lostMemory     = 5 * time.Second
	maxSentPackets = 8192
	lossSmoothing  = 1.0 / 64
)

type packetState uint8

const (
	packetUntracked packetState = iota // it asked for no ack, or has had one
	packetInFlight
	packetLost
)

// sentPacket is what a packet carried.
type sentPacket struct {
	sentAt       time.Duration
	firstSegment uint64
	segments     uint64 // a bit for each segment from firstSegment on
	firstMessage uint64
	messages     uint16 // unreliable messages or fragments, in sequence
	size         uint16
	state        packetState
}

// sentPackets holds packets by number until their fate is known.
type sentPackets struct {
	ring.Queue[sentPacket]
	oldestInFlight uint64 // no packet below it is in flight
	ackedEnd       uint64 // one past the largest acknowledged number
	waitingSince   time.Duration
	waiting        bool // a packet was sent after the last useful ack
	rtt            roundTrip
	loss           float64
}

type roundTrip struct {
	smoothed, variation time.Duration
	known               bool
}

func (r *roundTrip) add(sample time.Duration) {
	if !r.known {
		*r = roundTrip{smoothed: sample, variation: sample / 2, known: true}
		return
	}
	r.variation += ((r.smoothed - sample).Abs() - r.variation) / 4
	r.smoothed += (sample - r.smoothed) / 8
}

// overtakenTimeout is how long a packet may take once a later one has been acknowledged.
func (r *roundTrip) overtakenTimeout() time.Duration {
	if !r.known {
		return initialLossTimeout
	}
	return min(r.smoothed+max(4*r.variation, r.smoothed/8, minReorderWindow), maxLossTimeout)
}

func (r *roundTrip) timeout() time.Duration { return r.overtakenTimeout() + ackAllowance }

// track records the packet that was just sent.
func (c *Conn) track(packet sentPacket) {
	sent := &c.sent
	if sent.Len() == maxSentPackets {
		if sent.Front().state == packetInFlight {
			c.lose(sent.First())
		}
		sent.Pop()
	}
	sent.Push(packet)
	if packet.state == packetInFlight && !sent.waiting {
		sent.waiting, sent.waitingSince = true, packet.sentAt
	}
}

func (c *Conn) readAck(ack *wire.Frame) error {
	sent := &c.sent
	if ack.Number >= sent.End() {
		return errors.New("an ack names a packet that was never sent")
	}
	// Only the largest packet comes with its delay. If that one asked for no ack and is forgotten,
	// the newest that did stands in, which can only overstate the round trip.
	sampled := false
	err := wire.AckedRanges(ack, func(low, high uint64) {
		for end := high + 1; end > max(low, sent.First()); end-- {
			packet := sent.At(end - 1)
			if packet.state == packetUntracked {
				continue
			}
			if !sampled && (end-1 == ack.Number || !sent.rtt.known || packet.state == packetInFlight) {
				c.sampleRoundTrip(packet, ack.Extra)
			}
			sampled = true
			c.confirm(packet)
		}
	})
	sent.ackedEnd = max(sent.ackedEnd, ack.Number+1)
	if c.dialer != nil && c.reliableOut.ackedBytes >= c.dialer.helloEnd {
		c.noteAccepted()
	}
	return err
}

func (c *Conn) sampleRoundTrip(packet *sentPacket, delayMillis uint64) {
	delay := time.Duration(min(delayMillis, uint64(maxAckDelayTold.Milliseconds()))) * time.Millisecond
	sample := max(c.clock.now-packet.sentAt-delay, 0)
	c.sent.rtt.add(sample)
	c.pacer.noteRoundTrip(packet, sample)
}

func (c *Conn) confirm(packet *sentPacket) {
	for mask := packet.segments; mask != 0; mask &= mask - 1 {
		c.reliableOut.confirm(c.clock.now, packet.firstSegment+uint64(bits.TrailingZeros64(mask)))
	}
	if packet.state == packetInFlight {
		c.unreliableOut.settle(packet, true)
		c.sent.loss -= c.sent.loss * lossSmoothing
	}
	c.pacer.noteAcked(packet)
	packet.state, c.sent.waiting = packetUntracked, false
}

func (c *Conn) lose(number uint64) {
	packet := c.sent.At(number)
	for mask := packet.segments; mask != 0; mask &= mask - 1 {
		c.reliableOut.lose(packet.firstSegment + uint64(bits.TrailingZeros64(mask)))
	}
	c.unreliableOut.settle(packet, false)
	packet.state = packetLost
	c.sent.loss += (1 - c.sent.loss) * lossSmoothing
	c.stats.PacketsLost++
	c.pacer.noteLost(packet)
}

// detectLosses goes by time and not by a count of later packets, since jitter reorders whole bursts.
func (c *Conn) detectLosses() {
	sent, now := &c.sent, c.clock.now
	number := max(sent.oldestInFlight, sent.First())
	for ; number < sent.End(); number++ {
		packet := sent.At(number)
		if packet.state != packetInFlight {
			continue
		}
		limit := sent.rtt.timeout()
		if number < sent.ackedEnd {
			limit = sent.rtt.overtakenTimeout()
		}
		if now-packet.sentAt <= limit {
			break
		}
		c.lose(number)
	}
	sent.oldestInFlight = number
	for sent.First() < number && (sent.Front().state == packetUntracked || now-sent.Front().sentAt > lostMemory) {
		sent.Pop()
	}
}
