package listener

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gobwas/ws"

	"github.com/gamehost/gamehost/net/internal/inbox"
	"github.com/gamehost/gamehost/net/internal/quota"
	"github.com/gamehost/gamehost/net/internal/websocket"
	"github.com/gamehost/gamehost/net/session"
)

const defaultIdleSocket = 10 * time.Second

// socketSet is every WebSocket, with a session or not.
type socketSet struct {
	quota *quota.Quota
	alive sync.WaitGroup

	mu     sync.Mutex
	open   map[*webSocket]struct{}
	closed bool
}

// close returns once each socket has ended, which a peer can delay by websocket.Linger.
func (s *socketSet) close() {
	s.mu.Lock()
	s.closed = true
	sockets := slices.Collect(maps.Keys(s.open))
	s.mu.Unlock()
	for _, socket := range sockets {
		socket.Fail(errListenerClosed)
		socket.Close()
	}
	s.alive.Wait()
}

// carrier moves a WebSocket's bytes, and calls its ended when it is done. Its methods are safe from any goroutine.
type carrier interface {
	send() // write what is queued
	abort()
}

// webSocket is one client's socket and, once the client is admitted, its session.Link.
type webSocket struct {
	*inbox.Inbox
	listener *Listener
	from     netip.AddrPort
	framing  *websocket.Socket
	admitted atomic.Bool
	// readable is the carrier, if it is one that the session's owner can read from.
	readable atomic.Pointer[gnetCarrier]
	// hasRead is set once Read has tried the socket, until it returns nil. So a flood cannot hold up a frame.
	hasRead bool

	mu       sync.Mutex
	carrier  carrier     // nil before the upgrade and after the end
	deadline *time.Timer // for a session to start; then for the peer to close
	closing  bool
	aborted  bool
}

func (l *Listener) newWebSocket(from netip.AddrPort) (*webSocket, error) {
	set := &l.sockets
	set.mu.Lock()
	defer set.mu.Unlock()
	if set.closed {
		return nil, errListenerClosed
	}
	if err := set.quota.Take(from.Addr()); err != nil {
		return nil, err
	}
	s := &webSocket{Inbox: inbox.New(inbox.ServerLimit), listener: l, from: from, framing: websocket.New(ws.StateServerSide)}
	s.deadline = time.AfterFunc(cmp.Or(max(l.config.Server.Timeout, 0), defaultIdleSocket), s.expire)
	set.open[s] = struct{}{}
	set.alive.Add(1)
	return s, nil
}

func (s *webSocket) attach(c carrier) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.carrier = c; s.aborted {
		c.abort()
	} else {
		c.send()
	}
}

func (s *webSocket) expire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.admitted.Load() && !s.closing {
		return
	}
	if s.aborted = true; s.carrier != nil {
		s.carrier.abort()
	}
}

func (s *webSocket) ended(err error) {
	s.mu.Lock()
	s.carrier, s.closing = nil, true
	s.deadline.Stop()
	s.mu.Unlock()
	s.Fail(err)
	set := &s.listener.sockets
	set.mu.Lock()
	delete(set.open, s)
	set.mu.Unlock()
	set.quota.Release(s.from.Addr())
	set.alive.Done()
}

// deliver takes a datagram from the carrier, which then writes any reply. A socket has one session at most.
func (s *webSocket) deliver(datagram []byte) {
	if s.admitted.Load() {
		s.Put(datagram)
		return
	}
	reply := s.listener.admit(s.from, datagram, func() session.Link {
		s.admitted.Store(true)
		return s
	})
	if reply != nil {
		s.framing.Queue(reply)
	}
}

// Read gives what has been delivered. When that runs out, it tries the socket itself, once.
func (s *webSocket) Read(now time.Duration) []byte {
	datagram := s.Inbox.Read(now)
	if g := s.readable.Load(); datagram == nil && !s.hasRead && g != nil {
		s.hasRead = true
		g.readIfLoopSleeps()
		datagram = s.Inbox.Read(now)
	}
	if datagram == nil {
		s.hasRead = false
	}
	return datagram
}

func (s *webSocket) Write(_ time.Duration, datagram []byte) { s.framing.Queue(datagram) }

func (s *webSocket) Flush(time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.carrier != nil && s.framing.Pending() {
		s.carrier.send()
	}
}

func (s *webSocket) RemoteAddr() netip.AddrPort { return s.from }

func (s *webSocket) Close() {
	s.framing.QueueClose()
	s.Flush(0)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closing {
		s.closing = true
		s.deadline.Reset(websocket.Linger)
	}
}
