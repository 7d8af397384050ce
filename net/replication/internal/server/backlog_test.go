package server

import (
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

var pebble = engine.ClassSpec{Name: "Pebble", Properties: []schema.Property{public("Count", intType)}}

// startSlowJoin gives a client 4,000 actors to wait for, at about a dozen a frame.
func startSlowJoin(t *testing.T) (*match, *guest) {
	g := start(t, Config{BytesPerSecond: 8000}, only(pebble))
	c := g.join()
	for range 4000 {
		g.spawn("Pebble", engine.Values{"Location": at(100)})
	}
	return g, c
}

func TestALargeBacklogIsRankedOnlyNowAndThen(t *testing.T) {
	g, c := startSlowJoin(t)
	rankings, backlog := map[frame]bool{}, &g.server.connections[0].backlog
	for range 30 {
		g.step()
		rankings[backlog.lastsUntil] = true
	}
	if len(rankings) > 10 {
		t.Errorf("it was ranked %d times in 30 frames", len(rankings))
	}
	g.catchUp(c)
	want(t, "the client's pebbles", len(c.actors("Pebble")), 4000)
}

func TestAnUrgentChangeDoesNotWaitForTheNextRanking(t *testing.T) {
	g, c := startSlowJoin(t)
	g.run(0.5)
	urgent := g.spawnNamed("Pebble", "urgent", engine.Values{"NetPriority": 1000})
	for n := range 10 {
		g.set(urgent, "Count", n)
		g.step()
		want(t, "its count on the client", values(c.find("urgent"), "Count"), values(urgent, "Count"))
	}
}

func TestMoversThatFellBehindGetBackToSharedDeltas(t *testing.T) {
	// The budget carries a delta for each of them, but a record for only about half.
	r := workload{actors: 300, moving: 300, side: 100}.start(t)
	r.server.config.BytesPerSecond = 45_000
	r.catchUpMoving(r.connect())
	connection := r.server.connections[0]
	for _, v := range connection.views {
		if v != nil && v.entity != nil {
			connection.markStale(v, r.server.frame)
		}
	}
	for range 30 {
		r.move()
		r.step()
	}
	want(t, "views that still need a record", connection.needsRecord.count(), 0)
}

func (r *running) catchUpMoving(c *guest) {
	r.until(c.name+" catches up", 60, func() bool {
		r.move()
		return c.player != nil && r.server.IsCaughtUp(c.player.connection)
	})
}
