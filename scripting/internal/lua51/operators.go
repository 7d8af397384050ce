package lua51

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/codegen"
	"github.com/gamehost/gamehost/scripting/internal/lua51/number"
	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

// operators are constants in compiled code, shared by all VMs. No script can get hold of one.
var operators codegen.Operators

func init() {
	operators = codegen.Operators{
		Concat:    &lua.LFunction{IsG: true, GFunction: concatOperator},
		Length:    &lua.LFunction{IsG: true, GFunction: lengthOperator},
		Modulo:    &lua.LFunction{IsG: true, GFunction: arithmeticOperator("__mod", number.Mod)},
		Power:     &lua.LFunction{IsG: true, GFunction: arithmeticOperator("__pow", number.Pow)},
		AppendAll: &lua.LFunction{IsG: true, GFunction: appendAllOperator},
	}
}

func isOperator(frame *peek.Frame) bool {
	switch frame.Fn {
	case operators.Concat, operators.Length, operators.Modulo, operators.Power, operators.AppendAll:
		return true
	}
	return false
}

func (t *thread) operandError(action string, n int) {
	caller := t.Frame().Caller
	Raise(t.state, "%s", attempt(action, t.state.Get(n), operandName(caller, n)))
}

func binaryMetamethod(L *lua.LState, a, b lua.LValue, event string) lua.LValue {
	if method := metafield(L, a, event); method != lua.LNil {
		return method
	}
	return metafield(L, b, event)
}

// concatOperator folds its arguments from the right, joining each run of strings and numbers at once.
func concatOperator(L *lua.LState) int {
	t := threadOf(L)
	for n := L.GetTop(); n > 1; {
		values, first := t.stack(), n
		for first > 0 && lua.LVCanConvToString(values[first-1]) {
			first--
		}
		if n-first >= 2 {
			L.Replace(first+1, lua.LString(t.vm.join(values[first:n])))
			n = first + 1
			continue
		}
		left, right := values[n-2], values[n-1]
		method := binaryMetamethod(L, left, right, "__concat")
		if method == lua.LNil && lua.LVCanConvToString(left) {
			t.operandError("concatenate", n)
		} else if method == lua.LNil {
			t.operandError("concatenate", n-1)
		}
		n--
		L.Replace(n, call1(L, method, left, right))
	}
	return push(L, L.Get(1))
}

func (vm *VM) join(parts []lua.LValue) string {
	const usualNumber = 8
	size := 0
	for _, part := range parts {
		if text, ok := part.(lua.LString); ok {
			size += len(text)
		} else {
			size += usualNumber
		}
	}
	vm.checkStringSize(size)
	var joined strings.Builder
	joined.Grow(size)
	for _, part := range parts {
		if text, ok := part.(lua.LString); ok {
			joined.WriteString(string(text))
		} else {
			var digits [32]byte
			joined.Write(number.Append(digits[:0], float64(part.(lua.LNumber))))
		}
	}
	return joined.String()
}

func lengthOperator(L *lua.LState) int {
	value := L.Get(1)
	switch v := value.(type) {
	case *lua.LTable:
		return pushNumber(L, Len(v))
	case lua.LString:
		return pushNumber(L, len(v))
	}
	if collection := AsCollection(value); collection != nil {
		return pushNumber(L, collection.Len(L))
	}
	method := metafield(L, value, "__len")
	if method == lua.LNil {
		threadOf(L).operandError("get length of", 1)
	}
	return push(L, call1(L, method, value, lua.LNil))
}

func arithmeticOperator(event string, operate func(a, b float64) float64) lua.LGFunction {
	return func(L *lua.LState) int {
		left, right := L.Get(1), L.Get(2)
		a, leftOK := asNumber(left)
		b, rightOK := asNumber(right)
		if leftOK && rightOK {
			return pushNumber(L, operate(a, b))
		}
		method := binaryMetamethod(L, left, right, event)
		if method == lua.LNil && leftOK {
			threadOf(L).operandError(doArithmetic, 2)
		} else if method == lua.LNil {
			threadOf(L).operandError(doArithmetic, 1)
		}
		return push(L, call1(L, method, left, right))
	}
}

// appendAllOperator sizes the list exactly, which is how Len knows to count the nils inside {...}.
func appendAllOperator(L *lua.LState) int {
	t := threadOf(L)
	args := t.stack()
	table, length, values := args[0].(*lua.LTable), int(args[1].(lua.LNumber)), args[2:]
	t.vm.charge(len(values))
	if view, size := peek.TableOf(table), length+len(values); size > cap(view.Array) && size <= arrayKeys {
		view.Array = append(make([]lua.LValue, 0, size), view.Array...)
	}
	for i, value := range values {
		table.RawSetInt(length+i+1, value)
	}
	return 0
}

// stringArithmetic is the metamethod through which strings take part in arithmetic. Without one, the VM
// would convert them by Go's rules, under which "010" is 8.
func stringArithmetic(event string, operate func(a, b float64) float64) lua.LGFunction {
	return func(L *lua.LState) int {
		left, right := L.Get(1), L.Get(2)
		if event == "__unm" {
			right = left
		}
		a, leftOK := asNumber(left)
		b, rightOK := asNumber(right)
		if leftOK && rightOK {
			return pushNumber(L, operate(a, b))
		}
		if method := metafield(L, right, event); method != lua.LNil && right.Type() != lua.LTString {
			return push(L, call1(L, method, left, right))
		}
		t := threadOf(L)
		if caller := t.Frame().Caller; caller != nil && isOperator(caller) {
			Raise(L, "%s", arithmeticError(caller.Caller, 1, left, right))
		}
		Raise(L, "%s", arithmeticError(t.Frame().Caller, 0, left, right))
		return 0
	}
}
