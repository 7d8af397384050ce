package listener_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/gobwas/ws"

	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
	"github.com/gamehost/gamehost/net/transport/listener"
)

func eachWebSocket(t *testing.T, config listener.Config, test func(t *testing.T, r *rig)) {
	t.Parallel()
	for _, scheme := range []string{"ws", "polled-ws", "wss"} {
		t.Run(scheme, func(t *testing.T) {
			t.Parallel()
			test(t, newRig(t, scheme, config))
		})
	}
}

// bareSocket opens a WebSocket with no session on it, or returns the HTTP status that refused it.
func (r *rig) bareSocket(origin string) (net.Conn, int) {
	r.t.Helper()
	dialer := ws.Dialer{TLSConfig: r.web.Client().Transport.(*http.Transport).TLSClientConfig}
	if origin != "" {
		dialer.Header = ws.HandshakeHeaderHTTP{"Origin": {origin}}
	}
	conn, _, _, err := dialer.Dial(context.Background(), r.address)
	if status, ok := errors.AsType[ws.StatusError](err); ok {
		return nil, int(status)
	}
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { conn.Close() })
	return conn, http.StatusSwitchingProtocols
}

func wantEnded(t *testing.T, conn net.Conn) {
	t.Helper()
	_ = conn.SetReadDeadline(time.Now().Add(patience))
	if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("the server kept the socket open")
	}
}

func TestAllowedOrigins(t *testing.T) {
	r := newRig(t, "ws", listener.Config{AllowedOrigins: []string{"https://Game.example:443/"}})
	for origin, allowed := range map[string]bool{
		"": true, "https://game.example": true, "http://127.0.0.1:5173": true,
		"http://game.example": false, "https://game.example.test": false, "null": false,
	} {
		if _, status := r.bareSocket(origin); (status != http.StatusForbidden) != allowed {
			t.Errorf("origin %q: status %d", origin, status)
		}
	}
	if conn, status := newRig(t, "ws", listener.Config{AllowedOrigins: []string{"*"}}).bareSocket("https://any.example"); conn == nil {
		t.Errorf("with *: status %d", status)
	}
}

