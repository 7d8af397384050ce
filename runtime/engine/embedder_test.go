package engine_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

type vault struct {
	engine.Actor
	code string
	// self stands for whatever a New may point at its own instance, such as a closure.
	self  *vault
	calls []string
}

type lock struct {
	engine.Component
	pins map[int]bool
}

func noteCall(name string) engine.Method {
	return engine.Notify(func(v *vault) { v.calls = append(v.calls, name) })
}

var lockClass = engine.MustClass(engine.ClassSpec{
	Name: "Lock", Parent: engine.ComponentClass,
	New: func() engine.Instance { return &lock{pins: map[int]bool{1: true}} },
})

var vaultClass = engine.MustClass(engine.ClassSpec{
	Name: "Vault", Parent: engine.ActorClass,
	New: func() engine.Instance {
		v := &vault{code: "1234"}
		v.self = v
		return v
	},
	Properties: []schema.Property{{Name: "Tries", Type: &schema.Type{Kind: schema.KindInt}}},
	Components: []engine.ComponentSpec{{Name: "Lock", Class: lockClass}},
	Events:     []string{"OnOpened"},
	Methods: map[string]engine.Method{
		"BeginPlay": noteCall("BeginPlay"), "Tick": noteCall("Tick"), "EndPlay": noteCall("EndPlay"), "Opened": noteCall("Opened"),
		"TryCode": engine.Func(func(v *vault, args []any) (any, error) {
			if len(args) != 1 {
				return nil, errors.New("TryCode takes one code")
			}
			if args[0] == v.code {
				v.Call("Opened")
			}
			return args[0] == v.code, nil
		}),
	},
})

func playingWorld(t *testing.T) (*engine.Engine, *engine.World) {
	e := engine.New(engine.Config{})
	t.Cleanup(e.Shutdown)
	w := e.NewWorld()
	w.BeginPlay()
	return e, w
}

func spawnVault(t *testing.T, w *engine.World, class *engine.Class) *vault {
	t.Helper()
	actor, err := w.Spawn(engine.ActorSpec{Class: class})
	v, ok := engine.As[*vault](actor)
	if err != nil || !ok {
		t.Fatalf("got %v, %v", actor, err)
	}
	return v
}

func TestANativeActorBeginsTicksAndEnds(t *testing.T) {
	e, w := playingWorld(t)
	v := spawnVault(t, w, vaultClass)
	e.Step(0.1)
	if err := v.Destroy(); err != nil {
		t.Fatal(err)
	}
	e.Step(0.1)
	if !slices.Equal(v.calls, []string{"BeginPlay", "Tick", "EndPlay"}) || v.IsValid() || len(w.Actors(vaultClass)) != 0 {
		t.Errorf("it had the calls %q, and IsValid is %v", v.calls, v.IsValid())
	}
}

func TestCallReachesTheOverrideOfASubclass(t *testing.T) {
	e, w := playingWorld(t)
	v := spawnVault(t, w, engine.MustClass(engine.ClassSpec{
		Name: "Treasury", Parent: vaultClass, Methods: map[string]engine.Method{"Opened": noteCall("Treasury.Opened")},
	}))
	if opened, ok := v.Call("TryCode", "1234"); opened != true || !ok || !slices.Equal(v.calls, []string{"BeginPlay", "Treasury.Opened"}) {
		t.Errorf("got %v, %v, and the calls %q", opened, ok, v.calls)
	}
	if _, ok := v.Call("TryCode"); ok || e.FaultCount() != 1 || !v.IsValid() {
		t.Errorf("a method's error gave %v, and %d faults", ok, e.FaultCount())
	}
}

func TestSetRefusesWhatDoesNotFitAndKeepsTheValue(t *testing.T) {
	_, w := playingWorld(t)
	v := spawnVault(t, w, vaultClass)
	if err := errors.Join(v.Set("Tries", 3), v.Set("Location", geom.Vector{X: 2})); err != nil {
		t.Fatal(err)
	}
	for _, wrong := range []any{"three", 1.5, nil, uint64(math.MaxUint64), int64(math.MinInt64), complex(1, 1)} {
		if err := v.Set("Tries", wrong); err == nil || !strings.Contains(err.Error(), "Vault.Tries") {
			t.Errorf("%v gave %v", wrong, err)
		}
	}
	if err := v.Set("Trys", 1); err == nil {
		t.Error("a misspelt name was taken")
	}
	if v.Get("Tries").Int() != 3 || v.Get("Location").Vector().X != 2 {
		t.Errorf("it has %v and %v", v.Get("Tries"), v.Get("Location"))
	}
}

