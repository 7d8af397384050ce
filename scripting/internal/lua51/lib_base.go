package lua51

import (
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/number"
)

func (vm *VM) openBaseLibrary() *lua.LTable {
	globals := vm.Globals()
	vm.builtIns.ipairsStep = vm.main.state.NewFunction(ipairsStep)
	vm.builtIns.pairsStep = vm.main.state.NewFunction(baseNext)
	vm.install(globals, []libraryFunction{
		{"assert", baseAssert}, {"collectgarbage", baseCollectGarbage}, {"error", baseError},
		{"gcinfo", func(L *lua.LState) int { return pushNumber(L, vm.count()>>10) }},
		{"getfenv", baseGetFenv}, {"getmetatable", baseGetMetatable},
		{"ipairs", startIteration(vm.builtIns.ipairsStep, lua.LNumber(0))},
		{"load", baseLoad}, {"loadstring", baseLoadString}, {"module", baseModule},
		{"newproxy", baseNewProxy}, {"next", baseNext},
		{"pairs", startIteration(vm.builtIns.pairsStep, lua.LNil)},
		{"pcall", basePcall}, {"print", basePrint},
		{"rawequal", baseRawEqual}, {"rawget", baseRawGet}, {"rawset", baseRawSet}, {"require", baseRequire},
		{"select", baseSelect}, {"setfenv", baseSetFenv}, {"setmetatable", baseSetMetatable},
		{"tonumber", baseToNumber}, {"tostring", baseToString}, {"type", baseType},
		{"unpack", baseUnpack}, {"xpcall", baseXpcall},
	})
	globals.RawSetString("_VERSION", lua.LString("Lua 5.1"))
	vm.pcall = globals.RawGetString("pcall").(*lua.LFunction)
	vm.xpcall = globals.RawGetString("xpcall").(*lua.LFunction)
	return globals
}

func baseAssert(L *lua.LState) int {
	if lua.LVIsFalse(checkAny(L, 1)) {
		message := optString(L, 2, "assertion failed!")
		Of(L).checkStringSize(len(message))
		fail(L, "%s", message)
	}
	return L.GetTop()
}

func baseError(L *lua.LState) int {
	value, level := L.Get(1), optInt(L, 2, 1)
	if text, ok := asString(value); ok && level > 0 {
		Of(L).checkStringSize(len(text))
		frame, _ := threadOf(L).level(level)
		value = lua.LString(position(frame) + text)
	}
	throw(value)
	return 0
}

func baseGetMetatable(L *lua.LState) int {
	meta := metatable(L, checkAny(L, 1))
	if meta == nil {
		return push(L, lua.LNil)
	}
	if mask := meta.RawGetString("__metatable"); !isNil(mask) {
		return push(L, mask)
	}
	return push(L, meta)
}

func baseSetMetatable(L *lua.LState) int {
	table, meta := checkTable(L, 1), L.Get(2)
	if L.GetTop() < 2 || !isNil(meta) && meta.Type() != lua.LTTable {
		argError(L, 2, "nil or table expected")
	}
	if !isNil(metafield(L, table, "__metatable")) {
		fail(L, "cannot change a protected metatable")
	}
	if w := Of(L).recorder; w != nil {
		w.BeforeSetMetatable(table)
	}
	table.Metatable = meta
	return push(L, table)
}

// proxy is the Value of a userdata made by newproxy.
type proxy struct{}

func baseNewProxy(L *lua.LState) int {
	Of(L).Allocate(UserdataBytes)
	userdata := L.NewUserData()
	userdata.Value = proxy{}
	if model, ok := L.Get(1).(*lua.LUserData); ok && model.Value == (proxy{}) && !isNil(model.Metatable) {
		userdata.Metatable = model.Metatable
	} else if L.Get(1) == lua.LTrue {
		userdata.Metatable = L.CreateTable(0, 1)
	} else if L.ToBool(1) {
		argError(L, 1, "boolean or proxy expected")
	}
	return push(L, userdata)
}

func startIteration(step *lua.LFunction, start lua.LValue) lua.LGFunction {
	return func(L *lua.LState) int {
		checkCollection(L, 1)
		return push(L, step, L.Get(1), start)
	}
}

