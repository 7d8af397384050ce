package machine

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

var opaqueKind = NewKind("value of the host")

// ToLua converts one of the values that an engine.Method exchanges. Lists and maps become new tables.
// A lua.LValue is passed along, and any other Go value is wrapped: in its Kind, if the API has one.
func (m *Machine) ToLua(value any) lua.LValue {
	switch v := value.(type) {
	case nil:
		return lua.LNil
	case float64:
		return m.Number(v)
	case int:
		return m.Number(float64(v))
	case int64:
		return m.Number(float64(v))
	case bool:
		return lua.LBool(v)
	case string:
		m.VM.Allocate(len(v))
		return lua.LString(v)
	case schema.Value:
		return m.copyOf(v)
	case geom.Vector:
		return Vector(v)
	case geom.Rotator:
		return Rotator(v)
	case Function:
		return v.fn
	case []any:
		return listToLua(m, v)
	case []string:
		return listToLua(m, v)
	case map[string]any:
		return mapToLua(m, v)
	case engine.Values:
		return mapToLua(m, v)
	case map[string]string:
		return mapToLua(m, v)
	case lua.LValue:
		return v
	}
	return m.referenceToLua(value)
}

func (m *Machine) referenceToLua(value any) lua.LValue {
	if r := reflect.ValueOf(value); r.Kind() == reflect.Pointer && r.IsNil() {
		return lua.LNil
	}
	switch v := value.(type) {
	case engine.Instance:
		return m.ObjectValue(v.Base())
	case *engine.Class:
		return m.ClassValue(v)
	case *engine.Event:
		return m.EventValue(v, nil)
	}
	for _, kind := range m.api.Kinds {
		if kind.Holds != nil && kind.Holds(value) {
			return kind.New(value)
		}
	}
	if number := engine.ValueOf(value); number.Kind() == schema.KindInt || number.Kind() == schema.KindFloat {
		return m.Number(number.Float())
	}
	return opaqueKind.New(value)
}

func listToLua[T any](m *Machine, items []T) lua.LValue {
	m.VM.Allocate(collectionBytes + len(items)*itemBytes)
	table := m.VM.State().CreateTable(len(items), 0)
	for i, item := range items {
		table.RawSetInt(i+1, m.ToLua(item))
	}
	return table
}

func mapToLua[T any](m *Machine, entries map[string]T) lua.LValue {
	m.VM.Allocate(collectionBytes + len(entries)*2*itemBytes)
	table := m.VM.State().CreateTable(0, max(len(entries), 1))
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		table.RawSetString(key, m.ToLua(entries[key]))
	}
	return table
}

// fromSchema returns a value as a script reads it from a property: a collection is the stored one.
func (m *Machine) fromSchema(v schema.Value) lua.LValue {
	switch v.Kind() {
	case schema.KindInt, schema.KindFloat:
		return m.Number(v.Float())
	case schema.KindBool:
		return lua.LBool(v.Bool())
	case schema.KindString:
		return lua.LString(v.Text())
	case schema.KindVector:
		return Vector(v.Vector())
	case schema.KindRotator:
		return Rotator(v.Rotator())
	case schema.KindRef:
		if target, ok := v.Ref().(engine.Instance); ok {
			return m.ObjectValue(target.Base())
		}
	case schema.KindStruct, schema.KindList, schema.KindMap:
		return m.collectionValue(v.Collection())
	}
	return lua.LNil
}

// copyOf is fromSchema with plain tables for collections.
func (m *Machine) copyOf(v schema.Value) lua.LValue {
	c := v.Collection()
	if c == nil {
		return m.fromSchema(v)
	}
	items, keyed := c.Len(), 0
	if c.Kind() != schema.KindList {
		items, keyed = 0, max(c.Len(), 1)
	}
	m.VM.Allocate(collectionBytes + (items+2*keyed)*itemBytes)
	table := m.VM.State().CreateTable(items, keyed)
	for i := range c.Len() {
		table.RawSet(m.fromSchema(c.KeyAt(i)), m.copyOf(c.At(i)))
	}
	return table
}

