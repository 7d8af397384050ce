package session_test

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
)

const frame = time.Second / 30

// end is one side of a connection, with all that its handler was given.
type end struct {
	*session.Conn
	reliable   [][]byte
	unreliable map[uint64][]byte
	arrivals   []uint64
	delivered  []uint64
	lost       []uint64
	onMessage  func()
}

func newEnd(conn *session.Conn) *end { return &end{Conn: conn, unreliable: map[uint64][]byte{}} }

func (e *end) OnReliable(message []byte) {
	e.reliable = append(e.reliable, bytes.Clone(message))
	if e.onMessage != nil {
		e.onMessage()
	}
}

func (e *end) OnUnreliable(sequence uint64, message []byte) {
	e.unreliable[sequence] = bytes.Clone(message)
	e.arrivals = append(e.arrivals, sequence)
	if e.onMessage != nil {
		e.onMessage()
	}
}

func (e *end) OnDelivered(sequence uint64) { e.delivered = append(e.delivered, sequence) }
func (e *end) OnLost(sequence uint64)      { e.lost = append(e.lost, sequence) }

// world is a server and its clients on a simulated network.
type world struct {
	*transport.Sim
	t        testing.TB
	seed     uint64
	now      time.Duration
	clients  []*end
	accepted []*end
}

func newWorld(t testing.TB, seed uint64, config session.ServerConfig) *world {
	return &world{Sim: transport.NewSim(seed, config), t: t, seed: seed}
}

// connected returns a perfect network with one client on it.
func connected(t testing.TB, seed uint64) (w *world, client, server *end) {
	w = newWorld(t, seed, session.ServerConfig{})
	client, server = w.join(session.ClientConfig{})
	return w, client, server
}

func (w *world) dial(config session.ClientConfig) *end {
	client := newEnd(w.Dial(config))
	w.clients = append(w.clients, client)
	return client
}

func (w *world) join(config session.ClientConfig) (client, server *end) {
	w.t.Helper()
	client = w.dial(config)
	w.until("the client connects", 30*time.Second, client.Connected)
	return client, w.accepted[len(w.accepted)-1]
}

func (w *world) step() {
	w.now += frame
	w.Step(w.now)
	for conn := w.Accept(); conn != nil; conn = w.Accept() {
		w.accepted = append(w.accepted, newEnd(conn))
	}
	// Each machine has a clock of its own.
	for i, ends := range [][]*end{w.accepted, w.clients} {
		now := w.now + time.Duration(i+1)*time.Hour
		for _, e := range ends {
			e.Receive(now, e)
			e.Flush(now)
		}
	}
}

func (w *world) run(d time.Duration) {
	for stop := w.now + d; w.now < stop; {
		w.step()
	}
}

// until steps until done, and returns how long that took.
func (w *world) until(what string, limit time.Duration, done func() bool) time.Duration {
	w.t.Helper()
	start := w.now
	for !done() {
		if w.now-start > limit {
			w.t.Fatalf("seed %d: not within %v: %s", w.seed, limit, what)
		}
		w.step()
	}
	return w.now - start
}

func (e *end) isClosed() bool { return e.Closed() != nil }

func (e *end) send(t testing.TB, message []byte) {
	t.Helper()
	if err := e.SendReliable(message); err != nil {
		t.Fatal(err)
	}
}

// payload is size bytes that depend on n.
func payload(n uint64, size int) []byte {
	var seed [32]byte
	binary.LittleEndian.PutUint64(seed[:], n)
	data := make([]byte, size)
	_, _ = rand.NewChaCha8(seed).Read(data)
	return data
}

func wantClosed(t testing.TB, conn *session.Conn, cause session.Cause, reason string) {
	t.Helper()
	if got := conn.Closed(); got == nil || got.Cause != cause || !strings.Contains(got.Reason, reason) {
		t.Fatalf("closed = %#v, want cause %d and a reason with %q", got, cause, reason)
	}
}
