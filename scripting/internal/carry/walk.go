package carry

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

// replaceIn passes a table's metatable, values and keys through replace, and keeps what it returns.
func replaceIn(table *lua.LTable, replace func(lua.LValue) lua.LValue) {
	view := peek.TableOf(table)
	view.Metatable = replace(view.Metatable)
	for i, value := range view.Array {
		view.Array[i] = replace(value)
	}
	for key, value := range view.Strings {
		if other := replace(value); other != value {
			view.Strings[key] = other
		}
	}
	if len(view.Others) == 0 {
		return
	}
	for _, key := range view.Order {
		if value := view.Others[key]; value != nil {
			view.Others[key] = replace(value)
			if other := replace(key); other != key {
				lua51.RawSet(table, key, lua.LNil)
				lua51.RawSet(table, other, replace(value))
			}
		}
	}
}

// Walk replaces functions wherever tables and closures hold them.
type Walk struct {
	replace  func(*lua.LFunction) *lua.LFunction
	replaced map[*lua.LFunction]*lua.LFunction
	visited  map[*lua.LTable]bool
	pending  []lua.LValue
}

// NewWalk returns a Walk that asks replace once for each Lua function that it meets. Modules sizes its tables.
func NewWalk(modules int, replace func(*lua.LFunction) *lua.LFunction) *Walk {
	const functionsEach, tablesEach = 8, 2
	return &Walk{
		replace: replace, replaced: make(map[*lua.LFunction]*lua.LFunction, functionsEach*modules),
		visited: make(map[*lua.LTable]bool, tablesEach*modules),
	}
}

// From goes through all that value leads to, and returns what is to stand in its place.
func (w *Walk) From(value lua.LValue) lua.LValue {
	value = w.meet(value)
	for len(w.pending) > 0 {
		last := w.pending[len(w.pending)-1]
		w.pending = w.pending[:len(w.pending)-1]
		switch holder := last.(type) {
		case *lua.LTable:
			replaceIn(holder, w.meet)
		case *lua.LFunction:
			w.meet(holder.Env)
			for _, upvalue := range holder.Upvalues {
				upvalue.SetValue(w.meet(upvalue.Value()))
			}
		}
	}
	return value
}

func (w *Walk) meet(value lua.LValue) lua.LValue {
	switch v := value.(type) {
	case *lua.LTable:
		if !w.visited[v] {
			w.visited[v], w.pending = true, append(w.pending, value)
		}
	case *lua.LFunction:
		if v.IsG {
			return value
		}
		other := w.replaced[v]
		if other == nil {
			other = w.replace(v)
			w.replaced[v], w.replaced[other], w.pending = other, other, append(w.pending, other)
		}
		return other
	}
	return value
}
