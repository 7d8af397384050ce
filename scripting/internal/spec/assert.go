package spec

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// verdict is what an assertion found. It reads "expected [not] <wanted>, got <got>".
type verdict struct {
	holds       bool
	wanted, got string
	detail      string       // replaces that sentence when a positive assertion fails
	results     []lua.LValue // returned to the spec
}

type assertion struct {
	arguments int // how many it needs; one more is the author's own message
	check     func(L *lua.LState) verdict
}

var assertions = map[string]assertion{
	"equal": {2, equal}, "equals": {2, equal},
	"same": {2, same}, "near": {3, near},
	"matches": {2, matches}, "match": {2, matches},
	"error": {1, raises}, "errors": {1, raises},
	"truthy":   is("a truthy value", lua.LVAsBool),
	"falsy":    is("a falsy value", lua.LVIsFalse),
	"true":     is("true", func(v lua.LValue) bool { return v == lua.LTrue }),
	"false":    is("false", func(v lua.LValue) bool { return v == lua.LFalse }),
	"nil":      is("nil", func(v lua.LValue) bool { return v == lua.LNil }),
	"boolean":  isType("boolean"),
	"number":   isType("number"),
	"string":   isType("string"),
	"table":    isType("table"),
	"function": isType("function"),
}

func (r *Runner) newAssert(L *lua.LState) *lua.LTable {
	plain, root := L.GetGlobal("assert"), newChain(L, assertions, false)
	root.Metatable.(*lua.LTable).RawSetString("__call", L.NewFunction(func(L *lua.LState) int {
		if L.GetTop() > 1 && lua.LVIsFalse(L.Get(2)) && L.Get(3) == lua.LNil {
			lua51.Raise(L, "assertion failed!")
		}
		L.Replace(1, plain)
		L.Call(L.GetTop()-1, lua.MultRet)
		return L.GetTop()
	}))
	root.RawSetString("spy", L.NewFunction(func(L *lua.LState) int {
		L.Push(newChain(L, r.checkSpy(L).assertions(), false))
		return 1
	}))
	return root
}

// newChain returns a table that reads words, joined by dots or underscores, until they name an
// assertion: is_not.equal, are.same, has_no_error. Calling a chain that names none is an error.
func newChain(L *lua.LState, known map[string]assertion, negated bool) *lua.LTable {
	chain := L.CreateTable(0, 1)
	chain.Metatable = L.SetFuncs(L.CreateTable(0, 2), map[string]lua.LGFunction{"__index": func(L *lua.LState) int {
		written := L.CheckString(2)
		name, negate := splitModifiers(written)
		if name == "" {
			L.Push(newChain(L, known, negated != negate))
			return 1
		}
		a, ok := known[strings.ToLower(name)]
		if !ok {
			var names []string
			for other := range maps.Keys(known) {
				names = append(names, strings.TrimSuffix(written, name)+other)
			}
			lua51.Raise(L, "there is no assertion %q%s", written, suggest.Hint(written, names))
		}
		L.Push(L.NewFunction(func(L *lua.LState) int { return a.run(L, written, negated != negate) }))
		return 1
	}})
	return chain
}

func splitModifiers(written string) (name string, negated bool) {
	for name = written; ; {
		word, rest, _ := strings.Cut(name, "_")
		if word = strings.ToLower(word); word == "not" || word == "no" {
			negated = !negated
		} else if !slices.Contains([]string{"is", "are", "was", "has", "does"}, word) {
			return name, negated
		}
		name = rest
	}
}

