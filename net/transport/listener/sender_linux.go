package listener

import (
	"encoding/binary"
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
	control struct {
		header unix.Cmsghdr
		size   uint16
	}
	addr4 unix.RawSockaddrInet4
	addr6 unix.RawSockaddrInet6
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

	if r.end-r.start > r.size {
		control := &parts.control
		control.header.Level, control.header.Type, control.size = unix.IPPROTO_UDP, unix.UDP_SEGMENT, uint16(r.size)
		control.header.SetLen(unix.CmsgLen(int(unsafe.Sizeof(control.size))))
		header.Control = (*byte)(unsafe.Pointer(control))
		header.SetControllen(int(unsafe.Sizeof(*control)))
	}

	s.headers[s.count].header, s.runs[s.count] = header, r
	if s.count++; s.count == maxMessages {
		s.submit(b)
	}
}

func (s *sender) submit(b *batch) {
	for next := 0; next < s.count; {
		// The call never blocks. Made raw, it does not set the Go runtime's monitor polling.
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
			b.sendEach(s.runs[next], s.socket)
			next++
		}
	}
	s.count = 0
}
