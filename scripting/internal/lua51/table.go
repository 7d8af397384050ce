package lua51

import (
	"math"
	"math/bits"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

// arrayKeys is the largest key that a table keeps in its array. A store fills the array up to any such
// key, so this bounds what one assignment allocates, and what a queue that has moved on leaves behind.
const arrayKeys = 1 << 20

// MaxListLength is the longest list that Go code may build with LTable.RawSetInt.
const MaxListLength = arrayKeys

func init() { lua.MaxArrayIndex = arrayKeys + 1 }

func isNil(value lua.LValue) bool {
	_, ok := value.(*lua.LNilType)
	return ok
}

func isFalse(value lua.LValue) bool {
	truth, isBool := value.(lua.LBool)
	return isBool && !bool(truth) || isNil(value)
}

// arrayIndex returns a key that belongs in the array, and 0 for any other.
func arrayIndex(key lua.LValue) int {
	if n, ok := key.(lua.LNumber); ok && n >= 1 && n <= arrayKeys && n == lua.LNumber(int(n)) {
		return int(n)
	}
	return 0
}

// hashGet returns the value of a key outside the array, or Go's nil.
func hashGet(view *peek.Table, key lua.LValue) lua.LValue {
	if name, ok := key.(lua.LString); ok {
		return view.Strings[string(name)]
	}
	return view.Others[key]
}

// rawGet is LTable.RawGet, but faster.
func rawGet(t *lua.LTable, key lua.LValue) lua.LValue {
	if index := arrayIndex(key); index > 0 {
		return t.RawGetInt(index)
	}
	if value := hashGet(peek.TableOf(t), key); value != nil {
		return value
	}
	return lua.LNil
}

// grownSize is the capacity of an array that must grow to hold index: a power of two, as in PUC Lua.
func grownSize(index int) int { return max(1<<bits.Len(uint(index-1)), 4) }

// rawGetInt differs from LTable.RawGetInt in finding the keys outside the array.
func rawGetInt(t *lua.LTable, index int) lua.LValue {
	if index >= 1 && index <= arrayKeys {
		return t.RawGetInt(index)
	}
	return t.RawGetH(lua.LNumber(index))
}

// trim drops the nils at the end of the array, which a store never does.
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
	const longArray = 32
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
	case (cap(array) >= longArray || cap(array) == grownSize(cap(array))) && !isNil(array[0]) && !isNil(array[n-2]):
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
	var hint int
	index, nextKey, value, _ := entryAfter(t, key, &hint)
	if index > 0 {
		return lua.LNumber(index), value
	}
	return nextKey, value
}

// advance is Next for a script.
func (vm *VM) advance(t *lua.LTable, key lua.LValue) (nextKey, value lua.LValue, validKey bool) {
	index, nextKey, value, validKey := entryAfter(t, key, &vm.lastPosition)
	if index > 0 {
		nextKey = vm.Number(float64(index))
	}
	return nextKey, value, validKey
}

// entryAfter returns the entry after key. Its key is index if that is not 0, and otherwise nextKey.
// hint is where the last step of some traversal ended. If that was this traversal, it saves a search.
func entryAfter(t *lua.LTable, key lua.LValue, hint *int) (index int, nextKey, value lua.LValue, validKey bool) {
	view := peek.TableOf(t)
	position := -1
	if last := arrayIndex(key); last > 0 || isNil(key) {
		if last == 0 {
			trim(view)
		}
		for i := last; i < len(view.Array); i++ {
			if value := view.Array[i]; !isNil(value) {
				return i + 1, nil, value, true
			}
		}
	} else if *hint < len(view.Order) && view.Order[*hint] == key {
		position = *hint
	} else if position = positionOf(view, key); position < 0 {
		return 0, lua.LNil, lua.LNil, false
	}
	for position++; position < len(view.Order); position++ {
		if value := hashGet(view, view.Order[position]); value != nil {
			*hint = position
			return 0, view.Order[position], value, true
		}
	}
	return 0, lua.LNil, lua.LNil, true
}
