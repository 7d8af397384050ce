package lua51

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/codegen"
	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

// Scripts store into tables through this file, and not through LTable's methods. Those give every table a list
// of its keys and a map from each key to its place in that list, which doubles the size of a small one. Here the
// tables of one constructor share the list, and the map is built only when something searches a long list.

// RawSet stores a value with no metamethod. Use it for any table that a script may have made or added to:
// LTable's own RawSet methods panic on such a table when they add a key.
func RawSet(table *lua.LTable, key, value lua.LValue) {
	if view := peek.TableOf(table); view.Order != nil && view.Position == nil {
		buildPositions(view)
	}
	table.RawSet(key, value)
}

func (vm *VM) newTable(shape *codegen.Shape) *lua.LTable {
	vm.allocated += tableBytes + valueBytes*int64(shape.Items)
	table := &lua.LTable{Metatable: lua.LNil}
	view := peek.TableOf(table)
	if shape.Items > 0 {
		view.Array = make([]lua.LValue, 0, min(shape.Items, arrayKeys))
	}
	if len(shape.Keys) > 0 {
		view.Strings = make(map[string]lua.LValue, len(shape.Keys))
		view.Order = shape.Keys[:0]
	}
	return table
}

// setList stores a constructor's items after the first few. It keeps nils, and sizes the array exactly, which is
// how Len knows to count the nils inside {...}.
func (vm *VM) setList(table *lua.LTable, first int, items []lua.LValue) {
	view, size := peek.TableOf(table), first+len(items)
	vm.fuel -= int64(len(items) / elementsPerInstruction)
	if size > arrayKeys {
		for i, item := range items {
			vm.rawSetInt(table, first+i+1, item)
		}
		return
	}
	if size > cap(view.Array) {
		vm.resizeArray(view, size)
	}
	if length := len(view.Array); length < size {
		view.Array = view.Array[:size]
		fillWithNil(view.Array[min(length, first):first])
	}
	copy(view.Array[first:], items)
}

// keyProblem returns the error for a key that no table may have, or "".
func keyProblem(key lua.LValue) string {
	if n, ok := key.(lua.LNumber); ok && math.IsNaN(float64(n)) {
		return "table index is NaN"
	} else if isNil(key) {
		return "table index is nil"
	}
	return ""
}

func (t *thread) checkedRawSet(table *lua.LTable, key, value lua.LValue) {
	if problem := keyProblem(key); problem != "" {
		Raise(t.state, "%s", problem)
	}
	t.vm.rawSet(table, key, value)
}

func (vm *VM) rawSet(table *lua.LTable, key, value lua.LValue) {
	view := peek.TableOf(table)
	if index := arrayIndex(key); index > 0 {
		vm.setItem(view, index, value)
	} else if _, ok := key.(lua.LString); ok {
		vm.setString(view, key, value)
	} else {
		vm.setOther(view, key, value)
	}
}

func (vm *VM) rawSetInt(table *lua.LTable, index int, value lua.LValue) {
	if index >= 1 && index <= arrayKeys {
		vm.setItem(peek.TableOf(table), index, value)
	} else {
		vm.setOther(peek.TableOf(table), lua.LNumber(index), value)
	}
}

// setItem takes an index from 1 to arrayKeys.
func (vm *VM) setItem(view *peek.Table, index int, value lua.LValue) {
	if length := len(view.Array); index > length {
		if isNil(value) {
			return
		}
		if index > cap(view.Array) {
			vm.resizeArray(view, grownSize(index))
		}
		view.Array = view.Array[:index]
		fillWithNil(view.Array[length : index-1])
		vm.fuel -= int64((index - length) / elementsPerInstruction)
	}
	view.Array[index-1] = value
}

func (vm *VM) resizeArray(view *peek.Table, capacity int) {
	vm.allocated += valueBytes * int64(capacity)
	view.Array = append(make([]lua.LValue, 0, capacity), view.Array...)
}

func (vm *VM) setString(view *peek.Table, key, value lua.LValue) {
	name := string(key.(lua.LString))
	if isNil(value) {
		delete(view.Strings, name)
		return
	}
	if view.Strings == nil {
		view.Strings = map[string]lua.LValue{}
	}
	before := len(view.Strings)
	view.Strings[name] = value
	if len(view.Strings) > before {
		vm.addKey(view, key)
	}
}

func (vm *VM) setOther(view *peek.Table, key, value lua.LValue) {
	if isNil(value) {
		delete(view.Others, key)
		return
	}
	if view.Others == nil {
		view.Others = map[lua.LValue]lua.LValue{}
	}
	before := len(view.Others)
	view.Others[key] = value
	if len(view.Others) > before {
		vm.addKey(view, key)
	}
}

// addKey gives a key that the table has just gained its place in the order of iteration.
func (vm *VM) addKey(view *peek.Table, key lua.LValue) {
	const slack = 64
	live := len(view.Strings) + len(view.Others) - 1
	vm.allocated += newKeyBytes(live)
	if dead := len(view.Order) - live; dead > 0 {
		if positionOf(view, key) >= 0 {
			return
		}
		if dead > live+slack {
			vm.dropDeadKeys(view)
		}
	}

	// A list of the table's own has nothing past its end. A shared one has the keys that are expected next.
	order := view.Order
	if n := len(order); n < cap(order) && order[:n+1][n] != nil {
		if order[:n+1][n] == key {
			view.Order = order[:n+1]
			return
		}
		order = slices.Clip(order)
	}
	view.Order = append(order, key)
	if view.Position != nil {
		view.Position[key] = len(order)
	}
}

// dropDeadKeys forgets the keys that have no value. It is called only while a key is being added: a traversal
// needs the place of a key that it has just deleted, but may not add any.
func (vm *VM) dropDeadKeys(view *peek.Table) {
	// Scripts do add keys during a traversal, and mostly get away with it, so spare where their loops stand.
	spared, registers := map[int]bool{}, vm.running.Registers()
	for _, held := range registers {
		if at, ok := view.Position[held]; ok {
			spared[at] = true
		}
	}
	vm.fuel -= int64(len(registers))
	var kept []lua.LValue
	for at, key := range view.Order {
		if spared[at] || hashGet(view, key) != nil {
			kept = append(kept, key)
		}
	}
	view.Order = kept
	buildPositions(view)
}

// positionOf returns the place of a key in view.Order, or -1.
func positionOf(view *peek.Table, key lua.LValue) int {
	const shortList = 16
	if view.Position == nil {
		if len(view.Order) <= shortList {
			return slices.Index(view.Order, key)
		}
		buildPositions(view)
	}
	if at, ok := view.Position[key]; ok {
		return at
	}
	return -1
}

// buildPositions also ends any sharing of the list, since LTable's methods may now append to it.
func buildPositions(view *peek.Table) {
	view.Order = slices.Clip(view.Order)
	view.Position = make(map[lua.LValue]int, len(view.Order))
	for at, key := range view.Order {
		view.Position[key] = at
	}
}
