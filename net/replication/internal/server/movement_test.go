package server

import (
	"math"
	"testing"
	"time"

	"github.com/gamehost/gamehost/net/transport"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
)

func TestASimulatedProxyGlidesAndEndsAtTheServersPlace(t *testing.T) {
	for name, c := range map[string]struct {
		frequency float64
		network   transport.Conditions
	}{
		"every frame":        {},
		"four a second":      {frequency: 4},
		"on a lossy network": {network: transport.Conditions{Latency: 80 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}},
	} {
		t.Run(name, func(t *testing.T) {
			g := start(t, Config{}, only(crate))
			g.sim.SetConditions(c.network)
			a := g.spawn("Crate", engine.Values{"NetUpdateFrequency": c.frequency})
			twin := g.join().first("Crate")
			const stride = 0.15
			for n := range 200 {
				before := twin.Location().X
				g.must(a.SetLocation(at(stride * float64(n+1))))
				g.step()
				if moved := twin.Location().X - before; n > 30 && (moved < stride/2 || moved > stride*1.5) {
					t.Fatalf("in frame %d the proxy moved %g m", n, moved)
				}
			}
			g.must(a.SetRotation(geom.Rotator{Yaw: 370}))
			g.run(1.5)
			want(t, "its place", twin.Transform(), geom.Transform{Location: at(30), Rotation: geom.Rotator{Yaw: 370}})
		})
	}
}

func TestAProxyKeepsMovingWhileALostChangeIsMadeUpFor(t *testing.T) {
	g := start(t, Config{}, only(crate))
	g.sim.SetConditions(transport.Conditions{Latency: 75 * time.Millisecond, Loss: 0.05})
	a := g.spawn("Crate", engine.Values{"AlwaysRelevant": true})
	twin := g.join().first("Crate")
	const stride = 0.15
	stalls := 0
	for n := range 900 {
		before := twin.Location().X
		g.must(a.SetLocation(at(stride * float64(n+1))))
		g.set(a, "Public", n/4)
		g.step()
		if moved := twin.Location().X - before; n > 30 && (moved < stride/2 || moved > stride*1.5) {
			stalls++
		}
	}
	want(t, "the frames in which it stalled or leapt", stalls, 0)
	g.run(1.5)
	want(t, "its place", twin.Location(), at(135))
}

func TestATeleportDoesNotGlide(t *testing.T) {
	g := start(t, Config{}, only(crate))
	a := g.spawn("Crate", nil)
	twin := g.join().first("Crate")
	g.sim.SetConditions(badNetwork)
	for n := range 300 {
		g.must(a.SetLocation(geom.Vector{X: float64(n / 20 % 2 * 40), Y: float64(n) / 10}))
		if g.step(); twin.Location().X != 0 && twin.Location().X != 40 {
			t.Fatalf("in frame %d the proxy is at %v", n, twin.Location())
		}
	}
}

func TestOneLostPacketOfMovementNeedsNoRepair(t *testing.T) {
	r := workload{clients: 1, actors: 200, moving: 200, side: 100}.start(t)
	second := func(loseFirst bool) int {
		return r.sentDuring(func() {
			for n := range 30 {
				r.sim.SetSilent(r.guests[0].conn, loseFirst && n == 0)
				r.move()
				r.step()
			}
		})
	}
	if clean, lossy := second(false), second(true); lossy > clean+200 || r.server.connections[0].conn.Stats().PacketsLost != 1 {
		t.Fatalf("%d bytes with a loss, and %d without", lossy, clean)
	}
}

func TestMovementThatDoesNotReplicateIsSentOnce(t *testing.T) {
	g := start(t, Config{}, only(crate))
	a := g.spawn("Crate", engine.Values{"ReplicateMovement": false, "Location": at(3)})
	twin := g.join().first("Crate")
	g.must(a.SetLocation(at(4)))
	g.run(1)
	want(t, "while off", twin.Location(), at(3))
	g.set(a, "ReplicateMovement", true)
	g.run(1)
	want(t, "once on", twin.Location(), at(4))
}

