package experience

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
)

// LoadState is how far an experience has come on one machine.
type LoadState uint8

// The load states, in order.
const (
	Unloaded LoadState = iota
	Loading
	LoadingGameFeatures
	ExecutingActions
	Loaded
	Deactivating
)

func (s LoadState) String() string {
	return [...]string{"Unloaded", "Loading", "LoadingGameFeatures", "ExecutingActions", "Loaded", "Deactivating"}[s]
}

// Priority orders the callbacks that wait for a load.
type Priority uint8

// The priorities, first to last.
const (
	High Priority = iota
	Normal
	Low
	priorityCount
)

// State returns how far the current experience has come.
func (d *Director) State() LoadState { return d.state }

// WhenLoaded calls m for owner with the experience, once: now if it has loaded, or else when it has.
// The handle is nil in the first case.
func (d *Director) WhenLoaded(owner *engine.Object, m engine.Method, priority Priority) *engine.Handle {
	if d.state == Loaded {
		owner.Invoke("OnExperienceLoaded", m, d.Current())
		return nil
	}
	return d.callbacks[priority].Add(owner, m)
}

// later runs f at the start of the next frame, unless the load has been overtaken by then.
func (d *Director) later(f func()) {
	attempt := d.attempt
	d.engine.NextFrame(func() {
		if attempt == d.attempt {
			f()
		}
	})
}

// StateChange says when a load reached a state, in the engine's seconds.
type StateChange struct {
	State LoadState
	Time  float64
}

// Timeline returns the states that the latest load has been through.
func (d *Director) Timeline() []StateChange { return d.timeline }

func (d *Director) setState(state LoadState) {
	if d.state = state; state == Loading {
		d.timeline = nil
	}
	d.timeline = append(d.timeline, StateChange{state, d.engine.Time()})
	d.engine.Log().Debug("load state", "category", "experience", "experience", d.Current().Name, "state", state.String())
	d.broadcast("OnLoadStateChanged", state.String())
}

func (d *Director) broadcast(event string, args ...any) {
	if d.manager != nil {
		d.manager.Broadcast(event, args...)
	}
}

func (d *Director) startLoad(load int) {
	d.load = load
	d.publish()
	d.setState(Loading)
	d.later(func() {
		var err error
		if d.plan, err = d.resolver.plan(d.Current(), d.extraFeatures); err != nil {
			d.fail(err)
			return
		}
		if len(d.plan.features) > 0 {
			d.setState(LoadingGameFeatures)
		}
		d.runStage()
	})
}

// runStage runs the steps that belong to the current state, and then moves to the next.
// It starts over, without repeating a step, when a reload or a feature changes the plan.
func (d *Director) runStage() {
	if d.state == Loading {
		d.setState(ExecutingActions)
	}
	steps, next := d.plan.steps, d.finishLoad
	if d.state == LoadingGameFeatures {
		steps = steps[:d.plan.featureSteps]
		next = func() {
			d.setState(ExecutingActions)
			d.runStage()
		}
	}
	d.attempt++
	d.runner.converge(steps, func(err error) {
		if err != nil && !d.outlivesFailedAction() {
			d.fail(err)
			return
		}
		if err != nil {
			d.reportFailure(d.Current().Name, err)
		}
		d.later(next)
	})
}

func (d *Director) finishLoad() {
	// Those that begin from here on are told as they do.
	waiting := slices.DeleteFunc(d.engine.Objects(), func(o *engine.Object) bool {
		return !o.HasBegunPlay() || !o.HasMethod("OnExperienceLoaded")
	})
	d.lastGood = nil
	d.game.ExperienceLoaded(d.load, d.plan.pawnData)
	d.setState(Loaded)
	for priority := range d.callbacks {
		d.callbacks[priority].Broadcast(d.Current())
		d.callbacks[priority].Clear()
	}
	for _, o := range waiting {
		d.announceTo(o)
	}
	d.game.StartPlayers()
}

func (d *Director) announceTo(o *engine.Object) {
	if o.HasMethod("OnExperienceLoaded") {
		o.Call("OnExperienceLoaded", d.Current())
	}
}

// unload undoes every action, last first, and drops what is left of a load.
func (d *Director) unload(reason engine.EndReason) {
	d.attempt++
	if d.state == Unloaded {
		return
	}
	d.setState(Deactivating)
	d.game.ExperienceUnloaded(reason == engine.RemovedFromWorld)
	d.endReason = reason
	d.runner.converge(nil, nil)
	d.endReason, d.plan, d.extraFeatures = engine.RemovedFromWorld, nil, nil
	d.setState(Unloaded)
}
