package lua51

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/codegen"
	"github.com/gamehost/gamehost/scripting/internal/lua51/luagen"
)

func TestTheLineHookSeesEachNewLine(t *testing.T) {
	s := newSandbox(t, Limits{})
	var lines []int
	s.SetLineHook(func(_ *lua.LState, _ *lua.LFunction, line int) { lines = append(lines, line) })
	s.run(`local function double(n)
			return n * 2
		end
		local no, sum = false, 0
		for i = 1, 2 do sum = sum + double(i) end
		if no then
			sum = 0
		elseif sum then
			coroutine.wrap(function()
				coroutine.yield()
			end)()
		end
		repeat
			no = not no
		until no`)
	if want := []int{1, 4, 5, 5, 2, 5, 2, 6, 8, 9, 11, 10, 14, 15}; !slices.Equal(lines, want) {
		t.Errorf("got  %v\nwant %v", lines, want)
	}
}

func TestTheLineHookCanBeSwitchedAtAnyTime(t *testing.T) {
	s := newSandbox(t, Limits{})
	var lines []int
	s.State().Register("Attach", func(*lua.LState) int {
		s.SetLineHook(func(_ *lua.LState, _ *lua.LFunction, line int) {
			if lines = append(lines, line); line == 4 {
				s.SetLineHook(nil)
			}
		})
		return 0
	})
	s.run("A = 1\nAttach(); A = 2\nA = 3\nA = 4\nA = 5")
	if !slices.Equal(lines, []int{3, 4}) {
		t.Errorf("got %v", lines)
	}
}

func TestTheLineHookFindsTheLocalsInScope(t *testing.T) {
	s := newSandbox(t, Limits{})
	seen := map[int]string{}
	s.SetLineHook(func(L *lua.LState, fn *lua.LFunction, line int) {
		thread := threadOf(L)
		frame, texts := thread.Frame(), slices.Clone(fn.Proto.DbgUpvalues)
		for _, local := range codegen.Locals(fn.Proto, frame.PC()) {
			value := thread.Registers()[frame.LocalBase+local.Register]
			text, _ := asString(value)
			texts = append(texts, fmt.Sprintf("%s=%s", local.Name, text))
		}
		seen[line] = strings.Join(texts, " ")
	})
	s.run(`local a = 1
		local function f(p, ...)
			local q = p + a
			return q
		end
		for _, v in ipairs{ "x" } do
			local a = 2
			f(a, v)
		end
		A = a`)
	for line, want := range map[int]string{
		1: "", 2: "a=1", 3: "a p=2", 4: "a p=2 q=3", 7: "a=1 f= _=1 v=x", 8: "a=1 f= _=1 v=x a=2", 10: "a=1 f=",
	} {
		if seen[line] != want {
			t.Errorf("line %d has %q, want %q", line, seen[line], want)
		}
	}
}

type idleRecorder struct{}

func (idleRecorder) Made(lua.LValue)                     {}
func (idleRecorder) BeforeStore(*lua.LTable, lua.LValue) {}
func (idleRecorder) BeforeSetMetatable(*lua.LTable)      {}
func (idleRecorder) BeforeAssign(*lua.Upvalue)           {}

func TestAScriptRunsAndCountsTheSameWhileItIsWatched(t *testing.T) {
	prelude := compilePrelude(t)
	sources := []string{`local t = {} while true do table.insert(t, 1, #t); table.remove(t, 2)
		t.n = (t.n or 0) + 1
		print(t.n) end`}
	for seed := range uint64(40) {
		sources = append(sources, luagen.Program(seed))
	}
	for seed, source := range sources {
		run := func(watch func(*sandbox)) string {
			s := newSandbox(t, tight)
			watch(s)
			runner, _ := s.Call1(s.Load(prelude))
			err := s.Run(runner, s.load(source))
			return fmt.Sprintln(s.work(), err, s.lines)
		}
		plain := run(func(*sandbox) {})
		watched := run(func(s *sandbox) {
			s.RecordWrites(idleRecorder{})
			condition := s.load(`local n = 0; for i = 1, 3 do n = n + select("#", i, i) end; error("unwound")`)
			s.SetLineHook(func(*lua.LState, *lua.LFunction, int) { _ = s.Run(condition) })
		})
		if plain != watched {
			t.Errorf("program %d:\n%.300s\nand while watched:\n%.300s", seed-1, plain, watched)
		}
	}
}
