package listener

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"sync"
	"time"

	"github.com/gamehost/gamehost/net/internal/inbox"
	"github.com/gamehost/gamehost/net/session"
)

// findPort binds the address for a moment. gnet forces SO_REUSEPORT on, so by itself
// it would share a busy port in silence, and take half of the other server's packets.
func findPort(address string) (netip.AddrPort, error) {
	wanted, err := net.ResolveUDPAddr("udp", address)
	if err != nil {
		return netip.AddrPort{}, fmt.Errorf("cannot listen on %q: %w; write a host and a port, such as 127.0.0.1:7777", address, err)
	}
	network := "udp"
	if wanted.IP.To4() != nil {
		network = "udp4"
	}
	probe, err := net.ListenUDP(network, wanted)
	if errors.Is(err, errAddressInUse) {
		return netip.AddrPort{}, fmt.Errorf("cannot listen on UDP %s: %w; stop the other server, or choose another port", address, errAddressInUse)
	}
	if opErr, ok := errors.AsType[*net.OpError](err); ok {
		err = opErr.Err
	}
	if err != nil {
		return netip.AddrPort{}, fmt.Errorf("cannot listen on UDP %s: %w", address, err)
	}
	return unmapped(probe.LocalAddr().(*net.UDPAddr).AddrPort()), probe.Close()
}

func engineAddress(addr netip.AddrPort) string {
	switch {
	case addr.Addr().Is4():
		return "udp4://" + addr.String()
	case addr.Addr().IsUnspecified():
		return fmt.Sprintf("udp://:%d", addr.Port()) // gnet takes [::] to mean IPv6 alone
	default:
		return "udp://" + addr.String()
	}
}

func unmapped(addr netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(addr.Addr().Unmap(), addr.Port())
}

// udpEndpoint is the one UDP socket, and the links that share it.
type udpEndpoint struct {
	socket *udpSocket
	poller poller
	outbox outbox
	// The loop's answers to strangers go apart, so that it never waits for a room's batch.
	replies outbox

	mu    sync.RWMutex
	links map[netip.AddrPort]*udpLink

	zones map[string]string // the numbers of IPv6 zones, by name
}

func (u *udpEndpoint) open(l *Listener, socket *udpSocket) {
	u.socket = socket
	u.outbox.sender, u.replies.sender = newSender(u.socket), newSender(u.socket)
	u.zones = map[string]string{}
	u.poller.start(l)
}

// close stops the readers and senders first: afterwards the descriptor may be another socket's.
func (u *udpEndpoint) close() {
	u.poller.stop()
	u.outbox.close()
	u.replies.close()
	if u.socket != nil {
		u.socket.close()
	}
	u.mu.RLock()
	defer u.mu.RUnlock()
	for _, link := range u.links {
		link.Fail(errListenerClosed)
	}
}

var errListenerClosed = errors.New("the server stopped listening")

// sourceOf names an IPv6 zone by its number, as the kernel does. Only the event loop may call it.
func (u *udpEndpoint) sourceOf(source *net.UDPAddr) netip.AddrPort {
	from := unmapped(source.AddrPort())
	name := from.Addr().Zone()
	if name == "" {
		return from
	}
	if u.zones[name] == "" {
		u.zones[name] = name
		if device, err := net.InterfaceByName(name); err == nil {
			u.zones[name] = strconv.Itoa(device.Index)
		}
	}
	return netip.AddrPortFrom(from.Addr().WithZone(u.zones[name]), from.Port())
}

// readUDP takes a datagram. Local is the address that it came to, if that is known.
func (l *Listener) readUDP(from netip.AddrPort, local netip.Addr, datagram []byte) {
	u := &l.udp
	u.mu.RLock()
	link := u.links[from]
	u.mu.RUnlock()
	if link != nil {
		link.Put(datagram)
		return
	}
	to := destination{addr: from, source: local}
	if zone := from.Addr().Zone(); zone != "" {
		scope, _ := strconv.ParseUint(zone, 10, 32) // 0 leaves the choice to the system
		to.scope = uint32(scope)
	}
	reply := l.admit(from, datagram, func() session.Link {
		link := &udpLink{Inbox: inbox.New(inbox.ServerLimit), listener: l, to: to}
		u.mu.Lock()
		defer u.mu.Unlock()
		u.links[from] = link
		return link
	})
	if reply != nil {
		u.replies.add(to, reply)
		u.replies.flush()
	}
}

type udpLink struct {
	*inbox.Inbox
	listener *Listener
	to       destination
}

func (k *udpLink) Write(_ time.Duration, datagram []byte) { k.listener.udp.outbox.add(k.to, datagram) }

// Flush leaves the datagrams to Listener.Flush.
func (k *udpLink) Flush(time.Duration) {}

func (k *udpLink) RemoteAddr() netip.AddrPort { return k.to.addr }

func (k *udpLink) Close() {
	u := &k.listener.udp
	u.mu.Lock()
	delete(u.links, k.to.addr)
	u.mu.Unlock()
	signal(k.listener.wake) // sends the goodbye, though its room may never flush again
}
