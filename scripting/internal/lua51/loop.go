package lua51

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/codegen"
	"github.com/gamehost/gamehost/scripting/internal/lua51/number"
	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

// interpret runs the innermost call, which is a Lua function's. It returns when entry has returned, when
// control goes back to a Go function or leaves the thread, and when the thread yields.
//
// The running function's code, registers and program counter are kept in local variables. A case ends in
// one of four ways:
//
//   - continue: the instruction is done, and nothing in it could raise an error or call a function;
//   - goto storeNumber: the same, once its result is in its register;
//   - continue load: it made a call or a return, so the local variables must be loaded again;
//   - by leaving the switch: its operands were not the usual ones, and slowPath does the instruction.
//
// Keep this function short. Past a certain size the Go compiler stops inlining into it.
func (t *thread) interpret(entry *peek.Frame) {
	vm := t.vm
load:
	for {
		frame := t.Frame()
		proto := frame.Fn.Proto
		code, constants, pc := proto.Code, proto.Constants, frame.NextPC
		registers := t.windowOf(frame)
		t.valuesEnd = t.Top()
		t.SetTop(max(t.valuesEnd, frame.LocalBase+int(proto.NumUsedRegisters)))

		for {
			vm.fuel--
			if vm.fuel < vm.interruptBelow {
				t.interrupt(frame, pc)
			}
			in := instruction(code[pc])
			pc++

			var result float64
			switch in.opcode() {
			case lua.OP_MOVE:
				registers[in.a()] = registers[uint8(in.b())]
				continue
			case lua.OP_LOADK:
				registers[in.a()] = constants[in.bx()]
				continue
			case lua.OP_LOADBOOL:
				registers[in.a()] = lua.LBool(in.b() != 0)
				pc += in.c()
				continue
			case lua.OP_LOADNIL:
				for i := in.a(); i <= in.b(); i++ {
					registers[i] = lua.LNil
				}
				continue
			case lua.OP_GETUPVAL:
				registers[in.a()] = frame.Fn.Upvalues[in.b()].Value()
				continue
			case lua.OP_SETUPVAL:
				frame.Fn.Upvalues[in.b()].SetValue(registers[in.a()])
				continue

			case lua.OP_GETGLOBAL:
				if value := vm.tryField(frame.Fn.Env, constants[in.bx()]); value != nil {
					registers[in.a()] = value
					continue
				}
			case lua.OP_GETTABLEKS:
				if value := vm.tryField(registers[uint8(in.b())], constants[in.c()-constantBit]); value != nil {
					registers[in.a()] = value
					continue
				}
			case lua.OP_SELF:
				a := in.a()
				object := registers[uint8(in.b())]
				if method := vm.tryField(object, operand(registers, constants, in.c())); method != nil {
					registers[a], registers[a+1] = method, object
					continue
				}
			case lua.OP_GETTABLE:
				object, key := registers[uint8(in.b())], operand(registers, constants, in.c())
				if slot := filledSlot(object, key); slot != nil {
					registers[in.a()] = *slot
					continue
				}
				if value := vm.tryIndex(object, key); value != nil {
					registers[in.a()] = value
					continue
				}

			case lua.OP_SETGLOBAL:
				if vm.trySetField(frame.Fn.Env, constants[in.bx()], registers[in.a()]) {
					continue
				}
			case lua.OP_SETTABLEKS:
				if vm.trySetField(registers[in.a()], constants[in.b()-constantBit], operand(registers, constants, in.c())) {
					continue
				}
			case lua.OP_SETTABLE:
				key, value := operand(registers, constants, in.b()), operand(registers, constants, in.c())
				if slot := filledSlot(registers[in.a()], key); slot != nil {
					*slot = value
					continue
				}
				if vm.trySetIndex(registers[in.a()], key, value) {
					continue
				}

			case lua.OP_NEWTABLE:
				registers[in.a()] = vm.newTable(codegen.ShapeAt(frame.Fn.Proto, in.bx()))
				continue
			case lua.OP_SETLIST:
				batch := in.c()
				if batch == 0 {
					batch = int(code[pc])
					pc++
				}
				first := frame.LocalBase + in.a() + 1
				items := t.AllRegisters()[first:][:t.countValues(first, in.b())]
				vm.setList(registers[in.a()].(*lua.LTable), (batch-1)*lua.FieldsPerFlush, items)
				continue
			case lua.OP_CLOSURE:
				fn := t.newClosure(frame, in.bx(), pc)
				registers[in.a()] = fn
				pc += len(fn.Upvalues)
				continue
			case lua.OP_CLOSE:
				t.CloseUpvalues(frame.LocalBase + in.a())
				continue

			case lua.OP_ADD, lua.OP_ADD + codegen.Scratch:
				if x, ok := operand(registers, constants, in.b()).(lua.LNumber); ok {
					if y, ok := operand(registers, constants, in.c()).(lua.LNumber); ok {
						result = float64(x + y)
						goto storeNumber
					}
				}
			case lua.OP_SUB, lua.OP_SUB + codegen.Scratch:
				if x, ok := operand(registers, constants, in.b()).(lua.LNumber); ok {
					if y, ok := operand(registers, constants, in.c()).(lua.LNumber); ok {
						result = float64(x - y)
						goto storeNumber
					}
				}
			case lua.OP_MUL, lua.OP_MUL + codegen.Scratch:
				if x, ok := operand(registers, constants, in.b()).(lua.LNumber); ok {
					if y, ok := operand(registers, constants, in.c()).(lua.LNumber); ok {
						result = float64(x * y)
						goto storeNumber
					}
				}
			case lua.OP_DIV, lua.OP_DIV + codegen.Scratch:
				if x, ok := operand(registers, constants, in.b()).(lua.LNumber); ok {
					if y, ok := operand(registers, constants, in.c()).(lua.LNumber); ok {
						result = float64(x / y)
						goto storeNumber
					}
				}
			case lua.OP_MOD, lua.OP_MOD + codegen.Scratch:
				if x, ok := operand(registers, constants, in.b()).(lua.LNumber); ok {
					if y, ok := operand(registers, constants, in.c()).(lua.LNumber); ok {
						result = number.Mod(float64(x), float64(y))
						goto storeNumber
					}
				}
			case lua.OP_POW, lua.OP_POW + codegen.Scratch:
				if x, ok := operand(registers, constants, in.b()).(lua.LNumber); ok {
					if y, ok := operand(registers, constants, in.c()).(lua.LNumber); ok {
						result = number.Pow(float64(x), float64(y))
						goto storeNumber
					}
				}
			case lua.OP_UNM:
				if x, ok := registers[uint8(in.b())].(lua.LNumber); ok {
					registers[in.a()] = vm.numbers.Box(float64(-x))
					continue
				}
			case lua.OP_NOT:
				registers[in.a()] = lua.LBool(isFalse(registers[uint8(in.b())]))
				continue
			case lua.OP_LEN:
				if table, ok := registers[uint8(in.b())].(*lua.LTable); ok {
					registers[in.a()] = vm.Number(float64(Len(table)))
					continue
				}

			// A test is followed by a jump, which is taken if the outcome is the one that the test asks for.
			case lua.OP_JMP:
				pc += in.jump()
				continue
			case lua.OP_TEST:
				pc = branch(code, pc, isFalse(registers[in.a()]) == (in.c() == 0))
				continue
			case lua.OP_EQ:
				left, right := operand(registers, constants, in.b()), operand(registers, constants, in.c())
				if x, ok := left.(lua.LNumber); ok {
					y, ok := right.(lua.LNumber)
					pc = branch(code, pc, (ok && x == y) == (in.a() != 0))
					continue
				}
				if equal, known := vm.tryEqual(left, right); known {
					pc = branch(code, pc, equal == (in.a() != 0))
					continue
				}
			case lua.OP_LT:
				if x, ok := operand(registers, constants, in.b()).(lua.LNumber); ok {
					if y, ok := operand(registers, constants, in.c()).(lua.LNumber); ok {
						pc = branch(code, pc, (x < y) == (in.a() != 0))
						continue
					}
				}
			case lua.OP_LE:
				if x, ok := operand(registers, constants, in.b()).(lua.LNumber); ok {
					if y, ok := operand(registers, constants, in.c()).(lua.LNumber); ok {
						pc = branch(code, pc, (x <= y) == (in.a() != 0))
						continue
					}
				}

			// A for loop has three hidden registers, and its variables after them.
			case lua.OP_FORPREP: // index, limit, step
				a := in.a()
				index, step, ok := twoNumbers(registers[a], registers[a+2])
				if _, hasLimit := registers[a+1].(lua.LNumber); !ok || !hasLimit {
					frame.NextPC = pc
					index, step = t.convertBounds(registers[a : a+3])
				}
				registers[a] = vm.Number(index - step)
				pc += in.jump()
				continue
			case lua.OP_FORLOOP:
				a := in.a()
				step := registers[a+2].(lua.LNumber)
				index, limit := registers[a].(lua.LNumber)+step, registers[a+1].(lua.LNumber)
				if step > 0 && index <= limit || step <= 0 && index >= limit {
					value := vm.Number(float64(index))
					registers[a], registers[a+3] = value, value
					pc += in.jump()
				}
				continue
			case lua.OP_TFORLOOP: // iterator, state, control
				a := in.a()
				if more, known := vm.tryIterate(registers[a:a+5], in.c()); known {
					pc = branch(code, pc, more)
					continue
				}

			// B and C are one more than the number of arguments and of results, or 0 for all that there are.
			case lua.OP_CALL:
				base := frame.LocalBase + in.a()
				if fn, ok := registers[in.a()].(*lua.LFunction); ok && fn.IsG && t.tryBuiltIn(fn, base, in) {
					continue
				}
				frame.NextPC = pc
				callee := t.pushCall(base, t.countValues(base, in.b())-1, in.c()-1)
				if callee.Fn.IsG {
					t.runGoFunction(callee)
					if vm.yielding {
						return
					}
				}
				continue load
			case lua.OP_TAILCALL:
				frame.NextPC = pc
				base := frame.LocalBase + in.a()
				callee := t.pushCall(base, t.countValues(base, in.b())-1, lua.MultRet)
				if !callee.Fn.IsG {
					t.replaceCaller(callee)
					continue load
				}
				t.runGoFunction(callee) // the next instruction returns its results
				if vm.yielding {
					return
				}
				continue load
			case lua.OP_RETURN:
				first := frame.LocalBase + in.a()
				t.CloseUpvalues(frame.LocalBase)
				t.popCall(frame, first, t.countValues(first-1, in.b())-1)
				if frame == entry || frame.Caller == nil || frame.Caller.Fn.IsG {
					return
				}
				continue load
			}

			frame.NextPC = pc
			t.slowPath(frame, in)
			continue load

		storeNumber:
			if in.opcode() >= codegen.Scratch {
				slot := &frame.Scratch[in.a()%peek.ScratchSlots]
				*slot = result + 0 // which turns -0 into 0, as Number does
				registers[in.a()] = peek.NumberAt(slot)
			} else {
				registers[in.a()] = vm.Number(result)
			}
		}
	}
}

