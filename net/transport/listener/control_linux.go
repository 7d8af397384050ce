package listener

import (
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"
)

// controlBuffer holds the control messages of one datagram: its local address, and the size for GSO.
// It is made of words, since the kernel's headers are aligned as those are.
type controlBuffer [12]uint64

func (c *controlBuffer) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(c)), unsafe.Sizeof(*c))
}

// appendControl adds a message to a prefix of a controlBuffer's bytes.
func appendControl[T any](control []byte, level, kind int32, data T) []byte {
	start, size := len(control), int(unsafe.Sizeof(data))
	control = control[:start+unix.CmsgSpace(size)]
	header := (*unix.Cmsghdr)(unsafe.Pointer(&control[start]))
	header.Level, header.Type = level, kind
	header.SetLen(unix.CmsgLen(size))
	*(*T)(unsafe.Pointer(&control[start+unix.CmsgLen(0)])) = data
	return control
}

// appendSource adds the address that a datagram must leave from, if there is one.
func appendSource(control []byte, source netip.Addr, ipv6 bool) []byte {
	switch {
	case !source.IsValid():
		return control
	case ipv6:
		return appendControl(control, unix.IPPROTO_IPV6, unix.IPV6_PKTINFO, unix.Inet6Pktinfo{Addr: source.As16()})
	}
	return appendControl(control, unix.IPPROTO_IP, unix.IP_PKTINFO, unix.Inet4Pktinfo{Spec_dst: source.As4()})
}

// localAddrIn returns the address that a datagram came to. It is the zero Addr unless the socket asked for it,
// in the only control message that any socket here asks for.
func localAddrIn(control []byte) netip.Addr {
	if len(control) < unix.CmsgLen(unix.SizeofInet4Pktinfo) {
		return netip.Addr{}
	}
	header, data := (*unix.Cmsghdr)(unsafe.Pointer(&control[0])), unsafe.Pointer(&control[unix.CmsgLen(0)])
	switch {
	case header.Level == unix.IPPROTO_IP && header.Type == unix.IP_PKTINFO:
		return netip.AddrFrom4((*unix.Inet4Pktinfo)(data).Spec_dst)
	case header.Level == unix.IPPROTO_IPV6 && header.Type == unix.IPV6_PKTINFO:
		return netip.AddrFrom16((*unix.Inet6Pktinfo)(data).Addr).Unmap()
	}
	return netip.Addr{}
}
