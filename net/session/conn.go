package session

import (
	"bytes"
	"fmt"
	"net/netip"
	"time"

	"github.com/gamehost/gamehost/net/internal/handshake"
	"github.com/gamehost/gamehost/net/internal/wire"
)

const (
	maxClockStep   = time.Second
	trimInterval   = 5 * time.Second
	maxReasonBytes = 1000
	goodbyeCopies  = 5
	// A peer that talks but acknowledges no reliable data gets this many timeouts.
	stallTimeouts = 6
)

type phase int

const (
	phaseKeys  phase = iota // the handshake is under way
	phaseHello              // the client's hello is under way, and nothing else may be
	phaseOpen
	phaseClosed
)

// Conn is one end of a connection. It is not safe for concurrent use, but may pass from one
// goroutine to another, and so from one clock to another.
type Conn struct {
	link    Link
	config  Config
	phase   phase
	closed  *CloseError
	ciphers handshake.Ciphers
	hello   []byte
	// redirect, if set, is sent by Close in place of its reason.
	redirect string
	dialer   *dialer    // on a client
	guest    *admission // on a server

	clock         clock
	heardAt       time.Duration
	sentAt        time.Duration // of the last packet that asked for an ack
	probedAt      time.Duration
	trimmedAt     time.Duration
	received      receivedPackets
	sent          sentPackets
	pacer         pacer
	reliableOut   reliableSender
	reliableIn    reliableReceiver
	unreliableOut unreliableSender
	fragments     reassembler
	packet        *wire.Builder // borrowed while packets are built
	contents      sentPacket    // of the packet being built
	ackBody       [maxAckBody]byte
	stats         Stats
	hold          hold
	receiving     bool
	heardCipher   bool // the peer has shown that it has the keys
}

// clock turns the owner's time into the Conn's, which starts at 0 and never goes back. A long
// step counts as maxClockStep: a stalled room or a new owner is not a silent peer.
type clock struct {
	now, outside time.Duration
	started      bool
}

func (c *clock) advance(outside time.Duration) {
	if c.started {
		c.now += min(max(outside-c.outside, 0), maxClockStep)
	}
	c.outside, c.started = outside, true
}

func newConn(link Link, config Config) *Conn {
	c := &Conn{link: link, config: config, pacer: newPacer(config.MaxRate)}
	c.unreliableOut.start()
	return c
}

// Connected reports whether messages flow: the server has taken the hello, and neither end has closed.
func (c *Conn) Connected() bool { return c.phase == phaseOpen }

// Closed says why the connection ended, or is nil while it lasts.
func (c *Conn) Closed() *CloseError { return c.closed }

// Hello is the payload that the client connected with.
func (c *Conn) Hello() []byte { return c.hello }

// RemoteAddr is the peer's address.
func (c *Conn) RemoteAddr() netip.AddrPort { return c.link.RemoteAddr() }

// Stats returns the connection's figures.
func (c *Conn) Stats() Stats {
	stats := c.stats
	stats.RTT, stats.Loss, stats.Rate = c.sent.rtt.smoothed, c.sent.loss, int(c.pacer.rate)
	return stats
}

// Backlog is the count of reliable bytes that the peer has not yet acknowledged.
func (c *Conn) Backlog() int { return c.reliableOut.backlog }

// Progress gives two places in the reliable stream: the end of what has been queued, and the end
// of what has arrived without a gap. A message has arrived once the second reaches what the first
// was just after it was queued.
func (c *Conn) Progress() (queued, arrived uint64) {
	out := &c.reliableOut
	if arrived = out.cutBytes; out.segments.Len() > 0 {
		arrived = out.segments.Front().start
	}
	return out.cutBytes + uint64(out.uncut), arrived
}

// Budget is how many more bytes of unreliable messages fit this frame, after the share (up to
// half) of waiting reliable ones. Each frame renews it. It is 0 unless Connected.
func (c *Conn) Budget() int {
	if c.phase != phaseOpen {
		return 0
	}
	allowance := c.pacer.allowance()
	free := allowance - min(c.reliableOut.waiting(), allowance/2) - c.unreliableOut.queuedSize()
	packets := (free + wire.MaxDatagram - 1) / wire.MaxDatagram
	return max(0, free-packets*(wire.MaxDatagram-MaxUnfragmented))
}

// SendReliable queues a copy of a message, to arrive once and in order. A client may queue before it
// is Connected. It fails if the message is over MaxReliable, or the connection is closed (a *CloseError).
func (c *Conn) SendReliable(message []byte) error {
	if err := c.admitReliable(len(message)); err != nil {
		return err
	}
	c.reliableOut.queue(message)
	return nil
}

// SendReliableShared is SendReliable without the copy, for a large message that many connections
// send. The caller must never change the message afterwards.
func (c *Conn) SendReliableShared(message []byte) error {
	if err := c.admitReliable(len(message)); err != nil {
		return err
	}
	c.reliableOut.queueShared(message)
	return nil
}

// SendReliableBulk is SendReliableShared for a piece of a download that is larger than a healthy backlog.
// It counts towards MaxBulk, and not towards Config.MaxBacklog.
func (c *Conn) SendReliableBulk(message []byte) error {
	bulk := c.unackedBulk() + len(message)
	if err := c.admit(len(message), bulk, MaxBulk); err != nil {
		return err
	}
	c.reliableOut.queueShared(message)
	c.reliableOut.bulkBytes = bulk
	c.reliableOut.bulkEnd, _ = c.Progress()
	return nil
}

// unackedBulk is how much of the backlog is bulk messages. While other messages lie between two of them, it may count those too.
func (c *Conn) unackedBulk() int {
	out := &c.reliableOut
	if _, arrived := c.Progress(); arrived < out.bulkEnd {
		return min(out.bulkBytes, int(out.bulkEnd-arrived))
	}
	return 0
}

