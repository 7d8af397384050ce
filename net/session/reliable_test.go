package session_test

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
)

func numbered(count int) (messages [][]byte) {
	for i := range count {
		messages = append(messages, []byte("call "+strconv.Itoa(i)))
	}
	return messages
}

func (w *world) wantDelivery(from, to *end, messages [][]byte, limit time.Duration) {
	w.t.Helper()
	to.reliable = nil
	for _, message := range messages {
		from.send(w.t, message)
	}
	w.until("all arrive", limit, func() bool { return len(to.reliable) >= len(messages) && from.Backlog() == 0 })
	if !slices.EqualFunc(to.reliable, messages, bytes.Equal) {
		w.t.Fatalf("seed %d: the messages came changed, or out of order", w.seed)
	}
}

func TestReliableMessagesOfEverySizeNearABoundary(t *testing.T) {
	w, client, server := connected(t, 1)
	for _, around := range []int{2, 128, 1170, 2340, 16384, 65536} {
		for size := around - 2; size < around+12; size++ {
			w.wantDelivery(client, server, [][]byte{payload(1, size)}, time.Second)
		}
	}
}

func TestTwoThousandCallsInOneFrameThroughLoss(t *testing.T) {
	for seed := range uint64(20) {
		w, client, server := connected(t, seed)
		w.SetConditions(transport.Conditions{Latency: 100 * time.Millisecond, Jitter: 50 * time.Millisecond, Loss: 0.25, Duplicate: 0.25})
		w.wantDelivery(server, client, numbered(2000), 5*time.Second)
		if sent := server.Stats().PacketsSent; sent > 100 {
			t.Errorf("seed %d: %d packets", seed, sent)
		}
	}
}

func TestReliableMessagesGetThroughNinetyPercentLoss(t *testing.T) {
	for seed := range uint64(20) {
		w, client, server := connected(t, seed)
		w.SetConditions(transport.Conditions{Latency: 50 * time.Millisecond, Loss: 0.9})
		w.wantDelivery(client, server, numbered(200), time.Minute)
		w.run(time.Minute)
		w.wantDelivery(server, client, numbered(200), time.Minute)
	}
}

func TestASixteenMegabyteBundleIsPacedAndLeavesRoomForState(t *testing.T) {
	w, client, server := connected(t, 1)
	w.SetConditions(transport.Conditions{Latency: 25 * time.Millisecond})
	bundle := payload(1, 16<<20)
	if err := server.SendReliableShared(bundle); err != nil || server.Backlog() < len(bundle) {
		t.Fatalf("backlog %d, %v", server.Backlog(), err)
	}
	server.send(t, []byte("after"))
	took := w.until("the bundle arrives", 8*time.Second, func() bool {
		server.SendUnreliable(payload(2, 1000))
		return len(client.reliable) == 2
	})
	if !bytes.Equal(client.reliable[0], bundle) || took < 4*time.Second || len(server.lost) != 0 {
		t.Errorf("took %v, and %d unreliable messages were lost", took, len(server.lost))
	}
	if sent := server.Stats().BytesSent; float64(sent) > 1.04*float64(len(bundle)) {
		t.Errorf("sent %d bytes", sent)
	}
}

func TestALargeMessageThroughLoss(t *testing.T) {
	w, client, server := connected(t, 1)
	w.SetConditions(transport.Conditions{Latency: 50 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.25})
	w.wantDelivery(server, client, [][]byte{payload(1, 4<<20)}, 20*time.Second)
}

func TestAMessageOverTheLimitIsAnErrorAndNoMore(t *testing.T) {
	_, _, server := connected(t, 1)
	if err := server.SendReliable(make([]byte, session.MaxReliable+1)); err == nil || !server.Connected() {
		t.Errorf("error %v, closed %v", err, server.Closed())
	}
}

func TestAClientsMessagesHaveALowerLimit(t *testing.T) {
	w, client, _ := connected(t, 1)
	client.send(t, make([]byte, 1<<20+1))
	w.run(3 * frame)
	wantClosed(t, client.Conn, session.Violation, "over the limit of 1048576 bytes")
}

func TestBulkMessagesLeaveTheCapToTheOthers(t *testing.T) {
	w := newWorld(t, 1, session.ServerConfig{Config: session.Config{MaxBacklog: 100_000}})
	_, server := w.join(session.ClientConfig{})
	for round := range 2 {
		if err := server.SendReliableBulk(make([]byte, 300_000)); err != nil {
			t.Fatal(err)
		}
		server.send(t, make([]byte, 60_000))
		if round == 0 {
			w.run(200 * frame)
		}
	}
	if server.SendReliable(make([]byte, 60_000)) == nil {
		t.Error("the other messages passed the cap")
	}
}

func TestTheBacklogIsCapped(t *testing.T) {
	w := newWorld(t, 1, session.ServerConfig{Config: session.Config{MaxBacklog: 100_000}})
	client, server := w.join(session.ClientConfig{})
	server.send(t, make([]byte, 60_000))
	if _, ok := errors.AsType[*session.CloseError](server.SendReliable(make([]byte, 60_000))); !ok {
		t.Error("the backlog passed its cap")
	}
	w.step()
	wantClosed(t, client.Conn, session.Violation, "cannot keep up")
}
