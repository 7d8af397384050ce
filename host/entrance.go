package host

import (
	"cmp"
	"errors"
	"net"
	"strings"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/rooms"
)

// entrance says how a client that another host transfers reaches this one.
func (h *Host) entrance() rooms.Host {
	listening, given := h.Addresses(), h.settings.Rooms
	return rooms.Host{
		UDP:       cmp.Or(given.PublicUDP, unlessWildcard(listening.UDP)),
		WebSocket: cmp.Or(given.PublicWebSocket, unlessWildcard(listening.WebSocket)),
		Key:       h.ports.publicKey(),
	}
}

// unlessWildcard returns "" for an address or a URL that stands for every interface, since no client can dial that.
func unlessWildcard(address string) string {
	hostPort := strings.TrimPrefix(strings.TrimPrefix(address, "ws://"), "wss://")
	if host, _, err := net.SplitHostPort(hostPort); err != nil || host == "" || net.ParseIP(host).IsUnspecified() {
		return ""
	}
	return address
}

// checkEntrance fails for a host that takes transfers from others, and could not tell clients where to come.
func (h *Host) checkEntrance() error {
	if h.settings.Rooms.HostName == "" || !h.bus.CrossesHosts() || h.settings.Mode == config.ModeStandalone {
		return nil
	}
	if entrance := h.entrance(); entrance.UDP == "" && entrance.WebSocket == "" {
		return errors.New("rooms.host_name is set, but the host listens on every address and does not know which one players reach; " +
			"set rooms.public_udp, rooms.public_websocket, or both")
	}
	return nil
}
