package session_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
)

// hold runs the world while the server only keeps its connection alive.
func (w *world) hold(server *end, d time.Duration, eachFrame func()) {
	w.accepted = nil
	for stop := w.now + d; w.now < stop; {
		eachFrame()
		w.step()
		server.KeepAlive(frame, nil)
	}
	w.accepted = []*end{server}
}

func TestAHeldServerKeepsItsClientAndItsReliableMessages(t *testing.T) {
	for seed := range uint64(5) {
		w, client, server := connected(t, seed)
		w.SetConditions(transport.Conditions{Latency: 80 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.2})
		var sent [][]byte
		unpausedFrames := 0
		w.hold(server, 2*time.Minute, func() {
			sent = append(sent, fmt.Append(nil, len(sent)))
			_ = client.SendReliable(sent[len(sent)-1])
			client.SendUnreliable([]byte("move"))
			if !client.IsPeerPaused() {
				unpausedFrames++
			}
		})
		if !client.Connected() || !server.Connected() || unpausedFrames > 15 || len(server.reliable)+len(server.unreliable) > 0 {
			t.Fatalf("seed %d: closed by %v and %v; %d frames not paused; %d messages given",
				seed, client.Closed(), server.Closed(), unpausedFrames, len(server.reliable)+len(server.unreliable))
		}
		w.until("the messages arrive", 10*time.Second, func() bool { return slices.EqualFunc(server.reliable, sent, slices.Equal) })
		w.until("the pause ends", 2*time.Second, func() bool { return !client.IsPeerPaused() })
	}
}

func TestAMessageEndsThePauseAtOnce(t *testing.T) {
	w, client, server := connected(t, 1)
	w.hold(server, time.Second, func() {})
	if !client.IsPeerPaused() || server.IsPeerPaused() {
		t.Fatal("only the client should see a pause")
	}
	server.SendUnreliable([]byte("state"))
	w.until("the pause ends", 4*frame, func() bool { return !client.IsPeerPaused() })
}

func TestAHeldServerDoesNotStoreWithoutEnd(t *testing.T) {
	w, client, server := connected(t, 1)
	w.hold(server, 10*time.Second, func() { _ = client.SendReliable(make([]byte, 10_000)) })
	if closed := server.Closed(); closed == nil || closed.Cause != session.Violation {
		t.Fatalf("closed by %v", closed)
	}
}
