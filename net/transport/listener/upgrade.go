package listener

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gobwas/ws"
)

const upgradeTimeout = 5 * time.Second

// ServeHTTP upgrades a request to a WebSocket and starts a session on it. The client's address is
// the request's RemoteAddr or, if that is one of the TrustedProxies, what its X-Forwarded-For says.
func (l *Listener) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		w.Header().Set("Upgrade", "websocket")
		http.Error(w, "this is a game server: connect with a WebSocket", http.StatusUpgradeRequired)
		return
	}
	if !l.allowsOrigin(r) {
		http.Error(w, "this page's origin is not among the server's allowed origins; a proxy must pass the Host header on", http.StatusForbidden)
		return
	}
	socket, err := l.newWebSocket(l.clientAddr(r))
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	conn, buffered, _, err := ws.HTTPUpgrader{Timeout: upgradeTimeout}.Upgrade(r, w)
	if err != nil { // it has answered the client
		if conn != nil {
			_ = conn.Close()
		}
		socket.ended(err)
		return
	}
	early, _ := io.ReadAll(io.LimitReader(buffered, int64(buffered.Reader.Buffered()))) // from memory
	if _, plain := conn.(*net.TCPConn); plain && gnetCarriesTCP {
		carryOnEngine(socket, conn, early)
	} else {
		carryOnGoroutines(socket, conn, early)
	}
}

func (l *Listener) allowsOrigin(r *http.Request) bool {
	origin, allowed := strings.ToLower(r.Header.Get("Origin")), l.config.AllowedOrigins
	if origin == "" || slices.Contains(allowed, "*") || slices.Contains(allowed, origin) {
		return true
	}
	page, err := url.Parse(origin)
	return err == nil && page.Host != "" && strings.EqualFold(page.Hostname(), (&url.URL{Host: r.Host}).Hostname())
}

// normalOrigins writes origins as browsers send them.
func normalOrigins(origins []string) ([]string, error) {
	defaultPorts := map[string]string{"http": ":80", "https": ":443"}
	var normal []string
	for _, origin := range origins {
		if origin == "*" {
			normal = append(normal, origin)
			continue
		}
		page, err := url.Parse(strings.ToLower(origin))
		if err != nil || page.Scheme == "" || page.Host == "" || strings.Contains(page.Host, "*") || strings.Trim(page.Path, "/") != "" {
			return nil, fmt.Errorf(`bad allowed origin %q: write a scheme and a host, such as "https://example.com", or "*"`, origin)
		}
		normal = append(normal, page.Scheme+"://"+strings.TrimSuffix(page.Host, defaultPorts[page.Scheme]))
	}
	return normal, nil
}
