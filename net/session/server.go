package session

import (
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/gamehost/gamehost/net/internal/handshake"
	"github.com/gamehost/gamehost/net/internal/quota"
	"github.com/gamehost/gamehost/net/internal/ring"
	"github.com/gamehost/gamehost/net/internal/wire"
)

const (
	defaultMaxIncoming = 1 << 20
	// A client has this many timeouts to finish its hello, however much it talks.
	helloTimeouts = 2
	// A goodbye is repeated to a client that goes on sending, this often at most.
	maxGoodbyeRepeats = 64
)

// ServerConfig is what a server accepts connections with. A zero field takes its default.
type ServerConfig struct {
	Config
	// Key is the server's identity. Default: a new one.
	Key Key
	// MaxConnections counts those in the handshake too. Default 4,096.
	MaxConnections int
	// MaxPerAddress limits one IPv4 address or IPv6 /64. Default 64, and no limit for loopback.
	MaxPerAddress int
}

// Server takes clients from their first datagram to a Conn with its hello. It is for
// transports to build on, and safe for concurrent use. All its callers share one clock.
type Server struct {
	config  ServerConfig
	cookies *handshake.Cookies
	quota   *quota.Quota

	stepping sync.Mutex // held while the connections in the handshake are in use
	greeting []*Conn

	mu        sync.Mutex
	now       time.Duration
	admitted  []*Conn // since the last Step
	ready     ring.Queue[*Conn]
	farewells map[netip.AddrPort]*farewell
	expiring  ring.Queue[*farewell]
	refusal   string // once closed
	closed    bool
}

// farewell is the goodbye of a closed connection, kept in case every copy was lost.
type farewell struct {
	to      netip.AddrPort
	packet  []byte
	until   time.Duration
	repeats int
}

// NewServer returns a server with no connections.
func NewServer(config ServerConfig) *Server {
	config.Config = config.withDefaults(defaultMaxIncoming)
	if config.Key == (Key{}) {
		config.Key = NewKey()
	}
	return &Server{
		config:    config,
		cookies:   handshake.NewCookies(),
		quota:     quota.New(config.MaxConnections, config.MaxPerAddress, 1),
		farewells: map[netip.AddrPort]*farewell{},
	}
}

// PublicKey is the key that clients may pin.
func (s *Server) PublicKey() PublicKey { return s.config.Key.Public() }

// Admit takes a datagram from an address that has no link, and returns the reply to send, if any.
// It is cheap. For a client that has proved its address and is within the limits, it calls
// open; that address's datagrams then belong to the link until it is closed.
func (s *Server) Admit(now time.Duration, from netip.AddrPort, datagram []byte, open func() Link) (reply []byte) {
	if wire.IsData(datagram) {
		return s.repeatGoodbye(now, from)
	}
	request, ok := wire.ParseConnect(datagram)
	if !ok {
		return nil
	}
	if request.Version != wire.Version {
		return request.Refuse(versionRefusal(request.Version))
	}
	if cookie, ok := s.cookies.Check(now, from, request); !ok {
		return request.Answer(wire.TypeCookie, cookie)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return request.Refuse(s.refusal)
	}
	if err := s.quota.Take(from.Addr()); err != nil {
		return request.Refuse(err.Error())
	}
	c := newConn(open(), s.config.Config)
	c.fragments.limit = partialsOnServer
	c.guest = &admission{server: s, from: from, request: request}
	s.admitted = append(s.admitted, c)
	return nil
}

func versionRefusal(client uint16) string {
	older := "client"
	if client > wire.Version {
		older = "server"
	}
	return fmt.Sprintf("the server speaks protocol version %d and the client %d; update the %s", wire.Version, client, older)
}

func (s *Server) repeatGoodbye(now time.Duration, from netip.AddrPort) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.farewells[from]
	if f == nil || now >= f.until || f.repeats == maxGoodbyeRepeats {
		return nil
	}
	f.repeats++
	return f.packet
}

