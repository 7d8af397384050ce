package codegen

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
	"github.com/gamehost/gamehost/scripting/internal/lua51/syntax"
)

// all asks for every value of a call or of "...".
const all = -1

var (
	arithmetic = map[string]int{"+": lua.OP_ADD, "-": lua.OP_SUB, "*": lua.OP_MUL, "/": lua.OP_DIV, "%": lua.OP_MOD, "^": lua.OP_POW}
	unary      = map[string]int{"-": lua.OP_UNM, "not": lua.OP_NOT, "#": lua.OP_LEN}
)

func constantValue(e syntax.Expr) (lua.LValue, bool) {
	switch e := e.(type) {
	case syntax.Nil:
		return lua.LNil, true
	case syntax.Bool:
		return lua.LBool(e), true
	case syntax.Number:
		return lua.LNumber(e), true
	case syntax.String:
		return lua.LString(e), true
	}
	return nil, false
}

// simplify drops the constant from "true and e" and "nil or e". The result stands for one value.
func simplify(e syntax.Expr) syntax.Expr {
	for {
		binary, ok := e.(*syntax.Binary)
		if !ok || binary.Op != "and" && binary.Op != "or" {
			return e
		}
		if left, ok := constantValue(binary.Left); !ok || lua.LVAsBool(left) != (binary.Op == "and") {
			return e
		}
		e = binary.Right
	}
}

func (f *function) descend() {
	if f.depth++; f.depth > syntax.MaxChain {
		f.fail(syntax.ChainTooLong)
	}
}

// push evaluates e into a new register.
func (f *function) push(e syntax.Expr) int {
	f.evaluate(e, f.free)
	return f.reserve(1)
}

// pushList evaluates a list into new registers, cut or padded to want values. It returns how many it
// pushed, which is all if want is and the list ends in a call or "...".
func (f *function) pushList(list []syntax.Expr, want int) int {
	first := f.free
	for i, e := range list {
		if i < len(list)-1 || !syntax.IsMultiple(e) {
			f.push(e)
		} else if want == all {
			f.multiple(e, all)
			return all
		} else {
			f.multiple(e, max(want-i, 0))
			f.reserve(max(want-i, 0))
		}
	}
	if want == all {
		return len(list)
	}
	if missing := first + want - f.free; missing > 0 {
		f.emit(lua.OP_LOADNIL, f.reserve(missing), first+want-1, 0)
	}
	f.free = first + want
	return want
}

// multiple leaves want values of a call or of "..." from the first free register up, without taking them.
func (f *function) multiple(e syntax.Expr, want int) {
	if call, ok := e.(*syntax.Call); ok {
		f.call(lua.OP_CALL, call, want)
	} else {
		f.emit(lua.OP_VARARG, f.free, want+1, 0)
	}
}

// evaluate puts one value of e in target: a local's register, or the first free one, which it does not take.
func (f *function) evaluate(e syntax.Expr, target int) {
	f.descend()
	top := f.free
	result := f.compute(simplify(e), target)
	if result != target {
		f.emit(lua.OP_MOVE, target, result, 0)
	}
	f.free = top
	f.depth--
}

// compute returns the register that holds e. That is target only if a last instruction can write it,
// since e may read the variable that it is assigned to.
func (f *function) compute(e syntax.Expr, target int) int {
	top := f.free
	switch e := e.(type) {
	case *syntax.Variable:
		f.load(e, target)
	case *syntax.Global:
		f.line = e.Line
		f.emitBx(lua.OP_GETGLOBAL, target, f.constant(lua.LString(e.Name)))
	case *syntax.Index:
		object, key := f.inRegister(e.Object), f.scratchOperand(e.Key)
		f.line = e.Line
		f.emit(f.forKey(key, lua.OP_GETTABLE, lua.OP_GETTABLEKS), target, f.use(object), f.use(key))
		f.name(0, f.nameOf(e.Object))
	case *syntax.Function:
		f.closure(e, target)
	case *syntax.Single:
		return f.compute(e.Inner, target)
	case *syntax.Call, syntax.Varargs:
		f.multiple(e, 1)
		return top
	case *syntax.Table:
		return f.table(e)
	case *syntax.Unary:
		return f.unary(e, target)
	case *syntax.Binary:
		return f.binary(e, target)
	default:
		value, _ := constantValue(e)
		f.emitBx(lua.OP_LOADK, target, f.constant(value))
	}
	return target
}

// operand is a register or a constant that an instruction is going to read.
type operand struct {
	code int
	// late is a local to copy into the register at the last moment. PUC Lua reads a local operand in
	// place, so in "n + bump()" it sees what bump did to n; a copy must see the same.
	late *syntax.Variable
}

func (f *function) operand(e syntax.Expr) operand {
	if value, ok := constantValue(simplify(e)); ok {
		if index := f.constant(value); index < constantBit {
			return operand{code: index | constantBit}
		}
	}
	return f.inRegister(e)
}

// Scratch is added to an arithmetic opcode whose result only one other instruction reads, and does not keep.
// In "a*b + c" the product is such a result. The loop puts it in a slot of the frame, and allocates nothing for it.
const Scratch = 32

// scratchOperand is operand for an instruction that does not keep the value.
func (f *function) scratchOperand(e syntax.Expr) operand {
	o := f.operand(e)
	// Register r has slot r % ScratchSlots, so that many temporaries in a row have slots of their own.
	if binary, ok := simplify(e).(*syntax.Binary); ok && arithmetic[binary.Op] != 0 && o.code-len(f.locals) < peek.ScratchSlots {
		f.proto.Code[f.pc()-1] += Scratch << 26
	}
	return o
}