// ToGo converts a Lua value to one that an engine.Method exchanges. A number is a float64. A table is
// copied: to a []any if it is a list or empty, to a map[string]any if its keys are strings, and else to
// a schema.Value. A function becomes a Function, and a userdata of a Kind the Go value that it holds.
func (m *Machine) ToGo(value lua.LValue) (any, error) { return (&copier{m: m}).toGo(value) }

// ToData is ToGo for plain data, which means the same on another machine:
// nil, booleans, numbers, strings, Vectors, Rotators, and tables of those.
func (m *Machine) ToData(value lua.LValue) (any, error) {
	return (&copier{m: m, plain: true}).toGo(value)
}

// Pass is ToGo for a value that is on its way to another script: all but scalars and live objects
// stay lua.LValues, and so keep their identity.
func (m *Machine) Pass(value lua.LValue) any {
	if t := value.Type(); t == lua.LTTable || t == lua.LTFunction || lua51.AsCollection(value) != nil || heldBy[Event](value) != nil {
		return value
	}
	if converted, err := m.ToGo(value); err == nil {
		return converted
	}
	return value
}

// ToSchema converts a Lua value for a property or an RPC. A stored collection is not copied yet.
func (m *Machine) ToSchema(value lua.LValue) (schema.Value, error) {
	if n, ok := value.(lua.LNumber); ok {
		return schema.Float(float64(n)), nil
	}
	return (&copier{m: m}).toSchema(value)
}

const (
	maxCopyDepth   = 64
	maxCopyEntries = 1 << 20
)

// copier bounds one conversion: a small table can hold itself, or the same table at every level.
type copier struct {
	m              *Machine
	plain          bool
	depth, entries int
}

func (c *copier) toGo(value lua.LValue) (any, error) {
	switch v := value.(type) {
	case *lua.LNilType:
		return nil, nil
	case lua.LBool:
		return bool(v), nil
	case lua.LNumber:
		return float64(v), nil
	case lua.LString:
		return string(v), nil
	case *lua.LTable:
		return c.tableToGo(v)
	case *lua.LFunction:
		if !c.plain {
			return c.m.HeldFunction(v), nil
		}
	case *lua.LUserData:
		return c.userdataToGo(v)
	}
	return nil, errNotData(value)
}

func (c *copier) userdataToGo(userdata *lua.LUserData) (any, error) {
	switch held := userdata.Value.(type) {
	case *geom.Vector:
		return *held, nil
	case *geom.Rotator:
		return *held, nil
	case *collection:
		if c.plain {
			return c.toGo(c.m.copyOf(held.Value()))
		}
		return held.Value().Clone(), nil
	}
	if c.plain {
		return nil, errNotData(userdata)
	}
	switch held := userdata.Value.(type) {
	case *object:
		if !held.isValid() {
			return nil, held.errDestroyed()
		}
		return held.Self(), nil
	case *class:
		return held.Class, nil
	case *Event:
		return held.Event, nil
	}
	return userdata.Value, nil
}

// NotDataError is for a value that ToData cannot copy. Got describes it.
type NotDataError struct{ Got string }

func (e *NotDataError) Error() string {
	return "expected plain data (numbers, strings, booleans, Vectors, Rotators and tables of those), got " + e.Got
}

func errNotData(value lua.LValue) error { return &NotDataError{Describe(value)} }

// enter counts a table against the limits, and tells whether its keys are 1 to n, or all strings.
func (c *copier) enter(table *lua.LTable) (size int, isList, isRecord bool, err error) {
	isList, isRecord = true, true
	for key := range Pairs(table) {
		size++
		n, _ := key.(lua.LNumber)
		isList, isRecord = isList && n == lua.LNumber(size), isRecord && key.Type() == lua.LTString
	}
	if c.depth++; c.depth > maxCopyDepth {
		err = fmt.Errorf("the table holds itself, or nests more than %d deep", maxCopyDepth)
	} else if c.entries += size; c.entries > maxCopyEntries {
		err = fmt.Errorf("the table has more than %d entries", maxCopyEntries)
	}
	return size, isList, isRecord, err
}

