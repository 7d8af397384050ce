package codegen

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/syntax"
)

type loop struct {
	outer  *loop
	locals int // declared outside it
	breaks []int
}

// loopState stands for the three hidden locals of a for loop.
var loopState = []*syntax.Variable{{}, {}, {}}

func (f *function) statements(block syntax.Block) {
	for _, statement := range block {
		f.line = statement.Line
		f.statement(statement.Stmt)
		f.free = len(f.locals)
	}
}

// block compiles statements in a new scope that begins with the given variables.
func (f *function) block(block syntax.Block, variables ...*syntax.Variable) {
	outer := len(f.locals)
	f.reserve(len(variables))
	f.declare(variables...)
	f.statements(block)
	f.detach(outer)
	f.forget(outer)
}

func (f *function) anyCaptured(from int) bool {
	return slices.ContainsFunc(f.locals[from:], func(v *syntax.Variable) bool { return v.Captured })
}

// detach gives closures their own copies of the locals from a register up, whose scope is being left.
func (f *function) detach(from int) {
	if f.anyCaptured(from) {
		f.emit(lua.OP_CLOSE, from, 0, 0)
	}
}

func (f *function) statement(statement syntax.Stmt) {
	switch s := statement.(type) {
	case syntax.Block:
		f.block(s)
	case *syntax.Call:
		f.call(lua.OP_CALL, s, 0)
	case *syntax.Local:
		f.local(s)
	case *syntax.Assign:
		f.assign(s.Targets, s.Values)
	case *syntax.If:
		f.ifStatement(s)
	case *syntax.Return:
		f.returnStatement(s.Values)
	case syntax.Break:
		f.detach(f.loop.locals)
		f.loop.breaks = append(f.loop.breaks, f.jump(lua.OP_JMP, 0))
	default:
		f.loopStatement(s)
	}
}

func (f *function) local(s *syntax.Local) {
	switch hoisted := slices.Contains(f.upvalues, s.Variables[0]); {
	case hoisted:
		first := f.free
		f.pushList(s.Values, len(s.Variables))
		for i, v := range s.Variables {
			f.emit(lua.OP_SETUPVAL, first+i, f.upvalue(v), 0)
		}
	case s.Recursive:
		f.declare(s.Variables...)
		f.evaluate(s.Values[0], f.reserve(1))
		f.info.locals[len(f.info.locals)-1].startPC = f.pc() // until now its register held something else
	default:
		before := len(f.constructors)
		f.pushList(s.Values, len(s.Variables))
		f.declare(s.Variables...)
		f.noteBuiltIn(s.Variables[0], f.constructors[before:])
	}
}

// place is the target of an assignment, with its table and key evaluated if it has them.
type place struct {
	target      syntax.Expr
	object, key operand
}

// assign works in PUC Lua's order: tables and keys, then values, then the stores from right to left.
func (f *function) assign(targets, values []syntax.Expr) {
	places := make([]place, len(targets))
	for i, target := range targets {
		places[i] = f.place(target, targets[i+1:])
	}
	if len(targets) == 1 && len(values) == 1 {
		f.assignOne(places[0], values[0])
		return
	}
	first := f.free
	f.pushList(values, len(targets))
	for i, p := range slices.Backward(places) {
		f.store(p, first+i)
	}
}

// place evaluates a target. It copies any local that is among those stored before it, as i in "t[i], i = 1, 2".
func (f *function) place(target syntax.Expr, storedBefore []syntax.Expr) place {
	p := place{target: target}
	if index, ok := target.(*syntax.Index); ok {
		prepare := func(e syntax.Expr, usually func(syntax.Expr) operand) operand {
			if v, ok := simplify(e).(*syntax.Variable); ok && slices.Contains(storedBefore, syntax.Expr(v)) {
				return operand{code: f.push(v)}
			}
			return usually(e)
		}
		p.object, p.key = prepare(index.Object, f.inRegister), prepare(index.Key, f.operand)
	}
	return p
}

func (f *function) assignOne(p place, value syntax.Expr) {
	if v, ok := p.target.(*syntax.Variable); ok && f.register(v) >= 0 {
		f.evaluate(value, f.register(v))
	} else if _, ok := p.target.(*syntax.Index); ok {
		f.store(p, f.use(f.operand(value)))
	} else {
		f.store(p, f.use(f.inRegister(value)))
	}
}

