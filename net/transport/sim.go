package transport

import (
	"net/netip"
	"slices"
	"time"

	"github.com/gamehost/gamehost/net/session"
)

// Sim is a network of one server and its clients, with the real handshake and encryption but no
// sockets, goroutines or clock. The same seed and calls give the same run: keys differ,
// but nothing depends on them. One goroutine uses a Sim and all its connections.
type Sim struct {
	server     *session.Server
	seed       uint64
	now        time.Duration
	conditions Conditions
	paths      []*simPath
	dialled    uint32
}

// simPath joins one client to the server.
type simPath struct {
	sim                    *Sim
	client                 *session.Conn
	addr                   netip.AddrPort
	up, down               *delayLine
	linked                 bool // the server has a link for it
	clientClosed, silenced bool
}

var simServerAddr = netip.MustParseAddrPort("192.0.2.1:7777")

// NewSim returns a perfect network at time 0.
func NewSim(seed uint64, config session.ServerConfig) *Sim {
	return &Sim{server: session.NewServer(config), seed: seed}
}

// SetConditions applies to the datagrams sent from now on.
func (s *Sim) SetConditions(conditions Conditions) { s.conditions = conditions }

// PublicKey is the server's key.
func (s *Sim) PublicKey() session.PublicKey { return s.server.PublicKey() }

// Step sets the network's time and advances the server's handshakes. Call it once a frame, before
// the machines run. Without latency, a datagram can be read as soon as it is flushed.
func (s *Sim) Step(now time.Duration) {
	s.now = max(s.now, now)
	s.paths = slices.DeleteFunc(s.paths, func(p *simPath) bool {
		p.admit()
		return p.clientClosed && !p.linked && p.up.Len() == 0
	})
	s.server.Step(s.now)
}

// Accept returns the server's end of a connection whose hello has arrived, or nil.
func (s *Sim) Accept() *session.Conn { return s.server.Accept() }

// Close closes the connections that were not yet accepted, and refuses new ones, with a reason.
func (s *Sim) Close(reason string) { s.server.Close(reason) }

// Dial returns a new client, which has an address of its own.
func (s *Sim) Dial(config session.ClientConfig) *session.Conn {
	s.dialled++
	n := s.dialled
	p := &simPath{
		sim:  s,
		addr: netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, byte(n >> 16), byte(n >> 8), byte(n)}), 50000),
		up:   newDelayLine(s.seed, 2*uint64(n)),
		down: newDelayLine(s.seed, 2*uint64(n)+1),
	}
	s.paths = append(s.paths, p)
	p.client = session.Connect(&simLink{path: p, in: p.down, out: p.up, remote: simServerAddr}, config)
	return p.client
}

// SetSilent cuts off a client that Dial returned, or joins it again. Meanwhile all that
// it sends, and all that is sent to it, is lost.
func (s *Sim) SetSilent(client *session.Conn, silent bool) {
	for _, p := range s.paths {
		if p.client == client {
			p.silenced = silent
		}
	}
}

// admit gives the server the datagrams of a client that it has no link for.
func (p *simPath) admit() {
	for !p.linked {
		datagram := p.up.take(p.sim.now)
		if datagram == nil {
			return
		}
		if reply := p.sim.server.Admit(p.sim.now, p.addr, datagram, p.open); reply != nil {
			p.send(p.down, reply)
		}
	}
}

func (p *simPath) open() session.Link {
	p.linked = true
	return &simLink{path: p, in: p.up, out: p.down, remote: p.addr}
}

func (p *simPath) send(line *delayLine, datagram []byte) {
	if !p.silenced {
		line.put(p.sim.now, datagram, p.sim.conditions)
	}
}

// simLink is either end of a path. It goes by the network's time, not by its Conn's.
type simLink struct {
	path    *simPath
	in, out *delayLine
	remote  netip.AddrPort
}

func (l *simLink) Read(time.Duration) []byte              { return l.in.take(l.path.sim.now) }
func (l *simLink) Write(_ time.Duration, datagram []byte) { l.path.send(l.out, datagram) }
func (l *simLink) Flush(time.Duration)                    {}
func (l *simLink) Err() error                             { return nil }
func (l *simLink) RemoteAddr() netip.AddrPort             { return l.remote }

func (l *simLink) Close() {
	if l.in == l.path.up {
		l.path.linked = false
	} else {
		l.path.clientClosed = true
	}
}
