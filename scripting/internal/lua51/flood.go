package lua51

import (
	"fmt"
	"time"

	lua "github.com/yuin/gopher-lua"
)

const (
	// The clock is read once in so many instructions, with each call counted as workPerCall.
	workPerLook = 16_384
	workPerCall = 512
	// floodShare is how many times the limit of one call a function may take in a frame that is already late.
	floodShare = 2
)

// frameLoad finds a flood: a callback that stalls a frame by the number of its calls, each of them within its budget.
// Calls are timed only once a frame has lasted as long as one call may, so a healthy game pays next to nothing.
type frameLoad struct {
	frame           uint64
	started         time.Duration
	calls, nextLook int64
	// spent is nil until the frame is late.
	spent map[*lua.FunctionProto]time.Duration
	call  meter
}

// BeginCallback comes before a callback of a game's frame. If it reports true, EndCallback must come after it.
// It reports false inside another call, whose budget the callback shares.
func (vm *VM) BeginCallback(frame uint64) bool {
	if vm.metered || vm.limits.Time <= 0 {
		return false
	}
	if l := &vm.frameLoad; vm.readsClock() && vm.isFrameLate(frame) && !l.call.started {
		l.call.look(vm.clock, vm.limits.Time)
		l.call.pin(vm.clock)
	}
	return true
}

func (vm *VM) isFrameLate(frame uint64) bool {
	l := &vm.frameLoad
	if frame != l.frame || l.nextLook == 0 {
		l.frame, l.started, l.spent = frame, vm.clock.wall(), nil
		l.calls, l.nextLook = 0, vm.work()+workPerLook
	}
	if l.spent != nil {
		return true
	}
	l.calls++
	if work := vm.work() + l.calls*workPerCall; work >= l.nextLook {
		l.nextLook = work + workPerLook
		if vm.clock.wall()-l.started >= vm.limits.Time {
			l.spent = map[*lua.FunctionProto]time.Duration{}
		}
	}
	return l.spent != nil
}

// EndCallback returns the error of a limit if fn is a flood, and else nil. A function that is stopped already is none.
func (vm *VM) EndCallback(fn *lua.LFunction, isStopped bool) *Error {
	l, limit := &vm.frameLoad, vm.limits.Time
	canFlood, isOver := !fn.IsG && !isStopped, false
	if l.call.started {
		if took := l.endCall(vm.clock, limit); canFlood && l.spent != nil {
			l.spent[fn.Proto] += took
			if isOver = l.spent[fn.Proto] > floodShare*limit; isOver {
				l.spent[fn.Proto] -= limit / 2 // so that the next object is not blamed for this one's calls
			}
		}
	}
	vm.fuel-- // which gives this place a work count of its own
	isFlood := canFlood && vm.stopsByTime(isOver)
	vm.fuel--
	if !isFlood {
		return nil
	}
	return &Error{Limit: true, Message: fmt.Sprintf(
		"%s:%d: script ran too long: the calls of this function took over %v of one frame; are there too many timers, tasks or actors?",
		fn.Proto.SourceName, fn.Proto.LineDefined, floodShare*limit)}
}

// endCall returns the own time of the call that was being timed.
func (l *frameLoad) endCall(c clock, limit time.Duration) time.Duration {
	took := c.wall() - l.call.lastLook
	if l.call.pinned {
		took = c.used() - l.call.lastUsed
	}
	l.call.stop(c)
	l.call = meter{}
	return min(took, limit) // a longer call that was not stopped is a sleeping laptop or a debugger
}
