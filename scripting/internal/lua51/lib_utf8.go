package lua51

import (
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
)

// newUTF8Library is the library of Lua 5.3, but refuses surrogates, as 5.4 does.
func (vm *VM) newUTF8Library() *lua.LTable {
	library := vm.newLibrary([]libraryFunction{
		{"char", utf8Char}, {"codepoint", utf8CodePoint}, {"codes", utf8Codes}, {"len", utf8Len}, {"offset", utf8Offset},
	})
	library.RawSetString("charpattern", lua.LString("[\x00-\x7F\xC2-\xF4][\x80-\xBF]*"))
	return library
}

// decodeAt returns the character at a byte offset, or a size of 0 if there is no valid one.
func decodeAt(text string, offset int) (r rune, size int) {
	if r, size = utf8.DecodeRuneInString(text[offset:]); r == utf8.RuneError && size == 1 {
		return 0, 0
	}
	return r, size
}

func checkCharacter(L *lua.LState, text string, offset int) (r rune, size int) {
	if r, size = decodeAt(text, offset); size == 0 {
		fail(L, "invalid UTF-8 code")
	}
	return r, size
}

func continues(text string, offset int) bool {
	return offset < len(text) && !utf8.RuneStart(text[offset])
}

func utf8Char(L *lua.LState) int {
	var text []byte
	Charge(L, L.GetTop())
	for i := 1; i <= L.GetTop(); i++ {
		code := checkInt(L, i)
		if code < 0 || code > utf8.MaxRune || !utf8.ValidRune(rune(code)) {
			argError(L, i, "value out of range")
		}
		text = utf8.AppendRune(text, rune(code))
	}
	return pushString(L, string(text))
}

func utf8CodePoint(L *lua.LState) int {
	text := checkString(L, 1)
	first := fromEnd(optInt(L, 2, 1), text)
	last := fromEnd(optInt(L, 3, first), text)
	if first < 1 {
		argError(L, 2, "out of range")
	}
	if last > len(text) {
		argError(L, 3, "out of range")
	}
	expectResults(L, first, last, "string slice too long")
	count := 0
	for offset := first - 1; offset < last; {
		r, size := checkCharacter(L, text, offset)
		count += pushNumber(L, r)
		offset += size
	}
	return count
}

func utf8Codes(L *lua.LState) int {
	return push(L, L.NewFunction(utf8CodesStep), lua.LString(checkString(L, 1)), lua.LNumber(0))
}

func utf8CodesStep(L *lua.LState) int {
	text, offset := checkString(L, 1), max(checkInt(L, 2), 0)
	if offset > 0 && offset <= len(text) {
		_, size := checkCharacter(L, text, offset-1)
		offset += size - 1
	}
	if offset >= len(text) {
		return 0
	}
	r, _ := checkCharacter(L, text, offset)
	return pushNumber(L, offset+1) + pushNumber(L, r)
}

func utf8Len(L *lua.LState) int {
	text := checkString(L, 1)
	first, last := fromEnd(optInt(L, 2, 1), text), fromEnd(optInt(L, 3, -1), text)
	if first < 1 || first > len(text)+1 {
		argError(L, 2, "initial position out of string")
	}
	if last > len(text) {
		argError(L, 3, "final position out of string")
	}
	Charge(L, max(last-first, 0)/4)
	count := 0
	for offset := first - 1; offset < last; count++ {
		_, size := decodeAt(text, offset)
		if size == 0 {
			return push(L, lua.LNil) + pushNumber(L, offset+1)
		}
		offset += size
	}
	return pushNumber(L, count)
}

func utf8Offset(L *lua.LState) int {
	text, n, start := checkString(L, 1), checkInt(L, 2), 1
	if n < 0 {
		start = len(text) + 1
	}
	from := fromEnd(optInt(L, 3, start), text) - 1
	if from < 0 || from > len(text) {
		argError(L, 3, "position out of range")
	}
	if n != 0 && continues(text, from) {
		fail(L, "initial position is a continuation byte")
	}
	offset, direction, steps := from, -1, -n
	if n > 0 {
		direction, steps = 1, n-1
	}
	for ; steps > 0 || offset > 0 && continues(text, offset); Charge(L, 1) {
		if offset += direction; offset < 0 || offset > len(text) {
			return push(L, lua.LNil)
		}
		if offset == 0 || !continues(text, offset) {
			steps--
		}
	}
	return pushNumber(L, offset+1)
}
