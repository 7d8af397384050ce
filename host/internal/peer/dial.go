package peer

import (
	"errors"
	"runtime"
	"strings"

	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
)

// Dialer returns the Dial of a client that joins at an address. It reaches another host in the same way as the first,
// by UDP or by WebSocket, unless that host offers only the other.
func Dialer(address string, config transport.DialConfig) Dial {
	prefersWebSocket := strings.HasPrefix(address, "ws://") || strings.HasPrefix(address, "wss://")
	return func(host rooms.Host, request replication.Request) (conn *session.Conn, err error) {
		dial := config
		if dial.Hello, err = request.Encode(); err != nil {
			return nil, err
		}
		if host == (rooms.Host{}) {
			return transport.Dial(address, dial)
		}
		if dial.ServerKey, err = session.ParsePublicKey(host.Key); err != nil {
			return nil, err
		}
		switch {
		case host.WebSocket != "" && (prefersWebSocket || host.UDP == ""):
			return transport.Dial(host.WebSocket, dial)
		case runtime.GOOS == "js":
			return nil, errors.New("the other host has no address for browsers")
		}
		return transport.Dial(host.UDP, dial)
	}
}
