package tracer

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/debuggee"
	"github.com/gamehost/gamehost/internal/termtext"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

// Showing a value runs no Lua of the game's, not even a __tostring, so looking cannot change the match.

const (
	entriesPerPage   = 200
	entriesInPreview = 5
	maxTextLength    = 2000
	maxPreviewLength = 30
)

// slot is somewhere that holds a value. Its functions may raise errors.
type slot struct {
	name string
	get  func(*lua.LState) lua.LValue
	set  func(*lua.LState, lua.LValue)
}

func (c *call) showSlot(s slot) (shown debuggee.Value) {
	if err := c.inspect(func(L *lua.LState) { shown = c.show(L, s.get(L)) }); err != nil {
		shown.Text = "<" + plainError(err).Error() + ">"
	}
	shown.Name = s.name
	if s.set != nil {
		shown.Set = func(code string) (debuggee.Value, error) {
			err := c.assign(s, code)
			return c.showSlot(s), err
		}
	}
	return shown
}

func (c *call) show(L *lua.LState, value lua.LValue) debuggee.Value {
	shown := debuggee.Value{Type: lua51.TypeName(value), Text: describe(L, value), IsTrue: lua.LVAsBool(value)}
	shown.Printed = shown.Text
	if text, isString := value.(lua.LString); isString {
		shown.Printed = termtext.Shorten(string(text), maxTextLength)
	}
	if isTable(value) {
		shown.Children = func() []debuggee.Value { return c.showEntries(value, lua.LNil) }
	} else if own, builtIn := c.machine.MembersOf(value); len(own) > 0 || len(builtIn) > 0 {
		shown.Children = func() []debuggee.Value {
			if len(own) == 0 || len(builtIn) == 0 {
				return c.showMembers(value, append(own, builtIn...))
			}
			return append(c.showMembers(value, own), c.showGroup(value, builtIn))
		}
	}
	return shown
}

func (c *call) showMembers(object lua.LValue, names []string) (values []debuggee.Value) {
	for _, name := range names {
		values = append(values, c.showSlot(slotIn(object, lua.LString(name), name)))
	}
	return values
}

func (c *call) showGroup(object lua.LValue, builtIn []string) debuggee.Value {
	return debuggee.Value{Name: "(built in)", Children: func() []debuggee.Value { return c.showMembers(object, builtIn) }}
}

// showList shows several values as one, such as the results of a call.
func (c *call) showList(name string, values []lua.LValue) debuggee.Value {
	items, texts := make([]debuggee.Value, len(values)), make([]string, len(values))
	for i, value := range values {
		items[i] = c.showSlot(slot{name: fmt.Sprintf("[%d]", i+1), get: func(*lua.LState) lua.LValue { return value }})
		texts[i] = items[i].Text
	}
	text := termtext.Shorten(strings.Join(texts, ", "), maxTextLength)
	return debuggee.Value{Name: name, Text: text, Printed: text, IsTrue: items[0].IsTrue, Children: func() []debuggee.Value { return items }}
}

// showEntries returns a page of a table's entries, from the one after a key. Its last value leads to the next page.
func (c *call) showEntries(table, after lua.LValue) (values []debuggee.Value) {
	var slots []slot
	last, hasMore := after, false
	err := c.inspect(func(L *lua.LState) {
		for key, _ := next(L, table, after); key != lua.LNil && !hasMore; key, _ = next(L, table, key) {
			if hasMore = len(slots) == entriesPerPage; !hasMore {
				slots, last = append(slots, slotIn(table, key, describeKey(L, key))), key
			}
		}
	})
	if err != nil {
		return []debuggee.Value{{Name: "(error)", Text: plainError(err).Error()}}
	}
	for _, s := range slots {
		values = append(values, c.showSlot(s))
	}
	if hasMore {
		return append(values, debuggee.Value{Name: "(more)", Children: func() []debuggee.Value { return c.showEntries(table, last) }})
	}
	if plain, isPlain := table.(*lua.LTable); isPlain && plain.Metatable != nil && plain.Metatable != lua.LNil {
		values = append(values, c.showSlot(slot{name: "(metatable)", get: func(*lua.LState) lua.LValue { return plain.Metatable }}))
	}
	return values
}

func slotIn(object, key lua.LValue, name string) slot {
	get := func(L *lua.LState) lua.LValue {
		if table, isPlain := object.(*lua.LTable); isPlain {
			return table.RawGet(key)
		}
		return lua51.Index(L, object, key)
	}
	return slot{name, get, func(L *lua.LState, value lua.LValue) { lua51.SetIndex(L, object, key, value) }}
}

// isTable holds for a List, a Map and a Struct too.
func isTable(value lua.LValue) bool { return lua51.TypeName(value) == "table" }

func next(L *lua.LState, table, key lua.LValue) (nextKey, value lua.LValue) {
	if collection := lua51.AsCollection(table); collection != nil {
		return collection.Next(L, key)
	}
	return lua51.Next(table.(*lua.LTable), key)
}

func describe(L *lua.LState, value lua.LValue) string {
	if isTable(value) {
		return preview(L, value)
	}
	switch v := value.(type) {
	case lua.LString:
		return strconv.Quote(termtext.Shorten(string(v), maxTextLength))
	case *lua.LFunction:
		if v.IsG {
			return "function (built in)"
		}
		return fmt.Sprintf("function at %s:%d", v.Proto.SourceName, v.Proto.LineDefined)
	case *lua.LState:
		return "coroutine"
	case *lua.LUserData:
		if machine.IsDestroyed(value) {
			return machine.Describe(value) + " (destroyed)"
		}
		if method, has := L.GetMetaField(value, "__tostring").(*lua.LFunction); has && method.IsG {
			return lua51.ToString(L, value)
		}
	}
	return machine.Describe(value)
}

// preview gives a table's first entries, as in {10, 20, name = "Ann", …}.
func preview(L *lua.LState, table lua.LValue) string {
	var parts []string
	for key, value := next(L, table, lua.LNil); key != lua.LNil; key, value = next(L, table, key) {
		if len(parts) == entriesInPreview {
			parts = append(parts, "…")
			break
		}
		part := describeBriefly(L, value)
		if key != lua.LNumber(len(parts)+1) {
			part = describeKey(L, key) + " = " + part
		}
		parts = append(parts, part)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func describeBriefly(L *lua.LState, value lua.LValue) string {
	switch {
	case isTable(value):
		return "{…}"
	case value.Type() == lua.LTFunction:
		return "function"
	}
	return termtext.Shorten(describe(L, value), maxPreviewLength)
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w{0,199}$`)

func describeKey(L *lua.LState, key lua.LValue) string {
	if name, isString := key.(lua.LString); isString && identifier.MatchString(string(name)) {
		return string(name)
	}
	if isTable(key) {
		return "[{…}]" // a preview could lead back to the table that has this key
	}
	return "[" + describe(L, key) + "]"
}
