package server

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/net/transport"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// turret has one schema below version 10, and another from there on.
func turret(_ *machine, version int) []engine.ClassSpec {
	spec := engine.ClassSpec{
		Name: "Turret", Methods: saying("OnRep_Health", "OnRep_Life", "OnRep_Range", "Aim", "Fire", "Flash", "Beep"),
		Properties: []schema.Property{
			public("Health", intType), public("Kind", intType), public("Range", intType), public("Plan", stringType), public("Log", listOf(intType)),
		},
		RPCs: []schema.RPC{
			{Name: "Aim", Kind: schema.ServerRPC, Params: oneInt}, {Name: "Fire", Kind: schema.ServerRPC, Params: oneInt},
			{Name: "Flash", Kind: schema.ClientRPC, Params: oneInt}, {Name: "Beep", Kind: schema.ClientRPC, Params: oneInt},
		},
	}
	if text := []*schema.Type{stringType}; version >= 10 {
		spec.Properties = []schema.Property{
			public("Ammo", intType), public("Log", listOf(intType)), public("Kind", stringType),
			{Name: "Life", Type: intType, Replicate: schema.All, RenamedFrom: "Health"},
			public("Range", &schema.Type{Kind: schema.KindInt, Default: schema.Int(9)}), {Name: "Plan", Type: stringType},
		}
		spec.RPCs = []schema.RPC{
			{Name: "Beep", Kind: schema.ClientRPC, Params: oneInt}, {Name: "Flash", Kind: schema.ClientRPC, Params: text},
			{Name: "Fire", Kind: schema.ServerRPC, Params: oneInt}, {Name: "Aim", Kind: schema.ServerRPC, Params: text},
		}
	}
	return []engine.ClassSpec{spec}
}

func withTurret(t *testing.T) (*match, *guest, *engine.Actor) {
	g := start(t, Config{}, turret)
	c := g.join()
	a := g.spawn("Turret", engine.Values{"Owner": c.player.controller, "Health": 70, "Kind": 2, "Plan": "ambush", "Log": []any{1}})
	g.run(1)
	c.output()
	return g, c, a
}

func TestAReloadThatChangesTheSchemaKeepsEachValueInItsProperty(t *testing.T) {
	g, c, a := withTurret(t)
	c.loadFrames = 15
	g.must(a.Get("Log").Collection().Insert(1, schema.Int(2))) // not yet sent when the reload comes
	g.reload(10)
	g.set(a, "Ammo", 30)
	g.must(a.SetLocation(at(50)))
	g.run(0.4)
	want(t, "while the client compiles", values(c.first("Turret"), "Health", "Log", "Location"), "70 {1} Vector(0, 0, 0)")
	want(t, "its generation", c.driver.Generation(), 1)
	g.run(1)
	want(t, "afterwards", values(c.first("Turret"), "Life", "Ammo", "Kind", "Range", "Plan", "Log", "Location"), "70 30  9  {1 2} Vector(50, 0, 0)")
	want(t, "notices", c.output(), "OnRep_Range 0")
	want(t, "its generation", c.driver.Generation(), 2)
}

func TestCallsInFlightSurviveAReloadUnlessTheirSignatureChanged(t *testing.T) {
	g, c, a := withTurret(t)
	g.sim.SetConditions(transport.Conditions{Latency: 150 * time.Millisecond})
	g.call(c.first("Turret"), "Aim", 1)
	g.call(c.first("Turret"), "Fire", 2)
	g.step()
	g.call(a, "Flash", 3)
	g.call(a, "Beep", 4)
	g.reload(10)
	g.run(1)
	want(t, "the server ran", g.output(), "Fire 2")
	want(t, "the client ran", c.output(), "Beep 4, OnRep_Range 0")
	want(t, "dropped on the server", g.server.Stats().DroppedCalls[string(endpoint.DroppedSignature)], 1)
	want(t, "dropped on the client", c.driver.Stats().DroppedCalls[string(endpoint.DroppedSignature)], 1)
}

func TestAReloadOfCodeAloneSendsLittleAndNotifiesNothing(t *testing.T) {
	g, c, _ := withTurret(t)
	for range 500 {
		g.spawn("Turret", engine.Values{"Health": 5})
	}
	g.run(1)
	c.output()
	sent := g.sentDuring(func() {
		g.reload(2)
		g.run(1)
	})
	if want(t, "notices", c.output(), ""); sent > 400 || c.version != 2 {
		t.Fatalf("%d bytes brought version %d", sent, c.version)
	}
}

func TestAClientWhoseReloadFailsIsDisconnectedAndReported(t *testing.T) {
	g, c, _ := withTurret(t)
	other := g.join()
	g.expectsErrors, c.failure = true, errors.New("turret.lua:3: boom")
	g.reload(2)
	g.run(1)
	wantContains(t, "the reason", c.driver.Closed().Reason, "turret.lua:3: boom")
	wantContains(t, "the server's log", strings.Join(g.logged, "\n"),
		"ERROR the reload failed on a client, which was disconnected: turret.lua:3: boom category=reload generation=2 player=P1")
	want(t, "the other's generation", other.driver.Generation(), 2)
}

func TestMemoryDoesNotGrowWithReloads(t *testing.T) {
	g := start(t, Config{}, func(_ *machine, version int) []engine.ClassSpec {
		name := fmt.Sprint("Member", version)
		return []engine.ClassSpec{{
			Name: "Box", Properties: []schema.Property{public(name, listOf(intType)), public("Count", intType)},
			RPCs: []schema.RPC{{Name: "Call" + name, Kind: schema.ClientRPC}, {Name: "Ring", Kind: schema.MulticastRPC}},
		}}
	})
	g.forgetful = true
	a, c := g.spawn("Box", nil), g.join()
	liveAfter := func(reloads int) int {
		for range reloads {
			g.reload(g.version + 1)
			g.set(a, "Count", g.version)
			g.call(a, "Ring")
			g.run(2 * tick)
		}
		var memory runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return int(memory.HeapAlloc)
	}
	if early, late := liveAfter(200), liveAfter(500); late-early > 50_000 {
		t.Fatalf("500 reloads kept %d bytes", late-early)
	}
	want(t, "the count", values(c.first("Box"), "Count"), "701")
}