// Step advances the handshakes, which is the costly work, and returns how many are unfinished and
// how many connections wait for Accept. Call it often while any is unfinished, and now and then otherwise.
func (s *Server) Step(now time.Duration) (unfinished, ready int) {
	s.stepping.Lock()
	defer s.stepping.Unlock()
	s.collect(now)
	s.greeting = slices.DeleteFunc(s.greeting, func(c *Conn) bool {
		if c.guest.step(c, now); c.phase != phaseOpen {
			return c.phase == phaseClosed
		}
		c.guest.handedOver, c.clock.started = true, false
		s.mu.Lock()
		defer s.mu.Unlock()
		s.ready.Push(c)
		return true
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.greeting), s.ready.Len()
}

// collect takes over the newly admitted connections, and forgets old goodbyes.
func (s *Server) collect(now time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now = max(s.now, now)
	s.greeting, s.admitted = append(s.greeting, s.admitted...), nil
	for s.expiring.Len() > 0 && (*s.expiring.Front()).until <= s.now {
		s.forgetOldestFarewell()
	}
}

func (s *Server) forgetOldestFarewell() {
	if f := s.expiring.Pop(); s.farewells[f.to] == f {
		delete(s.farewells, f.to)
	}
}

// Accept returns a connection whose hello has arrived, or nil. The caller must see it closed:
// by Close, or by calling Receive until Closed says so.
func (s *Server) Accept() *Conn {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ready.Len() == 0 {
		return nil
	}
	return s.ready.Pop()
}

// Close closes the connections that were not yet accepted, and refuses new ones, with a reason.
func (s *Server) Close(reason string) {
	s.mu.Lock()
	s.closed, s.refusal = true, reason
	s.mu.Unlock()
	s.stepping.Lock()
	defer s.stepping.Unlock()
	s.collect(0)
	for _, c := range s.greeting {
		if !c.heardCipher {
			c.write(c.guest.request.Refuse(reason))
		}
		c.Close(reason)
	}
	s.greeting = nil
	for c := s.Accept(); c != nil; c = s.Accept() {
		c.Close(reason)
	}
}

// admission is the server's side of one handshake, and the connection's place within the limits.
type admission struct {
	server     *Server
	from       netip.AddrPort
	request    wire.Connect
	welcome    []byte
	handedOver bool
}

func (a *admission) step(c *Conn, now time.Duration) {
	if c.phase == phaseKeys {
		welcome, ciphers, err := handshake.Respond(a.server.config.Key.pair, a.request.Key)
		if err != nil {
			const reason = "the client's handshake is not valid"
			c.write(a.request.Refuse(reason))
			c.end(Refused, reason)
			return
		}
		a.welcome = a.request.Answer(wire.TypeWelcome, welcome)
		c.ciphers, c.phase = ciphers, phaseHello
		c.write(a.welcome)
	}
	if c.Receive(now, nil); c.phase != phaseHello {
		return // the room's first Flush acknowledges the hello, which tells the client to go on
	}
	if c.clock.now >= helloTimeouts*c.config.Timeout {
		c.end(Dropped, "timed out: the join request took too long")
	}
	c.Flush(now)
}

// read answers a repeated request, whose welcome may have been lost.
func (a *admission) read(c *Conn, datagram []byte) (accepted bool) {
	request, ok := wire.ParseConnect(datagram)
	if !ok || c.heardCipher || request.Key != a.request.Key {
		return false
	}
	c.write(a.welcome)
	return true
}

func (a *admission) leave(goodbye []byte) {
	s := a.server
	s.quota.Release(a.from.Addr())
	if goodbye == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.expiring.Len() >= s.quota.Total() {
		s.forgetOldestFarewell()
	}
	f := &farewell{to: a.from, packet: goodbye, until: s.now + s.config.Timeout}
	s.farewells[a.from] = f
	s.expiring.Push(f)
}
