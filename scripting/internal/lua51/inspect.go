//go:build !js

package lua51

import (
	"cmp"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/codegen"
	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

// This file lets a Debugger look into scripts that it has interrupted.

// Interrupt runs f between two calls, as if a Debugger had interrupted one.
func (vm *VM) Interrupt(f func()) { vm.running.aside(f) }

// Inspect runs f as a protected call for a Debugger. It works after a stack overflow too,
// and does not change what math.random gives the game next.
func (vm *VM) Inspect(f func(L *lua.LState)) error {
	const spareCalls = 200
	t := vm.running
	random, nesting, maxDepth := vm.random, vm.nesting, t.maxDepth
	defer func() { vm.random, vm.nesting, t.maxDepth = random, nesting, maxDepth }()
	vm.random = new(*random)
	vm.nesting = 0
	t.maxDepth += spareCalls
	return vm.Run(t.state.NewFunction(func(L *lua.LState) int {
		f(L)
		return 0
	}))
}

// Index is object[key] as a script reads it. Call it from a Go function.
func Index(L *lua.LState, object, key lua.LValue) lua.LValue { return threadOf(L).index(object, key) }

// SetIndex is object[key] = value as a script writes it. Call it from a Go function.
func SetIndex(L *lua.LState, object, key, value lua.LValue) { threadOf(L).setIndex(object, key, value) }

// StackFrame is a call of a Lua function. It is good until the script goes on.
type StackFrame struct {
	thread *thread
	frame  *peek.Frame
}

// Stack returns the calls of Lua functions on L and on the threads that resumed it, innermost first.
func Stack(L *lua.LState) (frames []StackFrame) {
	for t := threadOf(L); t != nil; t = t.resumer {
		for frame := t.Frame(); frame != nil; frame = frame.Caller {
			if !frame.Fn.IsG {
				frames = append(frames, StackFrame{t, frame})
			}
		}
	}
	return frames
}

// Function returns what was called.
func (f StackFrame) Function() *lua.LFunction { return f.frame.Fn }

// Line returns the line that the call has reached.
func (f StackFrame) Line() int { return currentLine(f.frame) }

// Name returns the name that the function was written under, or else called by.
func (f StackFrame) Name() string {
	proto := f.frame.Fn.Proto
	if proto.LineDefined == 0 {
		return "(top level)"
	}
	return cmp.Or(codegen.DefinedAs(proto), calledAs(f.frame).Name, fmt.Sprintf("(function at line %d)", proto.LineDefined))
}

// Variable is a local or an upvalue.
type Variable struct {
	Name string
	Get  func() lua.LValue
	Set  func(lua.LValue)
}

// Locals returns those that are in scope, in the order of their declarations. It leaves out one that a later one hides.
func (f StackFrame) Locals() (variables []Variable) {
	for _, local := range codegen.Locals(f.frame.Fn.Proto, f.frame.PC()) {
		at := f.frame.LocalBase + local.Register
		variables = slices.DeleteFunc(variables, func(v Variable) bool { return v.Name == local.Name })
		variables = append(variables, Variable{
			Name: local.Name,
			Get:  func() lua.LValue { return cmp.Or(f.thread.AllRegisters()[at], lua.LNil) },
			Set:  func(value lua.LValue) { f.thread.AllRegisters()[at] = value },
		})
	}
	return variables
}

// Upvalues returns the variables that the function uses from those around it.
func (f StackFrame) Upvalues() (variables []Variable) {
	for i, name := range f.frame.Fn.Proto.DbgUpvalues {
		cell := f.frame.Fn.Upvalues[i]
		variables = append(variables, Variable{name, cell.Value, cell.SetValue})
	}
	return variables
}

// Varargs returns the values of "...".
func (f StackFrame) Varargs() []lua.LValue {
	proto := f.frame.Fn.Proto
	if proto.IsVarArg == 0 {
		return nil
	}
	return slices.Clone(f.thread.AllRegisters()[f.frame.Base+1+int(proto.NumParameters) : f.frame.LocalBase])
}

// Position is how deep in its calls a thread was at some moment.
type Position struct {
	thread *thread
	// task tells one use of a pooled thread from the next.
	task             *Task
	depth, tailCalls int
}

// PositionOf returns that of L's innermost Lua call.
func PositionOf(L *lua.LState) Position {
	t := threadOf(L)
	frame := t.luaFrame()
	return Position{t, t.task, frame.Depth, frame.TailCalls}
}

// HasEnded reports whether the position's coroutine or task has.
func (p Position) HasEnded() bool { return p.thread.task != p.task || p.thread.status == statusDead }

// IsWaiting reports whether the position's coroutine or task is suspended.
func (p Position) IsWaiting() bool { return !p.HasEnded() && p.thread.status == statusSuspended }

// CompareDepth is negative if p is outside the call of other, 0 if it is in a call as deep, and positive
// if it is further in. On another thread it is always further in.
func (p Position) CompareDepth(other Position) int {
	if p.thread != other.thread {
		return 1
	}
	return cmp.Or(cmp.Compare(p.depth, other.depth), cmp.Compare(p.tailCalls, other.tailCalls))
}
