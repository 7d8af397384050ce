package machine

import (
	"sort"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// collection lets a script use a Struct, a List or a Map as a table.
type collection struct {
	*schema.Collection
	m *Machine
}

func (m *Machine) collectionValue(c *schema.Collection) lua.LValue {
	value, known := c.Script.(lua.LValue)
	if !known {
		value = m.VM.NewCollection(&collection{c, m})
		c.Script = value
	}
	return value
}

func check(L *lua.LState, err error) {
	if err != nil {
		lua51.Throw(L, err)
	}
}

func (c *collection) convert(L *lua.LState, value lua.LValue) schema.Value {
	v, err := c.m.ToSchema(value)
	check(L, err)
	chargeForCopy(L, v)
	return v
}

func chargeForCopy(L *lua.LState, v schema.Value) {
	const instructionsPerEntry = 4
	if c := v.Collection(); c != nil {
		lua51.Of(L).Allocate(copyBytes(v))
		lua51.Charge(L, c.Len()*instructionsPerEntry)
	}
}

func (c *collection) checkWritable(L *lua.LState) {
	check(L, c.m.CheckInPlay())
	if c.Type() == nil && c.Kind() == schema.KindMap {
		lua51.Raise(L, "this table is read-only; copy it into a table of your own to change it")
	}
	if c.Type() == nil {
		lua51.Raise(L, "this list is a copy of a setting, so a write to it would be lost; assign the setting a whole new list")
	}
}

func (c *collection) Len(*lua.LState) int {
	if c.Kind() == schema.KindList {
		return c.Collection.Len()
	}
	// A Map's length is how far its keys run from 1 without a gap. They are sorted, so the first gap can be found by halving.
	first, _ := c.Find(schema.Int(1))
	return sort.Search(c.Collection.Len()-first, func(i int) bool { return !c.KeyAt(first + i).Equal(schema.Int(i + 1)) })
}

func (c *collection) Get(L *lua.LState, key lua.LValue) lua.LValue {
	if key.Type() != lua.LTString && (key.Type() != lua.LTNumber || c.Kind() == schema.KindStruct) {
		return lua.LNil
	}
	v, err := c.Collection.Get(c.convert(L, key))
	check(L, err)
	return c.m.fromSchema(v)
}

func (c *collection) Set(L *lua.LState, key, value lua.LValue) {
	c.checkWritable(L)
	c.m.VM.Allocate(2 * itemBytes) // at most, for a new key
	check(L, c.Collection.Set(c.convert(L, key), c.convert(L, value)))
}

func (c *collection) Next(L *lua.LState, key lua.LValue) (nextKey, value lua.LValue) {
	at := 0
	if key != lua.LNil {
		var found bool
		if at, found = c.Find(c.convert(L, key)); found {
			at++
		}
	}
	for ; at < c.Collection.Len(); at++ {
		if item := c.At(at); !item.IsNil() {
			return c.m.fromSchema(c.KeyAt(at)), c.m.fromSchema(item)
		}
	}
	return lua.LNil, lua.LNil
}

func (c *collection) Insert(L *lua.LState, index int, value lua.LValue) {
	c.checkWritable(L)
	c.m.VM.Allocate(itemBytes)
	check(L, c.Collection.Insert(index-1, c.convert(L, value)))
}

func (c *collection) Remove(L *lua.LState, index int) lua.LValue {
	c.checkWritable(L)
	if c.Kind() != schema.KindList {
		lua51.Raise(L, "table.remove takes a List, and this is a %s; set the entry to nil", c.Kind())
	}
	removed := c.At(index - 1)
	check(L, c.Collection.Remove(index-1))
	return c.m.fromSchema(removed)
}

func (c *collection) Reorder(L *lua.LState, from []int) {
	c.checkWritable(L)
	for i := range from {
		from[i]--
	}
	check(L, c.Collection.Reorder(from))
}

// Stored is ToLua that hands a script a collection itself, and not a copy.
func (m *Machine) Stored(v schema.Value) lua.LValue { return m.fromSchema(v) }
