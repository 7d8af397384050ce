//go:build unix

package listener

import (
	"errors"

	"github.com/panjf2000/gnet/v2"
	"golang.org/x/sys/unix"
)

const (
	errAddressInUse = unix.EADDRINUSE
	gnetCarriesTCP  = true
)

// udpSocket is a copy of gnet's descriptor, for sending from any goroutine. It is kept from package
// net, whose poller would wake for every datagram that gnet is about to read.
type udpSocket struct {
	fd   int
	ipv6 bool
}

func openUDPSocket(engine gnet.Engine) (*udpSocket, error) {
	fd, err := engine.Dup()
	if err != nil {
		return nil, err
	}
	local, err := unix.Getsockname(fd)
	if err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	// No later program may share the port. Where this fails, findPort still keeps our own out.
	_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEPORT, 0)
	_, ipv6 := local.(*unix.SockaddrInet6)
	return &udpSocket{fd, ipv6}, nil
}

func (s *udpSocket) noteConn(gnet.Conn) {}

// send never blocks. What the system refuses is a lost packet.
func (s *udpSocket) send(to destination, datagram []byte) {
	_ = unix.Sendto(s.fd, datagram, 0, s.sockaddr(to))
}

func (s *udpSocket) sockaddr(to destination) unix.Sockaddr {
	ip, port := to.addr.Addr(), int(to.addr.Port())
	if s.ipv6 {
		return &unix.SockaddrInet6{Addr: ip.As16(), Port: port, ZoneId: to.scope}
	}
	return &unix.SockaddrInet4{Addr: ip.As4(), Port: port}
}

func (s *udpSocket) close() { _ = unix.Close(s.fd) }
