package lua51

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

// maxNesting bounds the protected calls and resumes in progress, as in PUC Lua.
const maxNesting = 200

// Call calls fn and returns its results. Any failure, a Go panic included, comes back as an *Error.
// An outermost call gets a fresh budget; one made from a Go function shares that of its caller.
// It allocates only for results.
func (vm *VM) Call(fn lua.LValue, args ...lua.LValue) ([]lua.LValue, error) {
	return vm.CallAppend(nil, fn, args...)
}

// CallAppend is Call, appending the results to a slice of the caller's.
func (vm *VM) CallAppend(results []lua.LValue, fn lua.LValue, args ...lua.LValue) ([]lua.LValue, error) {
	t := vm.running
	top := len(t.Registers())
	if err := vm.protect(fn, args, lua.MultRet); err != nil {
		return results, err
	}
	if returned := t.Registers()[top:]; len(returned) > 0 {
		results = append(results, returned...)
		t.state.Pop(len(returned))
	}
	return results, nil
}

// Call1 is Call for the first result alone, which is lua.LNil after an error. It does not allocate.
func (vm *VM) Call1(fn lua.LValue, args ...lua.LValue) (lua.LValue, error) {
	if err := vm.protect(fn, args, 1); err != nil {
		return lua.LNil, err
	}
	return vm.running.pop(), nil
}

// Run is Call with the results thrown away. It does not allocate.
func (vm *VM) Run(fn lua.LValue, args ...lua.LValue) error {
	if err := vm.protect(fn, args, 0); err != nil {
		return err
	}
	return nil
}

// protect calls fn on the running thread and leaves its results there.
func (vm *VM) protect(fn lua.LValue, args []lua.LValue, results int) (err *Error) {
	t := vm.running
	frame, top, nesting, startWork := t.Frame(), len(t.Registers()), vm.nesting, vm.work()
	outermost, returned := vm.beginCall(), false
	defer func() {
		if !returned {
			err = t.report(t.explain(recover()), startWork)
			t.Unwind(frame, top)
		}
		vm.nesting = nesting
		if frame == nil {
			t.releaseFinishedCalls()
		}
		if outermost {
			vm.endCall()
		}
	}()
	vm.nest()
	t.call(fn, args, results)
	returned = true
	return nil
}

func (vm *VM) nest() {
	if vm.nesting >= maxNesting {
		Raise(vm.running.state, "stack overflow: over %d nested callbacks, pcalls and coroutines", maxNesting)
	}
	vm.nesting++
}

func pop(L *lua.LState) lua.LValue {
	value := L.Get(-1)
	L.Pop(1)
	return value
}

// call1 calls fn unprotected and returns its first result.
func call1(L *lua.LState, fn lua.LValue, args ...lua.LValue) lua.LValue {
	return threadOf(L).call1(fn, args...)
}

// The frames of pcall and xpcall hold the status and then the results; xpcall's has the handler below
// them. All their state is on the Lua stack, so a coroutine can finish them after a yield.

func basePcall(L *lua.LState) int {
	checkAny(L, 1)
	t := threadOf(L)
	t.insertFirst(lua.LTrue)
	t.try(len(t.stack()) - 2)
	return len(t.stack())
}

func baseXpcall(L *lua.LState) int {
	fn, handler := L.Get(1), checkAny(L, 2)
	L.Replace(1, handler)
	L.Replace(2, fn)
	L.Insert(lua.LTrue, 2)
	threadOf(L).try(L.GetTop() - 3)
	return L.GetTop() - 1
}

func (t *thread) try(args int) {
	vm := t.vm
	frame, nesting, returned := t.Frame(), vm.nesting, false
	defer func() {
		// A yield passes through, and so does a limit, or an endless loop could catch it and go on.
		if !returned && !vm.yielding && vm.budget.exceeded == "" {
			thrown := t.explain(recover())
			vm.nesting = nesting
			t.catch(frame, thrown.value)
		}
		vm.nesting = nesting
	}()
	vm.nest()
	t.finishCall(t.pushCall(t.Top()-args-1, args, lua.MultRet))
	returned = true
}

// catch makes the pcall or xpcall of frame fail with value.
func (t *thread) catch(frame *peek.Frame, value lua.LValue) {
	t.showCaughtError(value)
	top := frame.LocalBase
	if frame.Fn == t.vm.xpcall {
		value = t.handle(frame, value)
		top++
	}
	t.Unwind(frame, top)
	t.state.Push(lua.LFalse)
	t.state.Push(value)
}

// handle runs xpcall's handler on top of the calls that failed, where debug.traceback can see them.
func (t *thread) handle(xpcall *peek.Frame, value lua.LValue) lua.LValue {
	const spareFrames, spareRegisters = 20, 2000
	for f := t.Frame(); f != xpcall; f = t.Frame() {
		if f.Depth+spareFrames < t.maxDepth && len(t.Registers())+spareRegisters < maxRegisters {
			break
		}
		t.Unwind(f.Caller, f.Base)
	}
	t.handlers++
	result, err := t.vm.Call1(t.Registers()[xpcall.LocalBase], value)
	t.handlers--
	if err != nil {
		return lua.LString("error in error handling")
	}
	return result
}
