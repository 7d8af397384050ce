package carry

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// Start is what a module's variables and own tables held when its top level had just run.
type Start struct {
	result    lua.LValue
	variables map[Name]lua.LValue
	tables    map[*lua.LTable]*content
	// closures has the function that the top level made of each prototype, or nil where it made several.
	closures      map[*lua.FunctionProto]*lua.LFunction
	contributions []contribution
}

// Name identifies a Variable across edits. The Scope of a file-level local is empty.
type Name struct {
	Scope string
	Key   lua.LValue
}

// Variable is something that holds a module's state: a file-level local, or a constant of one of its classes.
type Variable struct {
	Name Name
	// Live is what it held before the run, and Value what the run left in it.
	Live, Value lua.LValue
	Set         func(lua.LValue)
}

type content struct {
	entries []entry
	meta    lua.LValue
	index   map[lua.LValue]lua.LValue
}

type entry struct{ key, value lua.LValue }

func contentOf(table *lua.LTable) *content {
	c := &content{meta: table.Metatable}
	for key, value := lua51.Next(table, lua.LNil); key != lua.LNil; key, value = lua51.Next(table, key) {
		c.entries = append(c.entries, entry{key, value})
	}
	return c
}

// get looks at a likely position first, since most tables are not edited.
func (c *content) get(key lua.LValue, likely int) lua.LValue {
	if likely < len(c.entries) && c.entries[likely].key == key {
		return c.entries[likely].value
	}
	if c.index == nil {
		c.index = make(map[lua.LValue]lua.LValue, len(c.entries))
		for _, e := range c.entries {
			c.index[e.key] = e.value
		}
	}
	return orNil(c.index[key])
}

func orNil(value lua.LValue) lua.LValue {
	if value == nil {
		return lua.LNil
	}
	return value
}

func (s *Start) content(value lua.LValue) *content {
	table, _ := value.(*lua.LTable)
	return s.tables[table]
}

func (r *Run) snapshot(result lua.LValue, variables []Variable) *Start {
	s := &Start{
		result: result, variables: make(map[Name]lua.LValue, len(variables)), tables: map[*lua.LTable]*content{},
		closures: make(map[*lua.FunctionProto]*lua.LFunction, len(r.functions)),
	}
	var pending []*content
	reach := func(value lua.LValue) {
		if table, isTable := value.(*lua.LTable); isTable && r.own[table] && s.tables[table] == nil {
			s.tables[table] = contentOf(table)
			pending = append(pending, s.tables[table])
		}
	}
	reach(result)
	for _, v := range variables {
		s.variables[v.Name] = v.Value
		reach(v.Value)
	}
	for len(pending) > 0 {
		c := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		reach(c.meta)
		for _, e := range c.entries {
			reach(e.key)
			reach(e.value)
		}
	}
	for _, fn := range r.functions {
		if _, again := s.closures[fn.Proto]; again {
			s.closures[fn.Proto] = nil
		} else {
			s.closures[fn.Proto] = fn
		}
	}
	return s
}

// Result returns what stands for the module's result: its earlier table, if it had one.
func (s *Start) Result() lua.LValue { return s.result }