func (f *function) inRegister(e syntax.Expr) operand {
	if v, ok := simplify(e).(*syntax.Variable); ok && f.register(v) >= 0 {
		return operand{code: f.register(v)}
	}
	if v, ok := simplify(e).(*syntax.Variable); ok && v.Owner == f.source {
		return operand{code: f.reserve(1), late: v}
	}
	return operand{code: f.push(e)}
}

// forKey chooses between an opcode for any key and the one for a key that is a constant string.
func (f *function) forKey(key operand, anyKey, constantString int) int {
	if key.code >= constantBit && f.proto.Constants[key.code-constantBit].Type() == lua.LTString {
		return constantString
	}
	return anyKey
}

func (f *function) use(o operand) int {
	if o.late != nil {
		f.load(o.late, o.code)
	}
	return o.code
}

func (f *function) unary(e *syntax.Unary, target int) int {
	value := f.use(f.inRegister(e.Operand))
	f.line = e.Line
	f.emit(unary[e.Op], target, value, 0)
	f.name(0, f.nameOf(e.Operand))
	return target
}

func (f *function) binary(e *syntax.Binary, target int) int {
	if op, ok := arithmetic[e.Op]; ok {
		left, right := f.scratchOperand(e.Left), f.scratchOperand(e.Right)
		f.line = e.Line
		f.emit(op, target, f.use(left), f.use(right))
		f.name(0, f.nameOf(e.Left))
		f.name(1, f.nameOf(e.Right))
		return target
	}
	switch top := f.free; e.Op {
	case "..":
		return f.concat(e, target)
	case "and", "or":
		f.evaluate(e.Left, top)
		done := f.test(top, e.Op == "or")
		f.evaluate(e.Right, top)
		f.land(done)
		return top
	}
	isTrue := f.compare(e, true)
	f.emit(lua.OP_LOADBOOL, target, 0, 1)
	f.land(isTrue)
	f.emit(lua.OP_LOADBOOL, target, 1, 0)
	return target
}

func concatenated(e syntax.Expr) (parts []syntax.Expr) {
	for {
		binary, ok := e.(*syntax.Binary)
		if !ok || binary.Op != ".." {
			return append(parts, e)
		}
		parts, e = append(parts, binary.Left), binary.Right
	}
}

func (f *function) concat(e *syntax.Binary, target int) int {
	first, parts := f.free, concatenated(e)
	for _, part := range parts {
		f.push(part)
	}
	f.line = e.Line
	f.emit(lua.OP_CONCAT, target, first, f.free-1)
	for i, part := range parts {
		f.name(i, f.nameOf(part))
	}
	return target
}

// call leaves want results from the first free register up, without taking them.
func (f *function) call(op int, call *syntax.Call, want int) {
	base, name, implicit := f.free, f.nameOf(call.Callee), 0
	if call.Method == "" {
		f.push(call.Callee)
	} else {
		object := f.use(f.inRegister(call.Callee))
		f.free = base
		f.reserve(2)
		key := f.operand(syntax.String(call.Method))
		f.line = call.Line
		f.emit(lua.OP_SELF, base, object, key.code)
		f.name(0, name)
		f.free, name, implicit = base+2, Name{"method", call.Method}, 1
	}
	args := f.pushList(call.Args, all)
	if args != all {
		args += implicit
	}
	f.line = call.Line
	f.emit(op, base, args+1, want+1)
	f.name(0, name)
	if name.Name != "" {
		// For the messages of gopher-lua's own argument checks, which bindings may use.
		f.proto.DbgCalls = append(f.proto.DbgCalls, lua.DbgCall{Name: name.Name, Pc: f.pc() - 1})
	}
	f.free = base
}

// branch emits code that jumps when the truth of e equals when, and returns the jumps.
func (f *function) branch(e syntax.Expr, when bool) []int {
	f.descend()
	top := f.free
	defer func() { f.free, f.depth = top, f.depth-1 }()
	if value, ok := constantValue(e); ok {
		if lua.LVAsBool(value) != when {
			return nil
		}
		return []int{f.jump(lua.OP_JMP, 0)}
	}
	switch e := e.(type) {
	case *syntax.Unary:
		if e.Op == "not" {
			return f.branch(e.Operand, !when)
		}
	case *syntax.Binary:
		switch e.Op {
		case "and", "or":
			decisive := e.Op == "or"
			early, late := f.branch(e.Left, decisive), f.branch(e.Right, when)
			if decisive == when {
				return append(early, late...)
			}
			f.land(early...)
			return late
		case "==", "~=", "<", "<=", ">", ">=":
			return []int{f.compare(e, when)}
		}
	}
	return []int{f.test(f.use(f.inRegister(e)), when)}
}

func (f *function) test(register int, when bool) int {
	f.emit(lua.OP_TEST, register, 0, flag(when))
	return f.jump(lua.OP_JMP, 0)
}

func (f *function) compare(e *syntax.Binary, when bool) int {
	left, right := f.scratchOperand(e.Left), f.scratchOperand(e.Right)
	a, b := f.use(left), f.use(right)
	switch f.line = e.Line; e.Op {
	case "==":
		f.emit(lua.OP_EQ, flag(when), a, b)
	case "~=":
		f.emit(lua.OP_EQ, flag(!when), a, b)
	case "<":
		f.emit(lua.OP_LT, flag(when), a, b)
	case "<=":
		f.emit(lua.OP_LE, flag(when), a, b)
	case ">":
		f.emit(lua.OP_LT, flag(when), b, a)
	case ">=":
		f.emit(lua.OP_LE, flag(when), b, a)
	}
	return f.jump(lua.OP_JMP, 0)
}

func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}
