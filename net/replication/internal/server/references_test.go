package server

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

var flag = engine.ClassSpec{
	Name: "Flag", Properties: []schema.Property{public("Other", refType)},
	Methods: map[string]engine.Method{"OnRep_Other": engine.Notify(func(a *engine.Actor) {
		other, _ := engine.As[*engine.Actor](a.Get("Other").Ref())
		machineOf(a).say("%s %s", values(a, "Other"), values(other, "Other"))
	})},
}

func TestActorsThatReferToEachOtherResolveBeforeAnyCallback(t *testing.T) {
	g := start(t, Config{BytesPerSecond: 300}, only(flag))
	a := g.spawnNamed("Flag", "flag", engine.Values{"NetPriority": 5})
	for range 20 {
		g.spawn("Flag", engine.Values{"NetPriority": 2})
	}
	g.set(a, "Other", g.spawnNamed("Flag", "pawn", engine.Values{"Other": a}))
	want(t, "a late joiner saw", g.join().output(), "@pawn @flag, @flag @pawn")
}

func TestARefNotifiesEachTimeItsTargetComesIntoRange(t *testing.T) {
	g := start(t, Config{}, only(flag))
	pawn := g.spawnNamed("Flag", "pawn", engine.Values{"Location": at(1000)})
	g.spawnNamed("Flag", "flag", engine.Values{"Other": pawn})
	c := g.join()
	for range 2 {
		want(t, "out of range", values(c.find("flag"), "Other")+c.output(), "nil")
		g.must(pawn.SetLocation(at(0)))
		g.step()
		want(t, "in range", c.output(), "@pawn nil")
		g.must(pawn.SetLocation(at(1000)))
		g.run(6)
	}
}

func withComponents(m *machine, _ int) []engine.ClassSpec {
	gauge := m.class(engine.ClassSpec{
		Name: "Gauge", Parent: engine.ComponentClass, Properties: []schema.Property{public("Level", intType)},
		RPCs:    []schema.RPC{{Name: "Ring", Kind: schema.MulticastRPC}, {Name: "Tap", Kind: schema.ServerRPC, Params: []*schema.Type{refType}}},
		Methods: saying("OnRep_Level", "BeginPlay", "EndPlay", "Ring", "Tap"),
	})
	return []engine.ClassSpec{flag, {Name: "Wall"}, {Name: "Tank", Components: []engine.ComponentSpec{
		{Name: "Fuel", Class: gauge, Values: engine.Values{"Level": 50}}, {Name: "Hull", Class: engine.ComponentClass},
	}}}
}

func TestRefsReachWhatEachMachineBuildsByItself(t *testing.T) {
	g := start(t, Config{}, withComponents)
	g.placed = func(m *machine) []engine.ActorSpec {
		return []engine.ActorSpec{
			{Class: m.classes["Wall"], Name: "north"}, {Class: m.classes["Wall"], Name: "south", LevelID: "7"}, {Class: m.classes["Flag"], Name: "flag"},
		}
	}
	g.travel("walled")
	c := g.join()
	tank := g.spawn("Tank", engine.Values{"Owner": c.player.controller})
	for _, target := range []engine.Instance{g.find("north"), g.find("south"), tank.Component("Hull"), tank.Component("Fuel")} {
		g.set(g.find("flag"), "Other", target)
		g.step()
		placed := c.World().PlacedActor("flag")
		want(t, "on the client", values(placed, "Other"), "@"+target.Name())
		g.output()
		g.call(c.first("Tank").Component("Fuel"), "Tap", placed.Get("Other"))
		g.run(2 * tick)
		want(t, "back on the server", g.output(), "Tap @"+target.Name())
	}
}

func TestComponentsReplicateAsSubobjects(t *testing.T) {
	g := start(t, Config{}, withComponents)
	tank := g.spawn("Tank", nil)
	g.set(tank.Component("Fuel"), "Level", 0)
	c := g.join()
	want(t, "a template's value that was written back to the default", c.output(), "OnRep_Level 50, BeginPlay")

	added, err := tank.AddComponent(engine.ComponentSpec{Name: "Heat", Class: g.classes["Gauge"], Values: engine.Values{"Level": 3}})
	g.must(err)
	g.call(added, "Ring")
	g.step()
	want(t, "an added component", c.output(), "OnRep_Level 0, BeginPlay, Ring")
	g.set(added, "Level", 4)
	g.step()
	want(t, "a change", c.output(), "OnRep_Level 3")
	g.call(added, "Ring")
	g.must(added.Destroy())
	g.must(tank.Component("Fuel").Destroy())
	g.run(2 * tick)
	want(t, "removals", c.output(), "Ring, EndPlay Destroyed, EndPlay Destroyed")
	want(t, "a late client's components", len(g.join().first("Tank").Components()), 1)
}

