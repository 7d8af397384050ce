package lua51

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

var tableFunctions = []libraryFunction{
	{"concat", tableConcat}, {"foreach", tableForEach}, {"foreachi", tableForEachI},
	{"getn", func(L *lua.LState) int { return pushNumber(L, checkCollection(L, 1).Len(L)) }},
	{"insert", tableInsert}, {"maxn", tableMaxN}, {"remove", tableRemove}, {"sort", tableSort},
}

// plainTable lets the library treat a table as one more Collection.
type plainTable lua.LTable

func checkCollection(L *lua.LState, n int) Collection {
	collection := CollectionOf(Arg(L, n))
	if collection == nil {
		typeError(L, n, "table")
	}
	return collection
}

func getAt(L *lua.LState, list Collection, index int) lua.LValue {
	if plain, ok := list.(*plainTable); ok {
		return rawGetInt(plain.table(), index)
	}
	return list.Get(L, Of(L).Number(float64(index)))
}

func (p *plainTable) table() *lua.LTable { return (*lua.LTable)(p) }

func (p *plainTable) Len(*lua.LState) int { return Len(p.table()) }

func (p *plainTable) Get(_ *lua.LState, key lua.LValue) lua.LValue { return rawGet(p.table(), key) }

func (p *plainTable) Set(L *lua.LState, key, value lua.LValue) {
	if w := Of(L).recorder; w != nil {
		w.BeforeStore(p.table(), key)
	}
	threadOf(L).checkedRawSet(p.table(), key, value)
}

func (p *plainTable) Next(L *lua.LState, key lua.LValue) (nextKey, value lua.LValue) {
	nextKey, value, validKey := Of(L).advance(p.table(), key)
	if !validKey {
		fail(L, "invalid key to 'next'")
	}
	return nextKey, value
}

// elementsPerInstruction is how much shifting within an array is charged as one instruction.
const elementsPerInstruction = 16

// setAt stores one element for a library function.
func (p *plainTable) setAt(vm *VM, index int, value lua.LValue) {
	vm.recordRange(p.table(), index, index)
	vm.rawSetInt(p.table(), index, value)
}

func (p *plainTable) Insert(L *lua.LState, index int, value lua.LValue) {
	vm, t, length := Of(L), p.table(), p.Len(L)
	if index >= 1 && index <= length && length < arrayKeys {
		vm.charge((length - index) / elementsPerInstruction)
		vm.recordRange(t, index, length)
		p.setAt(vm, length+1, rawGetInt(t, length))
		array := peek.TableOf(t).Array
		copy(array[index:length], array[index-1:length-1])
	} else {
		for i := length; i >= index; i-- {
			vm.charge(1)
			p.setAt(vm, i+1, rawGetInt(t, i))
		}
	}
	p.setAt(vm, index, value)
}

func (p *plainTable) Remove(L *lua.LState, index int) lua.LValue {
	vm, t, length := Of(L), p.table(), p.Len(L)
	removed := rawGetInt(t, index)
	if length <= arrayKeys {
		vm.charge((length - index) / elementsPerInstruction)
		vm.recordRange(t, index, length)
		array := peek.TableOf(t).Array
		copy(array[index-1:length-1], array[index:length])
	} else {
		for i := index; i < length; i++ {
			vm.charge(1)
			p.setAt(vm, i, rawGetInt(t, i+1))
		}
	}
	p.setAt(vm, length, lua.LNil)
	return removed
}

func tableConcat(L *lua.LState) int {
	separator, list := optString(L, 2, ""), checkCollection(L, 1)
	first, last := optInt(L, 3, 1), optInt(L, 4, list.Len(L))
	joined := builder{vm: Of(L)}
	for i := first; i <= last; i++ {
		value := getAt(L, list, i)
		text, ok := asString(value)
		if !ok {
			fail(L, "invalid value (%s) at index %d in table for 'concat'", TypeName(value), i)
		}
		if joined.add(text); i < last {
			joined.add(separator)
		}
	}
	return push(L, joined.value())
}

func tableForEach(L *lua.LState) int {
	table, visit := checkCollection(L, 1), checkFunction(L, 2)
	for key, value := table.Next(L, lua.LNil); !isNil(key); key, value = table.Next(L, key) {
		Charge(L, 1)
		if result := call1(L, visit, key, value); !isNil(result) {
			return push(L, result)
		}
	}
	return 0
}

func tableForEachI(L *lua.LState) int {
	list, visit := checkCollection(L, 1), checkFunction(L, 2)
	for i := range list.Len(L) {
		Charge(L, 1)
		if result := call1(L, visit, lua.LNumber(i+1), getAt(L, list, i+1)); !isNil(result) {
			return push(L, result)
		}
	}
	return 0
}

func tableInsert(L *lua.LState) int {
	switch list := checkCollection(L, 1); L.GetTop() {
	case 2:
		list.Insert(L, list.Len(L)+1, L.Get(2))
	case 3:
		list.Insert(L, checkInt(L, 2), L.Get(3))
	default:
		fail(L, "wrong number of arguments to 'insert'")
	}
	return 0
}

func tableMaxN(L *lua.LState) int {
	table, largest := checkCollection(L, 1), lua.LNumber(0)
	for key, _ := table.Next(L, lua.LNil); !isNil(key); key, _ = table.Next(L, key) {
		Charge(L, 1)
		if n, ok := key.(lua.LNumber); ok && n > largest {
			largest = n
		}
	}
	return push(L, largest)
}

func tableRemove(L *lua.LState) int {
	list := checkCollection(L, 1)
	length := list.Len(L)
	index := optInt(L, 2, length)
	if index < 1 || index > length {
		return 0
	}
	return push(L, list.Remove(L, index))
}

// tableSort is stable, and leaves the list as it was if a comparison fails.
func tableSort(L *lua.LState) int {
	vm, list := Of(L), checkCollection(L, 1)
	less := threadOf(L).less
	if !isNil(L.Get(2)) {
		compare := checkFunction(L, 2)
		less = func(a, b lua.LValue) bool { return lua.LVAsBool(call1(L, compare, a, b)) }
	}
	var values []lua.LValue
	var from []int
	for i := range list.Len(L) {
		vm.charge(1)
		values, from = append(values, getAt(L, list, i+1)), append(from, i+1)
	}
	mergeSort(from, make([]int, len(from)/2), func(a, b int) bool {
		vm.charge(1)
		return less(values[a-1], values[b-1])
	})
	if reorderer, ok := list.(Reorderer); ok {
		reorderer.Reorder(L, from)
		return 0
	}
	for i, source := range from {
		list.Set(L, vm.Number(float64(i+1)), values[source-1])
	}
	return 0
}

// mergeSort makes fewer comparisons than the standard stable sort, and each may be a call into Lua.
func mergeSort(items, scratch []int, less func(a, b int) bool) {
	if len(items) < 2 {
		return
	}
	middle := len(items) / 2
	mergeSort(items[:middle], scratch, less)
	mergeSort(items[middle:], scratch, less)
	left, right := append(scratch[:0], items[:middle]...), items[middle:]
	for i := 0; len(left) > 0; i++ {
		if len(right) > 0 && less(right[0], left[0]) {
			items[i], right = right[0], right[1:]
		} else {
			items[i], left = left[0], left[1:]
		}
	}
}