func (f *function) store(p place, value int) {
	switch target := p.target.(type) {
	case *syntax.Variable:
		if register := f.register(target); register >= 0 {
			f.emit(lua.OP_MOVE, register, value, 0)
		} else {
			f.emit(lua.OP_SETUPVAL, value, f.upvalue(target), 0)
		}
	case *syntax.Global:
		f.line = target.Line
		f.emitBx(lua.OP_SETGLOBAL, value, f.constant(lua.LString(target.Name)))
	case *syntax.Index:
		f.line = target.Line
		f.emit(f.forKey(p.key, lua.OP_SETTABLE, lua.OP_SETTABLEKS), f.use(p.object), f.use(p.key), value)
		f.name(0, f.nameOf(target.Object))
		f.noteField(target)
	}
}

func (f *function) ifStatement(s *syntax.If) {
	var done []int
	for i, branch := range s.Branches {
		f.line = branch.Line
		next := f.branch(branch.Condition, false)
		f.block(branch.Body)
		if i < len(s.Branches)-1 || len(s.Else) > 0 {
			done = append(done, f.jump(lua.OP_JMP, 0))
		}
		f.land(next...)
	}
	f.block(s.Else)
	f.land(done...)
}

func (f *function) returnStatement(values []syntax.Expr) {
	first := f.free
	if len(values) == 1 {
		if call, ok := values[0].(*syntax.Call); ok {
			f.call(lua.OP_TAILCALL, call, all)
			f.emit(lua.OP_RETURN, first, 0, 0)
			return
		}
		if !syntax.IsMultiple(values[0]) {
			f.emit(lua.OP_RETURN, f.use(f.inRegister(values[0])), 2, 0)
			return
		}
	}
	f.emit(lua.OP_RETURN, first, f.pushList(values, all)+1, 0)
}

func (f *function) loopStatement(statement syntax.Stmt) {
	f.loop = &loop{outer: f.loop, locals: len(f.locals)}
	switch s := statement.(type) {
	case *syntax.While:
		f.whileLoop(s)
	case *syntax.Repeat:
		f.repeatLoop(s)
	case *syntax.NumericFor:
		f.numericFor(s)
	case *syntax.GenericFor:
		f.genericFor(s)
	}
	f.forget(f.loop.locals)
	f.land(f.loop.breaks...)
	f.loop = f.loop.outer
}

func (f *function) whileLoop(s *syntax.While) {
	start := f.pc()
	done := f.branch(s.Condition, false)
	f.block(s.Body)
	f.line = s.Line
	f.aim(start, f.jump(lua.OP_JMP, 0))
	f.land(done...)
}

func (f *function) repeatLoop(s *syntax.Repeat) {
	start, outer := f.pc(), len(f.locals)
	f.statements(s.Body)
	f.line = s.Line
	if !f.anyCaptured(outer) {
		f.aim(start, f.branch(s.Condition, false)...)
		return
	}
	done := f.branch(s.Condition, true)
	f.detach(outer)
	f.aim(start, f.jump(lua.OP_JMP, 0))
	f.land(done...)
	f.detach(outer)
}

func (f *function) numericFor(s *syntax.NumericFor) {
	base, line := f.free, f.line
	f.push(s.Start)
	f.push(s.Limit)
	f.push(s.Step)
	f.line = line
	f.declare(loopState...)
	enter := f.jump(lua.OP_FORPREP, base)
	f.block(s.Body, s.Variable)
	f.line = line
	f.land(enter)
	f.aim(enter+1, f.jump(lua.OP_FORLOOP, base))
}

func (f *function) genericFor(s *syntax.GenericFor) {
	base, line := f.free, f.line
	f.pushList(s.Values, len(loopState))
	f.declare(loopState...)
	f.free = f.reserve(len(loopState)) // the iterator is called on a copy of the three
	enter := f.jump(lua.OP_JMP, 0)
	f.block(s.Body, s.Variables...)
	f.line = line
	f.land(enter)
	f.emit(lua.OP_TFORLOOP, base, 0, len(s.Variables))
	f.aim(enter+1, f.jump(lua.OP_JMP, 0))
}
