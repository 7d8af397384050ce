package lua51

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/codegen"
	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

// This file reads and writes object[key] as a script does. The functions whose names begin with "try" are for
// the loop. They never raise an error or call a function: where that is needed they decline, with nil or false.

// maxChain bounds the tables that one access follows through __index or __newindex.
const maxChain = 100

// filledSlot returns the place of object[key] in a table's array, if it has a value there.
func filledSlot(object, key lua.LValue) *lua.LValue {
	if table, ok := object.(*lua.LTable); ok {
		if n, ok := key.(lua.LNumber); ok {
			array, i := peek.TableOf(table).Array, int(n)
			if lua.LNumber(i) == n && uint(i-1) < uint(len(array)) && !isNil(array[i-1]) {
				return &array[i-1]
			}
		}
	}
	return nil
}

// tableMetafield returns a field of a table's metatable, or Go's nil.
func tableMetafield(table *lua.LTable, name string) lua.LValue {
	if meta, ok := table.Metatable.(*lua.LTable); ok {
		return peek.TableOf(meta).Strings[name]
	}
	return nil
}

// tryField reads a key that is a string.
func (vm *VM) tryField(object, key lua.LValue) lua.LValue {
	name := string(key.(lua.LString))
	for range maxChain {
		if table, ok := object.(*lua.LTable); ok {
			if value := peek.TableOf(table).Strings[name]; value != nil {
				return value
			}
			if object = tableMetafield(table, "__index"); object == nil {
				return lua.LNil
			}
		} else if userdata, ok := object.(*lua.LUserData); ok {
			return vm.shortcuts.Index(userdata, name)
		} else if _, ok := object.(lua.LString); ok {
			object = vm.stringMeta.RawGetString("__index")
		} else {
			break
		}
	}
	return nil
}

func (vm *VM) tryIndex(object, key lua.LValue) lua.LValue {
	if _, ok := key.(lua.LString); ok {
		return vm.tryField(object, key)
	}
	if table, ok := object.(*lua.LTable); ok {
		if value := rawGet(table, key); !isNil(value) || isNil(table.Metatable) {
			return value
		}
	}
	return nil
}

func (t *thread) index(object, key lua.LValue) lua.LValue {
	for links := range maxChain {
		table, isTable := object.(*lua.LTable)
		if isTable {
			if value := rawGet(table, key); !isNil(value) {
				return value
			}
		}
		next := metafield(t.state, object, "__index")
		if _, isFunction := next.(*lua.LFunction); isFunction {
			return t.call1(next, object, key)
		} else if isNil(next) && isTable {
			return lua.LNil
		} else if isNil(next) {
			t.indexError(object, links)
		}
		object = next
	}
	Raise(t.state, "loop in gettable")
	return nil
}

// trySetField writes a key that is a string.
func (vm *VM) trySetField(object, key, value lua.LValue) bool {
	name := string(key.(lua.LString))
	if table, ok := object.(*lua.LTable); ok {
		view := peek.TableOf(table)
		if tableMetafield(table, "__newindex") != nil && view.Strings[name] == nil {
			return false
		}
		vm.setString(view, key, value)
		return true
	}
	userdata, ok := object.(*lua.LUserData)
	return ok && vm.shortcuts.Assign(userdata, name, value)
}

func (vm *VM) trySetIndex(object, key, value lua.LValue) bool {
	if _, ok := key.(lua.LString); ok {
		return vm.trySetField(object, key, value)
	}
	table, ok := object.(*lua.LTable)
	if !ok || keyProblem(key) != "" || tableMetafield(table, "__newindex") != nil {
		return false
	}
	vm.rawSet(table, key, value)
	return true
}

func (t *thread) setIndex(object, key, value lua.LValue) {
	for links := range maxChain {
		table, isTable := object.(*lua.LTable)
		next := metafield(t.state, object, "__newindex")
		if isTable && (isNil(next) || !isNil(rawGet(table, key))) {
			t.checkedRawSet(table, key, value)
			return
		}
		if _, isFunction := next.(*lua.LFunction); isFunction {
			t.call(next, []lua.LValue{object, key, value}, 0)
			return
		} else if isNil(next) {
			t.indexError(object, links)
		}
		object = next
	}
	Raise(t.state, "loop in settable")
}

// indexError names the variable, unless object was reached through links of __index or __newindex.
func (t *thread) indexError(object lua.LValue, links int) {
	var name codegen.Name
	if links == 0 {
		name = operandName(t.Frame(), 0)
	}
	Raise(t.state, "%s", attempt("index", object, name))
}
