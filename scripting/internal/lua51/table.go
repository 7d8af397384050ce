package lua51

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

// arrayKeys is the largest key that a table keeps in its array. The VM fills the array up to any such
// key, so this bounds what one assignment allocates, and what a queue that has moved on leaves behind.
const arrayKeys = 1 << 20

func init() { lua.MaxArrayIndex = arrayKeys + 1 }

func isNil(value lua.LValue) bool {
	_, ok := value.(*lua.LNilType)
	return ok
}

// rawGetInt differs from LTable.RawGetInt in finding the keys outside the array.
func rawGetInt(t *lua.LTable, index int) lua.LValue {
	if index >= 1 && index <= arrayKeys {
		return t.RawGetInt(index)
	}
	return t.RawGetH(lua.LNumber(index))
}

// trim drops the nils at the end of the array, which the VM never does.
func trim(view *peek.Table) {
	const smallArray = 1024
	n := len(view.Array)
	if n == 0 || !isNil(view.Array[n-1]) {
		return
	}
	for n > 0 && isNil(view.Array[n-1]) {
		n--
	}
	if view.Array = view.Array[:n]; cap(view.Array) > smallArray && n < cap(view.Array)/4 {
		view.Array = append(make([]lua.LValue, 0, 2*n), view.Array...)
	}
}

// Len is Lua's # for a table. Use it and Next in place of LTable's own methods.
//
// A table with holes has several valid lengths. This picks PUC Lua's in the cases that scripts lean on:
// a constructor counts up to its last item, and a stray large key is not counted.
func Len(t *lua.LTable) int {
	const grownArray = 32 // the VM's least size for an array that no constructor sized
	view := peek.TableOf(t)
	trim(view)
	array := view.Array
	n := len(array)
	switch {
	case n == arrayKeys:
		end := n + 1
		for end < math.MaxInt/2 && float64(end) < 1<<52 && !isNil(rawGetInt(t, end)) {
			n, end = end, end*2
		}
		return findBorder(t, n, end)
	case n <= 1, n == cap(array):
		return n
	case cap(array) >= grownArray && !isNil(array[0]) && !isNil(array[n-2]):
		return n // most likely a list without holes, so spare it the search
	}
	return findBorder(t, 0, min(cap(array), arrayKeys))
}

// findBorder bisects between an index that is 0 or has a value and a larger one that has none.
func findBorder(t *lua.LTable, present, absent int) int {
	for absent-present > 1 {
		if middle := present + (absent-present)/2; isNil(rawGetInt(t, middle)) {
			absent = middle
		} else {
			present = middle
		}
	}
	return present
}

// Next is Lua's next for a table: the list in order, then the other keys in the order of their insertion.
// A key that the table never had ends the traversal.
func Next(t *lua.LTable, key lua.LValue) (nextKey, value lua.LValue) {
	index, nextKey, value, _ := advance(t, key)
	if index > 0 {
		return lua.LNumber(index), value
	}
	return nextKey, value
}

// advance returns the entry after key. Its key is index if that is not 0, and otherwise nextKey.
func advance(t *lua.LTable, key lua.LValue) (index int, nextKey, value lua.LValue, validKey bool) {
	view := peek.TableOf(t)
	position := 0
	if n, isNumber := key.(lua.LNumber); isNil(key) || isNumber && n >= 1 && n <= arrayKeys && n == lua.LNumber(int(n)) {
		if !isNumber {
			trim(view)
		}
		for i := int(n); i < len(view.Array); i++ {
			if value := view.Array[i]; !isNil(value) {
				return i + 1, nil, value, true
			}
		}
	} else if at, ok := view.Position[key]; ok {
		position = at + 1
	} else {
		return 0, lua.LNil, lua.LNil, false
	}
	for _, key := range view.Order[position:] {
		if value := t.RawGetH(key); !isNil(value) {
			return 0, key, value, true
		}
	}
	return 0, lua.LNil, lua.LNil, true
}

// sweepStoredTable frees the dead keys of the table that the current instruction stores into, if it does.
// The VM remembers every key that a table ever had. Looking at a sample of the instructions costs the
// others nothing, and a table that keeps gaining keys is soon among the samples.
func (t *thread) sweepStoredTable() {
	if opcode(t.Frame()) != lua.OP_SETTABLE {
		return
	}
	in := t.instruction()
	if table, ok := in.value(in.a).(*lua.LTable); ok {
		t.sweep(table, in.value(in.b), in.value(in.c))
	}
}

// sweep frees a table's dead keys once they outnumber the live ones. It acts only when key is about
// to be added: a traversal needs the place of a key that it has just deleted, but may not add any.
func (t *thread) sweep(table *lua.LTable, key, value lua.LValue) {
	const slack = 64
	view := peek.TableOf(table)
	live := len(view.Strings) + len(view.Others)
	if len(view.Order) <= 2*live+slack || isNil(value) || !isNil(table.RawGet(key)) {
		return
	}
	// Scripts do add keys during a traversal, and mostly get away with it, so spare where their loops stand.
	spared := map[int]bool{}
	for _, held := range t.Registers() {
		if at, ok := view.Position[held]; ok {
			spared[at] = true
		}
	}
	t.vm.fuel -= int64(len(t.Registers()))
	kept := view.Order[:0]
	for at, key := range view.Order {
		if spared[at] || !isNil(table.RawGetH(key)) {
			kept = append(kept, key)
		}
	}
	view.Order, view.Position = slices.Clone(kept), make(map[lua.LValue]int, len(kept))
	for at, key := range view.Order {
		view.Position[key] = at
	}
}
