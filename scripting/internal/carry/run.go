// Package carry takes a module's live state across a reload: which variables keep their values,
// which tables keep their identity, and which old functions become new ones. It knows no engine.
package carry

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// Run watches one run of a module's top level, as a lua51.WriteRecorder. A table that it made is its own,
// and any other is foreign.
type Run struct {
	onUndo    func(func())
	own       map[*lua.LTable]bool
	functions []*lua.LFunction
	stores    []store
	// seen holds each place whose old value has been saved: a slot, an upvalue, or a table for its metatable.
	seen map[any]bool
}

type slot struct {
	table *lua.LTable
	key   lua.LValue
}

// store is the first write to a slot of a foreign table.
type store struct {
	slot
	old lua.LValue
}

// NewRun returns a Run that hands onUndo what takes back each change to anything older than itself.
func NewRun(onUndo func(func())) *Run {
	return &Run{onUndo: onUndo, own: map[*lua.LTable]bool{}, seen: map[any]bool{}}
}

// Made is part of lua51.WriteRecorder.
func (r *Run) Made(value lua.LValue) {
	switch made := value.(type) {
	case *lua.LTable:
		r.own[made] = true
	case *lua.LFunction:
		r.functions = append(r.functions, made)
	}
}

func (r *Run) isFirst(place any) bool {
	first := !r.seen[place]
	r.seen[place] = true
	return first
}

// BeforeStore is part of lua51.WriteRecorder.
func (r *Run) BeforeStore(table *lua.LTable, key lua.LValue) {
	if n, isNumber := key.(lua.LNumber); r.own[table] || key == lua.LNil || isNumber && math.IsNaN(float64(n)) {
		return
	}
	if at := (slot{table, key}); r.isFirst(at) {
		old := table.RawGet(key)
		r.stores = append(r.stores, store{at, old})
		r.onUndo(func() { lua51.RawSet(table, key, old) })
	}
}

// BeforeSetMetatable is part of lua51.WriteRecorder.
func (r *Run) BeforeSetMetatable(table *lua.LTable) {
	if old := table.Metatable; !r.own[table] && r.isFirst(table) {
		r.onUndo(func() { table.Metatable = old })
	}
}

// BeforeAssign is part of lua51.WriteRecorder.
func (r *Run) BeforeAssign(upvalue *lua.Upvalue) {
	if old := upvalue.Value(); r.isFirst(upvalue) {
		r.onUndo(func() { upvalue.SetValue(old) })
	}
}

func (r *Run) set(table *lua.LTable, key, value lua.LValue) {
	old := table.RawGet(key)
	r.onUndo(func() { lua51.RawSet(table, key, old) })
	lua51.RawSet(table, key, value)
}

// contribution is a function that a top level put into a foreign table, or an element that it added to a foreign list.
type contribution struct {
	store
	value lua.LValue
}

func (r *Run) contributions() (all []contribution) {
	// Inserting shifts elements, so what was added is what the written slots hold now, less what they held.
	type element struct {
		list  *lua.LTable
		value lua.LValue
	}
	held, grown := map[element]int{}, map[*lua.LTable]bool{}
	for _, s := range r.stores {
		if n, isNumber := s.key.(lua.LNumber); isNumber {
			held[element{s.table, s.old}]++
			grown[s.table] = grown[s.table] || s.old == lua.LNil && n == lua.LNumber(lua51.Len(s.table))
		}
	}
	for _, s := range r.stores {
		value := s.table.RawGet(s.key)
		switch at := (element{s.table, value}); {
		case s.key.Type() != lua.LTNumber || !grown[s.table]:
			if value.Type() == lua.LTFunction && value != s.old {
				all = append(all, contribution{s, value})
			}
		case held[at] > 0:
			held[at]--
		case value != lua.LNil:
			all = append(all, contribution{store{slot: slot{table: s.table}}, value})
		}
	}
	return all
}

// Withdraw takes back what an earlier run contributed to other modules' tables and to the globals,
// so that running again does not register anything twice, or leave a deleted function behind.
func (r *Run) Withdraw(earlier *Start) {
	for _, c := range earlier.contributions {
		if c.key != nil {
			if c.table.RawGet(c.key) == c.value {
				r.set(c.table, c.key, c.old)
			}
			continue
		}
		length := lua51.Len(c.table)
		at := length
		for at > 0 && c.table.RawGetInt(at) != c.value {
			at--
		}
		for ; at > 0 && at <= length; at++ {
			r.set(c.table, lua.LNumber(at), c.table.RawGetInt(at+1))
		}
	}
}
