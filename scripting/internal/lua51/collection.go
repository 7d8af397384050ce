package lua51

import (
	lua "github.com/yuin/gopher-lua"
)

// Collection is implemented by the Value of a userdata that should act as a table: for type, #, pairs,
// ipairs, next, unpack, rawget, rawset and the table library. Its methods may raise errors on L.
// Indexing goes through the userdata's metatable; VM.NewCollection gives it one that uses Get and Set.
type Collection interface {
	// Len is the result of #.
	Len(L *lua.LState) int
	// Get returns lua.LNil for a key that is absent.
	Get(L *lua.LState, key lua.LValue) lua.LValue
	Set(L *lua.LState, key, value lua.LValue)
	// Next is Lua's next: lua.LNil as the key asks for the first entry, and as a result means the end.
	Next(L *lua.LState, key lua.LValue) (nextKey, value lua.LValue)
	// Insert puts value at index, counted from 1, and shifts the rest up. The index is not checked first.
	Insert(L *lua.LState, index int, value lua.LValue)
	// Remove takes out and returns the element at index, from 1 to Len, and shifts the rest down.
	Remove(L *lua.LState, index int) lua.LValue
}

// Reorderer is for a Collection whose Get returns views of its elements, which table.sort would
// overwrite if it stored them back one by one.
type Reorderer interface {
	// Reorder moves the element at index from[i] to index i+1, for every i at once.
	Reorder(L *lua.LState, from []int)
}

// AsCollection returns the Collection that value holds, or nil.
func AsCollection(value lua.LValue) Collection {
	if userdata, ok := value.(*lua.LUserData); ok {
		collection, _ := userdata.Value.(Collection)
		return collection
	}
	return nil
}

// CollectionOf is AsCollection that takes a plain table too.
func CollectionOf(value lua.LValue) Collection {
	if table, ok := value.(*lua.LTable); ok {
		return (*plainTable)(table)
	}
	return AsCollection(value)
}

// Matches reports whether an element equals wanted, as == does, or, if wanted is a function, passes that test.
func Matches(L *lua.LState, element, wanted lua.LValue) bool {
	if wanted.Type() == lua.LTFunction {
		return lua.LVAsBool(call1(L, wanted, element))
	}
	if equal, known := Of(L).tryEqual(element, wanted); known {
		return equal
	}
	return threadOf(L).equal(element, wanted)
}

// NewCollection wraps c in a userdata that scripts can index.
func (vm *VM) NewCollection(c Collection) *lua.LUserData {
	if vm.collectionMeta == nil {
		vm.collectionMeta = vm.newLibrary([]libraryFunction{{"__index", collectionIndex}, {"__newindex", collectionNewIndex}})
		vm.collectionMeta.RawSetString("__metatable", lua.LFalse)
	}
	return &lua.LUserData{Value: c, Env: vm.Globals(), Metatable: vm.collectionMeta}
}

func collectionIndex(L *lua.LState) int {
	L.Push(AsCollection(L.Get(1)).Get(L, L.Get(2)))
	return 1
}

func collectionNewIndex(L *lua.LState) int {
	AsCollection(L.Get(1)).Set(L, L.Get(2), L.Get(3))
	return 0
}
