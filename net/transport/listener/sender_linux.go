package listener

import (
	"encoding/binary"
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"
)

const maxMessages = 128 // in one system call

// mmsghdr is the kernel's struct of that name.
type mmsghdr struct {
	header unix.Msghdr
	length uint32
}

// messageParts is what one mmsghdr points to.
type messageParts struct {
	vector  unix.Iovec
	control controlBuffer
	addr4   unix.RawSockaddrInet4
	addr6   unix.RawSockaddrInet6
}

// sender sends a batch by sendmmsg, with each run as one message that the kernel cuts up (GSO).
type sender struct {
	socket   *udpSocket
	segments bool // GSO works
	headers  [maxMessages]mmsghdr
	parts    [maxMessages]messageParts
	runs     [maxMessages]run
	count    int
}

func newSender(socket *udpSocket) *sender {
	_, err := unix.GetsockoptInt(socket.fd, unix.IPPROTO_UDP, unix.UDP_SEGMENT)
	return &sender{socket: socket, segments: err == nil}
}

func (s *sender) send(b *batch) {
	for _, r := range b.runs {
		for !s.segments && r.end-r.start > r.size {
			s.add(b, run{r.to, r.start, r.start + r.size, r.size})
			r.start += r.size
		}
		s.add(b, r)
	}
	s.submit(b)
}

func (s *sender) add(b *batch, r run) {
	parts, header := &s.parts[s.count], unix.Msghdr{}
	parts.vector.Base = &b.data[r.start]
	parts.vector.SetLen(r.end - r.start)
	header.Iov = &parts.vector
	header.SetIovlen(1)

	var portBytes [2]byte
	binary.BigEndian.PutUint16(portBytes[:], r.to.addr.Port())
	ip, port := r.to.addr.Addr(), binary.NativeEndian.Uint16(portBytes[:])
	if s.socket.ipv6 {
		parts.addr6 = unix.RawSockaddrInet6{Family: unix.AF_INET6, Port: port, Addr: ip.As16(), Scope_id: r.to.scope}
		header.Name, header.Namelen = (*byte)(unsafe.Pointer(&parts.addr6)), unix.SizeofSockaddrInet6
	} else {
		parts.addr4 = unix.RawSockaddrInet4{Family: unix.AF_INET, Port: port, Addr: ip.As4()}
		header.Name, header.Namelen = (*byte)(unsafe.Pointer(&parts.addr4)), unix.SizeofSockaddrInet4
	}

	control := appendSource(parts.control.bytes()[:0], r.to.source, s.socket.ipv6)
	if r.end-r.start > r.size {
		control = appendControl(control, unix.IPPROTO_UDP, unix.UDP_SEGMENT, uint16(r.size))
	}
	if len(control) > 0 {
		header.Control = &control[0]
		header.SetControllen(len(control))
	}

	s.headers[s.count].header, s.runs[s.count] = header, r
	if s.count++; s.count == maxMessages {
		s.submit(b)
	}
}

func (s *sender) submit(b *batch) {
	for next := 0; next < s.count; {
		// The call never blocks, so it uses RawSyscall, which does not wake the Go runtime's monitor thread.
		sent, _, errno := unix.RawSyscall6(unix.SYS_SENDMMSG, uintptr(s.socket.fd),
			uintptr(unsafe.Pointer(&s.headers[next])), uintptr(s.count-next), 0, 0, 0)
		switch errno {
		case 0:
			next += int(sent)
		case unix.EINTR:
		case unix.EAGAIN: // the socket's buffer is full: a lost packet
			next++
		default:
			// The error is the first message's alone. EIO says that the device cannot segment.
			s.segments = s.segments && errno != unix.EIO
			s.sendEach(b, s.runs[next])
			next++
		}
	}
	s.count = 0
}

// sendEach sends a run one datagram at a time. The system picks the source if it refuses
// the one asked for, as it does a broadcast address.
func (s *sender) sendEach(b *batch, r run) {
	control := appendSource(new(controlBuffer).bytes()[:0], r.to.source, s.socket.ipv6)
	for datagram := range b.datagramsOf(r) {
		if err := unix.Sendmsg(s.socket.fd, datagram, control, s.socket.sockaddr(r.to), 0); err != nil && !errors.Is(err, unix.EAGAIN) {
			s.socket.send(r.to, datagram)
		}
	}
}
