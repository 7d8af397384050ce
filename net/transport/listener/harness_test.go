package listener_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
	"github.com/gamehost/gamehost/net/transport/listener"
)

// patience only ends a test that has already failed.
const patience = 30 * time.Second

// "polled" is UDP with an owner that calls Poll, and "polled-ws" is WebSocket with one.
var schemes = []string{"udp", "polled", "ws", "polled-ws", "wss"}

type end struct {
	*session.Conn
	reliable, unreliable [][]byte
	delivered            int
}

func (e *end) OnReliable(message []byte) { e.reliable = append(e.reliable, bytes.Clone(message)) }
func (e *end) OnDelivered(uint64)        { e.delivered++ }
func (e *end) OnLost(uint64)             {}

func (e *end) OnUnreliable(_ uint64, message []byte) {
	e.unreliable = append(e.unreliable, bytes.Clone(message))
}

func (e *end) isClosed() bool { return e.Closed() != nil }

// rig is a listener on loopback, and the ends that the test's goroutine runs.
type rig struct {
	*listener.Listener
	t        testing.TB
	address  string
	web      *httptest.Server
	polls    bool
	started  time.Time
	clients  []*end
	accepted []*end
}

func newRig(t testing.TB, scheme string, config listener.Config) *rig {
	t.Helper()
	if config.Address == "" {
		config.Address = "127.0.0.1:0"
	}
	l, err := listener.Listen(config)
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{Listener: l, t: t, address: l.Addr().String(), started: time.Now(), polls: strings.HasPrefix(scheme, "polled")}
	switch scheme {
	case "ws", "polled-ws":
		r.web = httptest.NewServer(l)
	case "wss":
		r.web = httptest.NewTLSServer(l)
	}
	if r.web != nil {
		r.address = "ws" + strings.TrimPrefix(r.web.URL, "http")
		t.Cleanup(r.web.Close)
	}
	t.Cleanup(func() {
		for _, client := range r.clients {
			client.Close("the test is over")
		}
		l.Close("the test is over")
	})
	return r
}

func eachScheme(t *testing.T, test func(t *testing.T, scheme string)) {
	t.Parallel()
	for _, scheme := range schemes {
		t.Run(scheme, func(t *testing.T) {
			t.Parallel()
			test(t, scheme)
		})
	}
}

func (r *rig) connect(config transport.DialConfig) (*session.Conn, error) {
	if r.web != nil {
		config.TLS = r.web.Client().Transport.(*http.Transport).TLSClientConfig
	}
	return transport.Dial(r.address, config)
}

func (r *rig) dial(config transport.DialConfig) *end {
	r.t.Helper()
	conn, err := r.connect(config)
	if err != nil {
		r.t.Fatal(err)
	}
	client := &end{Conn: conn}
	r.clients = append(r.clients, client)
	return client
}

func (r *rig) join(config transport.DialConfig) (client, server *end) {
	r.t.Helper()
	client = r.dial(config)
	r.until("the client connects", func() bool { return client.Connected() || client.isClosed() })
	if client.isClosed() {
		r.t.Fatal(client.Closed())
	}
	return client, r.accepted[len(r.accepted)-1]
}

func (r *rig) stepEnds(ends []*end) {
	now := time.Since(r.started)
	for _, e := range ends {
		e.Receive(now, e)
		e.Flush(now)
	}
}

func (r *rig) step() {
	if r.polls {
		r.Poll()
	}
	for conn := r.Accept(); conn != nil; conn = r.Accept() {
		r.accepted = append(r.accepted, &end{Conn: conn})
	}
	r.stepEnds(r.accepted)
	r.Flush()
	r.stepEnds(r.clients)
}

func (r *rig) until(what string, done func() bool) {
	r.t.Helper()
	for start := time.Now(); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Since(start) > patience {
			r.t.Fatalf("never happened: %s", what)
		}
		r.step()
	}
}

func wantClosed(t testing.TB, e *end, cause session.Cause, reason string) {
	t.Helper()
	if got := e.Closed(); got == nil || got.Cause != cause || !strings.Contains(got.Reason, reason) {
		t.Fatalf("closed = %#v, want cause %d and a reason with %q", got, cause, reason)
	}
}

func pattern(size int) []byte {
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(i % 251)
	}
	return data
}