func TestAnActorThatFliesQuietlyObeysWhatChangesMeanwhile(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*match, *engine.Actor)
		wantedX float64
	}{
		"nothing":                  {func(*match, *engine.Actor) {}, 20},
		"its movement is not sent": {func(g *match, a *engine.Actor) { g.set(a, "ReplicateMovement", false) }, 9},
		"its Location is off":      {func(_ *match, a *engine.Actor) { a.SetPropertyActive(engine.ActorLocation, false) }, 9},
		"it is torn off":           {func(g *match, a *engine.Actor) { g.must(a.TearOff()) }, 10},
	} {
		t.Run(name, func(t *testing.T) {
			g := start(t, Config{}, only(crate))
			a := g.spawn("Crate", nil)
			twin := g.join().first("Crate")
			for x := 1.0; x <= 20; x++ {
				g.fly(a, at(x))
				if x == 10 {
					want(t, "it is quiet", a.TransformRow().IsQuiet, true)
					c.change(g, a)
				}
				g.step()
			}
			g.run(1)
			want(t, "the client's copy", twin.Location(), at(c.wantedX))
		})
	}
}

func TestTheLastMoveOfAnActorSurvivesTheReuseOfItsRow(t *testing.T) {
	g := start(t, Config{}, only(crate))
	first, second := g.spawnNamed("Crate", "first", nil), g.spawnNamed("Crate", "second", nil)
	c := g.join()
	twin := c.find("first")
	for x := 1.0; x <= 5; x++ {
		g.step()
		g.fly(first, at(x))
	}
	g.must(first.TearOff())
	row := first.TransformRow()
	g.must(first.Destroy())
	g.fly(second, at(-3))
	want(t, "the row is reused", second.TransformRow() == row, true)
	g.run(1)
	want(t, "the first", twin.Location(), at(5))
	want(t, "the second", c.find("second").Location(), at(-3))
}

func TestAnAttachedProxyKeepsItsPlaceOnItsParent(t *testing.T) {
	g := start(t, Config{}, only(crate))
	parent, child := g.spawnNamed("Crate", "parent", nil), g.spawnNamed("Crate", "child", engine.Values{"Location": at(1)})
	g.must(child.AttachTo(parent))
	c := g.join()
	for n := range 30 {
		g.must(parent.SetLocation(geom.Vector{Y: float64(n) / 4}))
		g.step()
		want(t, "the offset", c.find("child").Location().Sub(c.find("parent").Location()), at(1))
	}
	g.must(parent.Destroy())
	g.run(1)
	want(t, "where it was left", c.find("child").Location(), child.Location())
}

type predictor struct{ engine.Component }

func (*predictor) PredictsMovement() bool { return true }

func TestAnAutonomousProxyThatPredictsIsLeftAlone(t *testing.T) {
	mover := engine.MustClass(engine.ClassSpec{Name: "Mover", Parent: engine.ComponentClass, New: func() engine.Instance { return new(predictor) }})
	pawn := crate
	pawn.Components = []engine.ComponentSpec{{Name: "Mover", Class: mover}}
	g := start(t, Config{}, only(pawn))
	owner, other := g.join(), g.join()
	a := g.spawn("Crate", engine.Values{"Owner": owner.player.controller, "Location": at(1)})
	a.SetAutonomous(true)
	g.step()
	g.must(a.SetLocation(at(2)))
	g.run(1)
	want(t, "the owner's", owner.first("Crate").Location(), at(1))
	want(t, "the other's", other.first("Crate").Location(), at(2))
}

func TestAClientKnowsTheServersTime(t *testing.T) {
	g := start(t, Config{}, only(crate))
	g.run(20)
	g.sim.SetConditions(transport.Conditions{Latency: 200 * time.Millisecond, Jitter: 40 * time.Millisecond, Loss: 0.1})
	c := g.join()
	for _, level := range []string{"second", "third"} {
		g.run(5)
		for range 150 {
			before := c.driver.ServerTime()
			g.step()
			if now := c.driver.ServerTime(); now < before || math.Abs(now-g.server.ServerTime()) > 0.06 {
				t.Fatalf("the client went from %g to %g, and the server is at %g", before, now, g.server.ServerTime())
			}
		}
		g.travel(level)
	}
}
