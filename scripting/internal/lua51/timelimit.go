package lua51

import (
	"fmt"
)

// A stop by the time limit is the one decision of a VM that does not follow from its scripts and their inputs.
// So each is reported as the work count at which it happened, and a replay is given those counts in place of a clock.
// No two places at which a VM can be stopped have the same count.
type timeStops struct {
	report    func(work int64)
	replaying bool
	expected  []int64
}

// Work returns the present work count.
func (vm *VM) Work() int64 { return vm.work() }

// OnTimeStop has report called with the work count of each stop by time.
func (vm *VM) OnTimeStop(report func(work int64)) { vm.timeStops.report = report }

// ReplayTimeStops makes the VM ignore the clock from now on, and stop by time at these work counts, which rise.
// They replace those of the last call.
func (vm *VM) ReplayTimeStops(counts ...int64) {
	vm.timeStops.replaying = true
	vm.timeStops.expected = counts
}

// stopsByTime decides whether there is a stop at the present work count. isOver is what the clock says.
func (vm *VM) stopsByTime(isOver bool) bool {
	s, work := &vm.timeStops, vm.work()
	if vm.inLineHook {
		return isOver // what a debugger evaluates is no part of the game
	}
	if s.replaying {
		// A replay of edited code may pass a count without landing on it.
		if isOver = len(s.expected) > 0 && s.expected[0] <= work; isOver {
			s.expected = s.expected[1:]
		}
	}
	if isOver && s.report != nil {
		s.report(work)
	}
	return isOver
}

// readsClock reports whether the time limit is on, and is decided by the clock.
// A debugger slows scripts down and stops them, so the limit then holds only for what it evaluates.
func (vm *VM) readsClock() bool {
	return vm.limits.Time > 0 && !vm.timeStops.replaying && (vm.debugger == nil || vm.inLineHook)
}

// exceededTime returns the message for a call that is out of time, or "".
func (vm *VM) exceededTime() string {
	if vm.limits.Time <= 0 {
		return ""
	}
	m := &vm.budget.meter
	if vm.readsClock() {
		m.look(vm.clock, vm.limits.Time)
	}
	if !vm.stopsByTime(m.elapsed > vm.limits.Time) {
		return ""
	}
	return fmt.Sprintf("script ran too long: over the time limit of %v in one call; is there an endless loop?", vm.limits.Time)
}

// MayBlock runs a Go function of the embedder's own. If that sleeps it uses no CPU, yet an endless loop of such
// calls must be stopped too. So the time in which the whole process is idle meanwhile counts as the script's.
//
// That is not done for all of a call, because a goroutine that is being handed to a starved thread looks idle too.
func (vm *VM) MayBlock(f func()) {
	vm.CountEngineCall()
	m := &vm.budget.meter
	if !m.pinned {
		f()
		return
	}
	before := vm.clock.idle()
	f()
	m.elapsed += withoutSuspension(vm.clock.idle()-before, vm.limits.Time)
}

// Untimed runs f, whose time is not the running call's.
func (vm *VM) Untimed(f func()) {
	if m := &vm.budget.meter; vm.metered && m.started {
		m.pause(vm.clock, vm.limits.Time)
		defer m.resume(vm.clock)
	}
	f()
}