// countValues returns b, which counts registers from first up. A b of 0 means all up to the last value of the call
// or the "..." that came just before.
func (t *thread) countValues(first, b int) int {
	if b == 0 {
		return t.valuesEnd - first
	}
	return b
}

// branch takes or skips the jump at pc, and returns where to go on.
func branch(code []uint32, pc int, taken bool) int {
	if taken {
		pc += instruction(code[pc]).jump()
	}
	return pc + 1
}

func twoNumbers(left, right lua.LValue) (x, y float64, ok bool) {
	if x, ok := left.(lua.LNumber); ok {
		if y, ok := right.(lua.LNumber); ok {
			return float64(x), float64(y), true
		}
	}
	return 0, 0, false
}

// slowPath does an instruction in full, with its metamethods, conversions and errors.
func (t *thread) slowPath(frame *peek.Frame, in instruction) {
	registers, constants := t.windowOf(frame), frame.Fn.Proto.Constants
	get := func(index int) lua.LValue { return operand(registers, constants, index) }
	// A number may be in a scratch slot, and a metamethod may keep its arguments.
	getToKeep := func(index int) lua.LValue {
		if n, isNumber := get(index).(lua.LNumber); isNumber {
			return t.vm.numbers.Box(float64(n))
		}
		return get(index)
	}
	// A metamethod may move the registers, so results go through the thread.
	set := func(index int, value lua.LValue) { t.AllRegisters()[frame.LocalBase+index] = value }
	skipJumpUnless := func(taken bool) {
		if !taken {
			frame.NextPC++
		}
	}

	switch a := in.a(); in.opcode() {
	case lua.OP_GETGLOBAL:
		set(a, t.index(frame.Fn.Env, constants[in.bx()]))
	case lua.OP_GETTABLE, lua.OP_GETTABLEKS:
		set(a, t.index(get(in.b()), getToKeep(in.c())))
	case lua.OP_SELF:
		object := get(in.b())
		set(a, t.index(object, get(in.c())))
		set(a+1, object)
	case lua.OP_SETGLOBAL:
		t.setIndex(frame.Fn.Env, constants[in.bx()], get(a))
	case lua.OP_SETTABLE, lua.OP_SETTABLEKS:
		t.setIndex(get(a), get(in.b()), get(in.c()))
	case lua.OP_UNM:
		set(a, t.negate(get(in.b())))
	case lua.OP_LEN:
		set(a, t.length(get(in.b())))
	case lua.OP_CONCAT:
		set(a, t.concat(frame.LocalBase+in.b(), in.c()-in.b()+1))
	case lua.OP_EQ:
		skipJumpUnless(t.equal(get(in.b()), get(in.c())) == (a != 0))
	case lua.OP_LT:
		skipJumpUnless(t.less(get(in.b()), get(in.c())) == (a != 0))
	case lua.OP_LE:
		skipJumpUnless(t.lessOrEqual(get(in.b()), get(in.c())) == (a != 0))
	case lua.OP_TFORLOOP:
		skipJumpUnless(t.iterate(frame.LocalBase+a, in.c()))
	case lua.OP_VARARG:
		t.copyVarargs(frame, frame.LocalBase+a, in.b()-1)
	default: // from OP_ADD to OP_POW, with or without Scratch
		set(a, t.arithmetic(in.opcode()%codegen.Scratch, getToKeep(in.b()), getToKeep(in.c())))
	}
}
