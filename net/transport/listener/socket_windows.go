package listener

import (
	"net"
	"sync/atomic"

	"github.com/panjf2000/gnet/v2"
	"golang.org/x/sys/windows"
)

const (
	errAddressInUse = windows.WSAEADDRINUSE
	gnetCarriesTCP  = false // its writes block the loop here, so one slow reader would stall all
)

// udpSocket sends through the Conn of the first datagram, which keeps hold of the socket.
type udpSocket struct{ conn atomic.Pointer[gnet.Conn] }

func openUDPSocket(gnet.Engine) (*udpSocket, error) { return &udpSocket{}, nil }

func (s *udpSocket) noteConn(c gnet.Conn) {
	if s.conn.Load() == nil {
		s.conn.Store(&c)
	}
}

// send takes what the system refuses for a lost packet.
func (s *udpSocket) send(to destination, datagram []byte) {
	if conn := s.conn.Load(); conn != nil {
		_, _ = (*conn).SendTo(datagram, net.UDPAddrFromAddrPort(to.addr))
	}
}

func (s *udpSocket) close() {}

// No gnetCarrier is made here, so nothing calls these.
func writeSocket(int, []byte) int        { return 0 }
func readSocket(int, []byte) (int, bool) { return 0, true }
