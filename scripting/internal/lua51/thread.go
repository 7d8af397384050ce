package lua51

import (
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

const (
	maxRegisters = 1 << 20
	// coroutineDepthShare divides Limits.CallDepth: a thread pays a byte for each call that it may nest.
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
// gopher-lua's own resume and yield are not used. A yield is a panic that leaves the Lua frames where
// they are, and a resume finishes them from the innermost out, so no goroutine waits for a suspended thread.
type thread struct {
	vm *VM
	peek.Thread
	state      *lua.LState
	stockLoop  peek.Loop
	status     status
	task       *Task
	outerDepth int // calls in progress in the threads that resumed this one
	handlers   int // xpcall handlers in progress
}

func (vm *VM) newThread(callDepth int) *thread {
	L := lua.NewState(lua.Options{
		SkipOpenLibs:        true,
		MinimizeStackMemory: true,
		CallStackSize:       callDepth,
		RegistrySize:        128,
		RegistryGrowStep:    256,
		RegistryMaxSize:     maxRegisters,
	})
	if vm.main != nil {
		L.G, L.Env = vm.main.state.G, vm.main.state.Env
	}
	t := &thread{vm: vm, Thread: peek.ThreadOf(L), state: L, status: statusSuspended}
	L.Panic = throwTop
	L.SetContext(t)
	t.stockLoop = t.ReplaceLoop(t.loop)
	return t
}

func (vm *VM) newCoroutine() *thread {
	const cost = 500
	vm.fuel -= cost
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

func (t *thread) sample() {
	if t.vm.fuel >= 0 {
		t.vm.enforce() // and no more, for nothing that a script can see may depend on when alarms come
		return
	}
	t.vm.check()
	t.GrowFaster()
	t.sweepStoredTable()
}

// resume runs t until it yields, returns or fails. The first time, its function is already on its stack.
// Afterwards the values that it yielded or returned are on its stack; after a failure, its frames still are.
func (t *thread) resume(args []lua.LValue) (failure *thrown) {
	vm, resumer := t.vm, t.vm.running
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
		t.state.Push(arg)
	}
	if t.Frame() == nil {
		t.state.Call(len(args), lua.MultRet)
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
	for frame := t.Frame(); frame != nil; frame = t.Frame() {
		if frame.Fn.IsG {
			t.prepareReturn(frame)
		}
		t.Continue()
	}
	return nil
}

var (
	returnAll         = &lua.LFunction{IsG: true, GFunction: func(L *lua.LState) int { return L.GetTop() }}
	returnAllButFirst = &lua.LFunction{IsG: true, GFunction: func(L *lua.LState) int { return L.GetTop() - 1 }}
)

// prepareReturn turns the frame of a Go function that a yield interrupted into one that returns its stack.
func (t *thread) prepareReturn(frame *peek.Frame) {
	if frame.Fn == t.vm.xpcall {
		frame.Fn = returnAllButFirst
	} else {
		frame.Fn = returnAll
	}
	if caller := frame.Caller; caller != nil && !caller.Fn.IsG && opcode(caller) == lua.OP_TAILCALL {
		// Make it an ordinary call: a return instruction follows every tail call.
		frame.ReturnBase, frame.Results = frame.Base, lua.MultRet
	}
}

func opcode(frame *peek.Frame) int { return int(frame.Instruction() >> 26) }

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
		case isOperator(frame):
			return "a metamethod"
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

// yield suspends the thread, handing the running Go function's stack to the resumer. It does not return.
func (t *thread) yield() int {
	t.vm.yielding = true
	panic(t)
}

// stack returns the values of the running Go function, or of a thread that has returned.
func (t *thread) stack() []lua.LValue {
	registers := t.Registers()
	return registers[len(registers)-t.state.GetTop():]
}

// reserve grows the registers once for n pushes.
func (t *thread) reserve(n int) {
	if n > 64 {
		top := t.state.GetTop()
		t.state.SetTop(top + n)
		t.state.SetTop(top)
	}
}
