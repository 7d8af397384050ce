package lua51

import (
	lua "github.com/yuin/gopher-lua"
)

// Watcher is told of all that scripts make and change, so that it can be undone. It must not call into the VM.
type Watcher interface {
	// Made gets each table and function that a constructor or a function expression has just made.
	Made(value lua.LValue)
	BeforeStore(table *lua.LTable, key lua.LValue)
	BeforeSetMetatable(table *lua.LTable)
	BeforeAssign(upvalue *lua.Upvalue)
}

// Watch sets the watcher, or with nil ends the watching, and returns the one before. Watched scripts run slower.
func (vm *VM) Watch(w Watcher) (previous Watcher) {
	previous, vm.watcher, vm.making = vm.watcher, w, 0
	return previous
}

// observe runs before each instruction while there is a watcher.
func (t *thread) observe() {
	vm, frame := t.vm, t.Frame()
	if at := vm.making - 1; at >= 0 {
		vm.making = 0
		if registers := t.Registers(); at < len(registers) {
			vm.watcher.Made(registers[at])
		}
	}
	switch opcode(frame) {
	case lua.OP_NEWTABLE, lua.OP_CLOSURE:
		vm.making = 1 + frame.LocalBase + t.instruction().a
	case lua.OP_SETUPVAL:
		vm.watcher.BeforeAssign(frame.Fn.Upvalues[t.instruction().b])
	case lua.OP_SETTABLE:
		in := t.instruction()
		vm.observeStore(in.value(in.a), in.value(in.b))
	case lua.OP_SETGLOBAL:
		const bx = 1<<18 - 1
		vm.observeStore(frame.Fn.Env, frame.Fn.Proto.Constants[frame.Instruction()&bx])
	}
}

// observeStore follows __newindex through tables, any of which may take the value.
func (vm *VM) observeStore(target, key lua.LValue) {
	for range lua.MaxTableGetLoop {
		table, isTable := target.(*lua.LTable)
		if !isTable {
			return
		}
		vm.watcher.BeforeStore(table, key)
		target = metafield(vm.main.state, table, "__newindex")
	}
}

// observeRange is for a library function that is about to change the elements from first to last.
func observeRange(L *lua.LState, table *lua.LTable, first, last int) {
	if w := Of(L).watcher; w != nil {
		for i := first; i <= max(first, last); i++ {
			Charge(L, 1)
			w.BeforeStore(table, lua.LNumber(i))
		}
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
