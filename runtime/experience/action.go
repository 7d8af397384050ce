package experience

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Action is a reversible change that an experience or a feature makes to a world.
type Action interface {
	// Resolve loads what the action names, and checks all that can be checked, without touching the world.
	Resolve(r *Resolver) (Step, error)
}

// Step is an action that is ready to run.
type Step struct {
	// Key is equal for two steps that do the same, so that a reload leaves an unedited one in place.
	Key string
	// Run makes the change, and registers its undoing. With nil there is nothing to do on this machine.
	Run func(a *Activation) error
}

// Activation is one run of a Step.
type Activation struct {
	director *Director
	identity string
	undo     []func()
	// spawned refers to the actors of a SpawnActors step, in their order.
	spawned []schema.Value
	waiting bool
	over    bool
}

// World returns the world that the step changes.
func (a *Activation) World() *engine.World { return a.director.engine.World() }

// Game returns the game that the step changes.
func (a *Activation) Game() *gameplay.Game { return a.director.game }

// OnUndo registers a part of the undoing. The parts run last to first, also when Run fails half way.
func (a *Activation) OnUndo(f func()) { a.undo = append(a.undo, f) }

// Wait holds back the steps after this one, while frames go on, until finish is called.
func (a *Activation) Wait() (finish func(error)) {
	a.waiting = true
	return func(err error) {
		if a.waiting && !a.over {
			a.waiting = false
			a.director.runner.finished(a, err)
		}
	}
}

// ForEachActor calls give for every actor of a class, existing and future, until the step is undone.
// What give returns, if not nil, is called then for each of those actors that is still there.
func (a *Activation) ForEachActor(class *engine.Class, give func(*engine.Actor) (takeBack func(), err error)) {
	w := a.World()
	held, undoing := map[*engine.Actor]*engine.Handle{}, false
	visit := func(actor *engine.Actor) {
		if !actor.IsA(class) || actor.IsEnding() || held[actor] != nil {
			return
		}
		var takeBack func()
		held[actor] = actor.Own(func() {
			if delete(held, actor); undoing && takeBack != nil && !actor.IsEnding() {
				takeBack()
			}
		})
		takeBack, err := give(actor)
		if err != nil {
			w.Engine().Report(&actor.Object, "an action", err)
		}
	}
	stop := w.Observe(engine.Observer{ActorInitializing: visit})
	a.OnUndo(func() {
		stop()
		undoing = true
		for _, actor := range slices.Backward(w.Actors(class)) {
			held[actor].Cancel()
		}
	})
	for _, actor := range w.Actors(class) {
		visit(actor)
	}
}

func (a *Activation) end() {
	a.over = true
	for _, f := range slices.Backward(a.undo) {
		f()
	}
	a.undo = nil
}

// Sided keeps an action from one kind of machine. A listen server or a standalone game is both kinds.
type Sided struct {
	Action
	Server, Client bool
}

// Resolve checks the action on every machine, so that a server finds a mistake that only its clients would meet.
func (s Sided) Resolve(r *Resolver) (Step, error) {
	step, err := s.Action.Resolve(r)
	if run := step.Run; run != nil {
		step.Key = fmt.Sprint(step.Key, s.Server, s.Client)
		step.Run = func(a *Activation) error {
			if mode := a.World().Engine().NetMode(); s.Server && mode != engine.Client || s.Client && mode != engine.DedicatedServer {
				return run(a)
			}
			return nil
		}
	}
	return step, err
}

// KeyOf writes values out in full, for a Step's Key.
func KeyOf(values engine.Values) string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(values)) {
		fmt.Fprintf(&b, "%q=", name)
		if class, ok := values[name].(*engine.Class); ok {
			b.WriteString(class.ID())
		} else {
			writeValue(&b, engine.ValueOf(values[name]))
		}
		b.WriteByte(',')
	}
	return b.String()
}

func writeValue(b *strings.Builder, v schema.Value) {
	c := v.Collection()
	if c == nil {
		fmt.Fprintf(b, "%v%q", v.Vector(), v.Text())
		return
	}
	b.WriteByte('{')
	for i := range c.Len() {
		writeValue(b, c.KeyAt(i))
		writeValue(b, c.At(i))
	}
	b.WriteByte('}')
}

func keyOfActor(spec engine.ActorSpec) string {
	return fmt.Sprintf("%s %t %q %q {%s}", spec.Class.ID(), spec.Replicates(), spec.LevelID, spec.Name, KeyOf(spec.Values))
}
