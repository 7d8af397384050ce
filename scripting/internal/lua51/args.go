package lua51

import (
	"cmp"
	"fmt"
	"math"

	lua "github.com/yuin/gopher-lua"
)

// The library checks its arguments here, since gopher-lua's checks convert and complain differently.

// fail is Raise as PUC Lua's library does it, with no place when the caller is a Go function such as pcall.
func fail(L *lua.LState, format string, args ...any) {
	caller, _ := threadOf(L).level(1)
	throw(lua.LString(position(caller) + fmt.Sprintf(format, args...)))
}

func argError(L *lua.LState, n int, problem string) {
	called := calledAs(threadOf(L).Frame())
	if called.Kind == "method" {
		if n--; n == 0 {
			fail(L, "calling '%s' on bad self (%s)", called.Name, problem)
		}
	}
	fail(L, "bad argument #%d to '%s' (%s)", n, cmp.Or(called.Name, "?"), problem)
}

func typeError(L *lua.LState, n int, expected string) {
	got := "no value"
	if n <= L.GetTop() {
		got = TypeName(L.Get(n))
	}
	argError(L, n, expected+" expected, got "+got)
}

// Arg is L.Get for an argument of the running Go function, counted from 1. It is quicker.
func Arg(L *lua.LState, n int) lua.LValue {
	t := threadOf(L)
	if at := t.Frame().LocalBase + n - 1; at < t.Top() {
		return t.AllRegisters()[at]
	}
	return lua.LNil
}

func checkAny(L *lua.LState, n int) lua.LValue {
	args := threadOf(L).stack()
	if n > len(args) {
		argError(L, n, "value expected")
	}
	return args[n-1]
}

func checkNumber(L *lua.LState, n int) float64 {
	if value, ok := Arg(L, n).(lua.LNumber); ok {
		return float64(value)
	}
	value, ok := asNumber(Arg(L, n))
	if !ok {
		typeError(L, n, "number")
	}
	return value
}

// checkInt drops the fraction, and clamps so that sums of a few results cannot overflow.
func checkInt(L *lua.LState, n int) int {
	const limit = min(1<<53, math.MaxInt/4)
	value := checkNumber(L, n)
	switch {
	case value > limit:
		return limit
	case value > -limit:
		return int(value)
	}
	return -limit // for NaN too
}

func optInt(L *lua.LState, n, fallback int) int {
	if isNil(Arg(L, n)) {
		return fallback
	}
	return checkInt(L, n)
}

func checkString(L *lua.LState, n int) string {
	value, ok := asString(Arg(L, n))
	if !ok {
		typeError(L, n, "string")
	}
	return value
}

func optString(L *lua.LState, n int, fallback string) string {
	if isNil(Arg(L, n)) {
		return fallback
	}
	return checkString(L, n)
}

func checkTable(L *lua.LState, n int) *lua.LTable {
	table, ok := Arg(L, n).(*lua.LTable)
	if !ok {
		if AsCollection(L.Get(n)) != nil {
			argError(L, n, "plain table expected, got a property's collection")
		}
		typeError(L, n, "table")
	}
	return table
}

func checkFunction(L *lua.LState, n int) *lua.LFunction {
	fn, ok := Arg(L, n).(*lua.LFunction)
	if !ok {
		typeError(L, n, "function")
	}
	return fn
}

// push returns values from a Go function: `return push(L, a, b)`.
func push(L *lua.LState, values ...lua.LValue) int {
	t := threadOf(L)
	for _, value := range values {
		t.push(value)
	}
	return len(values)
}

func pushString(L *lua.LState, text string) int {
	Of(L).Allocate(stringBytes + len(text))
	return push(L, lua.LString(text))
}

func pushNumber[N int | int32 | int64 | float64](L *lua.LState, n N) int {
	t := threadOf(L)
	t.push(t.vm.Number(float64(n)))
	return 1
}
