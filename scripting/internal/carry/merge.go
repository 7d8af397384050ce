package carry

import (
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/lua51/codegen"
)

// Finish ends the run. If there was an earlier one, the live state is carried over:
//
//   - A variable, or a field of the module's table, keeps its live value if it starts as it did last time.
//   - Tables are compared by content, apart from the functions in them, which always update.
//   - A table that is still where it was made keeps its identity, even when it takes new content.
func (r *Run) Finish(earlier *Start, result lua.LValue, variables []Variable) *Start {
	next := r.snapshot(result, variables)
	if earlier != nil {
		m := merge{
			Run: r, old: earlier, next: next,
			earlierOf: map[*lua.LTable]*lua.LTable{}, laterOf: map[*lua.LTable]*lua.LTable{}, kept: map[*lua.LTable]bool{},
		}
		m.carry(variables)
	}
	next.contributions = r.contributions()
	return next
}

// Past this depth tables count as different, which keeps a long linked list from exhausting the stack.
const maxDepth = 1000

type merge struct {
	*Run
	old, next *Start
	// earlierOf maps a new table to the live one that stands for it, and laterOf back.
	earlierOf, laterOf map[*lua.LTable]*lua.LTable
	// kept holds the live tables whose content stays.
	kept map[*lua.LTable]bool
	// module is the live table that the module returns, if it is its own.
	module *lua.LTable
}

func (m *merge) carry(variables []Variable) {
	keptFields := map[lua.LValue]bool{}
	if before, after := m.old.content(m.old.result), m.next.content(m.next.result); before != nil && after != nil {
		m.module = m.old.result.(*lua.LTable)
		m.link(m.module, m.next.result.(*lua.LTable))
		for i, e := range after.entries {
			keptFields[e.key] = m.decide(e.key, before.get(e.key, i), m.module.RawGet(e.key), e.value)
		}
		m.pair(nil, before.meta, after.meta, 0)
	}
	keeps := make([]bool, len(variables))
	for i, v := range variables {
		if before, existed := m.old.variables[v.Name]; existed {
			keeps[i] = m.decide(v.Name.Key, before, v.Live, v.Value)
		}
	}
	m.redirect()
	for live, made := range m.laterOf {
		switch {
		case live == m.module:
			m.refill(live, made, func(e entry, _ lua.LValue) bool { return keptFields[e.key] })
		case !m.kept[live]:
			m.overwrite(live, made)
		case m.needsRefill(live):
			m.refill(live, made, func(e entry, before lua.LValue) bool {
				return !isCode(e.value) || keepsCode(e.key, before, live.RawGet(e.key), e.value)
			})
		}
	}
	for i, v := range variables {
		if keeps[i] {
			v.Set(v.Live)
		} else {
			v.Set(m.rename(v.Value))
		}
	}
}

// decide reports whether a variable keeps its live value, and pairs the tables under it.
func (m *merge) decide(name, before, live, after lua.LValue) bool {
	if isCode(after) {
		return keepsCode(name, before, live, after)
	}
	same := m.equal(before, after, map[[2]*content]bool{}, 0)
	if same {
		m.keep(before, 0)
	}
	if same || live == before {
		m.pair(name, before, after, 0)
	}
	return same
}

// isCode tells the values that have no content to compare: functions, classes, and declarations such as a Type.
func isCode(value lua.LValue) bool {
	userdata, isUserdata := value.(*lua.LUserData)
	return isUserdata && contentOfUserdata(userdata) == nil || value.Type() == lua.LTFunction
}

// contentOfUserdata returns what to compare a userdata by, or nil if it counts as code.
func contentOfUserdata(userdata *lua.LUserData) any {
	switch held := userdata.Value.(type) {
	case *geom.Vector:
		return *held
	case *geom.Rotator:
		return *held
	case interface{ StartingValue() any }:
		return held.StartingValue()
	}
	return nil
}

// keepsCode spares a variable that the game has pointed elsewhere, as in `local state = idle`.
func keepsCode(name, before, live, after lua.LValue) bool {
	if live == before {
		return false
	}
	was, wasFunction := before.(*lua.LFunction)
	is, isFunction := after.(*lua.LFunction)
	if before == after || !wasFunction || !isFunction || was.IsG || is.IsG {
		return before == after
	}
	written := codegen.DefinedAs(is.Proto)
	isAlias := written != "" && written == codegen.DefinedAs(was.Proto) && written[strings.LastIndexAny(written, ".:")+1:] != name.String()
	return isAlias || was.Proto == is.Proto
}

func (m *merge) equal(before, after lua.LValue, assumed map[[2]*content]bool, depth int) bool {
	a, b := m.old.content(before), m.next.content(after)
	switch pair := [2]*content{a, b}; {
	case a == nil || b == nil:
		return sameValue(before, after)
	case before == lua.LValue(m.module) || after == m.next.result && m.module != nil:
		return before == lua.LValue(m.module) && after == m.next.result
	case assumed[pair]:
		return true
	case depth == maxDepth:
		return false
	default:
		assumed[pair] = true
	}
	for i, e := range b.entries {
		if was := a.get(e.key, i); !(isMethod(e) && was == lua.LNil) && !m.equal(was, e.value, assumed, depth+1) {
			return false
		}
	}
	for i, e := range a.entries {
		if !isMethod(e) && b.get(e.key, i) == lua.LNil {
			return false
		}
	}
	return m.equal(a.meta, b.meta, assumed, depth+1)
}

