package codegen

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/syntax"
)

// Shape is what a constructor's table is expected to hold. It is only a hint.
type Shape struct {
	Items int // in its list
	// Keys are the string keys that it is likely to get, in order. All the tables of the shape share this
	// slice for as long as they get those keys, so nothing may write to it.
	Keys []lua.LValue
}

// ShapeAt returns the shape that the Bx of a NEWTABLE instruction names.
func ShapeAt(proto *lua.FunctionProto, index int) *Shape { return &infoOf(proto).shapes[index] }

// constructor is a NEWTABLE instruction whose shape may still gain keys.
type constructor struct {
	pc int
	Shape
}

func (f *function) table(e *syntax.Table) int {
	fields := e.Fields
	var rest syntax.Expr
	if last := len(fields) - 1; last >= 0 && fields[last].Key == nil && syntax.IsMultiple(fields[last].Value) {
		fields, rest = fields[:last], fields[last].Value
	}
	made := &constructor{pc: f.pc()}
	f.constructors = append(f.constructors, made)
	table := f.reserve(1)
	f.line = e.Line
	f.emitBx(lua.OP_NEWTABLE, table, 0)

	batch := 1
	for _, field := range fields {
		if field.Key != nil {
			f.keyedField(table, field, made)
			continue
		}
		made.Items++
		if f.push(field.Value) == table+lua.FieldsPerFlush {
			f.setList(table, lua.FieldsPerFlush, batch)
			batch++
		}
	}
	if rest != nil {
		f.multiple(rest, all)
		f.setList(table, 0, batch)
	} else if pending := f.free - table - 1; pending > 0 {
		f.setList(table, pending, batch)
	}
	return table
}

func (f *function) keyedField(table int, field syntax.Field, made *constructor) {
	top := f.free
	key, value := f.operand(field.Key), f.operand(field.Value)
	f.emit(f.forKey(key, lua.OP_SETTABLE, lua.OP_SETTABLEKS), table, f.use(key), f.use(value))
	f.free = top
	if name, ok := field.Key.(syntax.String); ok {
		made.Keys = append(made.Keys, f.proto.Constants[f.constant(lua.LString(name))])
	}
}

// setList stores the items that wait above the table. A count of 0 means all up to the end of a call's results.
func (f *function) setList(table, count, batch int) {
	if batch <= maxBC {
		f.emit(lua.OP_SETLIST, table, count, batch)
	} else {
		f.emit(lua.OP_SETLIST, table, count, 0)
		f.emitWord(uint32(batch))
	}
	f.free = table + 1
}

// noteBuiltIn links a new local to the first constructor in its value, as in "local self = setmetatable({}, Hero)".
func (f *function) noteBuiltIn(v *syntax.Variable, constructors []*constructor) {
	if len(constructors) == 0 {
		return
	}
	if f.builtIn == nil {
		f.builtIn = map[*syntax.Variable]*constructor{}
	}
	f.builtIn[v] = constructors[0]
}

// noteField adds the key of "self.health = 100" to the shape of the table that self was declared with.
func (f *function) noteField(target *syntax.Index) {
	const maxKeys = 32
	v, _ := target.Object.(*syntax.Variable)
	name, isName := target.Key.(syntax.String)
	if made := f.builtIn[v]; made != nil && isName && len(made.Keys) < maxKeys {
		if key := f.proto.Constants[f.constant(lua.LString(name))]; !slices.Contains(made.Keys, key) {
			made.Keys = append(made.Keys, key)
		}
	}
}

// numberShapes completes the NEWTABLE instructions. Equal shapes become one, since a file of data repeats them.
func (f *function) numberShapes() {
	numbers := map[string]int{}
	for _, made := range f.constructors {
		description := fmt.Sprintf("%d %q", made.Items, made.Keys)
		number, known := numbers[description]
		if !known && len(numbers) <= maxBx {
			number = len(numbers)
			numbers[description] = number
			f.info.shapes = append(f.info.shapes, Shape{made.Items, slices.Clip(made.Keys)})
		}
		f.proto.Code[made.pc] |= uint32(number)
	}
}
