package lua51

import (
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/number"
)

var stringFunctions = []libraryFunction{
	{"byte", stringByte}, {"char", stringChar}, {"find", stringFind}, {"format", stringFormat},
	{"gfind", stringGMatch}, {"gmatch", stringGMatch}, {"gsub", stringGSub},
	{"len", func(L *lua.LState) int { return pushNumber(L, len(checkString(L, 1))) }},
	{"lower", changeCase('A', 'Z')}, {"match", stringMatch}, {"rep", stringRep}, {"reverse", stringReverse},
	{"sub", stringSub}, {"upper", changeCase('a', 'z')},
}

func (vm *VM) newStringLibrary() *lua.LTable {
	library := vm.newLibrary(stringFunctions)
	vm.stringMeta = vm.main.state.CreateTable(0, 1)
	vm.stringMeta.RawSetString("__index", library)
	vm.main.state.SetMetatable(lua.LString(""), vm.stringMeta)
	return library
}

// fromEnd turns a negative position, which counts from the end of text, into an ordinary one.
func fromEnd(position int, text string) int {
	if position < 0 {
		return max(len(text)+position+1, 0)
	}
	return position
}

func stringByte(L *lua.LState) int {
	text := checkString(L, 1)
	first := fromEnd(optInt(L, 2, 1), text)
	last := min(fromEnd(optInt(L, 3, first), text), len(text))
	first = max(first, 1)
	n := expectResults(L, first, last, "string slice too long")
	for i := range n {
		pushNumber(L, int(text[first-1+i]))
	}
	return n
}

func stringChar(L *lua.LState) int {
	text := make([]byte, L.GetTop())
	Charge(L, len(text))
	for i := range text {
		code := checkInt(L, i+1)
		if code < 0 || code > math.MaxUint8 {
			argError(L, i+1, "invalid value")
		}
		text[i] = byte(code)
	}
	return pushString(L, string(text))
}

func changeCase(first, last byte) lua.LGFunction {
	return func(L *lua.LState) int {
		text := []byte(checkString(L, 1))
		Charge(L, len(text)/8)
		for i, c := range text {
			if c >= first && c <= last {
				text[i] ^= 'a' - 'A'
			}
		}
		return pushString(L, string(text))
	}
}

func stringRep(L *lua.LState) int {
	vm, text, count := Of(L), checkString(L, 1), checkInt(L, 2)
	if count <= 0 || text == "" {
		return pushString(L, "")
	}
	vm.checkStringSize(int(min(float64(len(text))*float64(count), math.MaxInt/2)))
	return push(L, lua.LString(strings.Repeat(text, count)))
}

func stringReverse(L *lua.LState) int {
	text := []byte(checkString(L, 1))
	Charge(L, len(text)/8)
	slices.Reverse(text)
	return pushString(L, string(text))
}

func stringSub(L *lua.LState) int {
	text := checkString(L, 1)
	first, last := max(fromEnd(checkInt(L, 2), text), 1), min(fromEnd(optInt(L, 3, -1), text), len(text))
	if first > last {
		return pushString(L, "")
	}
	Of(L).Allocate(stringBytes + last - first + 1)
	return push(L, substring(text, first-1, last))
}

// substring copies a small part of a large text, which it would otherwise keep alive.
func substring(text string, start, end int) lua.LValue {
	const large = 4096
	if len(text) > large && end-start < large/8 {
		return lua.LString(strings.Clone(text[start:end]))
	}
	return lua.LString(text[start:end])
}

func stringFormat(L *lua.LState) int {
	format, result := checkString(L, 1), builder{vm: Of(L)}
	for arg := 2; ; {
		literal, rest, found := strings.Cut(format, "%")
		if result.add(literal); !found {
			return push(L, result.value())
		}
		if format, found = strings.CutPrefix(rest, "%"); found {
			result.add("%")
			continue
		}
		if arg > L.GetTop() {
			argError(L, arg, "no value")
		}
		var spec number.Spec
		spec, format = scanSpec(L, rest)
		formatArgument(L, &result, spec, arg)
		arg++
	}
}

func scanSpec(L *lua.LState, format string) (spec number.Spec, rest string) {
	const flags = "-+ #0"
	rest = strings.TrimLeft(format, flags)
	if spec.Flags = format[:len(format)-len(rest)]; len(spec.Flags) > len(flags) {
		fail(L, "invalid format (repeated flags)")
	}
	scanDigits := func() (n int) {
		for digits := 0; rest != "" && rest[0] >= '0' && rest[0] <= '9'; digits++ {
			if digits == 2 {
				fail(L, "invalid format (width or precision too long)")
			}
			n, rest = n*10+int(rest[0]-'0'), rest[1:]
		}
		return n
	}
	spec.Width, spec.Precision = scanDigits(), number.NoPrecision
	if strings.HasPrefix(rest, ".") {
		rest = rest[1:]
		spec.Precision = scanDigits()
	}
	if rest == "" {
		fail(L, "invalid option '%%' to 'format'")
	}
	spec.Verb = rest[0]
	return spec, rest[1:]
}

func formatArgument(L *lua.LState, result *builder, spec number.Spec, arg int) {
	Charge(L, 8)
	switch spec.Verb {
	case 'c':
		result.add(spec.Pad(string([]byte{byte(checkInt(L, arg))})))
	case 'd', 'i', 'o', 'u', 'x', 'X':
		result.add(spec.Integer(checkNumber(L, arg)))
	case 'e', 'E', 'f', 'g', 'G':
		result.add(spec.Float(checkNumber(L, arg)))
	case 'q':
		addQuoted(result, checkString(L, arg))
	case 's':
		if value := L.Get(arg); value.Type() != lua.LTString && !isNil(metafield(L, value, "__tostring")) {
			L.Replace(arg, lua.LString(ToString(L, value)))
		}
		text := checkString(L, arg)
		if spec.Precision != number.NoPrecision {
			text = text[:min(len(text), spec.Precision)]
		}
		result.add(spec.Pad(text))
	default:
		fail(L, "invalid option '%%%s' to 'format'", []byte{spec.Verb})
	}
}

var quotedEscapes = map[byte]string{'"': `\"`, '\\': `\\`, '\n': "\\\n", '\r': `\r`, 0: `\000`}

func addQuoted(result *builder, text string) {
	result.add(`"`)
	for {
		i := strings.IndexAny(text, "\"\\\n\r\x00")
		if i < 0 {
			break
		}
		result.add(text[:i])
		result.add(quotedEscapes[text[i]])
		text = text[i+1:]
	}
	result.add(text)
	result.add(`"`)
}