func ipairsStep(L *lua.LState) int {
	index := checkInt(L, 2) + 1
	value := getAt(L, checkCollection(L, 1), index)
	if isNil(value) {
		return 0
	}
	return pushNumber(L, index) + push(L, value)
}

func baseNext(L *lua.LState) int {
	key, value := checkCollection(L, 1).Next(L, L.Get(2))
	if isNil(key) {
		return push(L, lua.LNil)
	}
	return push(L, key, value)
}

func basePrint(L *lua.LState) int {
	const cost = 500
	vm := Of(L)
	vm.charge(cost)
	line, tostring := builder{vm: vm}, L.Env.RawGetString("tostring")
	for i := 1; i <= L.GetTop(); i++ {
		value := L.Get(i)
		if !isNil(tostring) {
			value = call1(L, tostring, value)
		} else {
			value = toStringValue(L, value)
		}
		text, ok := asString(value)
		if !ok {
			fail(L, "'tostring' must return a string to 'print'")
		}
		if i > 1 {
			line.add("\t")
		}
		line.add(text)
	}
	if vm.charge(len(line.text)); vm.options.Print != nil {
		vm.Untimed(func() { vm.options.Print(string(line.text)) }) // a slow terminal or a full pipe is not the script's doing
	}
	return 0
}

func baseRawEqual(L *lua.LState) int {
	return push(L, lua.LBool(L.RawEqual(checkAny(L, 1), checkAny(L, 2))))
}

func baseRawGet(L *lua.LState) int { return push(L, checkCollection(L, 1).Get(L, checkAny(L, 2))) }

func baseRawSet(L *lua.LState) int {
	checkCollection(L, 1).Set(L, checkAny(L, 2), checkAny(L, 3))
	return push(L, L.Get(1))
}

func baseSelect(L *lua.LState) int {
	count := L.GetTop() - 1
	if text, ok := L.Get(1).(lua.LString); ok && strings.HasPrefix(string(text), "#") {
		return pushNumber(L, count)
	}
	first := checkInt(L, 1)
	if first < 0 {
		first += count + 1
	}
	if first < 1 {
		argError(L, 1, "index out of range")
	}
	return max(count-first+1, 0)
}

func baseToNumber(L *lua.LState) int {
	base := optInt(L, 2, 10)
	if base == 10 {
		if text, ok := checkAny(L, 1).(lua.LString); ok {
			Charge(L, len(text)/4)
		}
		if n, ok := asNumber(L.Get(1)); ok {
			return pushNumber(L, n)
		}
		return push(L, lua.LNil)
	}
	text := strings.ToLower(strings.Trim(checkString(L, 1), number.Space))
	if base < 2 || base > 36 {
		argError(L, 2, "base out of range")
	}
	Charge(L, len(text)/4)
	digits, negative := strings.CutPrefix(text, "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	if base == 16 {
		digits = strings.TrimPrefix(digits, "0x")
	}
	n, err := strconv.ParseUint(digits, base, 64)
	switch {
	case err != nil && n == 0:
		return push(L, lua.LNil)
	case negative && err == nil:
		n = -n // as C's strtoul does
	}
	return pushNumber(L, float64(n))
}

func baseToString(L *lua.LState) int { return push(L, toStringValue(L, checkAny(L, 1))) }

var typeNames = func() (names [lua.LTChannel + 1]lua.LValue) {
	for kind := range names {
		names[kind] = lua.LString(lua.LValueType(kind).String())
	}
	return names
}()

func baseType(L *lua.LState) int { return push(L, typeOf(checkAny(L, 1))) }

func typeOf(value lua.LValue) lua.LValue {
	if AsCollection(value) != nil {
		return typeNames[lua.LTTable]
	}
	return typeNames[value.Type()]
}

func baseUnpack(L *lua.LState) int {
	list, first := checkCollection(L, 1), optInt(L, 2, 1)
	last := optInt(L, 3, list.Len(L))
	n := expectResults(L, first, last, "too many results to unpack")
	for i := range n {
		L.Push(getAt(L, list, first+i))
	}
	return n
}
