// Package listener is the server's side of the network: UDP and WebSocket on gnet.
//
// Sockets are read, and handshakes done, on goroutines of the Listener's own. A connection then
// comes out of Accept and belongs to one room, which gets its datagrams through a bounded queue.
package listener

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"sync"
	"time"

	"github.com/panjf2000/gnet/v2"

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

	engine    gnet.Engine
	stopped   chan struct{} // gnet has returned
	engineErr error

	udp     udpEndpoint
	sockets socketSet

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
	l.sockets.open = map[*webSocket]struct{}{}
	if err := l.startEngine(); err != nil {
		return nil, fmt.Errorf("cannot listen on UDP %s: %w", config.Address, err)
	}
	go l.greet()
	return l, nil
}

// startEngine runs one event loop. More would each bind the port, which only
// Linux shares out well, and the loop does no more than copy datagrams.
func (l *Listener) startEngine() error {
	handler := &events{listener: l, running: make(chan struct{})}
	go func() {
		defer close(l.stopped)
		err := gnet.Run(handler, engineAddress(l.addr),
			gnet.WithNumEventLoop(1),
			gnet.WithLoadBalancing(gnet.LeastConnections),
			gnet.WithTicker(true),
			gnet.WithSocketRecvBuffer(socketBuffer),
			gnet.WithSocketSendBuffer(socketBuffer),
			gnet.WithLogger(engineLogger{l.config.Logger}))
		l.engineErr = errors.Join(l.engineErr, err)
		if l.engineErr == nil {
			l.engineErr = errors.New("the network has stopped")
		}
	}()
	select {
	case <-handler.running:
		return nil
	case <-l.stopped:
		l.udp.close()
		return l.engineErr
	}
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
// each frame lets a Listener on Linux read in batches, and stop waking for each datagram.
func (l *Listener) Poll() { l.udp.poller.poll() }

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
		l.udp.close()
		// With a live context, Stop would poll twice a second.
		done, cancel := context.WithCancel(context.Background())
		cancel()
		_ = l.engine.Stop(done)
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