var table = engine.ClassSpec{Name: "Table", Properties: []schema.Property{
	public("Pile", listOf(intType)), public("Roster", listOf(stringType)),
	public("Hand", listOf(&schema.Type{Kind: schema.KindStruct, Fields: []schema.Field{{Name: "Rank", Type: intType}, {Name: "Suit", Type: stringType}}})),
}}

func TestListEditsStayInStep(t *testing.T) {
	g := start(t, Config{}, only(table))
	plain := []any{1, 2, 3, 4, 5}
	a := g.spawn("Table", engine.Values{"Pile": plain})
	early := g.join()
	kept := early.first("Table").Get("Pile")
	g.sim.SetConditions(badNetwork)
	random, pile := rand.New(rand.NewPCG(1, 1)), a.Get("Pile").Collection()
	for range 500 {
		for range 4 {
			switch i, n := random.IntN(len(plain)), random.IntN(100); {
			case n < 2:
				slices.SortFunc(plain, func(a, b any) int { return a.(int) - b.(int) })
				for i, v := range plain {
					g.must(pile.Set(schema.Int(i+1), engine.ValueOf(v)))
				}
			case n < 45 && len(plain) > 1:
				plain = slices.Delete(plain, i, i+1)
				g.must(pile.Remove(i))
			default:
				plain = slices.Insert(plain, i, any(n))
				g.must(pile.Insert(i, schema.Int(n)))
			}
		}
		g.step()
	}
	late := g.join()
	g.run(5)
	for who, got := range map[string]schema.Value{"server": a.Get("Pile"), "table that an early client kept": kept, "late client": late.first("Table").Get("Pile")} {
		want(t, "the "+who, show(got), show(engine.ValueOf(plain)))
	}
}

func TestANestedEditSendsTheEditAndNotTheCollection(t *testing.T) {
	g := start(t, Config{ConnectionsPerFrame: 1}, only(table))
	var hand []any
	for n := range 2000 {
		hand = append(hand, map[string]any{"Rank": n, "Suit": "Diamonds"})
	}
	a := g.spawn("Table", engine.Values{"Hand": hand})
	first, _ := g.join(), g.join()
	sent := g.sentDuring(func() {
		for n := range 10 {
			g.must(a.Get("Hand").Collection().At(100*n).Collection().Set(schema.String("Rank"), schema.Int(-1)))
			g.step()
		}
		g.step()
	})
	if want(t, "the same", values(first.first("Table"), "Hand") == values(a, "Hand"), true); sent > 1000 {
		t.Fatalf("ten edits took %d bytes", sent)
	}
}

func TestAMovedRecordArrivesWhole(t *testing.T) {
	g := start(t, Config{}, only(table))
	from := g.spawnNamed("Table", "from", engine.Values{"Hand": []any{map[string]any{"Rank": 7, "Suit": "Cups"}}})
	to := g.spawnNamed("Table", "to", nil)
	c := g.join()
	card := from.Get("Hand").Collection().At(0)
	g.must(from.Get("Hand").Collection().Remove(0))
	g.must(to.Get("Hand").Collection().Insert(0, card))
	g.must(to.Get("Hand").Collection().At(0).Collection().Set(schema.String("Rank"), schema.Int(8)))
	want(t, "a stale write fails", card.Collection().Set(schema.String("Rank"), schema.Int(9)) != nil, true)
	g.step()
	want(t, "the hands", values(c.find("from"), "Hand")+values(c.find("to"), "Hand"), "{}{{Rank=8 Suit=Cups}}")
}

func TestTwoJoinsInOneFrameListEachNameOnce(t *testing.T) {
	g := start(t, Config{}, only(table))
	roster := g.spawn("Table", nil).Get("Roster").Collection()
	g.postLogin = func(p *player) { g.must(roster.Insert(roster.Len(), schema.String(p.name))) }
	clients := []*guest{g.join(), g.connect(), g.connect()}
	g.run(2)
	for _, c := range clients {
		want(t, c.name+"'s roster", values(c.first("Table"), "Roster"), "{P1 P2 P3}")
	}
}
