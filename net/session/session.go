// Package session turns datagrams into an encrypted connection with reliable and unreliable
// messages. It has no sockets and no clock: a Link carries the datagrams, and time is passed in.
//
// One goroutine owns a Conn. In each frame it calls Receive, queues messages, and calls Flush.
// docs/protocol.md gives the format and every limit.
package session

import (
	"cmp"
	"net/netip"
	"time"

	"github.com/gamehost/gamehost/net/internal/wire"
)

// Sizes of messages, in bytes.
const (
	MaxHello        = 8 << 10
	MaxReliable     = 32 << 20
	MaxBulk         = 1 << 30 // of all the bulk messages that are not yet acknowledged
	MaxUnreliable   = 64 << 10
	MaxUnfragmented = wire.MaxBody // the largest unreliable message that fits one packet
)

// Link carries datagrams to and from one peer. It may lose, repeat and reorder them. No method
// blocks. The time is the Conn's own, and never goes back.
type Link interface {
	// Read returns the next datagram, or nil. The caller may overwrite it, until the next Read.
	Read(now time.Duration) []byte
	// Write queues a copy of a datagram.
	Write(now time.Duration, datagram []byte)
	// Flush ends a frame's writes.
	Flush(now time.Duration)
	// Err is non-nil once the link has broken and all that it received was read.
	Err() error
	// RemoteAddr is the peer's address, or the zero value while that is unknown.
	RemoteAddr() netip.AddrPort
	// Close sends what was written and lets go of the link.
	Close()
}

// Handler gets what Conn.Receive finds. A message's bytes are good only during the call.
// A handler may send on the Conn, and close it.
type Handler interface {
	// OnReliable gets each reliable message once, in the order of sending.
	OnReliable(message []byte)
	// OnUnreliable gets an unreliable message whole and at most once, in the order of arrival.
	// The sequence number is the one that SendUnreliable gave the sender.
	OnUnreliable(sequence uint64, message []byte)
	// OnDelivered says that the peer's handler has had an unreliable message.
	OnDelivered(sequence uint64)
	// OnLost says that an unreliable message was not confirmed in time. It may have arrived,
	// and may yet. Each message gets one of the two notices, in no fixed order, unless the Conn closes.
	OnLost(sequence uint64)
}

// Config tunes one end of a connection. A zero field takes its default.
type Config struct {
	// Timeout is how long the peer may be silent. Default 10 s.
	Timeout time.Duration
	// MaxRate caps what is sent, in bytes a second with headers. Default 4 MiB.
	MaxRate int
	// MaxBacklog caps Conn.Backlog, without bulk messages; a connection that would pass it is closed. Default 48 MiB.
	MaxBacklog int
	// MaxIncoming is the largest reliable message that the peer may send.
	// Default 1 MiB on a server, and MaxReliable on a client.
	MaxIncoming int
}

func (c Config) withDefaults(maxIncoming int) Config {
	return Config{
		Timeout:     positiveOr(c.Timeout, 10*time.Second),
		MaxRate:     positiveOr(c.MaxRate, 4<<20),
		MaxBacklog:  positiveOr(c.MaxBacklog, 48<<20),
		MaxIncoming: min(positiveOr(c.MaxIncoming, maxIncoming), MaxReliable),
	}
}

func positiveOr[T int | time.Duration](value, fallback T) T { return cmp.Or(max(value, 0), fallback) }

// Stats describes a connection. Bytes are whole datagrams, without IP's, UDP's or WebSocket's headers.
type Stats struct {
	RTT  time.Duration // smoothed; it includes the wait for each end's next frame
	Loss float64       // the share of recent packets that were lost, from 0 to 1
	Rate int           // bytes a second that congestion control allows now

	BytesSent, BytesReceived     uint64
	PacketsSent, PacketsReceived uint64
	PacketsLost                  uint64 // sent, and not acknowledged in time
	PacketsRejected              uint64 // received, but forged, repeated or too old
}

// Cause says how a connection ended.
type Cause int

// The causes.
const (
	ClosedHere   Cause = iota + 1 // by Close
	ClosedByPeer                  // by the peer's Close
	Dropped                       // one end timed out, or the link broke: worth resuming
	Unreachable                   // the server never answered
	Refused                       // in the handshake: version, key, or a full server
	Violation                     // one end broke the protocol or a limit
)

// CloseError says why a connection ended. Reason is one line that is safe to print.
type CloseError struct {
	Cause  Cause
	Reason string
	// Redirect is what the peer gave SetRedirect, or "". It may hold a secret, so never print it.
	Redirect string
}

func (e *CloseError) Error() string { return e.Reason }
