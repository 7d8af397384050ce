package machine

import (
	"context"
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// task is a function that may wait, and that ends with its owner.
type task struct {
	m      *Machine
	owner  *engine.Object
	thread *lua51.Task
	fn     *lua.LFunction
	handle *engine.Handle
	done   func(error)
	// subject is what the task was started for.
	subject callSubject
	// wake is the timer or binding that resumes the task; watch ends it with the event that it waits for.
	wake, watch *engine.Handle
	// timeout is the timer of a WaitFor that was given one.
	timeout *engine.Handle
	// until is the condition of WaitUntil.
	until engine.Method
}

// StartTask runs a callback from ToCallback, or a Function, for owner until it first waits.
// Done is told when it returns or fails, which may be before StartTask returns, and not when it is
// cancelled. With a nil done, a failure is reported as a script error.
func (m *Machine) StartTask(owner *engine.Object, callback engine.Method, done func(error), args ...any) *engine.Handle {
	t := &task{m: m, owner: owner, done: done, subject: m.subjectOf(owner, args)}
	fn, err := m.FunctionOf(owner, callback)
	if err == nil && m.stopped[fn.Proto].stops(t.subject) {
		err = engine.ErrDisabled
	}
	if err != nil {
		t.finish(err)
		return &engine.Handle{}
	}
	t.fn, t.thread = fn, m.VM.NewTask(fn)
	t.thread.Data, m.tasks[t] = t, struct{}{}
	if t.handle = owner.Own(t.release); t.handle.IsActive() {
		t.resume(append([]any{owner}, args...))
	}
	return t.handle
}

// Each waiting task holds a Lua stack of some kilobytes.
const maxTasks = 50_000

// CheckRoomForTask returns an error if a script may start no more tasks.
func (m *Machine) CheckRoomForTask() error {
	if len(m.tasks) >= maxTasks {
		return engine.TooManyError{Things: "tasks", Limit: maxTasks}
	}
	return nil
}

func (t *task) release() {
	delete(t.m.tasks, t)
	t.stopWaiting()
	t.thread.Cancel()
}

func (t *task) stopWaiting() {
	wake, watch := t.wake, t.watch
	t.wake, t.watch, t.until = nil, nil, nil
	wake.Cancel()
	watch.Cancel()
	t.timeout.Cancel()
}

func (t *task) finish(err error) {
	t.handle.Cancel()
	if t.done != nil {
		t.done(err)
	} else if err != nil {
		t.m.Engine.Report(t.owner, "a task", err)
	}
}

func (t *task) resume(args []any) {
	t.stopWaiting()
	var few [4]lua.LValue
	values := few[:0]
	for _, arg := range args {
		values = append(values, t.m.ToLua(arg))
	}
	// A task whose function has been stopped ends without running, or each would get its turn to stall the frame.
	finished := true
	err := t.m.runCallback(t.fn, t.subject, func() (err error) {
		finished, err = t.thread.Resume(values...)
		return err
	})
	if !t.handle.IsActive() {
		t.done = nil // it cancelled itself, or destroyed its owner
	}
	if finished || isOverLimit(err) {
		t.finish(err)
	}
}

// Call wakes the task: it is the callback of its own timers and bindings.
func (t *task) Call(self engine.Instance, args []any) (any, error) {
	if t.until == nil {
		t.resume(args)
		return nil, nil
	}
	result, err := t.until.Call(self, nil)
	switch {
	case !t.handle.IsActive():
		return nil, err
	case err != nil:
		t.finish(err)
	case IsTrue(result):
		t.resume([]any{result})
	default:
		t.wake = t.owner.NextTick(t)
	}
	return nil, nil
}

// IsTrue reports whether Lua would take a method's result as true.
func IsTrue(result any) bool {
	b, isBool := result.(bool)
	return result != nil && (b || !isBool)
}

func (m *Machine) runningTask(L *lua.LState, name string) *task {
	t, ours := m.VM.CheckTask(L, name).Data.(*task)
	if !ours {
		lua51.Raise(L, "%s can only be called inside a task; start one with StartTask", name)
	}
	return t
}

// Suspend pauses the task that called the running Go function, for a binding that waits. Arrange must
// have wake called, whose arguments become the function's results, and return the handle that would undo that.
func (m *Machine) Suspend(L *lua.LState, name string, arrange func(owner *engine.Object, wake engine.Method) *engine.Handle) {
	t := m.runningTask(L, name)
	m.VM.Suspend(L, name, func(*lua51.Task) { t.wake = arrange(t.owner, t) })
}

// WaitUntil returns the condition's result if that is true now. Otherwise it suspends the task, and asks once a frame.
func (m *Machine) WaitUntil(L *lua.LState, condition lua.LValue) lua.LValue {
	t := m.runningTask(L, "WaitUntil")
	until, err := m.ToCallback(t.owner, condition)
	check(L, err)
	result, err := until.Call(t.owner.Self(), nil)
	if check(L, err); !IsTrue(result) {
		m.Suspend(L, "WaitUntil", func(owner *engine.Object, wake engine.Method) *engine.Handle {
			t.until = until
			return owner.NextTick(wake)
		})
	}
	return m.ToLua(result)
}

// NoTimeout has WaitFor wait for as long as it takes.
const NoTimeout = -1

// WaitFor suspends the task until the event's next broadcast, or until timeout seconds have passed, when
// the results are nil and "timeout". If the event's object ends first, so does the task.
func (m *Machine) WaitFor(L *lua.LState, event *Event, timeout float64) {
	t := m.runningTask(L, "WaitFor")
	m.Suspend(L, "WaitFor", func(owner *engine.Object, wake engine.Method) *engine.Handle {
		if timeout != NoTimeout {
			t.timeout = owner.After(timeout, engine.Notify(func(*engine.Object) { t.resume([]any{nil, "timeout"}) }))
		}
		if source := event.source; source != nil && source.Object != owner {
			t.watch = source.Own(func() { t.abandon(source) })
		}
		return event.Add(owner, wake)
	})
}

var errSourceDestroyed = errors.New("which was destroyed")

func (t *task) abandon(source *object) {
	switch {
	case t.watch == nil: // the wait ended in the usual way
	case t.done != nil:
		t.finish(fmt.Errorf("the task waited for an event of %s, %w", source.name(), errSourceDestroyed))
	default:
		t.handle.Cancel()
	}
}

// StartTask runs the function as a task of self, for a Go class that lets one of its methods wait.
func (f Function) StartTask(self engine.Instance, args []any, done func(error)) {
	f.m.StartTask(self.Base(), f, func(err error) {
		if errors.Is(err, errSourceDestroyed) {
			err = context.Canceled // the end of what it waited for is no fault of the script's
		}
		done(err)
	}, args...)
}
