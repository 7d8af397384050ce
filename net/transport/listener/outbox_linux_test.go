package listener

import (
	"bytes"
	"fmt"
	"net"
	"net/netip"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func newSink(t testing.TB) (*net.UDPConn, destination) {
	sink, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { sink.Close() })
	_ = sink.SetReadDeadline(time.Now().Add(30 * time.Second))
	return sink, destination{addr: sink.LocalAddr().(*net.UDPAddr).AddrPort()}
}

// newOutbox sends from a listener's socket.
func newOutbox(t testing.TB, segments bool) *outbox {
	l, err := Listen(Config{Address: "127.0.0.1:0"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close("done") })
	o := &outbox{sender: newSender(l.udp.socket)}
	o.sender.segments = o.sender.segments && segments
	return o
}

func TestABatchArrivesAsTheDatagramsThatWentIn(t *testing.T) {
	sizes := []int{1200, 1200, 1200, 300, 300, 1200, 20, 1199, 1200}
	for range 2*maxRunLength + 1 {
		sizes = append(sizes, 40)
	}
	for _, segments := range []bool{true, false} {
		o := newOutbox(t, segments)
		var sinks []*net.UDPConn
		for range 3 {
			sink, to := newSink(t)
			sinks = append(sinks, sink)
			o.add(destination{addr: netip.AddrPortFrom(to.addr.Addr(), 0)}, []byte("the system refuses port 0"))
			for i, size := range sizes {
				o.add(to, bytes.Repeat([]byte{byte(i)}, size))
			}
		}
		o.flush()
		buffer := make([]byte, 1<<16)
		for _, sink := range sinks {
			for i, size := range sizes {
				if n, err := sink.Read(buffer); err != nil || !bytes.Equal(buffer[:n], bytes.Repeat([]byte{byte(i)}, size)) {
					t.Fatalf("GSO %v: datagram %d has %d bytes, want %d; %v", segments, i, n, size, err)
				}
			}
		}
	}
}

// BenchmarkSend is a frame's datagrams for 64 clients, three full ones each, on loopback.
func BenchmarkSend(b *testing.B) {
	for _, segments := range []bool{true, false} {
		b.Run(fmt.Sprint("GSO ", segments), func(b *testing.B) {
			o, datagram := newOutbox(b, segments), make([]byte, 1200)
			var clients [64]destination
			for i := range clients {
				_, clients[i] = newSink(b)
			}
			b.ReportAllocs()
			for b.Loop() {
				for i := range 3 * len(clients) {
					o.add(clients[i/3], datagram)
				}
				o.flush()
			}
		})
	}
}

// secondIPv6Address is one of this machine's that the system would not pick to reach ::1, if there is one.
func secondIPv6Address() string {
	addresses, _ := net.InterfaceAddrs()
	for _, address := range addresses {
		if own, err := netip.ParsePrefix(address.String()); err == nil && own.Addr().Is6() && own.Addr().IsGlobalUnicast() {
			return own.Addr().String()
		}
	}
	return "::1"
}

func TestADatagramLeavesFromItsSourceOverBothFamilies(t *testing.T) {
	l, err := Listen(Config{Address: ":0"})
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close("done")
	for sinkAddr, source := range map[string]string{"127.0.0.1:0": "127.0.0.2", "[::1]:0": secondIPv6Address()} {
		t.Run(source, func(t *testing.T) {
			sink, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.MustParseAddrPort(sinkAddr)))
			if err != nil {
				t.Skipf("this machine cannot bind it: %v", err)
			}
			defer sink.Close()
			_ = sink.SetReadDeadline(time.Now().Add(30 * time.Second))
			to, s := destination{addr: unmapped(sink.LocalAddr().(*net.UDPAddr).AddrPort()), source: netip.MustParseAddr(source)}, newSender(l.udp.socket)
			var b batch
			b.add(to, []byte("one"))
			b.add(to, []byte("two"))
			s.send(&b)
			s.sendEach(&b, b.runs[0])
			for range 4 {
				if n, from, err := sink.ReadFromUDPAddrPort(make([]byte, 10)); err != nil || n != 3 || from.Addr().Unmap() != to.source {
					t.Fatalf("%d bytes from %v: %v", n, from, err)
				}
			}
		})
	}
}

func TestAWildcardSocketLearnsTheLocalAddressOverBothFamilies(t *testing.T) {
	socket, err := bindWildcard(netip.AddrPortFrom(netip.IPv6Unspecified(), 0))
	if err != nil {
		t.Skipf("this machine has no IPv6: %v", err)
	}
	defer socket.close()
	bound, err := unix.Getsockname(socket.fd)
	if err != nil {
		t.Fatal(err)
	}
	r := newReceiver(socket)
	for _, want := range []netip.Addr{netip.MustParseAddr("127.0.0.2"), netip.IPv6Loopback()} {
		client, err := net.DialUDP("udp", nil, &net.UDPAddr{IP: want.AsSlice(), Port: bound.(*unix.SockaddrInet6).Port})
		if err != nil {
			t.Skipf("this machine cannot reach %v: %v", want, err)
		}
		defer client.Close()
		_, _ = client.Write([]byte("hello"))
		_, _ = unix.Poll([]unix.PollFd{{Fd: int32(socket.fd), Events: unix.POLLIN}}, 30_000)
		var got netip.Addr
		if r.receive(func(_ netip.AddrPort, local netip.Addr, _ []byte) { got = local }); got != want {
			t.Errorf("a datagram to %v came to %v", want, got)
		}
	}
}
