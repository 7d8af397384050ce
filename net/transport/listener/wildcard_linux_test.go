package listener_test

import (
	"net"
	"net/netip"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/net/transport"
	"github.com/gamehost/gamehost/net/transport/listener"
)

// A client's socket is connected, so it takes only what comes from the address that it dialled.
// Left to itself, the system answers 127.0.0.2 from 127.0.0.1.
func TestAClientIsAnsweredFromTheAddressThatItDialled(t *testing.T) {
	for _, listen := range []string{"0.0.0.0:0", ":0"} {
		for _, scheme := range []string{"udp", "polled"} {
			t.Run(listen+" "+scheme, func(t *testing.T) {
				t.Parallel()
				r := newRig(t, scheme, listener.Config{Address: listen})
				for _, host := range []string{"127.0.0.2", "127.0.0.1", "127.0.0.3"} {
					r.address = netip.AddrPortFrom(netip.MustParseAddr(host), r.Addr().Port()).String()
					client, server := r.join(transport.DialConfig{})
					exchange(r, client, server, 10_000)
				}
			})
		}
	}
}

func TestAWildcardListenerCarriesWebSocketsAndFreesItsPort(t *testing.T) {
	t.Parallel()
	r := newRig(t, "ws", listener.Config{Address: ":0"})
	client, server := r.join(transport.DialConfig{})
	exchange(r, client, server, 100_000)
	address := net.UDPAddrFromAddrPort(r.Addr()).String()
	if _, err := listener.Listen(listener.Config{Address: address}); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Errorf("a second listener got %v", err)
	}
	if r.Close("done"); r.Err() == nil {
		t.Error("it is still served")
	}
	newRig(t, "udp", listener.Config{Address: address})
}
