package bind

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

// Type converts between a Lua value and a T. One that is only a parameter needs no Push, and a result no Read.
type Type[T any] struct {
	Slot
	Read func(c Call, value lua.LValue) (T, error)
	Push func(c Call, value T) lua.LValue

	several []Slot
	spread  func(Call, T) int
}

// NewType makes a type that the stubs call name.
func NewType[T any](name string, read func(Call, lua.LValue) (T, error), push func(Call, T) lua.LValue) Type[T] {
	return Type[T]{Slot: Slot{Type: name}, Read: read, Push: push}
}

// Optional makes nil read as the zero T. For a result it says that there may be none.
func (t Type[T]) Optional() Type[T] {
	var zero T
	return t.Or(zero)
}

// Or makes nil read as fallback.
func (t Type[T]) Or(fallback T) Type[T] {
	read := t.Read
	t.MayBeNil = true
	t.Read = func(c Call, value lua.LValue) (T, error) {
		if value == lua.LNil {
			return fallback, nil
		}
		return read(c, value)
	}
	return t
}

// As changes only what the stubs and the reference call the type.
func (t Type[T]) As(name string) Type[T] {
	t.Type = name
	return t
}

// Convert makes a parameter's type that checks, or converts, what another has read.
func Convert[From, To any](from Type[From], convert func(Call, From) (To, error)) Type[To] {
	return Type[To]{Slot: from.Slot, Read: func(c Call, value lua.LValue) (to To, err error) {
		read, err := from.Read(c, value)
		if err != nil {
			return to, err
		}
		return convert(c, read)
	}}
}

// Expected is the error for a value of the wrong type.
func Expected(what string, got lua.LValue) error {
	return fmt.Errorf("expected %s, got %s", what, machine.Describe(got))
}

func toLua[T any](c Call, value T) lua.LValue { return c.ToLua(value) }

// The simple types.
var (
	Bool = NewType("boolean", func(_ Call, value lua.LValue) (bool, error) {
		b, ok := value.(lua.LBool)
		if !ok {
			return false, Expected("true or false", value)
		}
		return bool(b), nil
	}, func(_ Call, b bool) lua.LValue { return lua.LBool(b) })

	// Number refuses NaN.
	Number = NewType("number", readNumber, func(c Call, n float64) lua.LValue { return c.Number(n) })

	Int = NewType("integer", func(c Call, value lua.LValue) (int, error) {
		n, err := readNumber(c, value)
		if err != nil || n != math.Trunc(n) || math.Abs(n) > schema.MaxInt {
			return 0, Expected("a whole number", value)
		}
		return int(n), nil
	}, func(c Call, n int) lua.LValue { return c.Number(float64(n)) })

	String = NewType("string", func(_ Call, value lua.LValue) (string, error) {
		s, ok := value.(lua.LString)
		if !ok {
			return "", Expected("a string", value)
		}
		return string(s), nil
	}, func(_ Call, s string) lua.LValue { return lua.LString(s) })

	Vector = NewType("Vector", func(_ Call, value lua.LValue) (geom.Vector, error) {
		v, ok := machine.AsVector(value)
		if !ok {
			return v, Expected("a Vector, as in Vector(1, 0, 0)", value)
		}
		return v, nil
	}, func(_ Call, v geom.Vector) lua.LValue { return machine.Vector(v) })

	Rotator = NewType("Rotator", func(_ Call, value lua.LValue) (geom.Rotator, error) {
		r, ok := machine.AsRotator(value)
		if !ok {
			return r, Expected("a Rotator, as in Rotator(0, 90, 0)", value)
		}
		return r, nil
	}, func(_ Call, r geom.Rotator) lua.LValue { return machine.Rotator(r) })

	// Lua is any value, as it is.
	Lua = NewType("any", func(_ Call, value lua.LValue) (lua.LValue, error) { return value, nil },
		func(_ Call, value lua.LValue) lua.LValue { return value })
	// Any is one of the values that an engine.Method exchanges; see Machine.ToGo.
	Any = NewType("any", func(c Call, value lua.LValue) (any, error) { return c.ToGo(value) }, toLua)
	// Passed is a value on its way to another script, such as an event's argument; see Machine.Pass.
	Passed = NewType("any", func(c Call, value lua.LValue) (any, error) { return c.Pass(value), nil }, toLua)
	// Data is a copy of plain data; see Machine.ToData.
	Data = NewType("any", func(c Call, value lua.LValue) (any, error) { return c.ToData(value) }, toLua)
	// Values is properties and settings by name. Pass them through Call.ResolveValues once their class is known.
	Values = NewType("table<string, any>", func(c Call, value lua.LValue) (engine.Values, error) { return c.ToValues(value) }, toLua)

	// Function is a Lua function, which is an engine.Method.
	Function = NewType("function", func(c Call, value lua.LValue) (machine.Function, error) {
		fn, ok := value.(*lua.LFunction)
		if !ok {
			return machine.Function{}, Expected("a function", value)
		}
		return c.HeldFunction(fn), nil
	}, toLua)

	// Callback is a function or a method's name. The nearest object before it among the arguments,
	// the receiver included, must have that method.
	Callback = NewType("string|function", func(c Call, value lua.LValue) (engine.Method, error) {
		var owner *engine.Object
		for i := c.index - 1; i > 0 && owner == nil && c.reading == nil; i-- {
			owner, _ = machine.AsObject(c.L.Get(i)) // its own parameter has refused a destroyed one
		}
		return c.ToCallback(owner, value)
	}, nil)
)

func readNumber(_ Call, value lua.LValue) (float64, error) {
	n, ok := value.(lua.LNumber)
	switch {
	case !ok:
		return 0, Expected("a number", value)
	case math.IsNaN(float64(n)):
		return 0, errors.New("expected a number, got NaN (was something divided by zero?)")
	}
	return float64(n), nil
}

// Asset is the name of a file under assets/. A missing file is no error, but `gamehost check` warns of it.
func Asset(kind schema.AssetKind) Type[string] {
	t := String
	t.Asset = kind
	return t
}

// Enum is one of some strings, which stand for the values 0, 1, 2... of T.
func Enum[T ~uint8 | ~int](names ...string) Type[T] {
	choice := Choice(names...)
	t := Convert(choice, func(_ Call, name string) (T, error) { return T(slices.Index(names, name)), nil })
	t.Push = func(_ Call, value T) lua.LValue { return lua.LString(names[value]) }
	return t
}

// Choice is one of some strings.
func Choice(names ...string) Type[string] {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return NewType(strings.Join(quoted, "|"), func(_ Call, value lua.LValue) (string, error) {
		name, isString := value.(lua.LString)
		if !isString || !slices.Contains(names, string(name)) {
			return "", fmt.Errorf("%w%s", Expected("one of "+strings.Join(quoted, ", "), value), suggest.Hint(string(name), names))
		}
		return string(name), nil
	}, String.Push)
}
