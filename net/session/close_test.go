package session_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
)

func TestCloseSendsWhatWasQueuedAndThenTheReason(t *testing.T) {
	w, client, server := connected(t, 1)
	server.send(t, []byte("last words"))
	server.Close("kicked")
	server.Close("again")
	w.step()
	wantClosed(t, server.Conn, session.ClosedHere, "kicked")
	wantClosed(t, client.Conn, session.ClosedByPeer, "kicked")
	if len(client.reliable) != 1 || server.SendReliable(nil) == nil || server.Budget() != 0 {
		t.Errorf("got %q; budget %d", client.reliable, server.Budget())
	}
}

func TestAReasonIsOneShortPrintableLine(t *testing.T) {
	w, client, server := connected(t, 1)
	client.Close("a\x1b[2J\nb\xff" + strings.Repeat("é", 2000))
	w.step()
	if reason := server.Closed().Reason; !strings.HasPrefix(reason, "a [2J b\uFFFDé") || len(reason) > 1000 || !strings.HasSuffix(reason, "é") {
		t.Errorf("reason %q", reason)
	}
}

func TestAClientThatMissedTheGoodbyeIsToldAgain(t *testing.T) {
	w, client, server := connected(t, 1)
	w.SetSilent(client.Conn, true)
	server.Close("kicked")
	w.run(time.Second)
	w.SetSilent(client.Conn, false)
	w.until("it hears", 2*time.Second, client.isClosed)
	wantClosed(t, client.Conn, session.ClosedByPeer, "kicked")
}

func TestAHandlerThatClosesGetsNothingMore(t *testing.T) {
	w, client, server := connected(t, 1)
	server.onMessage = func() { server.Close("cheat") }
	for _, message := range numbered(500) {
		client.send(t, message)
	}
	client.SendUnreliable([]byte("state"))
	w.run(3 * frame)
	wantClosed(t, client.Conn, session.ClosedByPeer, "cheat")
	if len(server.reliable) != 1 || len(server.arrivals) != 0 || len(client.delivered) != 0 {
		t.Errorf("%d reliable, %v arrived, %v delivered", len(server.reliable), server.arrivals, client.delivered)
	}
}

func TestAnIdleConnectionLastsAndCostsLittle(t *testing.T) {
	w, client, server := connected(t, 1)
	w.run(5 * time.Minute)
	if !client.Connected() || !server.Connected() || server.Stats().BytesSent > 300*60 {
		t.Errorf("closed %v; %+v", server.Closed(), server.Stats())
	}
}

func TestASilentPeerTimesOutAtBothEnds(t *testing.T) {
	w, client, server := connected(t, 1)
	w.SetSilent(client.Conn, true)
	w.run(9 * time.Second)
	if client.isClosed() || server.isClosed() {
		t.Fatal("closed early")
	}
	w.run(time.Second + 2*frame)
	wantClosed(t, client.Conn, session.Dropped, "nothing heard from the server for 10s")
	wantClosed(t, server.Conn, session.Dropped, "nothing heard from the client for 10s")
}

func TestAnOutageShorterThanTheTimeoutLosesNothing(t *testing.T) {
	w, client, server := connected(t, 1)
	w.SetConditions(transport.Conditions{Loss: 1})
	server.send(t, payload(1, 100_000))
	w.run(8 * time.Second)
	w.SetConditions(transport.Conditions{})
	w.until("it arrives", 3*time.Second, func() bool { return len(client.reliable) == 1 })
}

func TestThePeersTimeoutIsADropHereToo(t *testing.T) {
	p := newPipe(t)
	for ; !p.client.isClosed() && p.now < 11*time.Second; p.now += frame {
		p.stepClient(p.stepServer(nil))
	}
	wantClosed(t, p.client.Conn, session.Dropped, "nothing heard from the client")
}

func TestAStalledOwnerOrANewClockIsNoTimeout(t *testing.T) {
	p := newPipe(t)
	for _, p.now = range []time.Duration{time.Hour, 0, 3 * time.Hour} {
		p.settle(time.Second)
	}
	if !p.client.Connected() || !p.server.Connected() {
		t.Errorf("closed: %v, %v", p.client.Closed(), p.server.Closed())
	}
}

func TestABrokenLinkIsADrop(t *testing.T) {
	p := newPipe(t)
	p.serverLink.err = errors.New("cable cut")
	p.stepServer(nil)
	wantClosed(t, p.server.Conn, session.Dropped, "cable cut")
}

func TestAClosedServerRefusesWithItsReason(t *testing.T) {
	w := newWorld(t, 1, session.ServerConfig{})
	halfway := w.dial(session.ClientConfig{})
	w.run(3 * frame)
	w.Close("shutting down")
	late := w.dial(session.ClientConfig{})
	w.run(time.Second)
	wantClosed(t, halfway.Conn, session.ClosedByPeer, "shutting down")
	wantClosed(t, late.Conn, session.Refused, "shutting down")
}
