package lua51

import (
	"fmt"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/luagen"
)

// nosyDebugger reads every local and calls a function, at each line and each error.
type nosyDebugger struct {
	vm     *VM
	fn     lua.LValue
	errors int
}

func (d *nosyDebugger) WantsLine(*lua.LState, *lua.LFunction, int) bool { return true }

func (d *nosyDebugger) AtLine(L *lua.LState, _ *lua.LFunction, _ int) {
	frame := Stack(L)[0]
	_ = d.vm.Inspect(func(L *lua.LState) {
		L.Push(d.fn)
		for _, local := range frame.Locals() {
			L.Push(local.Get())
		}
		push(L, frame.Varargs()...)
		L.Call(L.GetTop()-1, 0)
	})
}

func (d *nosyDebugger) AtError(L *lua.LState, _ string, _ bool) {
	d.errors++
	d.AtLine(L, nil, 0)
}

func TestAScriptRunsAndCountsTheSameUnderADebugger(t *testing.T) {
	prelude, errors := compilePrelude(t), 0
	sources := []string{`local f = coroutine.wrap(function() print(pcall(function() coroutine.yield(); error("late") end)) end)
		f(); f(); print(math.random(1000), xpcall(function() local t; return t.x end, function(e) return e .. "!" end))
		while true do end`}
	for seed := range uint64(20) {
		sources = append(sources, luagen.Program(seed))
	}
	for seed, source := range sources {
		run := func(isDebugged bool) string {
			s := newSandbox(t, tight)
			d := &nosyDebugger{vm: s.VM, fn: s.load(`local all = { math.random(), ... }; error("unwound")`)}
			if isDebugged {
				s.SetDebugger(d)
			}
			runner, _ := s.Call1(s.Load(prelude))
			err := s.Run(runner, s.load(source))
			errors += d.errors
			return fmt.Sprintln(s.work(), s.Allocated(), err, s.lines)
		}
		if plain, debugged := run(false), run(true); plain != debugged {
			t.Errorf("program %d:\n%.300s\nand under a debugger:\n%.300s", seed-1, plain, debugged)
		}
	}
	if errors < 3 {
		t.Errorf("the debugger saw %d errors", errors)
	}
}
