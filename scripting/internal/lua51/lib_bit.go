package lua51

import (
	"fmt"
	"math"
	"math/bits"

	lua "github.com/yuin/gopher-lua"
)

// bitFunctions is the interface of Lua BitOp, which LuaJIT has built in. Results are signed 32-bit numbers.
var bitFunctions = []libraryFunction{
	{"arshift", shift(func(x uint32, n int) uint32 { return uint32(int32(x) >> n) })},
	{"band", fold(func(a, b uint32) uint32 { return a & b })},
	{"bnot", func(L *lua.LState) int { return pushNumber(L, int32(^checkBits(L, 1))) }},
	{"bor", fold(func(a, b uint32) uint32 { return a | b })},
	{"bswap", func(L *lua.LState) int { return pushNumber(L, int32(bits.ReverseBytes32(checkBits(L, 1)))) }},
	{"bxor", fold(func(a, b uint32) uint32 { return a ^ b })},
	{"lshift", shift(func(x uint32, n int) uint32 { return x << n })},
	{"rol", shift(bits.RotateLeft32)},
	{"ror", shift(func(x uint32, n int) uint32 { return bits.RotateLeft32(x, -n) })},
	{"rshift", shift(func(x uint32, n int) uint32 { return x >> n })},
	{"tobit", func(L *lua.LState) int { return pushNumber(L, int32(checkBits(L, 1))) }},
	{"tohex", bitToHex},
}

// checkBits rounds to a whole number and keeps its low 32 bits: adding 1.5 × 2^52 leaves them in the mantissa.
func checkBits(L *lua.LState, n int) uint32 {
	return uint32(math.Float64bits(checkNumber(L, n) + 3<<51))
}

func fold(combine func(a, b uint32) uint32) lua.LGFunction {
	return func(L *lua.LState) int {
		result := checkBits(L, 1)
		for i := 2; i <= L.GetTop(); i++ {
			result = combine(result, checkBits(L, i))
		}
		return pushNumber(L, int32(result))
	}
}

func shift(move func(x uint32, n int) uint32) lua.LGFunction {
	return func(L *lua.LState) int { return pushNumber(L, int32(move(checkBits(L, 1), int(checkBits(L, 2)&31)))) }
}

func bitToHex(L *lua.LState) int {
	const allDigits = 8
	value, digits, format := checkBits(L, 1), optInt(L, 2, allDigits), "%08x"
	if digits < 0 {
		digits, format = -digits, "%08X"
	}
	return pushString(L, fmt.Sprintf(format, value)[allDigits-min(digits, allDigits):])
}
