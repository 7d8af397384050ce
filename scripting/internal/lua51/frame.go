package lua51

import (
	"runtime"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

// The registers of a call look like this. Its results later take the function's place.
//
//	Base       LocalBase
//	function   parameters, locals, temporaries
//
// A function with "..." leaves its arguments where they are, and works on a copy of the named ones:
//
//	Base                                           LocalBase
//	function   named arguments   extra arguments   parameters, locals, temporaries

// window is all the registers that an instruction can name. Indexing an array needs no check of the bounds,
// so a thread keeps that many spare registers past the highest that it has used.
type window [windowSize]lua.LValue

const windowSize = 256

func (t *thread) windowOf(frame *peek.Frame) *window {
	return (*window)(t.AllRegisters()[frame.LocalBase:])
}

// pushCall pushes the frame for a call of the value in register base, whose arguments follow it.
func (t *thread) pushCall(base, args, results int) *peek.Frame {
	fn, isFunction := t.AllRegisters()[base].(*lua.LFunction)
	if !isFunction {
		fn = t.insertCallMetamethod(base, args)
		args++
	}
	frame := t.NextFrame()
	frame.Fn, frame.NextPC, frame.TailCalls = fn, 0, 0
	frame.Base, frame.LocalBase = base, base+1
	frame.Args, frame.Results = args, results
	if fn.IsG {
		t.SetTop(base + 1 + args)
	} else if proto := fn.Proto; args < int(proto.NumParameters) || proto.IsVarArg != 0 {
		t.arrangeArguments(frame)
	} else {
		t.setTop(base + 1 + int(proto.NumUsedRegisters))
	}
	t.enterFrame(frame)
	return frame
}

func (t *thread) enterFrame(frame *peek.Frame) {
	if frame.Depth >= t.maxDepth {
		t.overflow()
	}
	t.SetFrame(frame)
}

//go:noinline
func (t *thread) overflow() { Raise(t.state, stackOverflow) }

// insertCallMetamethod makes the value in register base the first argument of its __call, and returns that.
func (t *thread) insertCallMetamethod(base, args int) *lua.LFunction {
	callee := t.AllRegisters()[base]
	fn, ok := metafield(t.state, callee, "__call").(*lua.LFunction)
	if !ok {
		frame := t.Frame()
		if frame != nil && !frame.Fn.IsG && !isCalling(frame) {
			frame = nil // the instruction's operand is not what is called
		}
		name := operandName(frame, 0)
		Raise(t.state, "%s%s", attempt("call", callee, name), t.vm.callHint(callee, name))
	}
	t.setTop(base + args + 2)
	registers := t.Registers()
	copy(registers[base+1:], registers[base:])
	registers[base] = fn
	return fn
}

// arrangeArguments fills the missing parameters with nil, and moves those of a function with "...".
func (t *thread) arrangeArguments(frame *peek.Frame) {
	proto := frame.Fn.Proto
	first, parameters := frame.Base+1, int(proto.NumParameters)
	if proto.IsVarArg != 0 {
		frame.LocalBase = first + max(frame.Args, parameters)
	}
	t.setTop(frame.LocalBase + int(proto.NumUsedRegisters))
	registers := t.Registers()
	fillWithNil(registers[first+min(frame.Args, parameters) : first+parameters])
	copy(registers[frame.LocalBase:], registers[first:first+parameters])
}

func fillWithNil(values []lua.LValue) {
	for i := range values {
		values[i] = lua.LNil
	}
}

// copyVarargs puts count values of "..." in the registers from first up, or all of them for lua.MultRet.
func (t *thread) copyVarargs(frame *peek.Frame, first, count int) {
	start := frame.Base + 1 + int(frame.Fn.Proto.NumParameters)
	if count == lua.MultRet {
		count = frame.LocalBase - start
	}
	t.vm.fuel -= int64(count / elementsPerInstruction)
	t.setTop(first + count)
	registers := t.Registers()
	copied := copy(registers[first:], registers[start:frame.LocalBase])
	fillWithNil(registers[first+copied:])
}

// popCall pops the innermost frame, which returns count values from register first up.
func (t *thread) popCall(frame *peek.Frame, first, count int) {
	base, wanted := frame.Base, frame.Results
	if wanted == lua.MultRet {
		wanted = count
	}
	// The registers reach this far: either the values or the caller's own registers do.
	registers := t.AllRegisters()
	for i := range wanted {
		if i < count {
			registers[base+i] = registers[first+i]
		} else {
			registers[base+i] = lua.LNil
		}
	}
	t.SetTop(base + wanted)
	t.SetFrame(frame.Caller)
}

// replaceCaller turns the call that has just begun into a tail call.
func (t *thread) replaceCaller(callee *peek.Frame) {
	frame := callee.Caller
	t.CloseUpvalues(frame.LocalBase)
	distance, registers := callee.Base-frame.Base, t.Registers()
	copy(registers[frame.Base:], registers[callee.Base:callee.LocalBase+int(callee.Fn.Proto.NumParameters)])
	frame.Fn, frame.NextPC = callee.Fn, 0
	frame.LocalBase, frame.Args = callee.LocalBase-distance, callee.Args
	frame.TailCalls++
	t.SetTop(len(registers) - distance)
	t.SetFrame(frame)
}

// runGoFunction runs the call of the innermost frame. If the function yields, the frame stays.
func (t *thread) runGoFunction(frame *peek.Frame) {
	count := frame.Fn.GFunction(t.state)
	if !t.vm.yielding {
		t.setTop(t.Top()) // LState's methods may have raised it
		t.popCall(frame, t.Top()-count, count)
	}
}

// Go calls Lua again for each metamethod and callback, and in a browser those Go calls pile up on the JavaScript
// stack, which is far smaller than Limits.CallDepth needs. Go empties that stack whenever it switches goroutines.
// So past this many calls each such entry yields, and a script can go as deep there as on its server.
const deepInABrowser = 100

// finishCall runs the call of the innermost frame for Go code, until it returns or the thread yields.
func (t *thread) finishCall(frame *peek.Frame) {
	if runtime.GOOS == "js" && t.outerDepth+frame.Depth >= deepInABrowser {
		runtime.Gosched()
	}
	if frame.Fn.IsG {
		t.runGoFunction(frame)
	} else {
		t.interpret(frame)
	}
}

// takeOverCall runs a call that a Go function began with LState.Call.
func (t *thread) takeOverCall(frame *peek.Frame) {
	t.reserve(max(frame.Results, 0))
	t.enterFrame(frame)
	t.finishCall(frame)
}

// call calls fn above the registers in use, and leaves its results there.
func (t *thread) call(fn lua.LValue, args []lua.LValue, results int) {
	base := t.Top()
	t.setTop(base + 1 + len(args))
	registers := t.Registers()[base:]
	registers[0] = fn
	for i, arg := range args {
		registers[1+i] = arg
	}
	t.finishCall(t.pushCall(base, len(args), results))
}

// call1 calls fn unprotected and returns its first result.
func (t *thread) call1(fn lua.LValue, args ...lua.LValue) lua.LValue {
	t.call(fn, args, 1)
	return t.pop()
}

func (t *thread) push(value lua.LValue) {
	top := t.Top()
	t.setTop(top + 1)
	t.AllRegisters()[top] = value
}

func (t *thread) pop() lua.LValue {
	top := t.Top() - 1
	value := t.AllRegisters()[top]
	t.AllRegisters()[top] = nil
	t.SetTop(top)
	return value
}

// setTop is SetTop for a top that may be past the end of the registers.
func (t *thread) setTop(top int) {
	if top > t.used {
		t.grow(top)
	}
	t.SetTop(top)
}

func (t *thread) grow(top int) {
	if top > maxRegisters {
		t.overflow()
	}
	if top+windowSize > len(t.AllRegisters()) {
		t.vm.allocated += int64(top) * valueBytes
		t.MoveRegisters(make([]lua.LValue, min(2*top, maxRegisters)+windowSize))
	}
	t.used = top
}

// releaseFinishedCalls lets Go's collector have what calls left behind, since a return clears no register.
// No call may be in progress.
func (t *thread) releaseFinishedCalls() {
	top := t.Top()
	if top < t.used {
		clear(t.AllRegisters()[top:t.used])
		t.used = top
	}
	t.ForgetFrames()
}

// newClosure makes one of the functions that are written in frame's. From pc on, the code has a word for each
// upvalue, which says where frame has it.
func (t *thread) newClosure(frame *peek.Frame, index, pc int) *lua.LFunction {
	proto, captures := frame.Fn.Proto.FunctionPrototypes[index], frame.Fn.Proto.Code[pc:]
	t.vm.allocated += functionBytes + upvalueBytes*int64(proto.NumUpvalues)
	fn := allocateFunction(int(proto.NumUpvalues))
	fn.Env, fn.Proto = frame.Fn.Env, proto
	for i := range fn.Upvalues {
		if capture := instruction(captures[i]); capture.opcode() == lua.OP_MOVE {
			fn.Upvalues[i] = t.Capture(frame.LocalBase + capture.b())
		} else {
			fn.Upvalues[i] = frame.Fn.Upvalues[capture.b()]
		}
	}
	return fn
}

// allocateFunction makes a function and a short list of upvalues in one allocation.
func allocateFunction(upvalues int) *lua.LFunction {
	const few = 3
	if upvalues == 0 || upvalues > few {
		return &lua.LFunction{Upvalues: make([]*lua.Upvalue, upvalues)}
	}
	both := new(struct {
		fn       lua.LFunction
		upvalues [few]*lua.Upvalue
	})
	both.fn.Upvalues = both.upvalues[:upvalues]
	return &both.fn
}
