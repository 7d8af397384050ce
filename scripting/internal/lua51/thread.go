package lua51

import (
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

const (
	maxRegisters = 1 << 20
	// coroutineDepthShare divides Limits.CallDepth: many threads may be suspended at once.
	coroutineDepthShare = 8
)

type status string

const (
	statusSuspended status = "suspended"
	statusRunning   status = "running"
	statusNormal    status = "normal"
	statusDead      status = "dead"
)

// thread is the main thread, a task or a coroutine.
//
// gopher-lua's own resume and yield are not used. A yield leaves the Lua frames where
// they are, and a resume finishes them from the innermost out, so no goroutine waits for a suspended thread.
type thread struct {
	vm *VM
	peek.Thread
	state      *lua.LState
	used       int // one past the highest register that may hold a value
	valuesEnd  int // one past the last value of the latest call or "..."
	maxDepth   int
	status     status
	task       *Task
	resumer    *thread // the one that resumed it last
	outerDepth int     // calls in progress in the threads that resumed this one
	handlers   int     // xpcall handlers in progress
}

func (vm *VM) newThread(callDepth int) *thread {
	L, view := peek.NewThread(maxRegisters)
	if vm.main != nil {
		L.G, L.Env = vm.main.state.G, vm.main.state.Env
	}
	t := &thread{vm: vm, Thread: view, state: L, maxDepth: callDepth, status: statusSuspended}
	L.Panic = throwTop
	L.SetContext(t)
	t.OnCall(t.takeOverCall)
	return t
}

func (vm *VM) newCoroutine() *thread {
	const cost = 500
	vm.fuel -= cost
	vm.allocated += threadBytes + windowSize*valueBytes
	return vm.newThread(vm.limits.CallDepth / coroutineDepthShare)
}

func threadOf(L *lua.LState) *thread { return L.Context().(*thread) }

// Done completes context.Context, which a thread is so that a Go function can find it from its LState.
func (*thread) Done() <-chan struct{} { return nil }

// Deadline completes context.Context.
func (*thread) Deadline() (time.Time, bool) { return time.Time{}, false }

// Err completes context.Context.
func (*thread) Err() error { return nil }

// Value completes context.Context.
func (*thread) Value(any) any { return nil }

// resume runs t until it yields, returns or fails. The first time, its function is already on its stack.
// Afterwards the values that it yielded or returned are on its stack; after a failure, its frames still are.
func (t *thread) resume(args []lua.LValue) (failure *thrown) {
	vm, resumer := t.vm, t.vm.running
	t.resumer = resumer
	t.outerDepth = resumer.outerDepth + resumer.Depth()
	if vm.nesting >= maxNesting || t.outerDepth > vm.limits.CallDepth {
		t.status = statusDead
		return &thrown{value: lua.LString(position(resumer.luaFrame()) + "stack overflow: coroutines or tasks nest too deep")}
	}
	vm.nesting++
	resumer.status, t.status, vm.running = statusNormal, statusRunning, t

	failure = t.run(func() { t.enter(args) })
	for failure != nil && vm.budget.exceeded == "" {
		// A pcall that was yielded across is no longer on Go's stack, so its errors arrive here.
		frame := t.Frame()
		for frame != nil && !vm.isProtected(frame) {
			frame = frame.Caller
		}
		if frame == nil {
			break
		}
		value := failure.value
		failure = t.run(func() { t.catch(frame, value) })
	}

	if t.status == statusRunning {
		t.status = statusDead
	}
	resumer.status, vm.running = statusRunning, resumer
	vm.nesting--
	return failure
}

func (t *thread) enter(args []lua.LValue) {
	t.reserve(len(args))
	for _, arg := range args {
		t.push(arg)
	}
	if t.Frame() == nil {
		t.finishCall(t.pushCall(0, len(args), lua.MultRet))
	}
}

// run calls begin, and then finishes the thread's frames.
func (t *thread) run(begin func()) (failure *thrown) {
	defer func() {
		switch caught := recover(); {
		case t.vm.yielding:
			t.vm.yielding, t.status = false, statusSuspended
		case caught != nil:
			failure = t.explain(caught)
		}
	}()
	begin()
	for frame := t.Frame(); frame != nil && !t.vm.yielding; frame = t.Frame() {
		if frame.Fn.IsG {
			t.returnStack(frame)
		} else {
			t.interpret(nil)
		}
	}
	if t.Frame() == nil {
		t.releaseFinishedCalls()
	}
	return nil
}

// returnStack ends the call of a Go function that a yield interrupted. It returns what is on its stack.
func (t *thread) returnStack(frame *peek.Frame) {
	first := frame.LocalBase
	if frame.Fn == t.vm.xpcall {
		first++ // past the handler
	}
	t.popCall(frame, first, t.Top()-first)
}

func (vm *VM) isProtected(frame *peek.Frame) bool {
	return frame.Fn == vm.pcall || frame.Fn == vm.xpcall
}

// yieldBarrier names what stands between the running Go function and the start of the thread that
// could not be continued after a yield, or returns "".
func (t *thread) yieldBarrier() string {
	if t.handlers > 0 {
		return "an error handler"
	}
	for frame := t.Frame().Caller; frame != nil; frame = frame.Caller {
		switch {
		case t.vm.isProtected(frame):
		case frame.Fn.IsG:
			if name := calledAs(frame); name.Name != "" {
				return "a callback of '" + name.Name + "'"
			}
			return "a callback"
		case opcode(frame) == lua.OP_TFORLOOP:
			return "the iterator of a for loop"
		case !isCalling(frame):
			return "a metamethod"
		}
	}
	return ""
}

// yield suspends the thread once the running Go function returns, and hands that function's stack to the resumer.
// The loop and each pcall on Go's stack return as soon as they see vm.yielding.
func (t *thread) yield() int {
	t.vm.yielding = true
	return 0
}

// stack returns the values of the running Go function, or of a thread that has returned.
func (t *thread) stack() []lua.LValue {
	if frame := t.Frame(); frame != nil {
		return t.Registers()[frame.LocalBase:]
	}
	return t.Registers()
}

// insertFirst puts value below the others on the running Go function's stack.
func (t *thread) insertFirst(value lua.LValue) {
	t.push(value)
	stack := t.stack()
	copy(stack[1:], stack)
	stack[0] = value
}

// reserve grows the registers once for n pushes.
func (t *thread) reserve(n int) {
	if top := t.Top() + n; top > t.used {
		t.grow(top)
	}
}