func (a assertion) run(L *lua.LState, name string, negated bool) int {
	// A function that returns nothing leaves the last argument out, which counts as nil.
	if L.GetTop() < a.arguments-1 {
		lua51.Raise(L, "%s needs %d arguments, got %d", name, a.arguments, L.GetTop())
	}
	note, _ := L.Get(a.arguments + 1).(lua.LString)
	v := a.check(L)
	if v.holds != negated {
		for _, result := range v.results {
			L.Push(result)
		}
		return len(v.results)
	}
	message := fmt.Sprintf("expected %s, got %s", v.wanted, v.got)
	if negated {
		message = fmt.Sprintf("did not expect %s, got %s", v.wanted, v.got)
	} else if v.detail != "" {
		message = v.detail
	}
	if note != "" && a.arguments > 0 && !strings.Contains(name, "error") {
		message = string(note) + ": " + message
	}
	lua51.Raise(L, "%s", message)
	return 0
}

func is(wanted string, holds func(lua.LValue) bool) assertion {
	return assertion{1, func(L *lua.LState) verdict {
		return verdict{holds: holds(L.Get(1)), wanted: wanted, got: show(L, L.Get(1))}
	}}
}

func isType(name string) assertion {
	return is("a "+name, func(v lua.LValue) bool { return lua51.TypeName(v) == name })
}

func equal(L *lua.LState) verdict {
	want, got := L.Get(1), L.Get(2)
	v := verdict{holds: L.Equal(want, got)}
	v.wanted, v.got = showPair(L, want, got)
	if !v.holds && isTable(want) && isTable(got) {
		v.detail = fmt.Sprintf("expected %s, got another table, %s; assert.same compares contents", v.wanted, v.got)
	}
	return v
}

func same(L *lua.LState) verdict {
	want, got := L.Get(1), L.Get(2)
	found := compare(L, want, got)
	v := verdict{holds: len(found) == 0}
	v.wanted, v.got = showPair(L, want, got)
	if !v.holds && isTable(want) && isTable(got) {
		v.detail = "the tables differ\n  " + strings.Join(found, "\n  ")
	}
	return v
}

func near(L *lua.LState) verdict {
	if L.Get(3).Type() != lua.LTNumber {
		lua51.Raise(L, "near needs a tolerance: assert.near(expected, actual, 0.01)")
	}
	want, tolerance := L.CheckNumber(1), L.CheckNumber(3)
	got, isNumber := L.Get(2).(lua.LNumber)
	return verdict{
		holds:  isNumber && (got == want || math.Abs(float64(got-want)) <= float64(tolerance)),
		wanted: show(L, want) + " ± " + show(L, tolerance), got: show(L, L.Get(2)),
	}
}

// matches takes a pattern and a text, and then string.find's start and plain.
func matches(L *lua.LState) verdict {
	pattern, text, start, plain := lua.LString(L.CheckString(1)), L.Get(2), L.Get(3), L.Get(4)
	v := verdict{wanted: "text that matches " + show(L, pattern), got: show(L, text)}
	if start.Type() != lua.LTNumber {
		start = lua.LNumber(1)
	}
	if lua.LVCanConvToString(text) {
		found, err := lua51.Of(L).Call1(L.GetField(L.GetGlobal("string"), "find"), text, pattern, start, plain)
		if err != nil {
			lua51.Throw(L, err)
		}
		v.holds = found != lua.LNil
	}
	return v
}

// raises takes a function, and optionally the whole message, without its place, or the value to expect.
func raises(L *lua.LState) verdict {
	if L.GetMetaField(L.Get(1), "__call") == lua.LNil {
		L.CheckFunction(1)
	}
	want, v := L.Get(2), verdict{wanted: "an error", got: "none"}
	if want != lua.LNil {
		v.wanted = "the error " + show(L, want)
	}
	failure, _ := lua51.Of(L).Try(L.Get(1)).(*lua51.Error) //nolint:errorlint // Try never wraps.
	if failure == nil {
		return v
	}
	if failure.Limit {
		lua51.Throw(L, failure)
	}
	v.got, v.results = show(L, failure.Value), []lua.LValue{failure.Value}
	v.holds = want == lua.LNil || want == lua.LString(failure.Message) || len(compare(L, want, failure.Value)) == 0
	return v
}
