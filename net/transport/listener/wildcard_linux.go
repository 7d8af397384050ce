package listener

import (
	"errors"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

func startLoop(l *Listener) (eventLoop, error) {
	if l.addr.Addr().IsUnspecified() {
		return startWildcardLoop(l)
	}
	return startGnetLoop(l)
}

// wildcardLoop serves a socket that is bound to every address of the machine. A reply must leave from
// the address that the client sent to, or the client drops it. gnet does not report that address, so
// a goroutine reads the UDP socket here.
type wildcardLoop struct {
	// quit is a pipe. Closing its second end wakes the goroutine.
	quit [2]int
}

func startWildcardLoop(l *Listener) (eventLoop, error) {
	socket, err := bindWildcard(l.addr)
	if err != nil {
		return nil, err
	}
	w := &wildcardLoop{}
	// The goroutine waits on a descriptor of its own, since the Listener closes the socket's first.
	watched, err := unix.FcntlInt(uintptr(socket.fd), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		socket.close()
		return nil, err
	}
	if err := unix.Pipe2(w.quit[:], unix.O_CLOEXEC); err != nil {
		closeAll(socket.fd, watched)
		return nil, err
	}
	l.udp.open(l, socket)
	go func() {
		defer close(l.stopped)
		defer closeAll(watched, w.quit[0])
		l.engineErr = w.read(watched, &l.udp.poller)
	}()
	return w, nil
}

func closeAll(descriptors ...int) {
	for _, fd := range descriptors {
		_ = unix.Close(fd)
	}
}

// bindWildcard asks to be told the local address of each datagram. An IPv6 socket takes IPv4 too.
func bindWildcard(addr netip.AddrPort) (*udpSocket, error) {
	ipv6, family := addr.Addr().Is6(), unix.AF_INET
	var local unix.Sockaddr = &unix.SockaddrInet4{Port: int(addr.Port())}
	if ipv6 {
		family, local = unix.AF_INET6, &unix.SockaddrInet6{Port: int(addr.Port())}
	}
	fd, err := unix.Socket(family, unix.SOCK_DGRAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, os.NewSyscallError("socket", err)
	}
	set := func(level, option, value int) { err = errors.Join(err, unix.SetsockoptInt(fd, level, option, value)) }
	set(unix.SOL_SOCKET, unix.SO_RCVBUF, socketBuffer)
	set(unix.SOL_SOCKET, unix.SO_SNDBUF, socketBuffer)
	if ipv6 {
		set(unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0)
		set(unix.IPPROTO_IPV6, unix.IPV6_RECVPKTINFO, 1)
	} else {
		set(unix.IPPROTO_IP, unix.IP_PKTINFO, 1)
	}
	if err == nil {
		err = os.NewSyscallError("bind", unix.Bind(fd, local))
	}
	if err != nil {
		closeAll(fd)
		return nil, err
	}
	return &udpSocket{fd, ipv6}, nil
}

// read returns why it has ended.
func (w *wildcardLoop) read(socket int, p *poller) error {
	waits := []unix.PollFd{{Fd: int32(socket), Events: unix.POLLIN}, {Fd: int32(w.quit[0]), Events: unix.POLLIN}}
	for !p.stopped.Load() {
		if _, err := unix.Poll(waits, -1); err != nil && !errors.Is(err, unix.EINTR) {
			return os.NewSyscallError("poll", err)
		}
		p.readBatch()
		p.takeOver()
	}
	return errStopped
}

func (w *wildcardLoop) stop() { closeAll(w.quit[1]) }
