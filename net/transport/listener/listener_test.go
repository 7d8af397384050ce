package listener_test

import (
	"bytes"
	"fmt"
	"net"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
	"github.com/gamehost/gamehost/net/transport/listener"
)

func exchange(r *rig, client, server *end, size int) {
	r.t.Helper()
	message := pattern(size)
	for _, e := range []*end{client, server} {
		if err := e.SendReliable(message); err != nil {
			r.t.Fatal(err)
		}
	}
	r.until("reliable messages arrive", func() bool { return len(client.reliable) > 0 && len(server.reliable) > 0 })
	r.until("unreliable messages are delivered", func() bool {
		client.SendUnreliable(pattern(3000))
		server.SendUnreliable(pattern(3000))
		return client.delivered > 0 && server.delivered > 0
	})
	for _, e := range []*end{client, server} {
		if !bytes.Equal(e.reliable[0], message) || !bytes.Equal(e.unreliable[0], pattern(3000)) {
			r.t.Error("a message arrived changed")
		}
	}
}

func TestASessionFromHelloToGoodbye(t *testing.T) {
	eachScheme(t, func(t *testing.T, scheme string) {
		r := newRig(t, scheme, listener.Config{})
		client, server := r.join(transport.DialConfig{ClientConfig: session.ClientConfig{Hello: pattern(4000), ServerKey: r.PublicKey()}})
		if !bytes.Equal(server.Hello(), pattern(4000)) {
			t.Error("the hello arrived changed")
		}
		if !server.RemoteAddr().Addr().IsLoopback() || !strings.HasSuffix(r.address, client.RemoteAddr().String()) {
			t.Errorf("addresses %v and %v", server.RemoteAddr(), client.RemoteAddr())
		}
		exchange(r, client, server, 200_000)
		client.Close("bye")
		r.until("the server hears", server.isClosed)
		wantClosed(t, server, session.ClosedByPeer, "bye")
	})
}

func TestEveryFormOfAddress(t *testing.T) {
	t.Parallel()
	for listen, dial := range map[string]string{"localhost:0": "udp://localhost", "[::1]:0": "[::1]", ":0": "127.0.0.1", "0.0.0.0:0": ""} {
		t.Run(listen, func(t *testing.T) {
			probe, err := net.ListenPacket("udp", listen)
			if err != nil {
				t.Skipf("this machine cannot bind it: %v", err)
			}
			probe.Close()
			r := newRig(t, "polled", listener.Config{Address: listen})
			r.address = fmt.Sprint(dial, ":", r.Addr().Port())
			client, server := r.join(transport.DialConfig{})
			exchange(r, client, server, 10_000)
			if server.RemoteAddr().Addr().Is4In6() {
				t.Errorf("the client's address is %v", server.RemoteAddr())
			}
		})
	}
}

func TestABusyPortIsOneClearError(t *testing.T) {
	r := newRig(t, "udp", listener.Config{})
	_, err := listener.Listen(listener.Config{Address: r.address})
	if err == nil || !strings.Contains(err.Error(), r.address) || !strings.Contains(err.Error(), "choose another port") {
		t.Fatalf("error = %v", err)
	}
	if r.Err() != nil {
		t.Errorf("Err = %v while listening", r.Err())
	}
	r.Close("done")
	if r.Err() == nil {
		t.Error("Err is nil after Close")
	}
	newRig(t, "udp", listener.Config{Address: r.address}).join(transport.DialConfig{})
}

func TestABadConfigIsRefused(t *testing.T) {
	for want, config := range map[string]listener.Config{
		`"7777"`:          {Address: "7777"},
		"99999":           {Address: "127.0.0.1:99999"},
		`"example.com"`:   {Address: "127.0.0.1:0", AllowedOrigins: []string{"example.com"}},
		"*.example.com":   {Address: "127.0.0.1:0", AllowedOrigins: []string{"https://*.example.com"}},
		"example.com/app": {Address: "127.0.0.1:0", AllowedOrigins: []string{"https://example.com/app"}},
	} {
		if _, err := listener.Listen(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want one with %s", err, want)
		}
	}
}

func TestCloseLetsGoodbyesOut(t *testing.T) {
	eachScheme(t, func(t *testing.T, scheme string) {
		r := newRig(t, scheme, listener.Config{})
		playing, server := r.join(transport.DialConfig{})
		<-r.Ready()
		waiting := r.dial(transport.DialConfig{})
		for start := time.Now(); waiting.ServerKey() != r.PublicKey() && time.Since(start) < patience; time.Sleep(time.Millisecond) {
			r.stepEnds(r.clients)
		}
		server.Close("the match is over")
		r.Close("shutting down")
		r.until("both hear", func() bool { return playing.isClosed() && waiting.isClosed() })
		wantClosed(t, playing, session.ClosedByPeer, "the match is over")
		wantClosed(t, waiting, session.ClosedByPeer, "shutting down")
	})
}

func TestAConnectionOutlivesItsListenerSafely(t *testing.T) {
	eachScheme(t, func(t *testing.T, scheme string) {
		r := newRig(t, scheme, listener.Config{})
		_, server := r.join(transport.DialConfig{})
		r.Close("gone")
		server.SendUnreliable(pattern(100))
		r.until("the server's end notices", server.isClosed)
		wantClosed(t, server, session.Dropped, "stopped listening")
	})
}

func TestAClientOverTheLimitIsToldWhy(t *testing.T) {
	eachScheme(t, func(t *testing.T, scheme string) {
		r := newRig(t, scheme, listener.Config{Server: session.ServerConfig{MaxPerAddress: 2}})
		r.join(transport.DialConfig{})
		_, second := r.join(transport.DialConfig{})
		third := r.dial(transport.DialConfig{})
		r.until("the third is refused", third.isClosed)
		wantClosed(t, third, session.Refused, "too many connections from your address")
		second.Close("making room")
		r.join(transport.DialConfig{})
	})
}

