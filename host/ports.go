package host

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/termtext"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
	"github.com/gamehost/gamehost/net/transport/listener"
)

// Addresses says where a host listens. Each is "" while it is off.
type Addresses struct {
	// UDP is a host:port, WebSocket a ws:// or wss:// URL, and Admin an http:// URL.
	UDP, WebSocket, Admin string
}

// ports holds a host's sockets. A standalone game opens those for players later, from its room's goroutine.
type ports struct {
	conditioner transport.Conditioner
	players     atomic.Pointer[listener.Listener]
	// tls is nil for plain WebSockets.
	tls *tls.Config
	// opened is closed when players is set.
	opened chan struct{}
	// afterFrames sends what rooms have written in their frames.
	afterFrames sharedFlush

	mutex     sync.Mutex
	addresses Addresses
	admin     net.Listener
	servers   []*http.Server
}

// Addresses returns where the host listens. A port of 0 in the settings has become a real one by Ready.
func (h *Host) Addresses() Addresses {
	h.ports.mutex.Lock()
	defer h.ports.mutex.Unlock()
	return h.ports.addresses
}

func (h *Host) openPorts() error {
	p := &h.ports
	p.opened = make(chan struct{})
	if h.settings.Mode != config.ModeStandalone {
		if err := h.openPlayerPorts(); err != nil {
			return err
		}
	}
	if h.settings.Admin == "" {
		return nil
	}
	admin, err := listenTCP(h.settings.Admin, "--admin")
	if err != nil {
		return err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.admin, p.addresses.Admin = admin, "http://"+admin.Addr().String()
	return nil
}

func (h *Host) openPlayerPorts() error {
	p, limits := &h.ports, h.settings.Net
	key, err := loadServerKey(h.settings.ServerKey)
	if err != nil {
		return err
	}
	noLimit := func(limit int) int {
		if limit == 0 {
			return math.MaxInt32
		}
		return limit
	}
	players, err := listener.Listen(listener.Config{
		Address: h.settings.Listen, Conditioner: h.conditioner(), AllowedOrigins: limits.AllowedOrigins, Logger: h.log.With("category", "net"),
		TrustedProxies: limits.TrustedProxies,
		Server: session.ServerConfig{
			Config: session.Config{Timeout: limits.Timeout}, Key: key,
			MaxConnections: noLimit(limits.MaxConnections), MaxPerAddress: noLimit(limits.MaxConnectionsPerAddress),
		},
	})
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if h.settings.HTTP != "" {
		web, err := listenTCP(h.settings.HTTP, "--http")
		if err != nil {
			players.Close(shutdownReason)
			return err
		}
		p.addresses.WebSocket = "ws://" + web.Addr().String()
		if p.tls != nil {
			web, p.addresses.WebSocket = tls.NewListener(web, p.tls), "wss://"+web.Addr().String()
		}
		routes := http.NewServeMux()
		routes.Handle("/", h.withSite(players))
		routes.HandleFunc("GET /rooms", h.serveRooms)
		p.serveHTTP(web, routes, players.ConnState, h.log)
	}
	if h.settings.Listen != "" {
		p.addresses.UDP = players.Addr().String()
	}
	p.players.Store(players)
	close(p.opened)
	return nil
}

// conditioner is nil if nothing can ever ask for a worse network.
func (h *Host) conditioner() *transport.Conditioner {
	if h.settings.Production && h.ports.conditioner.Get() == (transport.Conditions{}) {
		return nil
	}
	return &h.ports.conditioner
}

func listenTCP(address, flag string) (net.Listener, error) {
	l, err := net.Listen("tcp", address)
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		cause := failure.Err
		if inner := errors.Unwrap(cause); inner != nil {
			cause = inner
		}
		return nil, fmt.Errorf("cannot listen on TCP %s: %w; choose another address with %s", address, cause, flag)
	}
	return l, err
}

// serveHTTP needs the mutex.
func (p *ports) serveHTTP(l net.Listener, handler http.Handler, connState func(net.Conn, http.ConnState), log *slog.Logger) {
	server := &http.Server{
		Handler: handler, ConnState: connState,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: time.Minute, MaxHeaderBytes: 32 << 10,
		ErrorLog: slog.NewLogLogger(log.With("category", "net").Handler(), slog.LevelDebug),
	}
	p.servers = append(p.servers, server)
	go func() { _ = server.Serve(l) }() // it ends only at close
}

func (h *Host) serveAdmin() {
	p := &h.ports
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.admin != nil {
		p.serveHTTP(p.admin, h.adminRoutes(), nil, h.log)
	}
}

// servePlayers starts to hand new connections to the rooms.
func (h *Host) servePlayers(ctx context.Context, background *sync.WaitGroup) {
	p := &h.ports
	background.Go(func() {
		select {
		case <-p.opened:
		case <-ctx.Done():
			return
		}
		for players := p.players.Load(); ; {
			for conn := players.Accept(); conn != nil; conn = players.Accept() {
				h.startRouting(ctx, background, conn)
			}
			players.Flush()
			select {
			case <-players.Ready():
			case <-ctx.Done():
				return
			}
		}
	})
}

// startRouting gives a client that may have to wait for the key server a goroutine of its own,
// so that it holds up no other. The limit on connections bounds those.
func (h *Host) startRouting(ctx context.Context, background *sync.WaitGroup, conn *session.Conn) {
	if h.settings.JWT.JWKSURL == "" {
		h.route(ctx, conn)
	} else {
		background.Go(func() { h.route(ctx, conn) })
	}
}

// maxLoggedReason bounds, in characters, the log of a refusal, which may quote what the client sent.
const maxLoggedReason = 300

func (h *Host) route(ctx context.Context, conn *session.Conn) {
	request, err := replication.DecodeRequest(conn.Hello())
	// A resume token stands for the login that it came from, whose JWT may have expired since.
	if err == nil && h.verifier != nil && request.Token == "" {
		request.Credential, err = h.verifier.Verify(ctx, request.Credential)
	}
	if err == nil {
		err = h.lobby.Route(conn, request)
	}
	if err != nil {
		h.metrics.Refused.Inc()
		h.log.Info("a client was refused", "category", "net", "address", conn.RemoteAddr().String(), "reason", termtext.Shorten(err.Error(), maxLoggedReason))
		conn.Close(err.Error())
	}
}

func (p *ports) poll() {
	if players := p.players.Load(); players != nil {
		players.Poll()
	}
}

func (p *ports) flush() {
	if players := p.players.Load(); players != nil {
		players.Flush()
	}
}

func (p *ports) publicKey() string {
	if players := p.players.Load(); players != nil {
		return players.PublicKey().String()
	}
	return ""
}

func (p *ports) close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, server := range p.servers {
		_ = server.Close() // nothing can be done about a socket that will not close
	}
	if p.admin != nil {
		_ = p.admin.Close()
	}
	if players := p.players.Load(); players != nil {
		players.Close(shutdownReason)
	}
}
