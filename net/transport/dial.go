package transport

import (
	"fmt"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/gamehost/gamehost/net/internal/inbox"
	"github.com/gamehost/gamehost/net/session"
)

// DialConfig is what Dial connects with.
type DialConfig struct {
	session.ClientConfig
	// Conditioner, if set, makes the network worse.
	Conditioner *Conditioner
	// TLS, a *tls.Config, replaces the system's settings for wss if it is set. A browser uses its own.
	TLS *tlsConfig
}

// Dial starts a connection to "host:port" or "udp://host:port", or to a ws:// or wss:// URL. It fails
// only for a malformed address and never blocks: the Conn's Receive and Flush do the handshake,
// and its Closed reports a server that cannot be reached. Closing a WebSocket's Conn
// waits up to 100 ms for the goodbye to be written, so that the program may then exit.
func Dial(address string, config DialConfig) (*session.Conn, error) {
	var link session.Link
	switch scheme, rest, hasScheme := strings.Cut(address, "://"); {
	case !hasScheme, scheme == "udp":
		if !hasScheme {
			rest = address
		}
		var err error
		if link, err = dialUDP(rest); err != nil {
			return nil, fmt.Errorf("bad address %q: %w", address, err)
		}
	case scheme == "ws", scheme == "wss":
		if parsed, err := url.Parse(address); err != nil || parsed.Hostname() == "" {
			return nil, fmt.Errorf("bad address %q: write a URL, such as %s://127.0.0.1:7777", address, scheme)
		}
		link = dialWebSocket(address, config.TLS)
	default:
		return nil, fmt.Errorf("bad address %q: it must start with udp://, ws:// or wss://, or be a host and a port", address)
	}
	return session.Connect(config.Conditioner.Wrap(link), config.ClientConfig), nil
}

// dialled is the receiving half of a link whose socket is opened in the background.
type dialled struct {
	*inbox.Inbox
	remote atomic.Pointer[netip.AddrPort]
}

func (d *dialled) RemoteAddr() netip.AddrPort {
	if remote := d.remote.Load(); remote != nil {
		return *remote
	}
	return netip.AddrPort{}
}
