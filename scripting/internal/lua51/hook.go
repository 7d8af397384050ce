package lua51

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

// LineHook is called before a script runs a new line: the first of a call, one that differs from the line
// before it in the same call, and any that a loop has jumped back to. L is the thread, and fn the running function.
//
// The hook may block, and may call into the VM with Call. Lines that it runs are not reported, and its
// instructions, memory and time are not counted, so a script runs the same with a hook as without. It must not yield.
//
// Inside the hook, threadOf(L).Frame() is fn's frame. codegen.Locals(fn.Proto, frame.PC()) names its registers,
// which begin at Registers()[frame.LocalBase].
type LineHook func(L *lua.LState, fn *lua.LFunction, line int)

// SetLineHook sets the hook, or with nil removes it. It may be called at any time on the VM's goroutine, from
// the hook too, and holds from the next instruction.
func (vm *VM) SetLineHook(hook LineHook) {
	vm.lineHook = hook
	vm.updateInterrupts()
}

// updateInterrupts has the loop call interrupt before every instruction while anything is watching. The loop
// compares its fuel with a threshold in any case, so a hook that is not set costs nothing.
func (vm *VM) updateInterrupts() {
	vm.interruptBelow = 0
	if vm.lineHook != nil || vm.recorder != nil {
		vm.interruptBelow = math.MaxInt64
	}
}

// interrupt runs before the instruction at pc, once the fuel is used up or while anything is watching.
// It leaves the registers in the same array.
func (t *thread) interrupt(frame *peek.Frame, pc int) {
	vm := t.vm
	// While there is a hook each instruction passes here, so NextPC still tells which one the frame ran last.
	previous := frame.NextPC - 1
	frame.NextPC = pc + 1
	if vm.fuel < 0 {
		vm.check()
	}
	if vm.recorder != nil {
		t.recordMade()
	}
	if vm.lineHook != nil && !vm.inLineHook {
		lines := frame.Fn.Proto.DbgSourcePositions
		if previous < 0 || pc <= previous || lines[pc] != lines[previous] {
			t.callLineHook(frame.Fn, lines[pc])
		}
	}
	if vm.recorder != nil {
		t.recordInstruction(frame)
	}
}

func (t *thread) callLineHook(fn *lua.LFunction, line int) {
	if d := t.vm.debugger; d == nil || d.WantsLine(t.state, fn, line) {
		t.aside(func() { t.vm.lineHook(t.state, fn, line) })
	}
}

// aside runs f on the running thread, and then puts back all that the interrupted script could notice.
func (t *thread) aside(f func()) {
	vm := t.vm
	registers, top, used := t.AllRegisters(), t.Top(), t.used
	valuesEnd, fuel, issued, jitter := t.valuesEnd, vm.fuel, vm.issued, vm.jitter
	allocated, memory := vm.allocated, vm.memory
	vm.memory.held++ // weak tables are cleared at the same points as without a hook
	// What the hook calls runs above every register that the script has touched, and leaves nothing in them.
	t.SetTop(used)
	vm.inLineHook = true
	vm.WithOwnBudget(func() {
		defer func() {
			if len(t.AllRegisters()) != len(registers) {
				t.MoveRegisters(registers)
			}
			clear(registers[used:min(t.used, len(registers))])
			t.used, t.valuesEnd = used, valuesEnd
			t.SetTop(top)
			vm.fuel, vm.issued, vm.jitter = fuel, issued, jitter
			vm.allocated, vm.memory = allocated, memory
			vm.inLineHook = false
		}()
		f()
	})
}
