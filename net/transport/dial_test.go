//go:build !js

package transport

import (
	"bytes"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"

	"github.com/gamehost/gamehost/net/session"
)

// wantFailure runs a client until it closes. Its clock gains a tick for each real millisecond.
func wantFailure(t *testing.T, address string, tick time.Duration, reason string) {
	t.Helper()
	conn, err := Dial(address, DialConfig{})
	if err != nil {
		t.Fatal(err)
	}
	for now := time.Duration(0); conn.Closed() == nil; now += tick {
		conn.Receive(now, nil)
		conn.Flush(now)
		time.Sleep(time.Millisecond)
	}
	if got := conn.Closed(); got.Cause != session.Unreachable || !strings.Contains(got.Reason, reason) {
		t.Errorf("closed = %#v, want a reason with %q", got, reason)
	}
}

func TestAMalformedAddressIsAnErrorAtOnce(t *testing.T) {
	for _, address := range []string{"", "localhost", "7777", "host:port", "host:0", "host:70000", "udp://host", "http://host:1", "ws://", "wss://a b"} {
		if _, err := Dial(address, DialConfig{}); err == nil || !strings.Contains(err.Error(), `"`+address+`"`) {
			t.Errorf("%q: error = %v", address, err)
		}
	}
}

func TestNothingAnswersOnUDP(t *testing.T) {
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := socket.LocalAddr().String()
	wantFailure(t, address, 50*time.Millisecond, "no answer from "+address+" in 10s")
	socket.Close()
	wantFailure(t, address, 50*time.Millisecond, "is a server running there")
}

func TestAWebSocketToABadServer(t *testing.T) {
	afterUpgrade := func(frame []byte) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if conn, _, _, err := ws.UpgradeHTTP(r, w); err == nil {
				_, _ = conn.Write(frame)
				t.Cleanup(func() { conn.Close() })
			}
		}
	}
	for reason, handler := range map[string]http.HandlerFunc{
		"404":            http.NotFound,
		"must be binary": afterUpgrade(ws.MustCompileFrame(ws.NewTextFrame([]byte("hello")))),
		"over the limit": afterUpgrade(ws.MustCompileFrame(ws.NewBinaryFrame(make([]byte, 5000)))),
		"was closed":     afterUpgrade(ws.CompiledClose),
		"too long": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Filler", strings.Repeat("x", 2*maxHTTPResponse))
			w.WriteHeader(http.StatusSwitchingProtocols)
		},
	} {
		server := httptest.NewServer(handler)
		wantFailure(t, "ws"+strings.TrimPrefix(server.URL, "http"), time.Millisecond, reason)
		server.Close()
	}
}

func TestTheFirstDatagramWaitsForTheWebSocketToOpen(t *testing.T) {
	written, received := make(chan struct{}), make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		<-written
		var datagram []byte
		if conn, _, _, err := ws.UpgradeHTTP(r, w); err == nil {
			defer conn.Close()
			_ = conn.SetDeadline(time.Now().Add(time.Minute))
			datagram, _ = wsutil.ReadClientBinary(conn)
		}
		received <- string(datagram)
	}))
	defer server.Close()
	link := dialWebSocket(strings.Replace(server.URL, "http", "ws", 1), nil)
	defer link.Close()
	link.Write(0, []byte("request"))
	link.Flush(0)
	close(written)
	if got := <-received; got != "request" {
		t.Errorf("the server got %q", got)
	}
}

func TestAnUntrustedCertificateIsRefused(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	wantFailure(t, "ws"+strings.TrimPrefix(server.URL, "http"), time.Millisecond, "certificate")
}

func TestAClientNeedsNoGnet(t *testing.T) {
	for _, target := range [][]string{nil, {"GOOS=js", "GOARCH=wasm"}} {
		list := exec.Command("go", "list", "-deps", ".")
		list.Env = append(os.Environ(), target...)
		deps, err := list.CombinedOutput()
		if err != nil || !bytes.Contains(deps, []byte("net/session")) || bytes.Contains(deps, []byte("gnet")) {
			t.Errorf("%v: %v\n%s", target, err, deps)
		}
	}
}
