package scripting

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/internal/debuggee"
)

// fakeDebugger stops at lines that end in "-- stop", after steps, and at errors.
type fakeDebugger struct {
	atStop func(debuggee.Stop)
	errors []string
}

func (d *fakeDebugger) WantsLine(source debuggee.Source, line int) bool {
	return strings.HasSuffix(strings.Split(source.Text, "\n")[line-1], "-- stop")
}
func (d *fakeDebugger) AtLine(stop debuggee.Stop, _ debuggee.Source, _ int, _ bool) { d.atStop(stop) }
func (d *fakeDebugger) WantsError(bool) bool                                        { return true }
func (d *fakeDebugger) AtError(stop debuggee.Stop, message string, isCaught bool) {
	d.errors = append(d.errors, fmt.Sprintf("%d %t %s", stop.Frames()[0].Line, isCaught, message))
}

func runDebugged(t *testing.T, d *fakeDebugger, source string) {
	t.Helper()
	g := startBare(t, modules{"main": source})
	Trace(g.runtime, d)
	_, _ = g.runtime.Console(`require("main")`) // the debugger has seen any error
}

func TestStepsEndWhereADesignerExpects(t *testing.T) {
	const source = `local function leaf() return 1 end
		local function tail()
			return leaf()
		end
		local walk = coroutine.wrap(function()
			coroutine.yield()
			Done = true
		end)
		tail() -- stop
		walk()
		walk()
		table.sort({ 2, 1 }, function(a, b)
			return a < b
		end)`
	in, over, out := debuggee.StepIn, debuggee.StepOver, debuggee.StepOut
	for _, c := range []struct {
		steps []debuggee.Step
		lines []int
	}{
		{[]debuggee.Step{over, over, over}, []int{9, 10, 11, 12}},
		{[]debuggee.Step{in, in, in}, []int{9, 3, 1, 10}},
		{[]debuggee.Step{in, over}, []int{9, 3, 10}},
		{[]debuggee.Step{in, out}, []int{9, 3, 10}},
		{[]debuggee.Step{over, in, over, out}, []int{9, 10, 6, 7, 12}},
	} {
		var lines []int
		runDebugged(t, &fakeDebugger{atStop: func(stop debuggee.Stop) {
			lines = append(lines, stop.Frames()[0].Line)
			stop.SetStep(append(c.steps, debuggee.Continue)[len(lines)-1])
		}}, source)
		if !slices.Equal(lines, c.lines) {
			t.Errorf("the steps %v stopped at %v, want %v", c.steps, lines, c.lines)
		}
	}
}

func TestAnErrorIsShownOnceWhereItWasRaised(t *testing.T) {
	d := &fakeDebugger{}
	runDebugged(t, d, "pcall(function()\nerror({}) end)\nlocal t\nreturn t.x")
	want := []string{"2 true (error object is a table value)", "4 false scripts/main.lua:4: attempt to index local 't' (a nil value)"}
	if !slices.Equal(d.errors, want) {
		t.Errorf("got %q", d.errors)
	}
}

func TestLookingAtValuesRunsNoLuaAndIsBounded(t *testing.T) {
	shown := map[string]string{}
	var walk func(path string, values []debuggee.Value, depth int)
	walk = func(path string, values []debuggee.Value, depth int) {
		for _, value := range values {
			shown[path+value.Name] = value.Text
			if value.Children != nil && depth > 0 {
				walk(path+value.Name+"/", value.Children(), depth-1)
			}
		}
	}
	d := &fakeDebugger{atStop: func(stop debuggee.Stop) { walk("", stop.Frames()[0].Scopes()[0].Children(), 2) }}
	runDebugged(t, d, `(function(...)
		local trap = setmetatable({}, { __tostring = error, __index = error })
		local loop = {}; loop[loop] = loop
		local long, text = {}, ("x"):rep(1e6)
		for i = 1, 1000 do long[i] = i end
		local hidden = 1
		local hidden = "a\n\255"
		return -- stop
	end)(7, nil)`)
	for name, want := range map[string]string{
		"trap": "{}", "loop": "{[{…}] = {…}}", "long": "{1, 2, 3, 4, 5, …}", "long/(more)/[400]": "400", "long/[201]": "",
		"...": "7, nil", "trap/(metatable)/__index": "function (built in)", "hidden": `"a\n\xff"`,
	} {
		if shown[name] != want {
			t.Errorf("%s is %q, want %q", name, shown[name], want)
		}
	}
	if size := len(shown["text"]); size == 0 || size > 3000 {
		t.Errorf("a long string is shown in %d bytes", size)
	}
}

func TestABreakpointOnAFunctionOfOneLineStopsOnlyInItsCalls(t *testing.T) {
	var names []string
	d := &fakeDebugger{atStop: func(stop debuggee.Stop) { names = append(names, stop.Frames()[0].Name) }}
	runDebugged(t, d, "local Hero = {}\nfunction Hero:Jump() self.jumps = 1 end -- stop\nHero:Jump()")
	if !slices.Equal(names, []string{"Hero:Jump"}) {
		t.Errorf("it stopped in %q", names)
	}
}

func TestABreakpointMovesToALineThatRuns(t *testing.T) {
	source := debuggee.Source{Name: "a.lua", Text: "-- one\nlocal function f()\n\n  g(function()\n    h()\n  end)\nend\n\nf()\n\n\n"}
	for asked, want := range map[int]int{1: 4, 2: 4, 3: 4, 4: 4, 5: 5, 7: 7, 8: 9, 99: 0} {
		if got, _ := BreakLine(source, asked); got != want {
			t.Errorf("line %d moved to %d, want %d", asked, got, want)
		}
	}
}
