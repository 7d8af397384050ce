package lua51

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

// Lasting is implemented by the Value of a userdata that Go code may give a script again, though no script holds it.
// The handle to an actor in play is one. A weak table keeps such a userdata for as long as IsLasting is true.
type Lasting interface {
	IsLasting() bool
}

// weakTable is a table whose metatable has a __mode.
type weakTable struct {
	view                 *peek.Table
	weakKeys, weakValues bool
}

func weakness(table *lua.LTable) (weak weakTable, isWeak bool) {
	meta, hasMeta := table.Metatable.(*lua.LTable)
	if !hasMeta {
		return weak, false
	}
	mode, _ := meta.RawGetString("__mode").(lua.LString)
	weak = weakTable{peek.TableOf(table), strings.Contains(string(mode), "k"), strings.Contains(string(mode), "v")}
	return weak, weak.weakKeys || weak.weakValues
}

// isCollectable reports whether a weak table lets go of the value when nothing else holds it.
func isCollectable(value lua.LValue) bool {
	switch v := value.(type) {
	case *lua.LTable, *lua.LState:
		return true
	case *lua.LFunction:
		return !v.IsG || len(v.Upvalues) > 0 // the others are built in, and Go holds them
	case *lua.LUserData:
		lasting, mayLast := v.Value.(Lasting)
		return !mayLast || !lasting.IsLasting()
	}
	return false
}

func (w *Walk) isDead(value lua.LValue) bool {
	if !isCollectable(value) {
		return false
	}
	_, reached := w.seen[addressOf(value)]
	return !reached
}

// scanWeakTable treats a weak key as Lua 5.2 does: its value is reached only if the key is reached some other way.
func (w *Walk) scanWeakTable(t weakTable) {
	w.weak = append(w.weak, t)
	reachValue := func(value lua.LValue) {
		if !t.weakValues || !isCollectable(value) {
			w.Reach(value)
		}
	}
	for _, value := range t.view.Array {
		reachValue(value)
	}
	for name, value := range t.view.Strings {
		w.ReachString(name)
		reachValue(value)
	}
	for key, value := range t.view.Others {
		switch {
		case !t.weakKeys || !isCollectable(key):
			w.Reach(key)
			reachValue(value)
		case t.weakValues && isCollectable(value):
		case w.isDead(key):
			w.waiting[addressOf(key)] = append(w.waiting[addressOf(key)], value)
		default:
			w.Reach(value)
		}
	}
}

// clearWeakTables comes after the walk, and reports whether it cleared anything. A traversal that is in progress
// keeps its place, since it holds its key.
func (w *Walk) clearWeakTables() (cleared bool) {
	for _, t := range w.weak {
		if t.weakValues && w.clearValues(t.view) {
			cleared = true
		}
		if t.weakKeys && w.clearKeys(t.view) {
			cleared = true
		}
	}
	return cleared
}

func (w *Walk) clearValues(view *peek.Table) (cleared bool) {
	for i, value := range view.Array {
		if w.isDead(value) {
			view.Array[i] = lua.LNil
			cleared = true
		}
	}
	for name, value := range view.Strings {
		if w.isDead(value) {
			delete(view.Strings, name)
			cleared = true
		}
	}
	for key, value := range view.Others {
		if w.isDead(value) {
			delete(view.Others, key)
			cleared = true
		}
	}
	return cleared
}

// clearKeys takes the dead keys out of the order of iteration too, or Go could not free them.
func (w *Walk) clearKeys(view *peek.Table) (cleared bool) {
	if !slices.ContainsFunc(view.Order, w.isDead) {
		return false
	}
	var kept []lua.LValue
	view.Position = map[lua.LValue]int{}
	for _, key := range view.Order {
		if w.isDead(key) {
			delete(view.Others, key)
		} else {
			view.Position[key] = len(kept)
			kept = append(kept, key)
		}
	}
	view.Order = kept
	return true
}
