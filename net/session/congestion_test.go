package session_test

import (
	"testing"
	"time"

	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
)

var fullMessage = make([]byte, session.MaxUnfragmented)

// fill spends the budget, up to limit bytes.
func fill(conn *session.Conn, limit int) {
	for limit = min(limit, conn.Budget()); limit > 0; limit -= len(fullMessage) {
		conn.SendUnreliable(fullMessage[:min(limit, len(fullMessage))])
	}
}

// sendRate offers up to wanted bytes a second for a while, and returns how many a second went out.
func (w *world) sendRate(from *end, wanted int, d time.Duration) int {
	before := from.Stats().BytesSent
	for range d / frame {
		fill(from.Conn, wanted/30)
		w.step()
	}
	return int(float64(from.Stats().BytesSent-before) / d.Seconds())
}

func TestTheConfiguredRateHolds(t *testing.T) {
	for _, rate := range []int{5000, 50_000, 1_000_000} {
		w := newWorld(t, 1, session.ServerConfig{Config: session.Config{MaxRate: rate}})
		client, server := w.join(session.ClientConfig{})
		server.send(t, make([]byte, 2*rate))
		if got := w.sendRate(server, 1<<30, 10*time.Second); got > rate*103/100 || got < rate*90/100 || len(client.reliable) != 1 {
			t.Errorf("sent %d bytes a second under a limit of %d; %d reliable arrived", got, rate, len(client.reliable))
		}
		if len(server.lost) != 0 {
			t.Errorf("at %d, %d messages within the budget were lost", rate, len(server.lost))
		}
	}
}

func TestRandomLossAndDelayDoNotStarveAGame(t *testing.T) {
	for seed := range uint64(8) {
		w, _, server := connected(t, seed)
		w.sendRate(server, 100_000, time.Second)
		w.SetConditions(transport.Conditions{Latency: 100 * time.Millisecond, Jitter: 50 * time.Millisecond, Loss: 0.25, Duplicate: 0.25})
		early, late := w.sendRate(server, 100_000, 10*time.Second), w.sendRate(server, 100_000, 20*time.Second)
		if early < 60_000 || late < 98_000 {
			t.Errorf("seed %d: %d and then %d bytes a second", seed, early, late)
		}
		if stats := server.Stats(); stats.Loss < 0.1 || stats.Loss > 0.45 || stats.RTT < 200*time.Millisecond || stats.RTT > 400*time.Millisecond {
			t.Errorf("seed %d: %+v", seed, stats)
		}
	}
}

// throughBottleneck has the server send all it may through a slow link with a queue, and
// measures the second half of a minute.
func throughBottleneck(t *testing.T, rate, queueLimit int) (use, loss float64, delay time.Duration) {
	p := newPipe(t)
	var queue, acks [][]byte
	var queued, credit, passed, dropped, waiting int
	const frames = 60 * 30
	for i := range frames {
		if i == frames/2 {
			passed, dropped, waiting = 0, 0, 0
		}
		p.now += frame
		p.serverLink.in = acks
		p.server.Receive(p.now, p.server)
		fill(p.server.Conn, 1<<30)
		p.server.Flush(p.now)
		for _, packet := range p.serverLink.take() {
			if queued+len(packet) > queueLimit+rate/30 {
				dropped += len(packet)
				continue
			}
			queue, queued = append(queue, packet), queued+len(packet)
		}
		var arriving [][]byte
		for credit = min(credit, 0) + rate/30; credit > 0 && len(queue) > 0; queue = queue[1:] {
			size := len(queue[0])
			arriving, credit, queued, passed = append(arriving, queue[0]), credit-size, queued-size, passed+size
		}
		waiting += queued
		acks = p.stepClient(arriving)
		clear(p.client.unreliable)
	}
	return float64(passed) / float64(30*rate), float64(dropped) / float64(passed+dropped),
		time.Duration(waiting/(frames/2)) * time.Second / time.Duration(rate)
}

func TestASenderBacksOffAtABottleneck(t *testing.T) {
	for name, link := range map[string]struct{ rate, queue int }{
		"slow with a deep queue":    {60_000, 1 << 20},
		"fast with a deep queue":    {400_000, 4 << 20},
		"fast with a shallow queue": {400_000, 10_000},
	} {
		use, loss, delay := throughBottleneck(t, link.rate, link.queue)
		if use < 0.75 || loss > 0.1 || delay > 250*time.Millisecond {
			t.Errorf("%s: used %.2f of it, lost %.2f, queued for %v", name, use, loss, delay)
		}
	}
}