func TestAConditionerWorksOnEitherSideWhileRunning(t *testing.T) {
	t.Parallel()
	for _, side := range []string{"server", "client"} {
		t.Run(side, func(t *testing.T) {
			t.Parallel()
			conditioners := map[string]*transport.Conditioner{side: {}}
			r := newRig(t, "udp", listener.Config{Conditioner: conditioners["server"]})
			client, server := r.join(transport.DialConfig{Conditioner: conditioners["client"]})
			conditioners[side].Set(transport.Conditions{Latency: 30 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.25})
			exchange(r, client, server, 60_000)
			if stats := server.Stats(); stats.PacketsLost == 0 || stats.RTT < 40*time.Millisecond {
				t.Errorf("the conditions had no effect: %+v", stats)
			}
		})
	}
}

type echo struct{ *session.Conn }

func (e echo) OnReliable(message []byte) { _ = e.SendReliable(message) }
func (echo) OnUnreliable(uint64, []byte) {}
func (echo) OnDelivered(uint64)          {}
func (echo) OnLost(uint64)               {}

func runRoom(l *listener.Listener, joins <-chan *session.Conn, stop <-chan struct{}) {
	var conns []*session.Conn
	for now := time.Duration(0); ; now += 5 * time.Millisecond {
		select {
		case <-stop:
			return
		case conn := <-joins:
			conns = append(conns, conn)
		case <-time.After(5 * time.Millisecond):
		}
		for _, conn := range conns {
			conn.Receive(now, echo{conn})
			conn.Flush(now)
		}
		l.Flush()
	}
}

func TestRoomsOnTheirOwnGoroutinesShareAListener(t *testing.T) {
	eachScheme(t, func(t *testing.T, scheme string) {
		const rooms, clients = 4, 24
		r, stop := newRig(t, scheme, listener.Config{}), make(chan struct{})
		var running sync.WaitGroup
		defer running.Wait()
		defer close(stop)
		var joins [rooms]chan *session.Conn
		for i := range joins {
			joins[i] = make(chan *session.Conn, clients)
			running.Go(func() { runRoom(r.Listener, joins[i], stop) })
		}
		running.Go(func() {
			for {
				select {
				case <-stop:
					return
				case <-r.Ready():
				}
				for conn := r.Accept(); conn != nil; conn = r.Accept() {
					joins[conn.Hello()[0]] <- conn
				}
			}
		})
		for i := range clients {
			client := r.dial(transport.DialConfig{ClientConfig: session.ClientConfig{Hello: []byte{byte(i % rooms)}}})
			if err := client.SendReliable(pattern(5000 + i)); err != nil {
				t.Fatal(err)
			}
		}
		for i, client := range r.clients {
			for start := time.Now(); len(client.reliable) == 0; time.Sleep(2 * time.Millisecond) {
				if r.stepEnds(r.clients); time.Since(start) > patience {
					t.Fatalf("client %d got no echo: %v", i, client.Closed())
				}
			}
			if !bytes.Equal(client.reliable[0], pattern(5000+i)) {
				t.Errorf("client %d got another's echo", i)
			}
		}
	})
}

func TestStrayDatagramsDisturbNobody(t *testing.T) {
	for _, scheme := range []string{"udp", "polled"} {
		t.Run(scheme, func(t *testing.T) { sendStrayDatagrams(t, scheme) })
	}
}

func sendStrayDatagrams(t *testing.T, scheme string) {
	r := newRig(t, scheme, listener.Config{})
	client, server := r.join(transport.DialConfig{})
	stray, err := net.Dial("udp", r.address)
	if err != nil {
		t.Fatal(err)
	}
	defer stray.Close()
	for _, size := range []int{0, 1, 19, 200, 1200, 1201, 9000} {
		for _, first := range []byte{1, 2, 0x80, 0xff} {
			if _, err := stray.Write(bytes.Repeat([]byte{first}, size)); err != nil {
				t.Fatal(err)
			}
		}
	}
	exchange(r, client, server, 100)
	_ = stray.SetReadDeadline(time.Now().Add(20 * time.Millisecond))
	if n, err := stray.Read(make([]byte, 2000)); err == nil {
		t.Errorf("the server answered with %d bytes", n)
	}
}

func TestUDPAndAWebSocketArePolledTogether(t *testing.T) {
	t.Parallel()
	r := newRig(t, "polled", listener.Config{})
	first, firstOnServer := r.join(transport.DialConfig{})
	r.web = httptest.NewServer(r.Listener)
	t.Cleanup(r.web.Close)
	r.address = "ws" + strings.TrimPrefix(r.web.URL, "http")
	second, secondOnServer := r.join(transport.DialConfig{})
	for _, client := range []*end{first, second} {
		if err := client.SendReliable(pattern(100_000)); err != nil {
			t.Fatal(err)
		}
	}
	r.until("both messages arrive", func() bool { return len(firstOnServer.reliable) == 1 && len(secondOnServer.reliable) == 1 })
}

func TestDatagramsAreReadWhenPollingStops(t *testing.T) {
	t.Parallel()
	for _, scheme := range []string{"polled", "polled-ws"} {
		r := newRig(t, scheme, listener.Config{})
		client, server := r.join(transport.DialConfig{})
		r.polls = false
		if err := client.SendReliable(pattern(1_000_000)); err != nil {
			t.Fatal(err)
		}
		r.until("the message arrives", func() bool { return len(server.reliable) == 1 })
	}
}
