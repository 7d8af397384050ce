package listener

import (
	"bytes"
	"fmt"
	"net"
	"net/netip"
	"testing"
	"time"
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