// isMethod tells the entries that may come and go without making a table different.
func isMethod(e entry) bool { return e.key.Type() == lua.LTString && isCode(e.value) }

func sameValue(a, b lua.LValue) bool {
	if a == b || isCode(a) && isCode(b) {
		return true
	}
	switch x := a.(type) {
	case lua.LNumber:
		y, isNumber := b.(lua.LNumber)
		return isNumber && math.IsNaN(float64(x)) && math.IsNaN(float64(y))
	case *lua.LUserData:
		y, isUserdata := b.(*lua.LUserData)
		return isUserdata && contentOfUserdata(x) == contentOfUserdata(y)
	}
	return false
}

func (m *merge) keep(value lua.LValue, depth int) {
	c := m.old.content(value)
	if c == nil || value == lua.LValue(m.module) || m.kept[value.(*lua.LTable)] || depth == maxDepth {
		return
	}
	m.kept[value.(*lua.LTable)] = true
	m.keep(c.meta, depth+1)
	for _, e := range c.entries {
		m.keep(e.value, depth+1)
	}
}

func (m *merge) link(live, made *lua.LTable) { m.earlierOf[made], m.laterOf[live] = live, made }

func (m *merge) pair(key, before, after lua.LValue, depth int) {
	a, b := m.old.content(before), m.next.content(after)
	if a == nil || b == nil || depth == maxDepth {
		return
	}
	live, made := before.(*lua.LTable), after.(*lua.LTable)
	if _, isPosition := key.(lua.LNumber); m.laterOf[live] != nil || m.earlierOf[made] != nil || isPosition && !sameLabels(a, b) {
		return
	}
	m.link(live, made)
	m.pair(nil, a.meta, b.meta, depth+1)
	for i, e := range b.entries {
		m.pair(e.key, a.get(e.key, i), e.value, depth+1)
	}
}

// sameLabels tells an element of a list that was edited from another that has moved into its place.
func sameLabels(a, b *content) bool {
	for i, e := range b.entries {
		if was := a.get(e.key, i); e.value.Type() == lua.LTString && was != lua.LNil && was != e.value {
			return false
		}
	}
	return true
}

func (m *merge) rename(value lua.LValue) lua.LValue {
	if table, isTable := value.(*lua.LTable); isTable && m.earlierOf[table] != nil {
		return m.earlierOf[table]
	}
	return value
}

// redirect makes all that the run built refer to the live tables in place of their new twins.
func (m *merge) redirect() {
	if len(m.earlierOf) == 0 {
		return
	}
	for table := range m.own {
		replaceIn(table, m.rename)
	}
	for _, fn := range m.functions {
		for _, upvalue := range fn.Upvalues {
			upvalue.SetValue(m.rename(upvalue.Value()))
		}
	}
	for place := range m.seen {
		switch at := place.(type) {
		case *lua.Upvalue:
			at.SetValue(m.rename(at.Value()))
		case *lua.LTable:
			at.Metatable = m.rename(at.Metatable)
		}
	}
	for _, s := range m.stores {
		if key, value := m.rename(s.key), s.table.RawGet(s.key); key != s.key || m.rename(value) != value {
			m.set(s.table, s.key, lua.LNil)
			m.set(s.table, key, m.rename(value))
		}
	}
	m.next.result = m.rename(m.next.result)
	for name, value := range m.next.variables {
		m.next.variables[name] = m.rename(value)
	}
	renamed := make(map[*lua.LTable]*content, len(m.next.tables))
	for table, c := range m.next.tables {
		for i, e := range c.entries {
			c.entries[i] = entry{m.rename(e.key), m.rename(e.value)}
		}
		c.meta, c.index = m.rename(c.meta), nil
		renamed[m.rename(table).(*lua.LTable)] = c
	}
	m.next.tables = renamed
}

// overwrite gives live the innards of made, which nothing refers to any more.
func (m *merge) overwrite(live, made *lua.LTable) {
	old := *live
	m.onUndo(func() { *live = old })
	*live = *made
}

func (m *merge) needsRefill(live *lua.LTable) bool {
	return !slices.EqualFunc(m.old.tables[live].entries, m.next.tables[live].entries, func(a, b entry) bool {
		return a.key == b.key && (!isCode(b.value) || a.value == b.value)
	})
}

// refill is overwrite, but for the fields that keep their live values and those that were added in play.
// The fields come in their new order, so that pairs walks them as it would after a fresh start.
func (m *merge) refill(live, made *lua.LTable, keeps func(e entry, before lua.LValue) bool) {
	before, after := m.old.tables[live], m.next.tables[live]
	for i, e := range after.entries {
		if keeps(e, before.get(e.key, i)) {
			lua51.RawSet(made, e.key, live.RawGet(e.key))
		}
	}
	i := 0
	for key, value := lua51.Next(live, lua.LNil); key != lua.LNil; key, value = lua51.Next(live, key) {
		if before.get(key, i) == lua.LNil && after.get(key, i) == lua.LNil {
			lua51.RawSet(made, key, value)
		}
		i++
	}
	if live.Metatable != before.meta {
		made.Metatable = live.Metatable
	}
	m.overwrite(live, made)
}
