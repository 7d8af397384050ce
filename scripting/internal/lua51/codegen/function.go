// Package codegen turns a syntax tree into bytecode for lua51's loop, in gopher-lua's encoding.
//
// gopher-lua's own compiler assigns registers wrongly for many ordinary programs, takes time quadratic in
// the number of constants, and keeps no names for error messages. Rewriting trees into shapes that it
// happens to get right cures only the faults that have been found, so it is not used at all.
//
// Locals take the low registers and temporaries are stacked above them. A call overwrites every register above
// its function, so calls are only ever placed at the top. The loop does not clear a function's registers, so
// each one is written before it is read.
package codegen

import (
	"fmt"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/syntax"
)

const (
	maxRegisters = 250
	maxUpvalues  = 255
	maxBx        = 1<<18 - 1
	maxJump      = maxBx >> 1
	maxBC        = 1<<9 - 1
	// constantBit marks an operand as the index of a constant, not a register.
	constantBit = 1 << 8
)

// Options configures Generate.
type Options struct {
	Name string
	// Text is the source, which each function keeps for debuggers.
	Text string
	// Hoist makes the file-level locals upvalues of the main function.
	Hoist bool
}

// Program is a compiled source.
type Program struct {
	Main *Compiled
	// Hoisted holds the variable of each upvalue of Main.
	Hoisted []*syntax.Variable
}

// Compiled is a function with its prototype and the functions written in it.
type Compiled struct {
	Source *syntax.Function
	Proto  *lua.FunctionProto
	Inner  []*Compiled
}

// Generate compiles a parsed source. It fails only where the source exceeds a limit of the bytecode.
func Generate(main *syntax.Function, options Options) (program Program, err *syntax.Error) {
	defer syntax.Catch(&err)
	f := newFunction(&unit{Options: options}, main)
	for _, statement := range main.Body {
		if local, ok := statement.Stmt.(*syntax.Local); ok && options.Hoist {
			f.upvalues = append(f.upvalues, local.Variables...)
		}
	}
	return Program{Main: f.compile(), Hoisted: f.upvalues}, nil
}

// unit is what the functions of one source share.
type unit struct {
	Options
	depth int
}

// function is the state of compiling one function.
type function struct {
	*unit
	source    *syntax.Function
	proto     *lua.FunctionProto
	info      *info
	inner     []*Compiled
	constants map[any]int
	upvalues  []*syntax.Variable
	locals    []*syntax.Variable // by register
	inScope   []int              // indices into info.locals
	free      int                // the first unused register
	loop      *loop
	line      int

	constructors []*constructor
	// builtIn has the constructor of each local that was declared with a new table.
	builtIn map[*syntax.Variable]*constructor
}

func newFunction(u *unit, source *syntax.Function) *function {
	return &function{
		unit: u, source: source, line: max(source.Line, 1), constants: map[any]int{},
		info:  &info{definedAs: source.Name, text: u.Text},
		proto: &lua.FunctionProto{SourceName: u.Name, LineDefined: source.Line, NumParameters: uint8(len(source.Params))},
	}
}

func (f *function) compile() *Compiled {
	if f.source.IsVararg {
		f.proto.IsVarArg = lua.VarArgIsVarArg
	}
	f.reserve(len(f.source.Params))
	f.declare(f.source.Params...)
	f.statements(f.source.Body)
	f.line = f.source.EndLine
	f.emit(lua.OP_RETURN, 0, 1, 0)
	f.forget(0)
	f.numberShapes()

	if f.source.Line != 0 {
		f.proto.LastLineDefined = f.source.EndLine
	}
	f.proto.NumUpvalues = uint8(len(f.upvalues))
	for _, v := range f.upvalues {
		f.proto.DbgUpvalues = append(f.proto.DbgUpvalues, v.Name)
	}
	f.proto.Constants = append(f.proto.Constants, &lua.LUserData{Value: f.info, Metatable: lua.LNil})
	return &Compiled{Source: f.source, Proto: f.proto, Inner: f.inner}
}

func (f *function) fail(format string, args ...any) {
	panic(&syntax.Error{Line: f.line, Message: fmt.Sprintf(format, args...)})
}

func (f *function) pc() int { return len(f.proto.Code) }

func (f *function) emitWord(word uint32) {
	f.proto.Code = append(f.proto.Code, word)
	f.proto.DbgSourcePositions = append(f.proto.DbgSourcePositions, f.line)
}

func (f *function) emit(op, a, b, c int) { f.emitBx(op, a, c<<9|b) }

func (f *function) emitBx(op, a, bx int) { f.emitWord(uint32(op)<<26 | uint32(a)<<18 | uint32(bx)) }

// jump emits an instruction whose target is set later, and returns its place.
func (f *function) jump(op, a int) int {
	f.emitBx(op, a, 0)
	return f.pc() - 1
}

func (f *function) aim(target int, jumps ...int) {
	for _, at := range jumps {
		distance := target - (at + 1)
		if distance > maxJump || distance < -maxJump {
			f.fail("control structure too long; split it into functions")
		}
		f.proto.Code[at] |= uint32(distance + maxJump)
	}
}

func (f *function) land(jumps ...int) { f.aim(f.pc(), jumps...) }

// reserve takes n registers and returns the first.
func (f *function) reserve(n int) int {
	first := f.free
	if f.free += n; f.free > maxRegisters {
		f.fail("function or expression too complex: it needs over %d values at once", maxRegisters)
	}
	// One to spare, since an expression is evaluated into the first free register before that is taken.
	f.proto.NumUsedRegisters = max(f.proto.NumUsedRegisters, uint8(f.free+1))
	return first
}

func (f *function) constant(value lua.LValue) int {
	var key any = value
	if n, ok := value.(lua.LNumber); ok {
		key = math.Float64bits(float64(n)) // 0 and -0 differ
	}
	index, known := f.constants[key]
	if !known {
		if index = len(f.proto.Constants); index > maxBx {
			f.fail("more than %d different constants in one function or file; split it", maxBx)
		}
		f.constants[key] = index
		f.proto.Constants = append(f.proto.Constants, value)
	}
	return index
}

// register returns where a variable lives, or -1 if it is an upvalue here.
func (f *function) register(v *syntax.Variable) int {
	if v.Owner != f.source {
		return -1
	}
	return slices.Index(f.locals, v)
}

func (f *function) upvalue(v *syntax.Variable) int {
	if index := slices.Index(f.upvalues, v); index >= 0 {
		return index
	}
	if len(f.upvalues) == maxUpvalues {
		f.fail("function at line %d has more than %d upvalues", f.source.Line, maxUpvalues)
	}
	f.upvalues = append(f.upvalues, v)
	return len(f.upvalues) - 1
}

func (f *function) closure(source *syntax.Function, target int) {
	inner := newFunction(f.unit, source)
	f.inner = append(f.inner, inner.compile())
	if f.line = source.Line; len(f.inner) > maxBx {
		f.fail("more than %d functions in one function or file; split it", maxBx)
	}
	f.proto.FunctionPrototypes = append(f.proto.FunctionPrototypes, inner.proto)
	f.emitBx(lua.OP_CLOSURE, target, len(f.inner)-1)
	for _, v := range inner.upvalues {
		f.load(v, 0) // after a closure, these say what it captures and are not run
	}
}

func (f *function) load(v *syntax.Variable, target int) {
	if register := f.register(v); register >= 0 {
		f.emit(lua.OP_MOVE, target, register, 0)
	} else {
		f.emit(lua.OP_GETUPVAL, target, f.upvalue(v), 0)
	}
}
