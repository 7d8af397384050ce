package server

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/gamehost/gamehost/internal/cpu"
	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/runtime/engine"
)

// sink is a client that answers the scripts and the level, and acknowledges the rest unread.
type sink struct{ *session.Conn }

func (s sink) OnReliable(message []byte) {
	r := bitio.NewReader(message)
	switch r.Uint() {
	case codec.MessageScripts:
		_ = s.SendReliable([]byte{codec.MessageRunning, byte(r.Uint())})
	case codec.MessageLevel:
		codec.ReadStamp(&r)
		_ = s.SendReliable([]byte{codec.MessageLoaded, byte(r.Uint())})
	}
}

func (sink) OnUnreliable(uint64, []byte) {}
func (sink) OnDelivered(uint64)          {}
func (sink) OnLost(uint64)               {}

// joinAll returns the server's CPU time and its frames, until each of some new clients has every actor and needs no record.
func (r *running) joinAll(clients int) (spent time.Duration, frames int) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var sinks []sink
	for range clients {
		sinks = append(sinks, sink{r.dial(endpoint.Request{})})
	}
	isBehind := func(c *connection) bool { return !r.server.IsCaughtUp(c) || c.needsRecord.count() > 0 }
	for ; len(r.server.connections) < clients || slices.ContainsFunc(r.server.connections, isBehind); frames++ {
		if frames > 3000 {
			r.t.Fatal("the clients do not catch up")
		}
		r.move()
		before := cpu.ThreadTime()
		r.stepServer()
		spent += cpu.ThreadTime() - before
		now := endpoint.Duration(r.server.now)
		for _, s := range sinks {
			s.Receive(now, s)
			s.Flush(now)
		}
	}
	for _, s := range sinks {
		s.Close("done")
	}
	r.step()
	return spent, frames
}

// BenchmarkJoin has 8 clients join together, and see every actor. Compare its server-ms between the sizes.
func BenchmarkJoin(b *testing.B) {
	for _, w := range []workload{
		{actors: 1000}, {actors: 10_000}, {actors: 100_000}, {actors: 1000, moving: 1000}, {actors: 10_000, moving: 10_000},
	} {
		b.Run(fmt.Sprintf("actors=%d/moving=%d", w.actors, w.moving), func(b *testing.B) {
			w.side = 100
			r := w.start(b)
			r.postLogin = func(p *player) { r.set(p.controller, "Pawn", r.World().FirstActor(engine.ActorClass)) }
			var total time.Duration
			allFrames := 0
			for b.Loop() {
				spent, frames := r.joinAll(8)
				total += spent
				allFrames += frames
			}
			b.ReportMetric(total.Seconds()*1000/float64(b.N), "server-ms")
			b.ReportMetric(float64(allFrames)/float64(b.N), "frames")
		})
	}
}
