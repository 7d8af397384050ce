package lua51

import (
	"math"

	lua "github.com/yuin/gopher-lua"
)

// builtIns are the library's functions that the loop knows by sight, and runs without a call. It compares the
// functions themselves, so a script may rename or replace any of them.
type builtIns struct {
	floor, sqrt, abs, min, max, typeOf *lua.LFunction
	// The iterators that ipairs and pairs return, and next.
	ipairsStep, pairsStep, next *lua.LFunction
}

// findBuiltIns runs once the libraries are open.
func (vm *VM) findBuiltIns() {
	find := func(library, name string) *lua.LFunction {
		return vm.loaded.RawGetString(library).(*lua.LTable).RawGetString(name).(*lua.LFunction)
	}
	b := &vm.builtIns
	b.floor, b.sqrt, b.abs = find("math", "floor"), find("math", "sqrt"), find("math", "abs")
	b.min, b.max = find("math", "min"), find("math", "max")
	b.typeOf, b.next = find("_G", "type"), find("_G", "next")
}

// tryBuiltIn does the call instruction in, of the function in register base, if that is one of the builtIns with
// its usual arguments, and the caller wants its one result.
func (t *thread) tryBuiltIn(fn *lua.LFunction, base int, in instruction) (done bool) {
	if results := in.c() - 1; results != 1 && results != lua.MultRet {
		return false
	}
	registers := t.AllRegisters()[base:]
	var result lua.LValue
	switch t.countValues(base, in.b()) - 1 {
	case 1:
		result = t.vm.tryOneArgument(fn, registers[1])
	case 2:
		result = t.vm.tryTwoArguments(fn, registers[1], registers[2])
	}
	if result == nil {
		return false
	}
	registers[0] = result
	t.valuesEnd = base + 1
	return true
}

func (vm *VM) tryOneArgument(fn *lua.LFunction, arg lua.LValue) lua.LValue {
	n, isNumber := arg.(lua.LNumber)
	switch b := &vm.builtIns; {
	case fn == b.typeOf:
		return typeOf(arg)
	case !isNumber:
		return nil
	case fn == b.floor:
		return vm.Number(math.Floor(float64(n)))
	case fn == b.sqrt:
		return vm.Number(math.Sqrt(float64(n)))
	case fn == b.abs:
		return vm.Number(math.Abs(float64(n)))
	}
	return nil
}

func (vm *VM) tryTwoArguments(fn *lua.LFunction, first, second lua.LValue) lua.LValue {
	x, y, areNumbers := twoNumbers(first, second)
	switch b := &vm.builtIns; {
	case !areNumbers || fn != b.min && fn != b.max:
		return nil
	case fn == b.min && y < x, fn == b.max && y > x:
		return vm.Number(y)
	}
	return vm.Number(x)
}
