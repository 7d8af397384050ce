package spec

import (
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

const (
	maxDifferences = 20
	maxDepth       = 1000
	shownDepth     = 3
	shownEntries   = 12
	shownRunes     = 2000
)

func isTable(value lua.LValue) bool { return lua51.TypeName(value) == "table" }

// entries ranges over a table or a collection.
func entries(L *lua.LState, table lua.LValue) iter.Seq2[lua.LValue, lua.LValue] {
	next := func(key lua.LValue) (lua.LValue, lua.LValue) {
		lua51.Charge(L, 5)
		if collection := lua51.AsCollection(table); collection != nil {
			return collection.Next(L, key)
		}
		return lua51.Next(table.(*lua.LTable), key)
	}
	return func(yield func(key, value lua.LValue) bool) {
		key, value := next(lua.LNil)
		for key != lua.LNil && yield(key, value) {
			key, value = next(key)
		}
	}
}

// comparison finds where two values differ in content.
type comparison struct {
	L     *lua.LState
	seen  map[[2]lua.LValue]bool
	path  []lua.LValue
	found []string
}

// compare returns a line for each difference, with its path.
func compare(L *lua.LState, want, got lua.LValue) []string {
	c := comparison{L: L, seen: map[[2]lua.LValue]bool{}}
	c.values(want, got)
	return c.found
}

func (c *comparison) values(want, got lua.LValue) {
	switch pair := [2]lua.LValue{want, got}; {
	case len(c.found) > maxDifferences || c.seen[pair] || c.L.Equal(want, got):
	case isTable(want) && isTable(got):
		c.seen[pair] = true
		c.tables(want, got)
	case len(c.found) == maxDifferences:
		c.found = append(c.found, "and more")
	default:
		path := ""
		for _, key := range c.path {
			path += showKey(c.L, key, ".")
		}
		wanted, actual := showPair(c.L, want, got)
		c.found = append(c.found, fmt.Sprintf("%s: expected %s, got %s", strings.TrimPrefix(path, "."), wanted, actual))
	}
}

func (c *comparison) tables(want, got lua.LValue) {
	if len(c.path) >= maxDepth {
		lua51.Raise(c.L, "cannot compare tables nested over %d deep", maxDepth)
	}
	unmatched := map[lua.LValue]lua.LValue{}
	for key, value := range entries(c.L, got) {
		unmatched[key] = value
	}
	for key, value := range entries(c.L, want) {
		other, ok := unmatched[key]
		if delete(unmatched, key); !ok {
			other = lua.LNil
		}
		c.field(key, value, other)
	}
	for key, value := range entries(c.L, got) {
		if _, extra := unmatched[key]; extra {
			c.field(key, lua.LNil, value)
		}
	}
}

func (c *comparison) field(key, want, got lua.LValue) {
	c.path = append(c.path, key)
	c.values(want, got)
	c.path = c.path[:len(c.path)-1]
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w{0,80}$`)

func showKey(L *lua.LState, key lua.LValue, dot string) string {
	if name, ok := key.(lua.LString); ok && identifier.MatchString(string(name)) {
		return dot + string(name)
	}
	return "[" + showTo(L, key, 0) + "]"
}

// showPair gives all the digits of numbers that differ only past those that Lua prints.
func showPair(L *lua.LState, want, got lua.LValue) (string, string) {
	wanted, actual := show(L, want), show(L, got)
	a, isNumber := want.(lua.LNumber)
	if b, both := got.(lua.LNumber); isNumber && both && wanted == actual {
		return fmt.Sprint(float64(a)), fmt.Sprint(float64(b))
	}
	return wanted, actual
}

func show(L *lua.LState, value lua.LValue) string { return showTo(L, value, shownDepth) }

func showTo(L *lua.LState, value lua.LValue, depth int) string {
	if text, ok := value.(lua.LString); ok {
		if cut := fmt.Sprintf("%.*s", shownRunes, string(text)); len(cut) < len(text) {
			return strconv.Quote(cut) + "..."
		}
		return strconv.Quote(string(text))
	}
	if !isTable(value) {
		return lua51.ToString(L, value)
	}
	var parts []string
	for key, item := range entries(L, value) {
		if depth == 0 || len(parts) == shownEntries {
			parts = append(parts, "...")
			break
		}
		part := showTo(L, item, depth-1)
		if key != lua.LNumber(len(parts)+1) {
			part = showKey(L, key, "") + " = " + part
		}
		parts = append(parts, part)
	}
	if len(parts) == 0 {
		return "{}"
	}
	return "{ " + strings.Join(parts, ", ") + " }"
}
