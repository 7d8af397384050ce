package lua51

import "time"

// stopwatch adds up the time of the outermost calls.
type stopwatch struct {
	on             bool
	depth          int
	started, spent time.Duration
}

// SetTimed starts or stops adding the time of calls to TimeSpent. No call may be running.
func (vm *VM) SetTimed(timed bool) { vm.stopwatch.on = timed }

// TimeSpent returns the time that calls have taken while they were timed.
func (vm *VM) TimeSpent() time.Duration { return vm.stopwatch.spent }

func (s *stopwatch) start() {
	if s.depth++; s.depth == 1 {
		s.started = time.Since(processStart)
	}
}

func (s *stopwatch) stop() {
	if s.depth--; s.depth == 0 {
		s.spent += time.Since(processStart) - s.started
	}
}