func TestValueOfTakesEveryNumericType(t *testing.T) {
	type coins uint16
	for _, n := range []any{7, int8(7), int16(7), int32(7), int64(7), uint(7), uint8(7), uint16(7), uint32(7), uint64(7), uintptr(7), coins(7)} {
		if got := engine.ValueOf(n); got.Kind() != schema.KindInt || got.Int() != 7 {
			t.Errorf("%T gave %v", n, got)
		}
	}
	type metres float64
	for n, want := range map[any]float64{float32(0.5): 0.5, metres(-2.5): -2.5, int8(-128): -128, uint64(1 << 63): 1 << 63} {
		if got := engine.ValueOf(n).Float(); got != want {
			t.Errorf("%T gave %v, want %v", n, got, want)
		}
	}
}

func TestAPoolKeepsWhatNewSetAndNothingOfTheLastUse(t *testing.T) {
	for _, prewarm := range []int{0, 1} {
		e, w := playingWorld(t)
		pool, err := w.NewPool(vaultClass, prewarm)
		if err != nil {
			t.Fatal(err)
		}
		for use := range 3 {
			actor, err := pool.Acquire(nil)
			if err != nil {
				t.Fatal(err)
			}
			v, _ := engine.As[*vault](actor)
			l, _ := engine.As[*lock](actor.Component("Lock"))
			if v.code != "1234" || v.self != v || len(v.calls) != 1 || len(l.pins) != 1 || v.Get("Tries").Int() != 0 {
				t.Fatalf("prewarm %d, use %d: code %q, calls %q, pins %v", prewarm, use, v.code, v.calls, l.pins)
			}
			v.code, l.pins[2] = "changed", true
			if err := errors.Join(v.Set("Tries", 9), pool.Release(actor)); err != nil {
				t.Fatal(err)
			}
			e.Step(0.1)
		}
	}
}

func TestAPoolReusesTheMemoryOfTheFrameworksClasses(t *testing.T) {
	e, w := playingWorld(t)
	pool, err := w.NewPool(engine.ActorClass, 0)
	if err != nil {
		t.Fatal(err)
	}
	first, _ := pool.Acquire(engine.Values{"Team": 2})
	first.End(engine.Destroyed)
	e.Step(0.1)
	if second, err := pool.Acquire(nil); err != nil || second != first || second.Get("Team").Int() != 0 {
		t.Errorf("got %p after %p: %v", second, first, err)
	}
}

func TestTimersAndBindingsEndWithTheirOwner(t *testing.T) {
	e, w := playingWorld(t)
	source, listener := spawnVault(t, w, vaultClass), spawnVault(t, w, vaultClass)
	var heard, rang int
	source.Event("OnOpened").Add(listener.Base(), engine.Notify(func(*vault) { heard++ }))
	listener.Every(1, engine.Notify(func(*vault) { rang++ }))
	for range 2 {
		source.Broadcast("OnOpened")
		e.Step(1)
		listener.End(engine.Destroyed)
	}
	if heard != 1 || rang != 1 {
		t.Errorf("it heard %d events and %d timers", heard, rang)
	}
}

func TestANativeSubsystemIsFoundByItsClass(t *testing.T) {
	type bank struct {
		engine.Subsystem
		gold int
	}
	class := engine.MustClass(engine.ClassSpec{
		Name: "Bank", Parent: engine.WorldSubsystemClass,
		New:     func() engine.Instance { return &bank{gold: 5} },
		Methods: map[string]engine.Method{"Initialize": engine.Notify(func(b *bank) { b.gold++ })},
	})
	e, _ := playingWorld(t)
	e.AddSubsystems([]*engine.Class{class})
	found, err := e.Subsystem(class)
	if b, ok := engine.As[*bank](found); err != nil || !ok || b.gold != 6 {
		t.Errorf("got %v, %v", found, err)
	}
}

func TestAWrongClassSpecIsAnErrorThatNamesTheMistake(t *testing.T) {
	for want, spec := range map[string]engine.ClassSpec{
		"Tries":      {Parent: vaultClass, Values: engine.Values{"Tries": "many"}},
		"Components": {Parent: engine.ComponentClass, Components: []engine.ComponentSpec{{Name: "Lock", Class: lockClass}}},
	} {
		spec.Name = "Wrong"
		if _, err := engine.NewClass(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a word about %s", err, want)
		}
	}
}
