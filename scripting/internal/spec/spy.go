package spec

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// spy records the calls of a function.
type spy struct{ calls, returns []values }

// values keeps a copy beside each original, since a table may change after the call.
type values struct{ originals, copies []lua.LValue }

func (r *Runner) spyNew(L *lua.LState) int {
	L.Push(r.newSpy(L, L.OptFunction(1, L.NewFunction(func(*lua.LState) int { return 0 })), func() {}))
	return 1
}

// spyOn replaces a table's function until the test ends.
func (r *Runner) spyOn(L *lua.LState) int {
	table, name := L.CheckTable(1), L.CheckString(2)
	own, target := table.RawGetString(name), L.GetField(table, name)
	if target.Type() != lua.LTFunction && L.GetMetaField(target, "__call") == lua.LNil {
		lua51.Raise(L, "cannot spy on %q, which is %s and not a function", name, show(L, target))
	}
	revert := func() { lua51.RawSet(table, lua.LString(name), own) }
	r.Cleanup(func() error { revert(); return nil })
	handle := r.newSpy(L, target, revert)
	lua51.RawSet(table, lua.LString(name), handle)
	L.Push(handle)
	return 1
}

func (r *Runner) newSpy(L *lua.LState, target lua.LValue, revert func()) *lua.LTable {
	s := &spy{}
	r.vm.Keep(target)
	handle := L.SetFuncs(L.CreateTable(0, 2), map[string]lua.LGFunction{
		"revert": func(*lua.LState) int { revert(); return 0 },
		"clear":  func(*lua.LState) int { *s = spy{}; return 0 },
	})
	handle.Metatable = L.SetFuncs(L.CreateTable(0, 1), map[string]lua.LGFunction{"__call": func(L *lua.LState) int {
		s.calls = append(s.calls, capture(L, 2))
		L.Replace(1, target)
		L.Call(L.GetTop()-1, lua.MultRet)
		s.returns = append(s.returns, capture(L, 1))
		return L.GetTop()
	}})
	r.spies[handle] = s
	return handle
}

func (r *Runner) checkSpy(L *lua.LState) *spy {
	handle, _ := L.Get(1).(*lua.LTable)
	if r.spies[handle] == nil {
		lua51.Raise(L, "assert.spy needs a spy from spy.new or spy.on, got %s", show(L, L.Get(1)))
	}
	return r.spies[handle]
}

func (s *spy) assertions() map[string]assertion {
	return map[string]assertion{
		"called": {0, func(L *lua.LState) verdict {
			if L.Get(1) == lua.LNil {
				return verdict{holds: len(s.calls) > 0, wanted: "a call", got: fmt.Sprint(len(s.calls))}
			}
			return s.counted("", func(calls, n int) bool { return calls == n }).check(L)
		}},
		"called_at_least":  s.counted("at least ", func(calls, n int) bool { return calls >= n }),
		"called_at_most":   s.counted("at most ", func(calls, n int) bool { return calls <= n }),
		"called_more_than": s.counted("more than ", func(calls, n int) bool { return calls > n }),
		"called_less_than": s.counted("fewer than ", func(calls, n int) bool { return calls < n }),
		"called_with":      {0, func(L *lua.LState) verdict { return anyWith(L, "a call with ", s.calls) }},
		"returned_with":    {0, func(L *lua.LState) verdict { return anyWith(L, "a return with ", s.returns) }},
	}
}

func (s *spy) counted(words string, holds func(calls, n int) bool) assertion {
	return assertion{1, func(L *lua.LState) verdict {
		n := L.CheckInt(1)
		return verdict{holds: holds(len(s.calls), n), wanted: fmt.Sprintf("%s%d call(s)", words, n), got: fmt.Sprint(len(s.calls))}
	}}
}

func anyWith(L *lua.LState, words string, recorded []values) verdict {
	want := capture(L, 1)
	v := verdict{wanted: words + want.show(L), got: "none"}
	v.holds = slices.ContainsFunc(recorded, func(got values) bool { return got.match(L, want.originals) })
	var shown []string
	for _, got := range recorded[:min(len(recorded), shownEntries)] {
		shown = append(shown, got.show(L))
		v.got = strings.Join(shown, ", ")
	}
	return v
}

// capture takes the stack from first on, without the nils at its end.
func capture(L *lua.LState, first int) (v values) {
	last := L.GetTop()
	for last >= first && L.Get(last) == lua.LNil {
		last--
	}
	for i := first; i <= last; i++ {
		v.originals = append(v.originals, L.Get(i))
		v.copies = append(v.copies, deepCopy(L, L.Get(i), map[lua.LValue]lua.LValue{}, maxDepth))
	}
	return v
}

func deepCopy(L *lua.LState, value lua.LValue, made map[lua.LValue]lua.LValue, depth int) lua.LValue {
	if !isTable(value) || depth == 0 {
		return value
	}
	if made[value] == nil {
		clone := L.CreateTable(0, 1)
		made[value] = clone
		for key, item := range entries(L, value) {
			// Through the VM's rawset, which guards against huge integer keys.
			if err := lua51.Of(L).Run(L.GetGlobal("rawset"), clone, key, deepCopy(L, item, made, depth-1)); err != nil {
				lua51.Throw(L, err)
			}
		}
	}
	return made[value]
}

func (v values) match(L *lua.LState, want []lua.LValue) bool {
	if len(want) != len(v.originals) {
		return false
	}
	for i, value := range want {
		if value != v.originals[i] && len(compare(L, value, v.copies[i])) > 0 {
			return false
		}
	}
	return true
}

func (v values) show(L *lua.LState) string {
	var parts []string
	for _, value := range v.copies {
		parts = append(parts, show(L, value))
	}
	return "(" + strings.Join(parts, ", ") + ")"
}
