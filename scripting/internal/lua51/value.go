package lua51

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/number"
)

// FormatNumber writes n as tostring does. LNumber's own String method does not.
func FormatNumber(n float64) string { return number.Format(n) }

// smallNumbers are boxed once, so a table that keeps one does not hold on to a slab of the Boxer.
var smallNumbers = func() (numbers [128]lua.LValue) {
	for i := range numbers {
		numbers[i] = lua.LNumber(i)
	}
	return numbers
}()

// Number returns n as a value, for less than a conversion costs. It turns -0 into 0.
func (vm *VM) Number(n float64) lua.LValue {
	if i := int(n); uint(i) < uint(len(smallNumbers)) && float64(i) == n {
		return smallNumbers[i]
	}
	return vm.numbers.Box(n)
}

// ToString is Lua's tostring. It may run a __tostring method, so call it from a Go function.
func ToString(L *lua.LState, value lua.LValue) string {
	text, ok := asString(toStringValue(L, value))
	if !ok {
		Raise(L, "'__tostring' must return a string")
	}
	return text
}

func toStringValue(L *lua.LState, value lua.LValue) lua.LValue {
	if method := metafield(L, value, "__tostring"); method != lua.LNil {
		return call1(L, method, value)
	}
	switch v := value.(type) {
	case lua.LString:
		return value
	case lua.LNumber:
		return lua.LString(number.Format(float64(v)))
	}
	if addressOf(value) != nil {
		return lua.LString(Of(L).nameOf(value))
	}
	return lua.LString(value.String())
}

// TypeName is Lua's type, for which a Collection is a "table".
func TypeName(value lua.LValue) string {
	if AsCollection(value) != nil {
		return "table"
	}
	return value.Type().String()
}

// asString accepts what Lua takes for a string: a string or a number.
func asString(value lua.LValue) (string, bool) {
	switch v := value.(type) {
	case lua.LString:
		return string(v), true
	case lua.LNumber:
		return number.Format(float64(v)), true
	}
	return "", false
}

// asNumber accepts what Lua takes for a number: a number or a string that spells one.
func asNumber(value lua.LValue) (float64, bool) {
	switch v := value.(type) {
	case lua.LNumber:
		return float64(v), true
	case lua.LString:
		return number.Parse(string(v))
	}
	return 0, false
}

// metatable ignores __metatable. Of the types that share a metatable, only strings have one.
func metatable(L *lua.LState, value lua.LValue) *lua.LTable {
	var meta lua.LValue
	switch v := value.(type) {
	case *lua.LTable:
		meta = v.Metatable
	case *lua.LUserData:
		meta = v.Metatable
	case lua.LString:
		return Of(L).stringMeta
	}
	table, _ := meta.(*lua.LTable)
	return table
}

func metafield(L *lua.LState, value lua.LValue, name string) lua.LValue {
	if meta := metatable(L, value); meta != nil {
		return meta.RawGetString(name)
	}
	return lua.LNil
}
