package machine

import (
	"fmt"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

const (
	// The clock is read once in so many instructions, with each call counted as workPerCall.
	workPerLook = 16_384
	workPerCall = 512
	// floodShare is how many times the limit of one call a function may take in a frame that is already late.
	floodShare = 2
)

// frameLoad finds a callback that stalls a frame by the number of its calls, each of them within its budget.
// Calls are timed only once a frame has lasted as long as one call may, so a healthy game pays next to nothing.
type frameLoad struct {
	frame           uint64
	started         time.Time
	calls, nextLook int64
	// spent is nil until the frame is late.
	spent map[*lua.FunctionProto]time.Duration
}

// begin returns the time if the call that is about to start must be timed, and else zero.
func (l *frameLoad) begin(m *Machine) time.Time {
	work, nested := m.VM.Work()
	if nested {
		return time.Time{}
	}
	if frame := m.Engine.Frame(); frame != l.frame || l.started.IsZero() {
		*l = frameLoad{frame: frame, started: time.Now(), nextLook: work + workPerLook}
	}
	if l.spent == nil {
		l.calls++
		if work += l.calls * workPerCall; work < l.nextLook {
			return time.Time{}
		}
		l.nextLook = work + workPerLook
		if limit := m.VM.Limits().Time; limit <= 0 || time.Since(l.started) < limit {
			return time.Time{}
		}
		l.spent = map[*lua.FunctionProto]time.Duration{}
	}
	return time.Now()
}

// end charges a timed call to its function. It returns the call's error, or one of a limit if the function is a flood.
func (l *frameLoad) end(m *Machine, started time.Time, fn *lua.LFunction, err error) error {
	if fn.IsG || isOverLimit(err) {
		return err
	}
	limit := m.VM.Limits().Time
	// A longer call that was not stopped is a sleeping laptop or a debugger.
	if l.spent[fn.Proto] += min(time.Since(started), limit); l.spent[fn.Proto] <= floodShare*limit {
		return err
	}
	l.spent[fn.Proto] -= limit / 2 // so that the next object is not blamed for this one's calls
	return &lua51.Error{Limit: true, Message: fmt.Sprintf(
		"%s:%d: script ran too long: the calls of this function took over %v of one frame; are there too many timers, tasks or actors?",
		fn.Proto.SourceName, fn.Proto.LineDefined, floodShare*limit)}
}
