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

// loadProgress is how far the current experience has come.
type loadProgress struct {
	state LoadState
	// plan is nil until the load has read what it has to run.
	plan *plan
	// timeline has the states of the latest load.
	timeline []StateChange
	// number counts the loads. A client takes the server's numbers.
	number int
	// attempt rises whenever a load is overtaken, so that what is left of it does nothing.
	attempt int
	// waiting has the callbacks of WhenLoaded.
	waiting [priorityCount]engine.Event
}

// State returns how far the current experience has come.
func (d *Director) State() LoadState { return d.load.state }

// WhenLoaded calls m for owner with the experience, once: now if it has loaded, or else when it has.
// The handle is nil in the first case.
func (d *Director) WhenLoaded(owner *engine.Object, m engine.Method, priority Priority) *engine.Handle {
	if d.load.state == Loaded {
		owner.Invoke("OnExperienceLoaded", m, d.Current())
		return nil
	}
	return d.load.waiting[priority].Add(owner, m)
}

// later runs f at the start of the next frame, unless the load has been overtaken by then.
func (d *Director) later(f func()) {
	attempt := d.load.attempt
	d.engine.NextFrame(func() {
		if attempt == d.load.attempt {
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
func (d *Director) Timeline() []StateChange { return d.load.timeline }

func (d *Director) setState(state LoadState) {
	d.load.state = state
	if state == Loading {
		d.load.timeline = nil
	}
	d.load.timeline = append(d.load.timeline, StateChange{state, d.engine.Time()})
	d.engine.Log().Debug("load state", "category", "experience", "experience", d.Current().Name, "state", state.String())
	d.broadcast("OnLoadStateChanged", state.String())
}

func (d *Director) broadcast(event string, args ...any) {
	if d.manager != nil {
		d.manager.Broadcast(event, args...)
	}
}

func (d *Director) startLoad(load int) {
	d.load.number = load
	d.publish()
	d.setState(Loading)
	d.later(func() {
		var err error
		if d.load.plan, err = d.resolver.plan(d.Current(), d.extraFeatures); err != nil {
			d.fail(err)
			return
		}
		if len(d.load.plan.features) > 0 {
			d.setState(LoadingGameFeatures)
		}
		d.runStage()
	})
}

// runStage runs the steps that belong to the current state, and then moves to the next.
// It starts over, without repeating a step, when a reload or a feature changes the plan.
func (d *Director) runStage() {
	if d.load.state == Loading {
		d.setState(ExecutingActions)
	}
	steps, next := d.load.plan.steps, d.finishLoad
	if d.load.state == LoadingGameFeatures {
		steps = steps[:d.load.plan.featureSteps]
		next = func() {
			d.setState(ExecutingActions)
			d.runStage()
		}
	}
	d.load.attempt++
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
	d.travel.lastGood = nil
	d.game.ExperienceLoaded(d.load.number, d.load.plan.pawnData)
	d.setState(Loaded)
	for priority := range d.load.waiting {
		d.load.waiting[priority].Broadcast(d.Current())
		d.load.waiting[priority].Clear()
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
	d.load.attempt++
	if d.load.state == Unloaded {
		return
	}
	d.setState(Deactivating)
	d.game.ExperienceUnloaded(reason == engine.RemovedFromWorld)
	d.runner.undoAll(reason)
	d.load.plan = nil
	d.extraFeatures = nil
	d.setState(Unloaded)
}
