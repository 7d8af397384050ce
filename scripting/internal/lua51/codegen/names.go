package codegen

import (
	"cmp"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/syntax"
)

// Name tells where an instruction's operand came from, for error messages.
type Name struct {
	Kind string // "global", "local", "upvalue", "field", "method", or "" for no name
	Name string
}

// info rides in the last constant of each prototype, which has no other room for it.
type info struct {
	definedAs string
	text      string
	operands  []operandName // in order
	locals    []localRange  // in the order of their declarations
	shapes    []Shape
}

type operandName struct {
	pc, operand int32
	name        Name
}

func infoOf(proto *lua.FunctionProto) *info {
	if last := len(proto.Constants) - 1; last >= 0 {
		if carrier, ok := proto.Constants[last].(*lua.LUserData); ok {
			return carrier.Value.(*info)
		}
	}
	return &info{}
}

// TextOf returns the whole source that a function was compiled from.
func TextOf(proto *lua.FunctionProto) string { return infoOf(proto).text }

// DefinedAs returns the name that a function was written under, or "".
func DefinedAs(proto *lua.FunctionProto) string { return infoOf(proto).definedAs }

// OperandName names an operand of the instruction at pc. Operand 0 is what is indexed, called or on
// the left, and 1 is on the right. The parts of a concatenation count from 0.
func OperandName(proto *lua.FunctionProto, pc, operand int) Name {
	operands := infoOf(proto).operands
	i, found := slices.BinarySearchFunc(operands, pc, func(entry operandName, pc int) int {
		return cmp.Or(int(entry.pc)-pc, int(entry.operand)-operand)
	})
	if !found {
		return Name{}
	}
	return operands[i].name
}

// name records a name for an operand of the last instruction.
func (f *function) name(operand int, name Name) {
	if name.Kind != "" {
		f.info.operands = append(f.info.operands, operandName{int32(f.pc() - 1), int32(operand), name})
	}
}

func (f *function) nameOf(e syntax.Expr) Name {
	switch e := simplify(e).(type) {
	case *syntax.Global:
		return Name{"global", e.Name}
	case *syntax.Variable:
		if e.Owner == f.source {
			return Name{"local", e.Name}
		}
		return Name{"upvalue", e.Name}
	case *syntax.Index:
		if key, ok := e.Key.(syntax.String); ok {
			return Name{"field", string(key)}
		}
		return Name{"field", "?"}
	}
	return Name{}
}