func (c *Conn) admitReliable(size int) error {
	return c.admit(size, c.Backlog()-c.unackedBulk()+size, c.config.MaxBacklog)
}

// admit checks a message of some size, which would leave so many bytes of its kind waiting.
func (c *Conn) admit(size, waiting, limit int) error {
	if size > MaxReliable {
		return fmt.Errorf("a reliable message of %d bytes is over the limit of %d", size, MaxReliable)
	}
	if waiting > limit {
		c.end(Violation, fmt.Sprintf("the connection cannot keep up: over %d bytes of reliable messages are waiting", limit))
	}
	if c.closed != nil {
		return c.closed
	}
	return nil
}

// SendUnreliable queues a copy of a message for the next Flush, and returns its sequence number,
// counted from 1. One message may overdraw the Budget. A message that cannot go (the frame's
// bytes are spent, it is over MaxUnreliable, or the Conn is not yet Connected) is reported lost.
func (c *Conn) SendUnreliable(message []byte) (sequence uint64) {
	if c.phase != phaseOpen || len(message) > MaxUnreliable || c.unreliableOut.queuedSize() >= c.pacer.allowance() {
		return c.unreliableOut.drop(c.phase != phaseClosed)
	}
	return c.unreliableOut.queue(message)
}

// Close ends the connection and tells the peer why, in up to 1,000 bytes. What was queued is sent
// once, as far as the budget goes; to be sure of reliable messages, wait until Backlog is 0.
func (c *Conn) Close(reason string) {
	if c.phase == phaseOpen {
		c.sendPackets()
	}
	c.end(ClosedHere, reason)
}

// Abandon ends the connection without a word, so that the peer takes it for dropped.
func (c *Conn) Abandon() {
	if c.phase != phaseClosed {
		c.release(&CloseError{Cause: Dropped, Reason: "the connection was abandoned"}, nil)
	}
}

// end closes the connection from this side.
func (c *Conn) end(cause Cause, reason string) {
	if c.phase == phaseClosed {
		return
	}
	reason = wire.CleanText(reason, maxReasonBytes)
	frame := wire.Frame{Kind: wire.Goodbye, Number: goodbyeCode(cause), Body: []byte(reason)}
	if cause == ClosedHere && c.redirect != "" {
		frame.Number, frame.Body = wire.GoodbyeRedirect, []byte(wire.CleanText(c.redirect, maxReasonBytes))
	}
	var goodbye []byte
	if c.ciphers.Send != nil {
		var packet wire.Builder
		packet.Add(frame)
		goodbye = bytes.Clone(c.ciphers.Send.Seal(c.sent.End(), packet.Finish()))
		for range goodbyeCopies {
			c.write(goodbye)
		}
	}
	c.release(&CloseError{Cause: cause, Reason: reason}, goodbye)
}

// release lets go of all that the connection holds.
func (c *Conn) release(why *CloseError, goodbye []byte) {
	c.phase, c.closed = phaseClosed, why
	c.reliableOut, c.reliableIn, c.fragments = reliableSender{}, reliableReceiver{}, reassembler{}
	c.unreliableOut.abandon()
	if c.guest != nil {
		c.guest.leave(goodbye)
	}
	c.link.Close()
}

func goodbyeCode(cause Cause) uint64 {
	switch cause {
	case Dropped, Unreachable:
		return wire.GoodbyeTimeout
	case Violation:
		return wire.GoodbyeViolation
	default:
		return wire.GoodbyeClosed
	}
}

func readGoodbye(frame *wire.Frame) *CloseError {
	text := wire.CleanText(string(frame.Body), maxReasonBytes)
	if frame.Number == wire.GoodbyeRedirect {
		return &CloseError{Cause: ClosedByPeer, Reason: RedirectedReason, Redirect: text}
	}
	return &CloseError{Cause: goodbyeCause(frame.Number), Reason: text}
}

func goodbyeCause(code uint64) Cause {
	switch code {
	case wire.GoodbyeTimeout:
		return Dropped
	case wire.GoodbyeViolation:
		return Violation
	default:
		return ClosedByPeer
	}
}

// checkHealth closes a connection whose link or peer has gone.
func (c *Conn) checkHealth() {
	now, timeout := c.clock.now, c.config.Timeout
	dialling := c.dialer != nil && c.phase == phaseKeys
	switch err := c.link.Err(); {
	case err != nil && dialling:
		c.end(Unreachable, fmt.Sprintf("cannot reach the server: %v", err))
	case err != nil:
		c.end(Dropped, fmt.Sprintf("connection lost: %v", err))
	case now-c.heardAt >= timeout && dialling:
		c.end(Unreachable, c.dialer.silence(c))
	case now-c.heardAt >= timeout:
		c.end(Dropped, fmt.Sprintf("timed out: nothing heard from the %s for %v", c.peerName(), timeout))
	case c.reliableOut.stalledFor(now) >= stallTimeouts*timeout:
		c.end(Dropped, fmt.Sprintf("timed out: the %s acknowledged nothing for %v", c.peerName(), stallTimeouts*timeout))
	}
}

func (c *Conn) peerName() string {
	if c.dialer != nil {
		return "server"
	}
	return "client"
}

// trim gives back, now and then, the memory that a burst left behind.
func (c *Conn) trim() {
	if c.clock.now-c.trimmedAt < trimInterval {
		return
	}
	c.trimmedAt = c.clock.now
	c.sent.Trim()
	c.reliableOut.trim()
	c.unreliableOut.trim()
	c.reliableIn.early.Trim()
}
