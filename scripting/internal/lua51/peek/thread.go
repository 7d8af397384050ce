package peek

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// Frame is one call in progress. Its register numbers index Thread.Registers.
//
// It begins with the fields of gopher-lua's frame, so that LState's methods find a Go function's arguments.
type Frame struct {
	Depth      int            `is:"Idx"`
	Fn         *lua.LFunction `is:"Fn"`
	Caller     *Frame         `is:"Parent"`
	NextPC     int            `is:"Pc"`
	Base       int            `is:"Base"` // holds the function, and gets the first result
	LocalBase  int            `is:"LocalBase"`
	ReturnBase int            `is:"ReturnBase"` // not used
	Args       int            `is:"NArgs"`
	Results    int            `is:"NRet"` // how many the caller wants, or lua.MultRet
	TailCalls  int            `is:"TailCall"`

	// Scratch holds the numbers that are on their way from one instruction to another; see codegen.Scratch.
	Scratch [ScratchSlots]float64
	// callee is used again for each call that this frame makes.
	callee *Frame
}

// ScratchSlots is the length of Frame.Scratch.
const ScratchSlots = 8

// Instruction returns the instruction that the frame of a Lua function is running.
func (f *Frame) Instruction() uint32 { return f.Fn.Proto.Code[f.PC()] }

// PC returns the index of that instruction.
func (f *Frame) PC() int { return max(f.NextPC-1, 0) }

type registers struct {
	values []lua.LValue `is:"array"`
	top    int          `is:"top"`
	growBy int          `is:"growBy"`
}

// frameStack is gopher-lua's array of frames. It only ever holds the one that LState.Call is handing over.
type frameStack struct {
	_     []struct{}
	depth int `is:"sp"`
}

// upvalue is open while it refers to a register, and closed once it holds its own value.
type upvalue struct {
	next     *upvalue   `is:"next"`
	owner    *registers `is:"reg"`
	register int        `is:"index"`
}

// Thread is a view of a Lua thread.
type Thread struct {
	state     *lua.LState
	frame     **Frame
	registers *registers
	handover  *frameStack
	outermost *Frame
	open      *upvalue // from the highest register down
}

func newState(maxRegisters int) *lua.LState {
	return lua.NewState(lua.Options{
		SkipOpenLibs: true, CallStackSize: 2, RegistrySize: 300, RegistryGrowStep: 256, RegistryMaxSize: maxRegisters,
	})
}

// NewThread returns a new state and its view.
func NewThread(maxRegisters int) (*lua.LState, Thread) {
	L := newState(maxRegisters)
	return L, ThreadOf(L)
}

// ThreadOf returns the view of L.
func ThreadOf(L *lua.LState) Thread {
	return Thread{
		state: L, frame: at[*Frame](L, &frameField), registers: *at[*registers](L, &registersField),
		handover: (*frameStack)(stackOf(L).UnsafePointer()), outermost: &Frame{},
	}
}

// OnCall makes LState.Call end in run, and not in gopher-lua's loop. By then the call has its frame, and its
// arguments are in place. run must finish the call.
func (t *Thread) OnCall(run func(*Frame)) {
	*at[func(*lua.LState, *Frame)](t.state, &loopField) = func(*lua.LState, *Frame) {
		made := *t.frame
		t.handover.depth = 0
		*t.frame = made.Caller
		frame := t.NextFrame()
		frame.Fn, frame.NextPC, frame.TailCalls = made.Fn, 0, 0
		frame.Base, frame.LocalBase = made.Base, made.LocalBase
		frame.Args, frame.Results = made.Args, made.Results
		run(frame)
	}
}

// Frame returns the innermost call, or nil.
func (t *Thread) Frame() *Frame { return *t.frame }

// SetFrame makes frame the innermost call.
func (t *Thread) SetFrame(frame *Frame) { *t.frame = frame }

// NextFrame returns the frame for a call that the innermost one makes. Only its Depth and Caller are set.
func (t *Thread) NextFrame() *Frame {
	caller := *t.frame
	if caller == nil {
		return t.outermost
	}
	if caller.callee == nil {
		caller.callee = &Frame{Depth: caller.Depth + 1, Caller: caller}
	}
	return caller.callee
}

// Depth returns the number of calls in progress.
func (t *Thread) Depth() int {
	if f := t.Frame(); f != nil {
		return f.Depth + 1
	}
	return 0
}

// ForgetFrames lets go of the functions of finished calls, and of the frames of a deep recursion.
// No call may be in progress.
func (t *Thread) ForgetFrames() {
	const keep = 200
	for f := t.outermost; f != nil && f.Fn != nil; f = f.callee {
		f.Fn = nil
		if f.Depth == keep {
			f.callee = nil
		}
	}
}

// Registers returns the registers in use. One that a function has yet to write holds Go's nil or an old value.
func (t *Thread) Registers() []lua.LValue { return t.registers.values[:t.registers.top] }

// AllRegisters returns the registers, in use or not. Any call may move them.
func (t *Thread) AllRegisters() []lua.LValue { return t.registers.values }

// Top returns the number of registers in use.
func (t *Thread) Top() int { return t.registers.top }

// SetTop changes that number, and no register.
func (t *Thread) SetTop(top int) { t.registers.top = top }

// MoveRegisters copies the registers into values, as many as fit, and uses that array from now on.
func (t *Thread) MoveRegisters(values []lua.LValue) {
	r := t.registers
	copy(values, r.values)
	r.values, r.growBy = values, len(values)
}

// Capture returns the open upvalue of a register.
func (t *Thread) Capture(register int) *lua.Upvalue {
	link := &t.open
	for *link != nil && (*link).register > register {
		link = &(*link).next
	}
	if *link == nil || (*link).register != register {
		made := (*upvalue)(unsafe.Pointer(new(lua.Upvalue)))
		made.next, made.owner, made.register = *link, t.registers, register
		*link = made
	}
	return (*lua.Upvalue)(unsafe.Pointer(*link))
}

// CloseUpvalues gives closures their own copies of the registers from first up.
func (t *Thread) CloseUpvalues(first int) {
	for t.open != nil && t.open.register >= first {
		t.closeHighest()
	}
}

func (t *Thread) closeHighest() {
	closed := t.open
	(*lua.Upvalue)(unsafe.Pointer(closed)).Close()
	t.open = closed.next
	closed.next, closed.owner = nil, nil
}

// Unwind abandons the calls inside frame (all of them for nil) and the registers from top up.
func (t *Thread) Unwind(frame *Frame, top int) {
	t.CloseUpvalues(top)
	t.handover.depth = 0
	*t.frame = frame
	if top < t.registers.top {
		clear(t.registers.values[top:t.registers.top])
	}
	t.registers.top = top
}
