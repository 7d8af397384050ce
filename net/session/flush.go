package session

import (
	"sync"
	"time"

	"github.com/gamehost/gamehost/net/internal/wire"
)

const (
	keepAliveInterval = time.Second
	// After this much silence each frame sends a probe, so that 90% loss is not taken for a drop.
	probeAfter = 2 * time.Second
	// The kernel sends a run of equal packets for little more than the cost of one,
	// so a nearly full packet is padded when another follows it.
	maxPadding = 40
	// Less room than this is not worth the header of a segment or a fragment that would be cut to fit it.
	minCut         = 128
	segmentsInMask = 64
)

// Flush sends the frame's messages, with any resends, acks and keep-alives that are due.
// Reliable messages go first, and share packets with the unreliable ones.
func (c *Conn) Flush(now time.Duration) {
	if c.phase == phaseClosed {
		return
	}
	c.clock.advance(now)
	c.pacer.refill(c.clock.now, c.unreliableOut.queuedSize())
	switch {
	case c.phase == phaseKeys && c.dialer != nil:
		c.dialer.flush(c)
	case c.dialer != nil || c.heardCipher: // a server is silent until the client has shown its keys
		c.sendPackets()
	}
	c.pacer.endFrame(c.clock.now)
	c.link.Flush(c.clock.now)
}

// Connections are flushed one after another, so a buffer that they share stays in the cache.
var builders = sync.Pool{New: func() any { return new(wire.Builder) }}

func (c *Conn) sendPackets() {
	c.packet = builders.Get().(*wire.Builder)
	allowance := c.pacer.allowance()
	budget := c.addResends(max(allowance-c.unreliableOut.queuedSize(), allowance/2))
	c.addNewSegments(budget)
	c.addMessages()
	c.addKeepAlive()
	if !c.packet.Empty() {
		c.sendPacket(false)
	}
	if c.received.isDue(c.clock.now) {
		c.sendPacket(false)
	}
	if c.hold.isActive && c.guest != nil {
		c.packet.AddPauseMark()
		c.sendPacket(true) // as if more followed, so that no ack is put after the padding
	}
	builders.Put(c.packet)
	c.packet = nil
}

// addResends sends a lost segment in two frames running when nothing new is waiting:
// each further loss would hold up the stream for another round trip.
func (c *Conn) addResends(budget int) (left int) {
	out := &c.reliableOut
	for index := out.segments.First(); index < out.segments.End() && out.resends > 0 && budget > 0; index++ {
		if seg := out.segments.At(index); seg.resend {
			seg.twice = !seg.twice && out.cuttable() == 0
			out.setResend(seg, seg.twice)
			budget -= c.addSegment(index)
		}
	}
	return budget
}

func (c *Conn) addNewSegments(budget int) {
	out := &c.reliableOut
	for budget > 0 {
		size := min(out.cuttable(), wire.MaxBody)
		if c.phase == phaseHello && c.dialer != nil {
			size = min(size, int(c.dialer.helloEnd-out.cutBytes))
		}
		if size == 0 {
			return
		}
		if room := c.bodyRoom(); room >= minCut {
			size = min(size, room)
		}
		budget -= c.addSegment(out.cut(c.clock.now, size))
	}
}

// bodyRoom is the largest body that is sure to fit the packet.
func (c *Conn) bodyRoom() int { return c.packet.Room() - (wire.MaxPayload - wire.MaxBody) }

func (c *Conn) addSegment(index uint64) (size int) {
	frame := wire.Frame{Kind: wire.Segment, Number: index, Body: c.reliableOut.segments.At(index).piece.bytes()}
	size = frame.Size()
	if size > c.packet.Room() || c.contents.segments != 0 && index-c.contents.firstSegment >= segmentsInMask {
		c.sendPacket(true)
	}
	if c.contents.segments == 0 {
		c.contents.firstSegment = index
		size += wire.Overhead
	}
	c.contents.segments |= 1 << (index - c.contents.firstSegment)
	c.contents.state = packetInFlight
	c.packet.Add(frame)
	return size
}

func (c *Conn) addMessages() {
	out := &c.unreliableOut
	data := out.queuedBytes()
	for sequence := max(out.unsent, out.messages.First()); sequence < out.messages.End(); sequence++ {
		message := *out.messages.At(sequence)
		if message.settled {
			continue
		}
		body := data[:message.size]
		data = data[message.size:]
		if len(body) > MaxUnfragmented {
			c.addFragments(sequence, body)
		} else {
			c.addUnreliable(wire.Frame{Kind: wire.Message, Number: sequence, Body: body})
		}
	}
	out.noteFlushed()
}

func (c *Conn) addFragments(sequence uint64, body []byte) {
	for index := uint64(0); len(body) > 0; index++ {
		if c.bodyRoom() < minCut {
			c.sendPacket(true)
		}
		size := min(len(body), c.bodyRoom())
		frame := wire.Frame{Kind: wire.Fragment, Number: sequence, Extra: 2 * index, Body: body[:size]}
		if body = body[size:]; len(body) == 0 {
			frame.Extra++
		}
		c.addUnreliable(frame)
	}
}

func (c *Conn) addUnreliable(frame wire.Frame) {
	contents, kind := &c.contents, frame.Kind
	follows := contents.messages > 0 && frame.Number == contents.firstMessage+uint64(contents.messages)
	if follows && kind == wire.Message {
		frame.Kind = wire.NextMessage
	}
	if frame.Size() > c.packet.Room() || contents.messages > 0 && !follows {
		c.sendPacket(true)
		frame.Kind = kind
	}
	if contents.messages == 0 {
		contents.firstMessage = frame.Number
	}
	contents.messages++
	contents.state = packetInFlight
	c.packet.Add(frame)
	if messages := &c.unreliableOut.messages; messages.Has(frame.Number) {
		messages.At(frame.Number).packets++
	}
}

func (c *Conn) addKeepAlive() {
	now, timeout := c.clock.now, c.config.Timeout
	var kind wire.Kind
	switch {
	case now-c.heardAt >= min(probeAfter, timeout/4) && now-c.probedAt >= repeatInterval:
		kind, c.probedAt = wire.Probe, now
	case c.received.unacked > 0 && !c.received.isDue(now): // a ping can wait, and go with that ack
		return
	case now-c.sentAt >= min(keepAliveInterval, timeout/8) && c.packet.Empty():
		kind = wire.Ping
	default:
		return
	}
	if c.packet.Room() == 0 {
		c.sendPacket(true)
	}
	c.packet.Add(wire.Frame{Kind: kind})
	c.contents.state = packetInFlight
}

// sendPacket sends what has been built, with an ack if there is one and it fits.
func (c *Conn) sendPacket(moreFollow bool) {
	now := c.clock.now
	if !moreFollow && c.received.wantsRide(now) {
		if ack := c.received.ack(now, c.ackBody[:0]); ack.Size() <= c.packet.Room() {
			c.packet.Add(ack)
			c.received.noteAckSent(now)
		}
	}
	if moreFollow && c.packet.Room() <= maxPadding {
		c.packet.Pad()
	}
	datagram := c.ciphers.Send.Seal(c.sent.End(), c.packet.Finish())
	c.write(datagram)
	if c.contents.state == packetInFlight {
		c.sentAt = now
	}
	c.contents.sentAt, c.contents.size = now, uint16(len(datagram))
	c.track(c.contents)
	c.contents = sentPacket{}
	c.pacer.spend(len(datagram))
}

func (c *Conn) write(datagram []byte) {
	c.link.Write(c.clock.now, datagram)
	c.stats.BytesSent += uint64(len(datagram))
	c.stats.PacketsSent++
}
