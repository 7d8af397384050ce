package peek

import (
	_ "unsafe" // for the link to the VM's handlers

	lua "github.com/yuin/gopher-lua"
)

// Loop runs the innermost call of a thread until base has returned.
type Loop = func(L *lua.LState, base *Frame)

// handlers has the VM's own function for each opcode. It returns 1 when the loop is to end.
//
//go:linkname handlers github.com/yuin/gopher-lua.jumpTable
var handlers [lua.OP_NOP + 1]func(L *lua.LState, instruction uint32, base *Frame) int

func init() {
	for _, handler := range handlers {
		if handler == nil {
			panic(mismatch(stateType, "jumpTable"))
		}
	}
}

// ReplaceLoop makes the VM run the thread's calls through loop, and returns the one that it had.
func (t *Thread) ReplaceLoop(loop Loop) (stock Loop) {
	field := at[Loop](t.state, &loopField)
	stock, *field = *field, loop
	return stock
}

// Continue runs the innermost call until control returns to a Go function's frame or leaves the thread.
// If the innermost call is itself a Go function, it calls that function and stops.
func (t *Thread) Continue() { (*at[Loop](t.state, &loopField))(t.state, nil) }

// Execute has the VM run one instruction, and reports whether that ended the loop.
func (t *Thread) Execute(instruction uint32, base *Frame) (ended bool) {
	return handlers[instruction>>26](t.state, instruction, base) == 1
}

// Register returns what a register holds, in use or not.
func (t *Thread) Register(index int) lua.LValue { return t.registers.values[index] }

// SetRegister reports false, and does nothing, if the registers would have to grow.
func (t *Thread) SetRegister(index int, value lua.LValue) bool {
	r := t.registers
	if index >= len(r.values) {
		return false
	}
	r.values[index], r.top = value, max(r.top, index+1)
	return true
}
