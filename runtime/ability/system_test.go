package ability

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
)

// The rules are specified in Lua, in tests/specs. These tests need to see inside.

var vitals = &Set{Attributes: []Attribute{
	{Name: "Health", Default: 100, Min: Bound{IsSet: true}, Max: Bound{IsSet: true, Attribute: "MaxHealth"}},
	{Name: "MaxHealth", Default: 100, Min: Bound{IsSet: true, Value: 1}},
	{Name: "Speed", Default: 5},
}}

func class(name string, parent *engine.Class, values engine.Values) *engine.Class {
	return engine.MustClass(engine.ClassSpec{Name: name, Parent: parent, Values: values})
}

func give(t testing.TB, a *engine.Actor, set *Set) (takeBack func()) {
	t.Helper()
	resolved, err := set.resolve(&experience.Resolver{})
	if err != nil {
		t.Fatal(err)
	}
	if takeBack, err = giveAll(a, resolved); err != nil {
		t.Fatal(err)
	}
	return takeBack
}

func newActor(t testing.TB, e *engine.Engine) *engine.Actor {
	t.Helper()
	if e.World() == nil {
		e.NewWorld().BeginPlay()
	}
	a, err := e.World().Spawn(engine.ActorSpec{Class: engine.ActorClass})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestAnIdleSystemHasNoTickAndNoTimer(t *testing.T) {
	e := engine.New(engine.Config{})
	a := newActor(t, e)
	dash := class("Dash", AbilityClass, engine.Values{"Cooldown": 5})
	aura := class("Aura", EffectClass, engine.Values{"Duration": math.Inf(1), "Add": map[string]any{"Speed": 1}})
	give(t, a, vitals)
	give(t, a, &Set{Effects: []experience.Ref{{Value: aura}}, Abilities: []Binding{{Class: experience.Ref{Value: dash}}}})
	if failure, err := Of(a).TryActivate(dash); failure != nil || err != nil {
		t.Fatal(failure, err)
	}
	e.Step(0.1)
	if timers := e.Counts().Timers; timers != 0 || Of(a).HasMethod("Tick") {
		t.Errorf("%d timers, Tick: %v", timers, Of(a).HasMethod("Tick"))
	}
}

func TestAClientsRequestIsCheckedAgain(t *testing.T) {
	e := engine.New(engine.Config{})
	a, runs := newActor(t, e), map[string]int{}
	ability := func(name string, values engine.Values) *engine.Class {
		return engine.MustClass(engine.ClassSpec{Name: name, Parent: AbilityClass, Values: values,
			Methods: map[string]engine.Method{"Activate": engine.Notify(func(*Ability) { runs[name]++ })}})
	}
	set := &Set{}
	for _, c := range []*engine.Class{
		ability("Private", nil),
		ability("Slow", engine.Values{"ClientCanActivate": true, "Cooldown": 1}),
		ability("Dear", engine.Values{"ClientCanActivate": true, "Cost": map[string]any{"Health": 40}}),
	} {
		set.Abilities = append(set.Abilities, Binding{Class: experience.Ref{Value: c}})
	}
	ability("Ungranted", engine.Values{"ClientCanActivate": true})
	give(t, a, vitals)
	give(t, a, set)
	for range 10 {
		for _, id := range []string{"Private", "Slow", "Dear", "Ungranted", "", "\xff:"} {
			Of(a).Call("ServerActivate", id)
		}
	}
	if len(runs) != 2 || runs["Slow"] != 1 || runs["Dear"] != 2 || e.FaultCount() != 0 {
		t.Errorf("ran %v, with %d faults", runs, e.FaultCount())
	}
}

func TestRandomUseKeepsBoundsAndLeavesNothingBehind(t *testing.T) {
	amounts := func(name string, value float64) map[string]any { return map[string]any{name: value} }
	effects := []*engine.Class{
		class("Hit", EffectClass, engine.Values{"Add": amounts("Health", -7)}),
		class("Huge", EffectClass, engine.Values{"Multiply": amounts("Speed", -1e300)}),
		class("Regen", EffectClass, engine.Values{"Duration": 1, "Period": 0.1, "Add": amounts("Health", 9), "CancelledByTags": []string{"Sick"}}),
		class("Sick", EffectClass, engine.Values{"Duration": 0.5, "MaxStacks": 9, "Multiply": amounts("MaxHealth", 0.5), "GrantedTags": []string{"Sick.Very"}}),
		class("Giant", EffectClass, engine.Values{"Duration": 0.7, "MaxStacks": 3, "Add": amounts("MaxHealth", 50), "Multiply": amounts("Speed", 1e200)}),
	}
	cast := class("Cast", AbilityClass, engine.Values{"Cost": amounts("Health", 3), "Cooldown": 0.2, "RepeatWhileHeld": true})
	kit := &Set{Tags: []string{"Armed"}, Effects: []experience.Ref{{Value: effects[4]}}, Abilities: []Binding{{experience.Ref{Value: cast}, "Fire"}}}
	for seed := range uint64(20) {
		random, e := rand.New(rand.NewPCG(seed, 0)), engine.New(engine.Config{})
		a := newActor(t, e)
		before := e.Counts()
		takeBacks := []func(){give(t, a, vitals)}
		s, heard := Of(a), 100.0
		s.Event("OnAttributeChanged").Add(&a.Object, engine.Func(func(_ *engine.Actor, args []any) (any, error) {
			if args[0] == "Health" {
				if args[2] != heard {
					t.Fatalf("seed %d: Health went from %v, but the last event left it at %v", seed, args[2], heard)
				}
				if heard = args[1].(float64); random.IntN(4) == 0 {
					_, _, err := s.ApplyEffect(effects[random.IntN(len(effects))], nil)
					return nil, err
				}
			}
			return nil, nil
		}))
		for range 300 {
			switch random.IntN(6) {
			case 0:
				takeBacks = append(takeBacks, give(t, a, kit))
			case 1:
				if last := len(takeBacks) - 1; last > 0 {
					takeBacks[last]()
					takeBacks = takeBacks[:last]
				}
			case 2:
				s.ReceiveInput("Fire", random.IntN(2) == 0)
			case 3:
				e.Step(0.1)
			default:
				if _, _, err := s.ApplyEffect(effects[random.IntN(len(effects))], engine.Values{"Magnitude": random.Float64() * 3}); err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
			}
			health, _ := s.Attribute("Health")
			if limit, _ := s.Attribute("MaxHealth"); health < 0 || health > limit || health != heard {
				t.Fatalf("seed %d: Health is %v of %v, and listeners heard %v", seed, health, limit, heard)
			}
		}
		for _, takeBack := range slices.Backward(takeBacks) {
			takeBack()
		}
		e.Step(0.1)
		if after := e.Counts(); after != before || e.FaultCount() != 0 {
			t.Fatalf("seed %d: counts went from %+v to %+v, with %d faults", seed, before, after, e.FaultCount())
		}
	}
}

func BenchmarkIdleFrame(b *testing.B) {
	e := engine.New(engine.Config{})
	for range 10_000 {
		give(b, newActor(b, e), vitals)
	}
	b.ReportAllocs()
	for b.Loop() {
		e.Step(1.0 / 30)
	}
}

func BenchmarkInstantEffect(b *testing.B) {
	a := newActor(b, engine.New(engine.Config{}))
	give(b, a, vitals)
	s, boost := Of(a), class("Boost", EffectClass, engine.Values{"Add": map[string]any{"Speed": 1}})
	b.ReportAllocs()
	for b.Loop() {
		if _, _, err := s.ApplyEffect(boost, nil); err != nil {
			b.Fatal(err)
		}
	}
}
