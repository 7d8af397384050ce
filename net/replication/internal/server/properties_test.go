package server

import (
	"math"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

var crate = engine.ClassSpec{
	Name: "Crate",
	Properties: []schema.Property{
		public("Public", intType), public("Motto", stringType), public("Other", refType),
		{Name: "Secret", Type: stringType},
		{Name: "Diary", Type: stringType, Replicate: schema.OwnerOnly},
	},
	RPCs:    []schema.RPC{{Name: "Open", Kind: schema.ServerRPC}},
	Methods: saying("OnRep_Public", "PostNetInit", "BeginPlay", "EndPlay", "TornOff", "Open"),
}

func TestStateArrivesBeforePostNetInitAndBeginPlay(t *testing.T) {
	eachDriver(t, Config{}, only(crate), func(t *testing.T, g *match) {
		c := g.join()
		a := g.spawn("Crate", engine.Values{"Public": 7})
		g.step()
		want(t, "the client's hooks", c.output(), "OnRep_Public 0, PostNetInit, BeginPlay")
		g.set(a, "Public", 8)
		g.step()
		want(t, "the client's hooks", c.output(), "OnRep_Public 7")
		g.set(a, "Public", 9)
		g.set(a, "Public", 8)
		g.must(a.SetLocation(at(1)))
		g.step()
		want(t, "the hooks for a value that came back", c.output(), "")
		g.must(a.Destroy())
		g.step()
		want(t, "the client's hooks", c.output(), "EndPlay Destroyed")
	})
}

func TestEveryTypeArrives(t *testing.T) {
	card := &schema.Type{Kind: schema.KindStruct, Fields: []schema.Field{{Name: "Rank", Type: intType}, {Name: "Tags", Type: listOf(stringType)}}}
	cases := []struct {
		name        string
		t           *schema.Type
		value       any
		onTheClient string
	}{
		{"Bool", boolType, true, "true"},
		{"Int", intType, -(1 << 53), schema.Int(-(1 << 53)).String()},
		{"Narrow", &schema.Type{Kind: schema.KindInt, Range: &schema.Range{Min: -3, Max: 100}}, 100, "100"},
		{"Exact", &schema.Type{Kind: schema.KindFloat}, math.Pi, "3.1415926535898"},
		{"Endless", &schema.Type{Kind: schema.KindFloat, Precision: 0.1}, math.Inf(1), "+Inf"},
		{"Rounded", &schema.Type{Kind: schema.KindFloat, Precision: 0.1}, 0.27, "0.3"},
		{"Topmost", &schema.Type{Kind: schema.KindFloat, Precision: 0.4, Range: &schema.Range{Max: 1.1}}, 1.1, "1.1"},
		{"Bytes", stringType, "caf\xe9\x00 and a longer tail", "caf\xe9\x00 and a longer tail"},
		{"Long", stringType, strings.Repeat("x", 60000), strings.Repeat("x", 60000)},
		{"Vector", &schema.Type{Kind: schema.KindVector}, geom.Vector{X: 1.5, Y: -2, Z: 1e300}, "Vector(1.5, -2, 1e+300)"},
		{"Rotator", &schema.Type{Kind: schema.KindRotator, Precision: 1}, geom.Rotator{Yaw: 89.7}, "Rotator(0, 90, 0)"},
		{"Enum", &schema.Type{Kind: schema.KindEnum, Values: []string{"Red", "Blue"}}, "Blue", "Blue"},
		{"Cards", &schema.Type{Kind: schema.KindMap, Key: stringType, Of: card},
			map[string]any{"top": map[string]any{"Rank": 3, "Tags": []string{"a", "b"}}}, "{top={Rank=3 Tags={a b}}}"},
	}
	spec := engine.ClassSpec{Name: "Box"}
	for _, c := range cases {
		spec.Properties = append(spec.Properties, public(c.name, c.t))
	}
	g := start(t, Config{}, only(spec))
	box := g.spawn("Box", nil)
	early := g.join()
	for _, c := range cases {
		g.set(box, c.name, c.value)
		g.step()
	}
	late := g.join()
	g.run(1)
	for _, c := range cases {
		want(t, c.name+" as a change", values(early.first("Box"), c.name), c.onTheClient)
		want(t, c.name+" in a spawn", values(late.first("Box"), c.name), c.onTheClient)
	}
}

var conditionNames = []string{"All", "OwnerOnly", "SkipOwner", "InitialOnly", "InitialOrOwner", "SimulatedOnly", "AutonomousOnly", "Team", "Custom"}

// conditioned has a property of each condition. Its Custom one is for the player that Friend names.
func conditioned() engine.ClassSpec {
	spec := engine.ClassSpec{Name: "Box", Properties: []schema.Property{{Name: "Friend", Type: stringType}}}
	for i, name := range conditionNames {
		spec.Properties = append(spec.Properties, schema.Property{Name: "Is" + name, Type: intType, Replicate: schema.All + schema.Condition(i)})
	}
	spec.Properties[len(conditionNames)].VisibleTo = func(self, viewer schema.Referent) bool {
		return self.(engine.Instance).Base().Get("Friend").Text() == viewer.Name()
	}
	return spec
}

func TestConditionsDecideWhoGetsAValueAndWhoLosesIt(t *testing.T) {
	eachDriver(t, Config{}, only(conditioned()), func(t *testing.T, g *match) {
		ann, bo := g.join(), g.join()
		box := g.spawn("Box", engine.Values{"Owner": ann.player.controller, "Friend": bo.name, "Team": 1})
		box.SetAutonomous(true)
		g.set(ann.player.controller, "Team", 1)
		var names []string
		for _, name := range conditionNames {
			names = append(names, "Is"+name)
		}
		for n := 1; n <= 2; n++ {
			for _, name := range names {
				g.set(box, name, n)
			}
			g.step()
		}
		want(t, "the owner's", values(ann.first("Box"), names...), "2 2 0 1 2 0 2 2 0")
		want(t, "the other's", values(bo.first("Box"), names...), "2 0 2 1 1 2 0 0 2")
		want(t, "the owner's role", ann.first("Box").LocalRole(), engine.AutonomousProxy)

		g.set(box, "Owner", bo.player.controller)
		g.set(box, "Friend", ann.name)
		g.set(ann.player.controller, "Team", 2)
		g.set(bo.player.controller, "Team", 1)
		g.step()
		want(t, "the old owner's", values(ann.first("Box"), names...), "2 0 2 1 2 2 0 0 2")
		want(t, "the new owner's", values(bo.first("Box"), names...), "2 2 0 1 2 0 2 2 0")
		want(t, "the old owner's role", ann.first("Box").LocalRole(), engine.SimulatedProxy)

		g.set(box, "Team", 0)
		g.set(bo.player.controller, "Team", 0)
		g.step()
		want(t, "the value for no team", values(bo.first("Box"), "IsTeam"), "0")
	})
}

func TestACustomConditionIsAskedTwiceASecondAndOnRequest(t *testing.T) {
	g := start(t, Config{}, only(conditioned()))
	c := g.join()
	box := g.spawn("Box", engine.Values{"IsCustom": 5})
	g.run(1)
	g.set(box, "Friend", c.name)
	g.run(0.5 + tick)
	want(t, "after half a second", values(c.first("Box"), "IsCustom"), "5")
	g.set(box, "Friend", "")
	box.RefreshVisibility()
	g.step()
	want(t, "after a refresh", values(c.first("Box"), "IsCustom"), "0")
}

func TestANewOwnerGetsOwnerOnlyStateAndTheOldOneNoMore(t *testing.T) {
	g := start(t, Config{}, only(crate))
	ann, bo := g.join(), g.join()
	turret := g.spawn("Crate", engine.Values{"Owner": ann.player.controller, "Diary": "thirty"})
	g.run(1)
	g.output()
	g.set(turret, "Owner", bo.player.controller)
	g.call(ann.first("Crate"), "Open")
	g.run(1)
	want(t, "the new owner's", values(bo.first("Crate"), "Diary"), "thirty")
	g.set(turret, "Diary", "MARKER")
	g.run(1)
	want(t, "the old owner saw it", strings.Contains(ann.driver.Received(), "MARKER"), false)
	want(t, "what ran", g.output(), "")
	want(t, "calls refused", g.server.Stats().DroppedCalls[string(endpoint.DroppedNotOwner)], 1)
	want(t, "the old owner is connected", ann.driver.IsConnected(), true)
}

func TestAPrivateValueNeverReachesAnotherClient(t *testing.T) {
	eachDriver(t, Config{ReconnectGrace: endpoint.Duration(30)}, only(crate), func(t *testing.T, g *match) {
		owner := g.join()
		g.spawn("Crate", engine.Values{"Owner": owner.player.controller, "Motto": "OPEN-VALUE", "Secret": "MARKER-1", "Diary": "MARKER-2"})
		other := g.join()
		for _, x := range []float64{1000, 0} {
			g.must(other.player.controller.SetLocation(at(x)))
			g.run(6)
			want(t, "it has the crate", other.first("Crate") != nil, x == 0)
		}
		g.resume(other)
		g.run(1)
		g.reload(2)
		g.run(1)
		wantContains(t, "what the other received", other.driver.Received(), "OPEN-VALUE")
		wantContains(t, "what the other received", other.driver.Received(), "return 2 -- OPEN-SCRIPT")
		want(t, "it saw a marker", strings.Contains(other.driver.Received(), "MARKER"), false)
		wantContains(t, "what the owner received", owner.driver.Received(), "MARKER-2")
	})
}

func TestTheFirstUpdateUndoesWhatConstructionWrote(t *testing.T) {
	spec := crate
	spec.Methods = map[string]engine.Method{"Construct": engine.Func(func(a *engine.Actor, _ []any) (any, error) {
		return nil, a.Set("Public", 5)
	})}
	g := start(t, Config{}, only(spec))
	g.spawn("Crate", engine.Values{"Public": 0})
	want(t, "Public", values(g.join().first("Crate"), "Public"), "0")
}

func TestPreReplicationSwitchesAPropertyOffAndOn(t *testing.T) {
	spec := engine.ClassSpec{
		Name:       "Box",
		Properties: []schema.Property{public("Count", intType), public("Items", listOf(intType)), {Name: "Off", Type: boolType}},
		Methods: map[string]engine.Method{"PreReplication": engine.Notify(func(a *engine.Actor) {
			a.SetPropertyActive(a.Layout().Property("Count"), !a.Get("Off").Bool())
			a.SetPropertyActive(a.Layout().Property("Items"), !a.Get("Off").Bool())
		})},
	}
	g := start(t, Config{}, only(spec))
	box := g.spawn("Box", engine.Values{"Count": 1, "Items": []any{1}})
	early := g.join()
	g.set(box, "Off", true)
	g.set(box, "Count", 2)
	g.set(box, "Items", []any{1, 2})
	late := g.join()
	want(t, "an early client's", values(early.first("Box"), "Count", "Items"), "1 {1}")
	want(t, "a late client's", values(late.first("Box"), "Count", "Items"), "0 {}")
	g.set(box, "Off", false)
	g.run(0.6)
	want(t, "an early client's", values(early.first("Box"), "Count", "Items"), "2 {1 2}")
	want(t, "a late client's", values(late.first("Box"), "Count", "Items"), "2 {1 2}")
}

func TestOneFramesChangesArriveTogetherUnderLoss(t *testing.T) {
	checks := 0
	spec := engine.ClassSpec{Name: "Box", Properties: []schema.Property{
		public("Frame", intType), public("Third", intType), public("Sevenths", listOf(intType)),
		{Name: "Fifth", Type: intType, Replicate: schema.OwnerOnly},
	}}
	g := start(t, Config{}, only(spec))
	c := g.join()
	box := g.spawn("Box", engine.Values{"Owner": c.player.controller})
	g.run(1)
	g.sim.SetConditions(badNetwork)
	for n := 1; n <= 900; n++ {
		g.set(box, "Frame", n)
		g.set(box, "Third", n/3)
		g.set(box, "Fifth", n/50)
		if n%70 == 0 {
			g.must(box.Get("Sevenths").Collection().Insert(0, schema.Int(n)))
		}
		g.step()
		held := c.first("Box")
		if seen := held.Get("Frame").Int(); seen > 0 {
			checks++
			want(t, "Third", held.Get("Third").Int(), seen/3)
			want(t, "Fifth", held.Get("Fifth").Int(), seen/50)
			want(t, "Sevenths", held.Get("Sevenths").Collection().Len(), seen/70)
		}
	}
	if seen := c.first("Box").Get("Frame").Int(); checks < 800 || seen < 840 {
		t.Fatalf("the client was checked %d times, and is at frame %d", checks, seen)
	}
}

func TestTearOffSendsALastUpdateAndLeavesTheCopy(t *testing.T) {
	eachDriver(t, Config{}, only(crate), func(t *testing.T, g *match) {
		c := g.join()
		a := g.spawn("Crate", nil)
		g.run(1)
		c.output()
		g.set(a, "Public", 1)
		g.must(a.TearOff())
		g.set(a, "Public", 2)
		g.must(a.Destroy())
		g.run(7)
		want(t, "hooks", c.output(), "OnRep_Public 0, TornOff")
		want(t, "the copy", values(c.first("Crate"), "Public"), "1")
		want(t, "its role", c.first("Crate").LocalRole(), engine.Authority)
		want(t, "a late client's", values(g.join().first("Crate")), "absent")
	})
}

func TestReplicationCanBeSwitchedOffAndOn(t *testing.T) {
	g := start(t, Config{}, only(crate))
	c := g.join()
	a := g.spawn("Crate", nil)
	g.step()
	g.set(a, "Replicates", false)
	g.set(a, "Public", 3)
	g.set(a, "Replicates", true)
	g.step()
	want(t, "copies", len(c.actors("Crate")), 1)
	want(t, "the copy", values(c.first("Crate"), "Public"), "3")
	g.set(a, "Replicates", false)
	g.step()
	want(t, "the copy", values(c.first("Crate")), "absent")
}
