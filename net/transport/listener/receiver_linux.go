package listener

import (
	"encoding/binary"
	"net/netip"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gamehost/gamehost/net/internal/wire"
)

const datagramsPerRead = 64

// receiver reads many datagrams in one recvmmsg.
type receiver struct {
	socket  *udpSocket
	headers [datagramsPerRead]mmsghdr
	parts   [datagramsPerRead]struct {
		vector  unix.Iovec
		from    unix.RawSockaddrInet6 // an IPv4 address fits too
		control controlBuffer
	}
	buffers [datagramsPerRead][wire.MaxDatagram]byte
}

func newReceiver(socket *udpSocket) *receiver {
	r := &receiver{socket: socket}
	for i := range r.headers {
		parts, header := &r.parts[i], &r.headers[i].header
		parts.vector.Base = &r.buffers[i][0]
		parts.vector.SetLen(wire.MaxDatagram)
		header.Iov, header.Name, header.Namelen = &parts.vector, (*byte)(unsafe.Pointer(&parts.from)), unix.SizeofSockaddrInet6
		header.SetIovlen(1)
		header.Control = &parts.control.bytes()[0]
		header.SetControllen(len(parts.control.bytes()))
	}
	return r
}

// receive never blocks. It returns how many datagrams it read, counting those too long to be ours.
func (r *receiver) receive(deliver func(from netip.AddrPort, local netip.Addr, datagram []byte)) int {
	count, _, errno := unix.RawSyscall6(unix.SYS_RECVMMSG, uintptr(r.socket.fd),
		uintptr(unsafe.Pointer(&r.headers[0])), datagramsPerRead, unix.MSG_DONTWAIT, 0, 0)
	if errno != 0 {
		return 0
	}
	for i := range count {
		message, control := &r.headers[i], r.parts[i].control.bytes()
		if message.header.Flags&unix.MSG_TRUNC == 0 {
			deliver(addrOf(&r.parts[i].from), localAddrIn(control[:message.header.Controllen]), r.buffers[i][:message.length])
		}
		message.header.Namelen = unix.SizeofSockaddrInet6
		message.header.SetControllen(len(control))
	}
	return int(count)
}

func addrOf(raw *unix.RawSockaddrInet6) netip.AddrPort {
	var portBytes [2]byte
	binary.NativeEndian.PutUint16(portBytes[:], raw.Port)
	ip := netip.AddrFrom16(raw.Addr).Unmap()
	if raw.Family == unix.AF_INET {
		ip = netip.AddrFrom4((*unix.RawSockaddrInet4)(unsafe.Pointer(raw)).Addr)
	} else if raw.Scope_id != 0 {
		ip = ip.WithZone(strconv.FormatUint(uint64(raw.Scope_id), 10))
	}
	return netip.AddrPortFrom(ip, binary.BigEndian.Uint16(portBytes[:]))
}
