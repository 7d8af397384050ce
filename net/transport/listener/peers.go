package listener

import (
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/gamehost/gamehost/net/internal/quota"
)

// httpConns counts the TCP connections that are not, or not yet, WebSockets.
type httpConns struct {
	quota *quota.Quota
	// counted gives the netip.Addr of each net.Conn that has a place in the quota.
	counted sync.Map
}

// ConnState is for the field of that name in the http.Server that serves the Listener. It closes a new
// connection, idle or not, when there are already eight for each session that the limits allow.
// Those of a trusted proxy are not counted, since it speaks for many clients.
func (l *Listener) ConnState(conn net.Conn, state http.ConnState) {
	switch state {
	case http.StateNew:
		peer := parseAddr(conn.RemoteAddr().String()).Addr()
		if l.isProxy(peer) {
			return
		}
		if err := l.http.quota.Take(peer); err != nil {
			l.config.Logger.Debug("a TCP connection was closed", "address", peer, "reason", err)
			_ = conn.Close()
			return
		}
		l.http.counted.Store(conn, peer)
	case http.StateHijacked, http.StateClosed:
		if peer, wasCounted := l.http.counted.LoadAndDelete(conn); wasCounted {
			l.http.quota.Release(peer.(netip.Addr))
		}
	}
}

func (l *Listener) isProxy(addr netip.Addr) bool {
	return slices.ContainsFunc(l.config.TrustedProxies, func(proxies netip.Prefix) bool { return proxies.Contains(addr.WithZone("")) })
}

// clientAddr reads X-Forwarded-For from its end, where each proxy adds the peer that it saw.
// The first entry that is no trusted proxy is the client. What stands before it is the client's own word.
func (l *Listener) clientAddr(r *http.Request) netip.AddrPort {
	peer := parseAddr(r.RemoteAddr)
	client := peer.Addr()
	for _, entry := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		forwarded := parseAddr(strings.TrimSpace(entry)).Addr()
		if !l.isProxy(client) || !forwarded.IsValid() {
			break
		}
		client = forwarded.WithZone("")
	}
	// The proxy's port tells two players at one address apart.
	return netip.AddrPortFrom(client, peer.Port())
}

// parseAddr takes an address with or without a port. All text that is neither gives the zero address.
func parseAddr(text string) netip.AddrPort {
	if addr, err := netip.ParseAddrPort(text); err == nil {
		return unmapped(addr)
	}
	ip, _ := netip.ParseAddr(text)
	return netip.AddrPortFrom(ip.Unmap(), 0)
}
