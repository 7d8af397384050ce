package session

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/gamehost/gamehost/net/internal/wire"
)

// maxReads bounds the work of one Receive, whatever the Link does.
const maxReads = 2048

var errBeforeHello = errors.New("a message came before the hello was accepted")

// Receive reads what has arrived, hands messages and then notices to the handler, renews the
// Budget, and notices a timeout. On a client it also advances the handshake.
func (c *Conn) Receive(now time.Duration, handler Handler) {
	if c.phase == phaseClosed || c.receiving {
		return
	}
	c.receiving = true
	defer func() { c.receiving = false }()
	c.clock.advance(now)
	c.deliverHeld(handler)
	c.pacer.refill(c.clock.now, c.unreliableOut.queuedSize())
	for range maxReads {
		datagram := c.link.Read(c.clock.now)
		if datagram == nil {
			break
		}
		c.readDatagram(datagram, handler)
		// What follows a hello is for the handler of the room that accepts it.
		if c.phase == phaseClosed || c.awaitsRoom() && c.phase == phaseOpen {
			return
		}
	}
	c.detectLosses()
	c.pacer.review(c.clock.now, &c.sent)
	if !c.hold.isActive {
		c.giveNotices(handler)
	}
	c.checkHealth()
	c.trim()
}

func (c *Conn) readDatagram(datagram []byte, handler Handler) {
	c.stats.BytesReceived += uint64(len(datagram))
	c.stats.PacketsReceived++
	var accepted bool
	switch {
	case wire.IsData(datagram):
		accepted = c.phase != phaseKeys && c.readPacket(datagram, handler)
	case c.dialer != nil:
		accepted = c.dialer.read(c, datagram)
	default:
		accepted = c.guest.read(c, datagram)
	}
	if !accepted {
		c.stats.PacketsRejected++
	}
}

func (c *Conn) readPacket(datagram []byte, handler Handler) (accepted bool) {
	number, ok := wire.PacketNumber(datagram, c.received.next)
	if !ok || !c.received.isNew(number) {
		return false
	}
	frames, ok := c.ciphers.Receive.Open(number, datagram)
	if !ok {
		return false
	}
	c.heardAt, c.heardCipher = c.clock.now, true
	if !c.fragments.canTake(frames) {
		return false
	}
	var frame wire.Frame
	var err error
	urgency, reader := ackNever, wire.NewReader(frames)
	for err == nil && c.phase != phaseClosed && reader.Next(&frame) {
		urgency = max(urgency, urgencyOf(frame.Kind))
		err = c.readFrame(&frame, handler)
	}
	if err = errors.Join(err, reader.Err()); err != nil {
		c.end(Violation, fmt.Sprintf("the %s broke the protocol: %v", c.peerName(), err))
	}
	c.notePauseMark(reader.HasPauseMark())
	// Last, so that a handler that closes cannot acknowledge messages that it never saw.
	c.received.record(c.clock.now, number, urgency)
	return true
}

func urgencyOf(kind wire.Kind) ackUrgency {
	switch kind {
	case wire.Segment, wire.Probe:
		return ackNow
	case wire.Message, wire.Fragment, wire.Ping:
		return ackSoon
	default:
		return ackNever
	}
}

func (c *Conn) readFrame(frame *wire.Frame, handler Handler) error {
	switch frame.Kind {
	case wire.Probe:
		c.received.repeatAcks(c.clock.now + repeatAfterProbe)
	case wire.Ack:
		return c.readAck(frame)
	case wire.Goodbye:
		c.release(readGoodbye(frame), nil)
	case wire.Segment:
		c.noteAccepted()
		return c.readSegment(frame, handler)
	case wire.Message, wire.Fragment:
		if c.noteAccepted(); c.awaitsRoom() {
			return errBeforeHello
		}
		c.hold.peerPausedUntil = 0
		if frame.Kind == wire.Fragment {
			return c.fragments.add(frame, handler)
		}
		handler.OnUnreliable(frame.Number, frame.Body)
	}
	return nil
}

// awaitsRoom reports whether the Server still owns the connection, and so there is no handler.
func (c *Conn) awaitsRoom() bool { return c.guest != nil && !c.guest.handedOver }

// noteAccepted opens a client: the server has shown that it has the whole hello.
func (c *Conn) noteAccepted() {
	if c.dialer != nil && c.phase == phaseHello {
		c.phase = phaseOpen
	}
}

func (c *Conn) readSegment(frame *wire.Frame, handler Handler) error {
	in := &c.reliableIn
	if in.has(frame.Number) {
		c.received.repeatAcks(c.clock.now + repeatAfterResend)
		return nil
	}
	if frame.Number != in.early.First() {
		return in.hold(frame.Number, frame.Body, c.phase == phaseHello)
	}
	in.advance()
	err := c.readStream(frame.Body, handler)
	for err == nil && c.phase != phaseClosed && in.nextIsHeld() {
		held := in.advance()
		err = c.readStream(held.bytes(), handler)
		held.free()
	}
	return err
}

// readStream takes the next bytes of the reliable stream.
func (c *Conn) readStream(data []byte, handler Handler) error {
	for len(data) > 0 && c.phase != phaseClosed {
		limit := c.config.MaxIncoming
		if c.phase == phaseHello {
			limit = MaxHello
		} else if c.awaitsRoom() {
			return errBeforeHello
		}
		message, complete, err := c.reliableIn.stream.next(&data, limit)
		switch {
		case err != nil || !complete:
			return err
		case c.phase == phaseHello:
			c.hello, c.phase = bytes.Clone(message), phaseOpen
		default:
			handler.OnReliable(message)
		}
	}
	return nil
}

func (c *Conn) giveNotices(handler Handler) {
	notices := &c.unreliableOut.notices
	// Those that the handler causes wait for the next frame, or resending on loss could loop.
	for n := notices.Len(); n > 0 && c.phase != phaseClosed; n-- {
		if notice := notices.Pop(); notice.delivered {
			handler.OnDelivered(notice.sequence)
		} else {
			handler.OnLost(notice.sequence)
		}
	}
}
