package experience

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
)

// runner makes the active steps match a wanted list: it undoes those that are no longer wanted,
// last first, and runs the missing ones in order, one at a time. A load, a switch, a feature
// that is activated in play and a reload are all a new wanted list.
type runner struct {
	director *Director
	wanted   []plannedStep
	active   []*Activation
	// settled is called once, when the list is reached or a step has failed.
	settled func(error)
	// failure waits here while a step that failed at once is still on the stack.
	failure error
	busy    bool
	// endReason is what the undoing of steps ends things with.
	endReason engine.EndReason
	// componentUsers counts, for each component that a step has added, the active steps that share it.
	componentUsers map[*engine.Component]int
}

func (r *runner) converge(wanted []plannedStep, settled func(error)) {
	r.wanted, r.settled, r.failure = wanted, settled, nil
	r.advance()
}

// undoAll undoes every step, and ends what they made for the given reason.
func (r *runner) undoAll(reason engine.EndReason) {
	r.endReason = reason
	r.converge(nil, nil)
	r.endReason = engine.RemovedFromWorld
}

func (r *runner) finished(a *Activation, err error) {
	if err != nil {
		r.failure = err
		r.undo(a)
	}
	r.advance()
}

// advance takes one step at a time, because the game code in any of them may ask for another list.
func (r *runner) advance() {
	if r.busy {
		return
	}
	r.busy = true
	for r.failure == nil && (r.undoOne() || r.runOne()) {
	}
	r.busy = false
	if settled := r.settled; settled != nil && (r.failure != nil || !r.isWaiting()) {
		r.settled = nil
		settled(r.failure)
	}
}

func (r *runner) isWaiting() bool {
	return slices.ContainsFunc(r.active, func(a *Activation) bool { return a.waiting })
}

func (r *runner) undoOne() bool {
	for _, a := range slices.Backward(r.active) {
		if !slices.ContainsFunc(r.wanted, func(step plannedStep) bool { return step.identity == a.identity }) {
			r.undo(a)
			return true
		}
	}
	return false
}

func (r *runner) undo(a *Activation) {
	r.active = slices.DeleteFunc(r.active, func(other *Activation) bool { return other == a })
	a.end()
}

func (r *runner) runOne() bool {
	if r.isWaiting() {
		return false
	}
	for i, step := range r.wanted {
		if !r.isActive(step) {
			a := &Activation{director: r.director, identity: step.identity}
			// At its place in the list, so that after an edit the steps are undone as after a fresh start.
			r.active = slices.Insert(r.active, i, a)
			if err := step.Run(a); err != nil {
				r.finished(a, err)
			}
			return true
		}
	}
	return false
}

func (r *runner) isActive(step plannedStep) bool {
	return slices.ContainsFunc(r.active, func(a *Activation) bool { return a.identity == step.identity })
}
