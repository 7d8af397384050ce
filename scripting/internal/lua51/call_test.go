package lua51

import (
	"errors"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestAnErrorCarriesItsPlaceAndTraceback(t *testing.T) {
	s := newSandbox(t, Limits{})
	s.run(`Hero = {}
		local function aim(self) return self.target.x + 1 end
		function Hero:Tick()
			aim(self)
		end`)
	hero := s.Globals().RawGetString("Hero").(*lua.LTable)
	failure := wantError(t, s.Run(hero.RawGetString("Tick"), hero), "test.lua:2: attempt to index field 'target' (a nil value)")
	want := "stack traceback:\n\ttest.lua:2: in function 'aim'\n\ttest.lua:4: in function 'Hero:Tick'"
	if failure.File != "test.lua" || failure.Line != 2 || !strings.HasPrefix(failure.Message, "attempt") || failure.Traceback != want {
		t.Errorf("got %#v", failure)
	}
}

func TestErrorsOfEveryShapeGetAPlace(t *testing.T) {
	for source, want := range map[string]string{
		"\nerror('at 12:30: late', 0)":                    "test.lua:2: at 12:30: late",
		"local function f() error('yours', 2) end\n\nf()": "test.lua:3: yours",
		"\nerror({})": "test.lua:2: (error object is a table value)",
		"\nerror(setmetatable({}, {__tostring = function() return 'x' end}))": "test.lua:2: x",
		"\nBroken()":           "test.lua:2: internal error: assignment to entry in nil map",
		"\nreturn Strict('x')": "test.lua:2: bad argument #1 to Strict (number expected, got string)",
		"\nRefuse()":           "test.lua:2: 100% refused",
	} {
		s := newSandbox(t, Limits{})
		var missing map[int]int
		s.State().Register("Broken", func(*lua.LState) int { missing[0] = 1; return 0 })
		s.State().Register("Strict", func(L *lua.LState) int { return L.CheckInt(1) })
		s.State().Register("Refuse", func(L *lua.LState) int { Throw(L, errors.New("100% refused")); return 0 })
		if err := s.Run(s.load(source)); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
		s.stillWorks()
	}
}

func TestCallsNestAtEveryDepth(t *testing.T) {
	s := newSandbox(t, Limits{})
	s.run(`
		local function down(n)
			local mine = n
			local function get() return mine end
			if n == 0 then return Callback(function() error("x") end) == false and Callback(get) end
			local below = down(n - 1)
			mine = mine + 1
			return below + get() - n
		end
		for depth = 0, 40 do assert(down(depth) == depth and coroutine.wrap(down)(depth) == depth) end
		print("done")`)
	s.expect("done")
}

func TestCallingDoesNotAllocate(t *testing.T) {
	s := newSandbox(t, Limits{})
	tick, err := s.Call1(s.load(`return function(self, dt) self.last = dt; return dt, self end`))
	if err != nil {
		t.Fatal(err)
	}
	var self, dt lua.LValue = s.State().CreateTable(0, 1), lua.LNumber(0.03)
	results := make([]lua.LValue, 0, 2)
	allocations := testing.AllocsPerRun(1000, func() {
		_ = s.Run(tick, self, dt)
		results, _ = s.CallAppend(results[:0], tick, self, dt)
	})
	if allocations != 0 || len(results) != 2 || results[0] != dt || results[1] != self {
		t.Errorf("%v allocations, results %v", allocations, results)
	}
}
