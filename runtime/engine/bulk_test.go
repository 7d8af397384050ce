package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func spawnMany(t *testing.T, count int, class *Class) (*Engine, []*Actor) {
	e := New(Config{})
	e.NewWorld().BeginPlay()
	actors := make([]*Actor, count)
	for i := range actors {
		a, err := e.World().Spawn(ActorSpec{Class: class})
		if err != nil {
			t.Fatal(err)
		}
		actors[i] = a
	}
	return e, actors
}

func TestManyTagsActAsAFewDo(t *testing.T) {
	const seed = 1
	random := rand.New(rand.NewPCG(seed, 0))
	_, actors := spawnMany(t, 1, ActorClass)
	a := actors[0]
	var model []string
	for step := range 2000 {
		group := fmt.Sprint("G", random.IntN(30))
		tag, present := fmt.Sprint(group, ".", random.IntN(3)), random.IntN(2) == 0
		model = slices.DeleteFunc(model, func(have string) bool { return have == tag })
		if present {
			model = append(model, tag)
		}
		if err := a.SetTag(tag, present); err != nil || a.HasTag(tag) != present {
			t.Fatalf("seed %d, step %d: HasTag(%s) is %v; %v", seed, step, tag, !present, err)
		}
		if want := slices.ContainsFunc(model, func(have string) bool { return have[:len(have)-2] == group }); a.HasTag(group) != want {
			t.Fatalf("seed %d, step %d: HasTag(%s) is %v", seed, step, group, !want)
		}
		switch random.IntN(100) {
		case 0:
			model = model[:len(model)/2]
			_ = a.SetSetting("Tags", model)
		case 1, 2, 3:
			_ = a.SetSetting("NetPriority", step)
		}
		if step%7 == 0 && !(slices.Equal(a.Setting("Tags").([]string), model) && slices.Equal(a.Settings().Tags, model)) {
			t.Fatalf("seed %d, step %d: the tags are %v, want %v", seed, step, a.Settings().Tags, model)
		}
	}
}

func TestManyListenersAreFoundBeforeAndAfterAReload(t *testing.T) {
	e, actors := spawnMany(t, 1, ActorClass)
	owner, calls := &actors[0].Object, 0
	newListener := func() Method { return Notify(func(*Actor) { calls++ }) }
	var event Event
	wantCalls := func(when string, want int) {
		t.Helper()
		calls = 0
		event.Broadcast()
		if calls != want {
			t.Fatalf("%s, %d listeners were called, want %d", when, calls, want)
		}
	}
	var listeners []Method
	for range 100 {
		listeners = append(listeners, newListener())
	}
	for _, m := range slices.Concat(listeners, listeners) {
		event.Add(owner, m)
	}
	wantCalls("after adding each twice", 100)
	event.Remove(owner, listeners[99])
	event.Add(owner, listeners[98]).Cancel()
	event.Add(owner, listeners[99])
	wantCalls("after removing two and adding one again", 99)

	reloaded := newListener()
	e.ReplaceCallbacks(func(_ *Object, old Method) Method {
		if old == listeners[80] || old == listeners[81] {
			return reloaded
		}
		return old
	})
	event.Remove(owner, listeners[80])
	wantCalls("after removing by the old callback", 99)
	event.Remove(owner, reloaded)
	event.Remove(owner, reloaded)
	wantCalls("after removing by the new one", 97)
}

func TestRandomPrerequisitesAreRefusedOnlyForCyclesAndOrderTheTicks(t *testing.T) {
	const seed, count = 1, 60
	random := rand.New(rand.NewPCG(seed, 0))
	var ticked []*Actor
	e, actors := spawnMany(t, count, MustClass(ClassSpec{Name: "Ticker", Parent: ActorClass, Methods: map[string]Method{
		"Tick": Notify(func(a *Actor) { ticked = append(ticked, a) }),
	}}))
	var waits [count][count]bool
	var leadsTo func(from, to int, seen *[count]bool) bool
	leadsTo = func(from, to int, seen *[count]bool) bool {
		seen[from] = true
		for next := range count {
			if waits[from][next] && !seen[next] {
				leadsTo(next, to, seen)
			}
		}
		return seen[to]
	}
	for step := range 1500 {
		i, j := random.IntN(count), random.IntN(count)
		switch n := random.IntN(100); {
		case n == 0:
			actors[i].End(Destroyed)
			actors[i], _ = e.World().Spawn(ActorSpec{Class: actors[i].Class()})
			for other := range count {
				waits[i][other], waits[other][i] = false, false
			}
		case n < 60:
			actors[i].RemoveTickPrerequisite(&actors[j].Object)
			waits[i][j] = false
		default:
			isCycle := leadsTo(j, i, new([count]bool))
			if err := actors[i].AddTickPrerequisite(&actors[j].Object); (err != nil) != isCycle {
				t.Fatalf("seed %d, step %d: got %v where a cycle is %v", seed, step, err, isCycle)
			}
			waits[i][j] = !isCycle
		}
	}
	e.Step(0.1)
	for i, a := range actors {
		for j, first := range actors {
			if waits[i][j] && slices.Index(ticked, a) <= slices.Index(ticked, first) {
				t.Fatalf("seed %d: %s did not tick after %s", seed, a.Name(), first.Name())
			}
		}
	}
}