func TestAPlainRequestIsToldWhatThisIs(t *testing.T) {
	r := newRig(t, "ws", listener.Config{})
	response, err := r.web.Client().Get(r.web.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusUpgradeRequired {
		t.Errorf("status %d", response.StatusCode)
	}
}

func TestSocketsAreLimitedThoughTheyHaveNoSession(t *testing.T) {
	eachWebSocket(t, listener.Config{Server: session.ServerConfig{MaxConnections: 1}}, func(t *testing.T, r *rig) {
		first, _ := r.bareSocket("")
		r.bareSocket("")
		if _, status := r.bareSocket(""); status != http.StatusServiceUnavailable {
			t.Fatalf("a third socket: status %d", status)
		}
		first.Close()
		r.until("its place is free", func() bool {
			conn, _ := r.bareSocket("")
			return conn != nil
		})
	})
}

func TestASocketThatStartsNoSessionIsClosed(t *testing.T) {
	config := listener.Config{Server: session.ServerConfig{Config: session.Config{Timeout: 100 * time.Millisecond}}}
	eachWebSocket(t, config, func(t *testing.T, r *rig) {
		conn, _ := r.bareSocket("")
		wantEnded(t, conn)
	})
}

var longTimeout = listener.Config{Server: session.ServerConfig{Config: session.Config{Timeout: time.Hour}}}

func TestABadFrameEndsOnlyItsSocket(t *testing.T) {
	eachWebSocket(t, longTimeout, func(t *testing.T, r *rig) {
		client, server := r.join(transport.DialConfig{})
		conn, _ := r.bareSocket("")
		if err := ws.WriteHeader(conn, ws.Header{Fin: true, OpCode: ws.OpBinary, Masked: true, Length: 1 << 40}); err != nil {
			t.Fatal(err)
		}
		wantEnded(t, conn)
		exchange(r, client, server, 100)
	})
}

func TestAPeerThatNeverReadsStallsNobodyAndIsNotBufferedFor(t *testing.T) {
	eachWebSocket(t, longTimeout, func(t *testing.T, r *rig) {
		client, server := r.join(transport.DialConfig{})
		conn, _ := r.bareSocket("")
		var pings []byte
		for len(pings) < 1<<20 {
			pings = append(pings, ws.MustCompileFrame(ws.MaskFrame(ws.NewPingFrame(make([]byte, 125))))...)
		}
		const megabytes = 32
		for range megabytes {
			if _, err := conn.Write(pings); err != nil {
				t.Fatal(err)
			}
		}
		exchange(r, client, server, 100)
		if err := ws.WriteFrame(conn, ws.MaskFrame(ws.NewCloseFrame(nil))); err != nil {
			t.Fatal(err)
		}
		// Most of what comes back was in the system's buffers.
		if pongs, _ := io.Copy(io.Discard, conn); pongs > megabytes<<20/2 {
			t.Errorf("%d bytes had been kept for it", pongs)
		}
	})
}

func TestCloseDoesNotWaitForAPeerThatNeverAnswers(t *testing.T) {
	eachWebSocket(t, longTimeout, func(t *testing.T, r *rig) {
		conn, _ := r.bareSocket("")
		r.Close("shutting down")
		wantEnded(t, conn)
		if _, status := r.bareSocket(""); status != http.StatusServiceUnavailable {
			t.Errorf("after Close: status %d", status)
		}
	})
}

func TestACutSocketIsADrop(t *testing.T) {
	for _, scheme := range []string{"ws", "polled-ws"} {
		t.Run(scheme, func(t *testing.T) { testACutSocket(t, newRig(t, scheme, longTimeout)) })
	}
}

func testACutSocket(t *testing.T, r *rig) {
	proxy, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer proxy.Close()
	ctx, cut := context.WithCancel(t.Context())
	defer cut()
	far, err := net.Dial("tcp", r.web.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		if near, err := proxy.Accept(); err == nil {
			context.AfterFunc(ctx, func() { _, _ = near.Close(), far.Close() })
			go func() { _, _ = io.Copy(near, far) }()
			_, _ = io.Copy(far, near)
		}
	}()
	r.address = "ws://" + proxy.Addr().String()
	client, server := r.join(transport.DialConfig{})
	exchange(r, client, server, 100)
	cut()
	r.until("both notice", func() bool { return client.isClosed() && server.isClosed() })
	wantClosed(t, client, session.Dropped, "connection lost")
	wantClosed(t, server, session.Dropped, "connection lost")
}

func TestTheCloseFrameSaysWhatWasWrong(t *testing.T) {
	masked := func(frame ws.Frame) []byte { return ws.MustCompileFrame(ws.MaskFrame(frame)) }
	eachWebSocket(t, longTimeout, func(t *testing.T, r *rig) {
		for name, c := range map[string]struct {
			sent []byte
			want ws.StatusCode
		}{
			"text":                  {masked(ws.NewTextFrame([]byte("hi"))), 1003},
			"unmasked":              {ws.MustCompileFrame(ws.NewBinaryFrame([]byte("hi"))), 1002},
			"a megabyte":            {masked(ws.NewBinaryFrame(make([]byte, 1<<20))), 1009},
			"a long ping":           {masked(ws.NewPingFrame(make([]byte, 2000))), 1002},
			"a reserved opcode":     {masked(ws.NewFrame(3, true, nil)), 1002},
			"half a status":         {masked(ws.NewCloseFrame([]byte{3})), 1002},
			"a reason that is junk": {masked(ws.NewCloseFrame(ws.NewCloseFrameBody(1000, "\xff"))), 1007},
			"a goodbye":             {masked(ws.NewCloseFrame(ws.NewCloseFrameBody(1001, ""))), 1000},
			"a proxy's goodbye":     {masked(ws.NewCloseFrame(ws.NewCloseFrameBody(1012, ""))), 1000},
		} {
			conn, _ := r.bareSocket("")
			_ = conn.SetDeadline(time.Now().Add(patience))
			_, writeErr := conn.Write(c.sent)
			answer, err := ws.ReadFrame(conn) //nolint:staticcheck // the peer is this test's own server
			if status, _ := ws.ParseCloseFrameData(answer.Payload); writeErr != nil || answer.Header.OpCode != ws.OpClose || status != c.want {
				t.Errorf("%s: status %d, want %d (%v, %v)", name, status, c.want, writeErr, err)
			}
			conn.Close()
		}
	})
}
