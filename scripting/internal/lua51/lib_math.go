package lua51

import (
	"math"
	"math/rand/v2"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/number"
)

const radiansPerDegree = float64(math.Pi) / 180

var mathFunctions = []libraryFunction{
	{"abs", unary(math.Abs)}, {"acos", unary(math.Acos)}, {"asin", unary(math.Asin)}, {"atan", unary(math.Atan)},
	{"atan2", binary(math.Atan2)}, {"ceil", unary(math.Ceil)}, {"cos", unary(math.Cos)}, {"cosh", unary(math.Cosh)},
	{"deg", unary(func(x float64) float64 { return x / radiansPerDegree })},
	{"exp", unary(number.Exp)}, {"floor", unary(math.Floor)}, {"fmod", binary(math.Mod)},
	{"frexp", mathFrexp}, {"ldexp", mathLdexp}, {"log", unary(number.Log)}, {"log10", unary(number.Log10)},
	{"max", extreme(func(a, b float64) bool { return a > b })},
	{"min", extreme(func(a, b float64) bool { return a < b })},
	{"mod", binary(math.Mod)}, {"modf", mathModf}, {"pow", binary(number.Pow)},
	{"rad", unary(func(x float64) float64 { return x * radiansPerDegree })},
	{"random", mathRandom}, {"randomseed", mathRandomSeed},
	{"sin", unary(math.Sin)}, {"sinh", unary(math.Sinh)}, {"sqrt", unary(math.Sqrt)},
	{"tan", unary(math.Tan)}, {"tanh", unary(math.Tanh)},
}

func (vm *VM) newMathLibrary() *lua.LTable {
	library := vm.newLibrary(mathFunctions)
	library.RawSetString("huge", lua.LNumber(math.Inf(1)))
	library.RawSetString("pi", lua.LNumber(math.Pi))
	vm.seedRandom(vm.options.Seed)
	return library
}

func unary(f func(float64) float64) lua.LGFunction {
	return func(L *lua.LState) int { return pushNumber(L, f(checkNumber(L, 1))) }
}

func binary(f func(a, b float64) float64) lua.LGFunction {
	return func(L *lua.LState) int { return pushNumber(L, f(checkNumber(L, 1), checkNumber(L, 2))) }
}

func extreme(beats func(a, b float64) bool) lua.LGFunction {
	return func(L *lua.LState) int {
		best := checkNumber(L, 1)
		for i, count := 2, len(threadOf(L).stack()); i <= count; i++ {
			if n := checkNumber(L, i); beats(n, best) {
				best = n
			}
		}
		return pushNumber(L, best)
	}
}

func mathFrexp(L *lua.LState) int {
	fraction, exponent := math.Frexp(checkNumber(L, 1))
	return pushNumber(L, fraction) + pushNumber(L, exponent)
}

func mathLdexp(L *lua.LState) int {
	return pushNumber(L, math.Ldexp(checkNumber(L, 1), checkInt(L, 2)))
}

func mathModf(L *lua.LState) int {
	n := checkNumber(L, 1)
	whole, fraction := math.Modf(n)
	if math.IsInf(n, 0) {
		fraction = math.Copysign(0, n)
	}
	return pushNumber(L, whole) + pushNumber(L, fraction)
}

func mathRandom(L *lua.LState) int {
	const precision = 53
	share := float64(Of(L).random.Uint64()>>(64-precision)) / (1 << precision)
	low, high := 1, 0
	switch L.GetTop() {
	case 0:
		return pushNumber(L, share)
	case 1:
		high = checkInt(L, 1)
	case 2:
		low, high = checkInt(L, 1), checkInt(L, 2)
	default:
		fail(L, "wrong number of arguments")
	}
	if low > high {
		argError(L, L.GetTop(), "interval is empty")
	}
	return pushNumber(L, low+int(share*float64(high-low+1)))
}

// Random draws from the generator of math.random.
func (vm *VM) Random() uint64 { return vm.random.Uint64() }

func mathRandomSeed(L *lua.LState) int {
	Of(L).seedRandom(int64(checkInt(L, 1)))
	return 0
}

func (vm *VM) seedRandom(seed int64) {
	const stream = 0x9e3779b97f4a7c15
	vm.random = rand.NewPCG(uint64(seed), stream)
}
