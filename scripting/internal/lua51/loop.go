package lua51

import (
	"runtime"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

// Shortcuts does the work of a userdata's metamethods without the cost of a call, which is most of what
// reading a property or adding two vectors takes. Each method may decline, with nil or false, and the metamethod
// then runs as usual. So a shortcut never raises an error or calls Lua, and one that declines has changed nothing.
type Shortcuts interface {
	Index(target *lua.LUserData, name string) lua.LValue
	Assign(target *lua.LUserData, name string, value lua.LValue) bool
	// Arithmetic gets lua.OP_ADD, OP_SUB or OP_MUL, and operands that are not both numbers.
	Arithmetic(opcode int, left, right lua.LValue) lua.LValue
}

type noShortcuts struct{}

func (noShortcuts) Index(*lua.LUserData, string) lua.LValue           { return nil }
func (noShortcuts) Assign(*lua.LUserData, string, lua.LValue) bool    { return false }
func (noShortcuts) Arithmetic(int, lua.LValue, lua.LValue) lua.LValue { return nil }

// SetShortcuts takes the embedder's.
func (vm *VM) SetShortcuts(shortcuts Shortcuts) { vm.shortcuts = shortcuts }

// Go calls Lua again for each metamethod and callback, and in a browser those Go calls pile up on the JavaScript
// stack, which is far smaller than Limits.CallDepth needs. Go empties that stack whenever it switches goroutines.
// So past this many calls each entry into the loop yields, and a script can go as deep there as on its server.
const deepInABrowser = 100

// loop feeds instructions to the VM's handlers. It stands in for the VM's own, to count each against the
// budget and to try the shortcuts.
func (t *thread) loop(L *lua.LState, base *peek.Frame) {
	if runtime.GOOS == "js" && t.outerDepth+t.Depth() > deepInABrowser {
		runtime.Gosched()
	}
	if t.Frame().Fn.IsG {
		t.stockLoop(L, base)
		return
	}
	for vm := t.vm; ; {
		frame := t.Frame()
		code := frame.Fn.Proto.Code[frame.NextPC]
		frame.NextPC++
		if vm.watcher != nil {
			t.observe()
		}
		if vm.fuel--; vm.fuel < 0 || vm.alarms != alarms.Load() {
			t.sample()
		}
		done := false
		switch int(code >> 26) {
		case lua.OP_GETTABLE:
			done = t.tryIndex(frame, code)
		case lua.OP_SETTABLE:
			done = t.tryAssign(frame, code)
		case lua.OP_ADD, lua.OP_SUB, lua.OP_MUL:
			done = t.tryArithmetic(frame, code)
		}
		if !done && t.Execute(code, base) {
			return
		}
	}
}

// constantBit marks an operand that names a constant, and not a register.
const constantBit = 1 << 8

func operandA(code uint32) uint32 { return code >> 18 & 0xff }
func operandB(code uint32) uint32 { return code & 0x1ff }
func operandC(code uint32) uint32 { return code >> 9 & 0x1ff }

// operand returns the register or the constant that an operand names.
func (t *thread) operand(frame *peek.Frame, operand uint32) lua.LValue {
	if operand >= constantBit {
		return frame.Fn.Proto.Constants[operand-constantBit]
	}
	return t.Register(frame.LocalBase + int(operand))
}

func (t *thread) setResult(frame *peek.Frame, code uint32, result lua.LValue) (done bool) {
	return result != nil && t.SetRegister(frame.LocalBase+int(operandA(code)), result)
}

func (t *thread) tryIndex(frame *peek.Frame, code uint32) (done bool) {
	target, isUserdata := t.operand(frame, operandB(code)).(*lua.LUserData)
	if !isUserdata {
		return false
	}
	name, isName := t.operand(frame, operandC(code)).(lua.LString)
	return isName && t.setResult(frame, code, t.vm.shortcuts.Index(target, string(name)))
}

func (t *thread) tryAssign(frame *peek.Frame, code uint32) (done bool) {
	target, isUserdata := t.operand(frame, operandA(code)).(*lua.LUserData)
	if !isUserdata {
		return false
	}
	name, isName := t.operand(frame, operandB(code)).(lua.LString)
	return isName && t.vm.shortcuts.Assign(target, string(name), t.operand(frame, operandC(code)))
}

func (t *thread) tryArithmetic(frame *peek.Frame, code uint32) (done bool) {
	opcode, left, right := int(code>>26), t.operand(frame, operandB(code)), t.operand(frame, operandC(code))
	a, leftIsNumber := left.(lua.LNumber)
	b, rightIsNumber := right.(lua.LNumber)
	switch {
	case !leftIsNumber || !rightIsNumber:
		return t.setResult(frame, code, t.vm.shortcuts.Arithmetic(opcode, left, right))
	case opcode == lua.OP_ADD:
		a += b
	case opcode == lua.OP_SUB:
		a -= b
	default:
		a *= b
	}
	return t.setResult(frame, code, t.vm.numbers.LNumber2I(a))
}
