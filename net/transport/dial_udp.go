//go:build !js

package transport

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/gamehost/gamehost/net/internal/inbox"
	"github.com/gamehost/gamehost/net/internal/wire"
	"github.com/gamehost/gamehost/net/session"
)

const (
	// A server that is only just starting gets this long before a closed port is believed.
	refusalGrace     = 2 * time.Second
	clientReadBuffer = 1 << 20
)

type udpLink struct {
	dialled
	socket atomic.Pointer[net.UDPConn] // nil until the name is resolved
	cancel context.CancelFunc

	heard   atomic.Bool
	trouble atomic.Pointer[error] // the socket's last error
}

func dialUDP(hostAndPort string) (session.Link, error) {
	host, portText, err := net.SplitHostPort(hostAndPort)
	port, portErr := strconv.ParseUint(portText, 10, 16)
	if err != nil || portErr != nil || port == 0 {
		return nil, errors.New("write a host and a port, such as 127.0.0.1:7777")
	}
	ctx, cancel := context.WithCancel(context.Background())
	l := &udpLink{dialled: dialled{Inbox: inbox.New(inbox.ClientLimit)}, cancel: cancel}
	go func() { l.Fail(l.run(ctx, host, uint16(port))) }()
	return l, nil
}

// resolve prefers IPv4: UDP cannot try one address after another, and a server on 127.0.0.1 is not on ::1.
func resolve(ctx context.Context, host string) (netip.Addr, error) {
	if addr, err := netip.ParseAddr(host); err == nil && !addr.IsUnspecified() {
		return addr.Unmap(), nil
	} else if err == nil || host == "" {
		return netip.AddrFrom4([4]byte{127, 0, 0, 1}), nil
	}
	addrs, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return netip.Addr{}, err
	}
	first4 := slices.IndexFunc(addrs, func(addr netip.Addr) bool { return addr.Unmap().Is4() })
	return addrs[max(first4, 0)].Unmap(), nil
}

func (l *udpLink) run(ctx context.Context, host string, port uint16) error {
	addr, err := resolve(ctx, host)
	if err != nil {
		return err
	}
	remote := netip.AddrPortFrom(addr, port)
	l.remote.Store(&remote)
	socket, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(remote))
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = socket.Close() })
	_ = socket.SetReadBuffer(clientReadBuffer) // the system's default also works
	l.socket.Store(socket)
	buffer := make([]byte, wire.MaxDatagram+1)
	for {
		n, err := socket.Read(buffer)
		switch {
		case err == nil:
			l.heard.Store(true)
			l.Put(buffer[:n])
		case errors.Is(err, net.ErrClosed):
			return err
		default:
			l.note(err)
		}
	}
}

// note keeps an error without ending the link: most are reports by ICMP, which anyone can send.
func (l *udpLink) note(err error) { l.trouble.Store(&err) }

func (l *udpLink) Write(_ time.Duration, datagram []byte) {
	if socket := l.socket.Load(); socket != nil {
		if _, err := socket.Write(datagram); err != nil {
			l.note(err)
		}
	}
}

func (l *udpLink) Flush(now time.Duration) {
	if l.heard.Load() {
		return
	}
	// Only an error from after the grace counts.
	if trouble := l.trouble.Swap(nil); trouble != nil && now >= refusalGrace {
		cause := *trouble
		for errors.Unwrap(cause) != nil {
			cause = errors.Unwrap(cause)
		}
		l.Fail(fmt.Errorf("no answer from %v (%w); is a server running there?", l.RemoteAddr(), cause))
	}
}

func (l *udpLink) Close() { l.cancel() }
