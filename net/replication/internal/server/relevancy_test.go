package server

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

var spy = engine.ClassSpec{
	Name: "Spy", Properties: []schema.Property{public("Public", intType), {Name: "Answer", Type: stringType}},
	Methods: map[string]engine.Method{"IsNetRelevantFor": engine.Func(func(a *engine.Actor, _ []any) (any, error) {
		if a.Get("Answer").Text() == "fail" {
			return nil, errors.New("the script is broken")
		}
		return map[string]any{"yes": true, "no": false}[a.Get("Answer").Text()], nil
	})},
}

// held lists the named actors of a client, but for its controller.
func held(c *guest) string {
	var names []string
	for _, a := range c.actors("Actor") {
		if a.GivenName() != "" && a.Name() != c.name {
			names = append(names, a.Name())
		}
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestTheFirstMatchingRuleDecidesRelevancy(t *testing.T) {
	eachDriver(t, Config{}, only(crate, spy), func(t *testing.T, g *match) {
		g.expectsErrors = true
		owner, other := g.join(), g.join()
		pc, far := owner.player.controller, at(151)
		g.spawnNamed("Spy", "called", engine.Values{"Answer": "yes", "Location": far})
		g.spawnNamed("Spy", "denied", engine.Values{"Answer": "no", "AlwaysRelevant": true, "Owner": pc})
		g.spawnNamed("Spy", "failed", engine.Values{"Answer": "fail"})
		g.spawnNamed("Spy", "undecided", nil)
		always := g.spawnNamed("Crate", "always", engine.Values{"AlwaysRelevant": true, "Location": far})
		owned := g.spawnNamed("Crate", "owned", engine.Values{"Owner": pc, "Location": far})
		g.spawnNamed("Crate", "private", engine.Values{"Owner": pc, "OnlyRelevantToOwner": true})
		g.spawnNamed("Crate", "borrowed", engine.Values{"Owner": always, "NetUseOwnerRelevancy": true, "Location": far})
		g.must(g.spawnNamed("Crate", "carried", nil).AttachTo(owned))
		g.spawnNamed("Crate", "ghost", engine.Values{"Hidden": true, "CollisionEnabled": false})
		g.spawnNamed("Crate", "invisible", engine.Values{"Hidden": true})
		g.spawnNamed("Crate", "edge", engine.Values{"Location": at(150)})
		g.spawnNamed("Crate", "distant", engine.Values{"Location": far})
		g.spawnNamed("Crate", "huge", engine.Values{"Location": at(9000), "NetCullDistance": 10_000})
		g.step()
		want(t, "the owner holds", held(owner), "always borrowed called carried edge huge invisible owned private undecided")
		want(t, "the other holds", held(other), "always borrowed called edge huge invisible undecided")
		want(t, "a late client holds", held(g.join()), held(other))
	})
}

func TestAFarActorStaysUpdatedForFiveSecondsAndAHiddenOneGoesAtOnce(t *testing.T) {
	eachDriver(t, Config{}, only(crate), func(t *testing.T, g *match) {
		c := g.join()
		far, hidden := g.spawnNamed("Crate", "far", nil), g.spawnNamed("Crate", "hidden", nil)
		g.step()
		g.must(far.SetLocation(at(1000)))
		g.set(hidden, "OnlyRelevantToOwner", true)
		g.step()
		want(t, "at once", held(c), "far")
		g.run(4.8)
		g.set(far, "Public", 3)
		g.step()
		want(t, "after 4.8 s", values(c.first("Crate"), "Public"), "3")
		c.output()
		g.run(0.3)
		want(t, "after 5.1 s", c.output(), "EndPlay RemovedFromWorld")
	})
}

func TestRelevancyFollowsTheViewTargetAsItCreeps(t *testing.T) {
	eachDriver(t, Config{}, only(crate), func(t *testing.T, g *match) {
		c := g.join()
		pawn := g.spawn("Crate", nil)
		g.set(c.player.controller, "Pawn", pawn)
		g.spawnNamed("Crate", "ahead", engine.Values{"Location": at(150.5)})
		comer := g.spawnNamed("Crate", "comer", engine.Values{"Location": at(-150.5)})
		g.run(1)
		want(t, "at first", held(c), "")
		g.must(pawn.SetLocation(at(0.6)))
		g.must(comer.SetLocation(at(-149.3)))
		g.run(0.4)
		want(t, "after small moves", held(c), "ahead comer")
	})
}

func TestAWriteToAnActorThatScriptHidesIsNeverSent(t *testing.T) {
	g := start(t, Config{}, only(spy))
	c := g.join()
	a := g.spawn("Spy", nil)
	g.run(1)
	twin := c.first("Spy")
	g.set(a, "Answer", "no")
	g.set(a, "Public", 9)
	g.step()
	want(t, "the copy is valid", twin.IsValid(), false)
	want(t, "its last value", values(twin, "Public"), "0")
	g.set(a, "Answer", "")
	g.run(0.5 + tick)
	want(t, "once polled", values(c.first("Spy"), "Public"), "9")
}

func TestADormantActorIsKeptAtAnyDistanceAndAWriteFlushesIt(t *testing.T) {
	partial := crate
	partial.Name, partial.Methods = "Partial", map[string]engine.Method{"GetNetDormancy": engine.Func(func(_ *engine.Actor, args []any) (any, error) {
		return args[0].(engine.Viewer).Name() == "P1", nil
	})}
	eachDriver(t, Config{}, only(crate, partial), func(t *testing.T, g *match) {
		first, second := g.join(), g.join()
		tree := g.spawnNamed("Crate", "all", engine.Values{"NetDormancy": "DormantAll"})
		g.spawnNamed("Crate", "initial", engine.Values{"NetDormancy": "Initial"})
		g.spawnNamed("Crate", "never", engine.Values{"NetDormancy": "Never"})
		g.spawnNamed("Partial", "partial", engine.Values{"NetDormancy": "DormantPartial"})
		g.step()
		for _, p := range g.players {
			g.must(p.controller.SetLocation(at(1000)))
		}
		g.run(6)
		want(t, "the first holds", held(first), "all initial partial")
		want(t, "the second holds", held(second), "all initial")
		g.set(tree, "Public", 4)
		g.step()
		want(t, "a write", values(second.find("all"), "Public"), "4")
		g.set(tree, "NetDormancy", "Awake")
		g.run(6)
		want(t, "once awake", held(second), "initial")
	})
}

func TestFiltersAndGroupsChangeDuringPlay(t *testing.T) {
	eachDriver(t, Config{}, only(crate), func(t *testing.T, g *match) {
		ann, bo := g.join(), g.join()
		annPC, boPC := ann.player.controller, bo.player.controller
		named := func(name string, values engine.Values) *engine.Actor { return g.spawnNamed("Crate", name, values) }
		g.server.SetFilter(named("owner", engine.Values{"Owner": annPC}), engine.NetFilter{OwnerOnly: true})
		listed := named("only", engine.Values{"AlwaysRelevant": true})
		g.server.SetFilter(listed, engine.NetFilter{Only: []engine.Viewer{boPC}})
		g.server.SetFilter(named("except", nil), engine.NetFilter{Except: []engine.Viewer{boPC}})
		vault, radar := g.server.NewGroup(engine.ExclusionGroup), g.server.NewGroup(engine.InclusionGroup)
		gold := named("gold", engine.Values{"Location": at(1000)})
		vault.Add(gold)
		radar.Add(gold)
		radar.Add(named("blip", engine.Values{"Location": at(1000)}))
		radar.SetAllowed(annPC, true)
		g.step()
		want(t, "Ann holds", held(ann), "blip except owner")
		want(t, "Bo holds", held(bo), "only")

		vault.SetAllowed(annPC, true)
		g.server.SetFilter(listed, engine.NetFilter{})
		g.step()
		want(t, "Ann holds", held(ann), "blip except gold only owner")
		vault.SetAllowed(annPC, false)
		g.step()
		want(t, "Ann holds", held(ann), "blip except only owner")
		g.must(gold.Destroy())
		want(t, "a destroyed actor is in its group", vault.Contains(gold), false)
		radar.Clear()
		g.run(6)
		want(t, "Ann holds", held(ann), "except only owner")
	})
}

func TestUpdateFrequencyLimitsUpdatesUnlessForced(t *testing.T) {
	g := start(t, Config{}, only(crate))
	c := g.join()
	a := g.spawn("Crate", engine.Values{"NetUpdateFrequency": 5})
	g.step()
	c.output()
	for n := range 90 {
		g.set(a, "Public", n+1)
		g.step()
	}
	g.run(0.2)
	if updates := len(c.said); updates < 15 || updates > 16 {
		t.Fatalf("%d updates in 3 s", updates)
	}
	want(t, "the last value", values(c.first("Crate"), "Public"), "90")
	g.set(a, "Public", 0)
	a.ForceNetUpdate()
	g.step()
	want(t, "a forced value", values(c.first("Crate"), "Public"), "0")
}

func TestUnderABudgetPriorityDecidesAndNothingStarves(t *testing.T) {
	updates := map[string]int{}
	spec := engine.ClassSpec{Name: "Box", Properties: []schema.Property{public("Count", intType)}, Methods: map[string]engine.Method{
		"OnRep_Count": engine.Notify(func(a *engine.Actor) { updates[a.Name()]++ }),
	}}
	const budget = 3000
	g := start(t, Config{BytesPerSecond: budget}, only(spec))
	c := g.join()
	far := at(140)
	for n := range 100 {
		g.spawnNamed("Box", fmt.Sprint("far", n), engine.Values{"Location": far})
	}
	g.spawnNamed("Box", "near", nil)
	g.spawnNamed("Box", "important", engine.Values{"Location": far, "NetPriority": 5})
	g.spawnNamed("Box", "owned", engine.Values{"Location": far, "Owner": c.player.controller})
	g.server.SetPriorityFor(g.spawnNamed("Box", "favoured", engine.Values{"Location": far}), c.player.controller, 5)
	g.server.SetPrioritizer(g.spawnNamed("Box", "prioritized", engine.Values{"Location": far}), &engine.NetPrioritizer{NearScale: 6, FarScale: 6, BehindScale: 1})
	g.spawnNamed("Box", "last", engine.Values{"Location": far, "NetPriority": 0.1})
	g.catchUp(c)
	sent := g.sentDuring(func() {
		for n := range 300 {
			for _, a := range g.actors("Box") {
				g.set(a, "Count", n+1)
			}
			g.step()
		}
	})
	if sent > budget*10*1.05 || sent < budget*10*0.8 {
		t.Fatalf("%d bytes went in 10 s", sent)
	}
	for _, name := range []string{"near", "important", "owned", "favoured", "prioritized"} {
		if updates[name] < 2*updates["far50"] || updates["last"] == 0 || updates["far50"] <= updates["last"] {
			t.Fatalf("updates: %d of %s, %d of a far one, %d of the last", updates[name], name, updates["far50"], updates["last"])
		}
	}
	g.run(2)
	for _, a := range c.actors("Box") {
		want(t, a.Name(), values(a, "Count"), "300")
	}
}

func TestTheViewerAndWhatIsAlwaysRelevantComeFirstOnAnyBudget(t *testing.T) {
	g := start(t, Config{BytesPerSecond: 200}, only(crate))
	for range 50 {
		g.spawn("Crate", engine.Values{"NetPriority": 100})
	}
	g.spawnNamed("Crate", "state", engine.Values{"AlwaysRelevant": true})
	c := g.connect()
	g.until("something arrives", 5, func() bool { return len(c.actors("Actor")) > 0 })
	want(t, "the first batch", held(c), "state")
	want(t, "the controller's role", c.first("Controller").LocalRole(), engine.AutonomousProxy)
}

func TestConnectionsTakeTurnsUnderACap(t *testing.T) {
	g := start(t, Config{ConnectionsPerFrame: 1}, only(crate))
	a := g.spawn("Crate", nil)
	clients := []*guest{g.join(), g.join(), g.join()}
	for _, c := range clients {
		c.output()
	}
	for n := range 30 {
		g.set(a, "Public", n+1)
		g.step()
	}
	for _, c := range clients {
		want(t, c.name+"'s updates", len(c.said), 10)
	}
}

func TestTheGraphSendsAFewPlayerStatesInAFrame(t *testing.T) {
	state := crate
	state.Name = "PlayerState"
	g := start(t, Config{}, only(state))
	for range 3 * playerStatesPerFrame {
		g.spawn("PlayerState", nil)
	}
	c := g.join()
	c.output()
	for _, a := range g.actors("PlayerState") {
		g.set(a, "Public", 1)
	}
	for frames := 1; frames <= 3; frames++ {
		g.step()
		want(t, "updates", len(c.said), frames*playerStatesPerFrame)
	}
}
