package syntax

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gamehost/gamehost/internal/textfile"
)

// Error is a mistake in a source.
type Error struct {
	Line    int
	Message string
	// Incomplete tells that the source ended too early.
	Incomplete bool
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Catch stores an *Error that was raised by a panic. Defer it.
func Catch(err **Error) {
	switch caught := recover().(type) {
	case nil:
	case *Error:
		*err = caught
	default:
		panic(caught)
	}
}

// foreignOperators are spellings from later Luas and from other languages. None is ever valid Lua 5.1.
// Longer ones come first.
var foreignOperators = []struct{ text, advice string }{
	{"..=", "Lua has no '..=' operator; write a = a .. b"},
	{"+=", "Lua has no '+=' operator; write a = a + b"},
	{"-=", "Lua has no '-=' operator; write a = a - b"},
	{"*=", "Lua has no '*=' operator; write a = a * b"},
	{"/=", "Lua has no '/=' operator; write a = a / b"},
	{"++", "Lua has no '++' operator; write a = a + 1"},
	{"!=", "Lua has no '!=' operator; write ~="},
	{"&&", "Lua has no '&&' operator; write and"},
	{"||", "Lua has no '||' operator; write or"},
	{"//", "'//' is a Lua 5.3 operator and this is Lua 5.1; write math.floor(a / b), or -- to begin a comment"},
	{"/*", "Lua has no /* comments; write --[[ and ]]"},
	{"<<", "'<<' is a Lua 5.3 operator and this is Lua 5.1; write bit.lshift(a, n)"},
	{">>", "'>>' is a Lua 5.3 operator and this is Lua 5.1; write bit.rshift(a, n)"},
	{"::", noGoto},
	{"&", "'&' is a Lua 5.3 operator and this is Lua 5.1; write bit.band(a, b)"},
	{"|", "'|' is a Lua 5.3 operator and this is Lua 5.1; write bit.bor(a, b)"},
	{"~", "'~' is a Lua 5.3 operator and this is Lua 5.1; write bit.bxor(a, b) or bit.bnot(a)"},
	{"!", "Lua has no '!' operator; write not"},
}

// ChainTooLong is the message for an expression deeper than MaxChain.
const ChainTooLong = "expression too long: too many operations in a row"

const (
	noGoto      = "goto and labels came with Lua 5.2 and this is Lua 5.1; use if, break or return"
	noContinue  = "Lua has no 'continue'; put the rest of the loop in an if"
	noAttribute = "<const> and <close> came with Lua 5.4 and this is Lua 5.1; remove it"
)

// describeStray explains a character that begins no token.
func describeStray(source string, offset int) string {
	if advice := textfile.Lookalike(source, offset); advice != "" {
		return advice
	}
	switch r, size := utf8.DecodeRuneInString(source[offset:]); {
	case offset == 0 && strings.HasPrefix(source, "\x1bLua"):
		return "precompiled Lua cannot be loaded; use its source text"
	case r == utf8.RuneError && size == 1:
		return fmt.Sprintf("unexpected byte 0x%02X; save the file as UTF-8", source[offset])
	case r == 0:
		return "unexpected symbol near 'char(0)'; save the file as UTF-8"
	case unicode.IsLetter(r):
		return fmt.Sprintf("unexpected symbol near '%c'; names may only use A-Z, a-z, 0-9 and _", r)
	case !unicode.IsPrint(r):
		return fmt.Sprintf("unexpected symbol near 'char(%d)'", r)
	default:
		return fmt.Sprintf("unexpected symbol near '%c'", r)
	}
}

// excerpt makes source text fit in a one-line message.
func excerpt(text string) string {
	const maxBytes = 60
	if len(text) > maxBytes {
		text = text[:maxBytes] + "..."
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, strings.ToValidUTF8(text, ""))
}