func (c *copier) leave() { c.depth-- }

func (c *copier) tableToGo(table *lua.LTable) (any, error) {
	size, isList, isRecord, err := c.enter(table)
	defer c.leave()
	switch {
	case err != nil:
		return nil, err
	case isList:
		items := make([]any, size)
		for i := range items {
			if items[i], err = c.toGo(table.RawGetInt(i + 1)); err != nil {
				return nil, err
			}
		}
		return items, nil
	case isRecord:
		fields := make(map[string]any, size)
		for key, value := range Pairs(table) {
			if fields[key.String()], err = c.toGo(value); err != nil {
				return nil, err
			}
		}
		return fields, nil
	}
	return c.toSchema(table)
}

func (c *copier) toSchema(value lua.LValue) (schema.Value, error) {
	switch v := value.(type) {
	case *lua.LNilType:
		return schema.Value{}, nil
	case lua.LBool:
		return schema.Bool(bool(v)), nil
	case lua.LNumber:
		return schema.Float(float64(v)), nil
	case lua.LString:
		return schema.String(string(v)), nil
	case *lua.LTable:
		return c.tableToSchema(v)
	case *lua.LUserData:
		switch held := v.Value.(type) {
		case *geom.Vector:
			return schema.Vector(*held), nil
		case *geom.Rotator:
			return schema.Rotator(*held), nil
		case *collection:
			if c.plain {
				return c.toSchema(c.m.copyOf(held.Value()))
			}
			return held.Value(), nil
		case *object:
			if !held.isValid() {
				return schema.Value{}, held.errDestroyed()
			}
			if !c.plain {
				return schema.Ref(held.Self()), nil
			}
		}
	}
	if c.plain {
		return schema.Value{}, errNotData(value)
	}
	return schema.Value{}, fmt.Errorf("no declared type holds %s; keep it in a lower-case field", Describe(value))
}

func (c *copier) tableToSchema(table *lua.LTable) (schema.Value, error) {
	size, isList, _, err := c.enter(table)
	defer c.leave()
	if err != nil {
		return schema.Value{}, err
	}
	if isList {
		items := make([]schema.Value, size)
		for i := range items {
			if items[i], err = c.toSchema(table.RawGetInt(i + 1)); err != nil {
				return schema.Value{}, err
			}
		}
		return schema.List(items...), nil
	}
	entries := make([]schema.Entry, 0, size)
	for key, value := range Pairs(table) {
		if !lua.LVCanConvToString(key) {
			return schema.Value{}, fmt.Errorf("a key must be a number or a string, got %s", Describe(key))
		}
		var entry schema.Entry
		entry.Key, _ = c.toSchema(key) // a number or a string always converts
		if entry.Value, err = c.toSchema(value); err != nil {
			return schema.Value{}, err
		}
		entries = append(entries, entry)
	}
	return schema.Map(entries...), nil
}

// Pairs yields a table's entries in the order of Lua's pairs.
func Pairs(table *lua.LTable) func(yield func(key, value lua.LValue) bool) {
	return func(yield func(key, value lua.LValue) bool) {
		for key, value := lua51.Next(table, lua.LNil); key != lua.LNil && yield(key, value); {
			key, value = lua51.Next(table, key)
		}
	}
}

// AsTable returns the table that value is, or a copy of the collection that it is.
func (m *Machine) AsTable(value lua.LValue) (*lua.LTable, bool) {
	if c := heldBy[collection](value); c != nil {
		value = m.copyOf(c.Value())
	}
	table, ok := value.(*lua.LTable)
	return table, ok
}
