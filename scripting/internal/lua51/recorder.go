package lua51

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

// WriteRecorder is told of all that scripts make and change, so that it can be undone. It must not call into the VM.
type WriteRecorder interface {
	// Made gets each table and function that a constructor or a function expression has just made.
	Made(value lua.LValue)
	BeforeStore(table *lua.LTable, key lua.LValue)
	BeforeSetMetatable(table *lua.LTable)
	BeforeAssign(upvalue *lua.Upvalue)
}

// RecordWrites sets the recorder, or with nil ends the recording, and returns the one before.
// Scripts run slower meanwhile, but their instructions count the same.
func (vm *VM) RecordWrites(recorder WriteRecorder) (previous WriteRecorder) {
	previous = vm.recorder
	vm.recorder, vm.making = recorder, 0
	vm.updateInterrupts()
	return previous
}

// recordMade reports the table or the function that the last instruction made, if it made one.
func (t *thread) recordMade() {
	vm := t.vm
	if at := vm.making - 1; at >= 0 {
		vm.making = 0
		if registers := t.Registers(); at < len(registers) && registers[at] != nil {
			vm.recorder.Made(registers[at])
		}
	}
}

// recordInstruction reports what the instruction that frame is about to run will change.
func (t *thread) recordInstruction(frame *peek.Frame) {
	vm, in := t.vm, instruction(frame.Instruction())
	registers, constants := t.windowOf(frame), frame.Fn.Proto.Constants
	switch in.opcode() {
	case lua.OP_NEWTABLE, lua.OP_CLOSURE:
		vm.making = 1 + frame.LocalBase + in.a()
	case lua.OP_SETUPVAL:
		vm.recorder.BeforeAssign(frame.Fn.Upvalues[in.b()])
	case lua.OP_SETTABLE, lua.OP_SETTABLEKS:
		vm.recordStore(registers[in.a()], operand(registers, constants, in.b()))
	case lua.OP_SETGLOBAL:
		vm.recordStore(frame.Fn.Env, constants[in.bx()])
	}
}

// recordStore follows __newindex through tables, any of which may take the value.
func (vm *VM) recordStore(target, key lua.LValue) {
	for range maxChain {
		table, isTable := target.(*lua.LTable)
		if !isTable {
			return
		}
		vm.recorder.BeforeStore(table, key)
		target = tableMetafield(table, "__newindex")
	}
}

// recordRange is for a library function that is about to change the elements from first to last.
func (vm *VM) recordRange(table *lua.LTable, first, last int) {
	for i := first; vm.recorder != nil && i <= last; i++ {
		vm.recorder.BeforeStore(table, lua.LNumber(i))
	}
}

// ReplaceLocals passes the locals and temporaries of a suspended task through replace, and keeps what it
// returns. The functions that the task is inside stay as they are.
func (task *Task) ReplaceLocals(replace func(lua.LValue) lua.LValue) {
	if task.thread == nil {
		return
	}
	called := map[int]bool{}
	for frame := task.thread.Frame(); frame != nil; frame = frame.Caller {
		called[frame.Base] = true
	}
	registers := task.thread.Registers()
	for i, value := range registers {
		if value != nil && !called[i] {
			registers[i] = replace(value)
		}
	}
}
