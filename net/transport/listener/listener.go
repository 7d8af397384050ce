// Package listener is the server's side of the network: UDP and WebSocket on gnet.
//
// Sockets are read, and handshakes done, on goroutines of the Listener's own. A connection then
// comes out of Accept and belongs to one room, which gets its datagrams through a bounded queue.
package listener

import (
	"fmt"
	"log/slog"
	"net/netip"
	"sync"
	"time"

	"github.com/gamehost/gamehost/net/internal/quota"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
)

const (
	handshakeInterval = 5 * time.Millisecond
	idleInterval      = 250 * time.Millisecond
	socketBuffer      = 4 << 20 // asked for; the system may grant less
	// Sockets get a wider limit than sessions, so that a client can be told that the server is full.
	socketsPerSession = 2
	// A browser opens up to six connections for a page's files, and one for its WebSocket.
	httpConnsPerSession = 8
)

// Config is what Listen listens with.
type Config struct {
	// Address is the UDP address, such as "127.0.0.1:7777" or ":7777". Port 0 picks a free one.
	Address string
	// Server has the key, the limits and the timeout.
	Server session.ServerConfig
	// Conditioner, if set, makes the network worse for every connection.
	Conditioner *transport.Conditioner
	// AllowedOrigins are the web pages that may open a WebSocket, such as "https://example.com",
	// or "*" for all. Pages from the server's own host name, and clients that are not browsers, always may.
	AllowedOrigins []string
	// TrustedProxies are the peers whose X-Forwarded-For header names the client of a WebSocket.
	TrustedProxies []netip.Prefix
	// Logger gets the sockets' own messages. Default: none are kept.
	Logger *slog.Logger
}

// Listener accepts sessions over UDP, and over WebSocket as an http.Handler.
// It is safe for concurrent use.
type Listener struct {
	config  Config
	server  *session.Server
	addr    netip.AddrPort
	started time.Time

	loop      eventLoop
	stopped   chan struct{} // the loop has ended
	engineErr error

	udp        udpEndpoint
	sockets    socketSet
	socketLoop socketLoop
	http       httpConns

	wake, ready   chan struct{}
	quit, greeted chan struct{}
	closeOnce     sync.Once
}

// Listen binds the UDP address and starts to accept.
func Listen(config Config) (*Listener, error) {
	origins, err := normalOrigins(config.AllowedOrigins)
	if err != nil {
		return nil, err
	}
	config.AllowedOrigins = origins
	if config.Logger == nil {
		config.Logger = slog.New(slog.DiscardHandler)
	}
	addr, err := findPort(config.Address)
	if err != nil {
		return nil, err
	}
	l := &Listener{
		config:  config,
		server:  session.NewServer(config.Server),
		addr:    addr,
		started: time.Now(),
		stopped: make(chan struct{}),
		wake:    make(chan struct{}, 1),
		ready:   make(chan struct{}, 1),
		quit:    make(chan struct{}),
		greeted: make(chan struct{}),
	}
	l.udp.links = map[netip.AddrPort]*udpLink{}
	l.sockets.quota = quota.New(config.Server.MaxConnections, config.Server.MaxPerAddress, socketsPerSession)
	l.http.quota = quota.New(config.Server.MaxConnections, config.Server.MaxPerAddress, httpConnsPerSession)
	l.sockets.open = map[*webSocket]struct{}{}
	if err := l.socketLoop.start(l); err != nil {
		return nil, fmt.Errorf("cannot start the event loop of WebSockets: %w", err)
	}
	if l.loop, err = startLoop(l); err != nil {
		l.socketLoop.stop()
		return nil, fmt.Errorf("cannot listen on UDP %s: %w", config.Address, err)
	}
	go l.greet()
	return l, nil
}

// Addr is the UDP address that was bound.
func (l *Listener) Addr() netip.AddrPort { return l.addr }

// PublicKey is the key that clients may pin.
func (l *Listener) PublicKey() session.PublicKey { return l.server.PublicKey() }

// Accept returns a connection whose hello has arrived, or nil. The client is Connected once the
// owner has flushed it, and times out if that takes too long. The owner must see it closed:
// by Close, or by calling Receive until Closed says so.
func (l *Listener) Accept() *session.Conn { return l.server.Accept() }

// Ready receives a value when Accept may have connections: call it until it returns nil.
func (l *Listener) Ready() <-chan struct{} { return l.ready }

// Poll reads the UDP datagrams that are waiting. Calling it is optional: a room that does so before
// each frame lets a Listener stop waking for each message of a WebSocket and, on Linux, for each datagram.
func (l *Listener) Poll() {
	l.socketLoop.notePoll()
	l.udp.poller.poll()
}

// Flush sends, in as few system calls as it can, the UDP datagrams that connections have flushed.
// A room calls it once a frame, after the Flush of each of its connections.
func (l *Listener) Flush() { l.udp.outbox.flush() }

// Err is nil while the sockets are being served.
func (l *Listener) Err() error {
	select {
	case <-l.stopped:
		return l.engineErr
	default:
		return nil
	}
}

// Close gives the reason to the clients that were not yet accepted, lets all goodbyes out, and frees
// the port. Close the accepted connections first, or their clients are not told why.
func (l *Listener) Close(reason string) {
	l.closeOnce.Do(func() {
		close(l.quit)
		<-l.greeted
		l.server.Close(reason)
		l.sockets.close()
		l.socketLoop.stop()
		l.udp.close()
		l.loop.stop()
		<-l.stopped
	})
}

func (l *Listener) now() time.Duration { return time.Since(l.started) }

// admit handles a datagram from a peer that has no link.
func (l *Listener) admit(from netip.AddrPort, datagram []byte, open func() session.Link) (reply []byte) {
	opened := false
	reply = l.server.Admit(l.now(), from, datagram, func() session.Link {
		opened = true
		return l.config.Conditioner.Wrap(open())
	})
	if opened {
		signal(l.wake)
	}
	return reply
}

// greet does the handshakes, away from the event loop and from the rooms.
func (l *Listener) greet() {
	defer close(l.greeted)
	timer := time.NewTimer(idleInterval)
	defer timer.Stop()
	for {
		select {
		case <-l.quit:
			return
		case <-l.wake:
		case <-timer.C:
		}
		unfinished, ready := l.server.Step(l.now())
		l.Flush()
		if ready > 0 {
			signal(l.ready)
		}
		if unfinished > 0 {
			timer.Reset(handshakeInterval)
		} else {
			timer.Reset(idleInterval)
		}
	}
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
