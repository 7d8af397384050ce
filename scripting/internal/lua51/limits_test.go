package lua51

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

var tight = Limits{Instructions: 300_000, Time: Unlimited, StringBytes: 1 << 20, SourceBytes: 1 << 20, CallDepth: 4000}

func wantError(t *testing.T, err error, text string) Error {
	t.Helper()
	var failure *Error
	if !errors.As(err, &failure) || !strings.Contains(failure.Error(), text) {
		t.Fatalf("got %.300v, want an error with %q", err, text)
	}
	return *failure
}

// stillWorks checks that a failure left nothing behind.
func (s *sandbox) stillWorks() {
	s.t.Helper()
	if s.running != s.main || s.nesting != 0 || s.main.Depth() != 0 || len(s.main.Registers()) != 0 {
		s.t.Errorf("left %d nested calls, %d frames and %d registers", s.nesting, s.main.Depth(), len(s.main.Registers()))
	}
	s.lines = nil
	s.run(`local n = 0; for i = 1, 1000 do n = n + i end; print(pcall(coroutine.wrap(function() return n end)))`)
	s.expect("true\t500500")
}

func TestEndlessWorkIsStoppedAndCannotBeCaught(t *testing.T) {
	for _, source := range []string{
		`while true do end`,
		`for i = 1, 2, 0 do end; for i = 2, 1, 0 do end`,
		`local function f() return f() end f()`,
		`while true do pcall(function() while true do end end) end`,
		`while true do xpcall(error, function() while true do end end) end`,
		`while true do coroutine.resume(coroutine.create(function() while true do end end)) end`,
		`coroutine.wrap(function() pcall(function() coroutine.yield() end) end)(); repeat until false`,
		`local f = coroutine.wrap(function() while true do pcall(function() coroutine.yield(); repeat until false end) end end); f(); f()`,
		`while true do Callback(function() while true do end end) end`,
		`while true do load(function() while true do end end) end`,
		`load(function() return " " end)`,
		`table.sort({3, 2, 1}, function() while true do end end)`,
		`for _ in math.abs, 1 do end`,
		`table.insert({}, -1e15, 1)`,
		`("a"):rep(40):find(("a*"):rep(40) .. "b")`,
		`("a"):rep(40):match(("a?"):rep(40) .. ("a"):rep(40) .. "b")`,
		`("("):rep(1e5):gsub("%b()", "")`,
		`for _ in ("a"):rep(1e5):gmatch(".-b") do end`,
		`local s = ("x"):rep(1e5); while true do s:upper() end`,
		`while true do print("flood") end`,
		`error(setmetatable({}, {__tostring = function() while true do end end}))`,
	} {
		t.Run(source, func(t *testing.T) {
			s := newSandbox(t, tight)
			err := s.Run(s.load("local _ = 1; " + source))
			if strings.HasPrefix(source, "error(") {
				wantError(t, err, "error object is a table")
			} else if failure := wantError(t, err, "test.lua:1: script ran too long"); !failure.Limit {
				t.Error("Limit is not set")
			}
			s.stillWorks()
		})
	}
}

func TestRunawaysEndInAnOrdinaryError(t *testing.T) {
	const tooLong = "string too long: over the limit of 1 MB"
	for source, want := range map[string]string{
		`local function f() return 1 + f() end f()`:                                       "test.lua:1: stack overflow",
		`local function f(...) return f(1, unpack({...})), 1 end f(unpack({}, 1, 2000))`:  "stack overflow",
		`local t = setmetatable({}, {__index = function(t, k) return t[k] end}); t = t.x`: "stack overflow",
		`local function f() local _, e = pcall(f); error(e, 0) end f()`:                   "stack overflow",
		`local function f() coroutine.wrap(f)() end f()`:                                  "stack overflow",
		`local function f() local _, e = Callback(f); error(e, 0) end f()`:                "stack overflow",
		`local function f() ("x"):gsub(".", f) end f()`:                                   "stack overflow",
		`local function f() table.sort({1, 2}, f) end f()`:                                "stack overflow",
		`local t = {}; tostring(setmetatable(t, {__tostring = tostring}))`:                "stack overflow",
		`local function f() xpcall(error, f) end f(); error("survived")`:                  "survived",
		`error(setmetatable({}, {__tostring = error}))`:                                   "error object is a table",
		`package.preload.a = function() require "b" end
		 package.preload.b = function() require "a" end; require "a"`: "a -> b -> a",
		`string.rep("x", 1e10)`:                                                     tooLong,
		`string.rep("xx", 2^62)`:                                                    tooLong,
		`local s = "x"; while true do s = s .. s end`:                               tooLong,
		`local s = "x"; while true do s = s:gsub(".+", "%0%0") end`:                 tooLong,
		`local s = "x"; while true do s = ("%s%s"):format(s, s) end`:                tooLong,
		`local s = "x"; while true do s = table.concat({s, s}) end`:                 tooLong,
		`unpack({}, 1, 1e9)`:                                                        "too many results",
		`("x"):rep(1e6):byte(1, -1)`:                                                "string slice too long",
		`("x"):rep(1e4):find(("x?"):rep(1e4))`:                                      "pattern too complex",
		`assert(loadstring("return " .. ("("):rep(1e5)))`:                           "too many syntax levels",
		`assert(loadstring("return " .. ("{"):rep(1e5)))`:                           "too many syntax levels",
		`assert(loadstring(("do "):rep(1e5)))`:                                      "too many syntax levels",
		`assert(loadstring("return " .. ("-"):rep(1e5, " "):gsub("", " ") .. "x"))`: "too many syntax levels",
		`assert(loadstring("return x" .. ("+x"):rep(1e5)))`:                         "expression too long",
		`assert(loadstring("return x" .. (".x"):rep(1e5)))`:                         "expression too long",
		`assert(loadstring("x" .. ("()"):rep(1e5)))`:                                "too",
		`assert(loadstring("if x" .. (" or x"):rep(1e5) .. " then end"))`:           "expression too long",
		`assert(loadstring("f(" .. ("1,"):rep(300) .. "1)"))`:                       "too complex",
		`assert(loadstring(("local x "):rep(300)))`:                                 "more than 200 local variables",
		`assert(loadstring("while x do " .. ("x=x "):rep(1e5) .. "end"))`:           "control structure too long",
		`assert(loadstring("\27LuaQ"))`:                                             "precompiled",
	} {
		t.Run(source, func(t *testing.T) {
			limits := tight
			limits.Instructions = Unlimited
			s := newSandbox(t, limits)
			if failure := wantError(t, s.Run(s.load(source)), want); failure.Limit {
				t.Error("Limit is set")
			}
			s.stillWorks()
		})
	}
}

func TestAGrowingTableIsStoppedButGarbageIsNot(t *testing.T) {
	s := newSandbox(t, Limits{Memory: 16 << 20, Time: Unlimited})
	s.run(`for i = 1, 1000 do local garbage = ("x"):rep(1e5) end`)
	for _, source := range []string{
		`local t = {}; for i = 1, 5000 do t[i] = ("x"):rep(1e5) end`,
		`local all = {}; for i = 1, 40 do local t = {}; t[1e6] = 1; all[i] = t end`,
	} {
		if !wantError(t, s.Run(s.load(source)), "not enough memory: over the limit of 16 MB").Limit {
			t.Error("Limit is not set")
		}
		s.stillWorks()
	}
}

func TestTheTimeLimitStopsWhatTheInstructionLimitDoesNot(t *testing.T) {
	s := newSandbox(t, Limits{Instructions: Unlimited, Time: time.Millisecond})
	wantError(t, s.Run(s.load(`while true do end`)), "over the time limit of 1ms")
}

func TestOnlyAnOutermostCallGetsAFreshBudget(t *testing.T) {
	s := newSandbox(t, tight)
	s.run(`function Work() for i = 1, 200000 do end end`)
	s.State().Register("Apart", func(*lua.LState) int {
		s.WithOwnBudget(func() { s.run(`Work()`) })
		return 0
	})
	for range 3 {
		s.run(`Work()`)
	}
	s.run(`Work(); Apart(); Apart()`)
	wantError(t, s.Run(s.load(`Work(); Apart(); Work()`)), "too long")
	wantError(t, s.Run(s.load(`Callback(Work); Callback(Work)`)), "too long")

	if _, err := finish(s.NewTask(s.load(`Work(); Wait(); Work(); Wait(); Work()`))); err != nil {
		t.Error(err)
	}
	_, err := finish(s.NewTask(s.load(`Wait(); pcall(function() Wait(); Work(); Work() end)`)))
	if !wantError(t, err, "too long").Limit {
		t.Error("Limit is not set for a task")
	}
}

func TestAShortCallbackIsNotBlamedForItsCallersLoop(t *testing.T) {
	s := newSandbox(t, tight)
	var inner error
	short := s.load(`for i = 1, 5000 do end`)
	s.State().Register("Spawn", func(*lua.LState) int {
		inner = s.Run(short)
		return 0
	})
	outer := s.Run(s.load(`while true do Spawn() end`))
	if !wantError(t, outer, "too long").Limit || wantError(t, inner, "too long").Limit {
		t.Errorf("the wrong call is blamed: outer %+v, inner %+v", outer, inner)
	}
}

func TestATooLargeSourceIsRefused(t *testing.T) {
	_, err := Compile("big.lua", make([]byte, tight.SourceBytes+1), tight)
	wantError(t, err, "big.lua:1: source too large: over the limit of 1 MB")
}

func TestScriptsCannotReachTheMachine(t *testing.T) {
	s := newSandbox(t, Limits{})
	s.run(`
		local function names(t) local all = {}; for k in pairs(t) do all[#all + 1] = k end; table.sort(all); print(table.concat(all, " ")) end
		names(os); names(debug); names(package); names(package.loaded)
		print(io, dofile, loadfile, string.dump, (pcall(require, "io")))`)
	s.expect("clock date difftime time", "getinfo traceback", "config cpath loaded path preload seeall",
		"_G bit coroutine debug math os package string table utf8", "nil\tnil\tnil\tnil\tfalse")
}

func TestChurningKeysAreFreed(t *testing.T) {
	for name, key := range map[string]string{"strings": `"id" .. n`, "tables": `{}`, "large numbers": `2^20 + n`} {
		for _, store := range []string{`Set[key] = true`, `rawset(Set, key, true)`} {
			t.Run(name+"/"+store, func(t *testing.T) {
				s := newSandbox(t, Limits{})
				s.run(fmt.Sprintf(`
					local n, ring = 0, {}
					Set = {}
					function Tick()
						n = n + 1
						local key, slot = %s, n %% 10 + 1
						if ring[slot] then Set[ring[slot]] = nil end
						ring[slot] = key
						%s
					end`, key, store))
				tick := s.Globals().RawGetString("Tick")
				for range 20_000 {
					if err := s.Run(tick); err != nil {
						t.Fatal(err)
					}
				}
				if kept := len(peek.TableOf(s.Globals().RawGetString("Set").(*lua.LTable)).Order); kept > 2000 {
					t.Errorf("10 live keys among %d kept", kept)
				}
				s.run(`local n = 0; for _ in pairs(Set) do n = n + 1 end; print(n)`)
				s.expect("10")
			})
		}
	}
}

func TestReplacingKeysDuringATraversalKeepsItsPlace(t *testing.T) {
	s := newSandbox(t, Limits{})
	s.run(`
		local t, visited = {}, 0
		for i = 1, 500 do t["old" .. i] = true end
		for key, old in pairs(t) do
			t[key] = nil
			if old then
				visited = visited + 1
				for i = 1, 20 do t[key .. "/" .. i] = false; t[key .. "/" .. i] = nil end
			end
		end
		print(visited)`)
	s.expect("500")
}

func TestAListMayOutgrowTheArray(t *testing.T) {
	s := newSandbox(t, Limits{Time: Unlimited})
	s.run(`
		local t, n = {}, 2^20 + 5
		for i = 1, n do t[i] = true end
		table.insert(t, n - 7, "in")
		print(#t - n, t[n - 7], table.remove(t, n - 7), #t - n, select("#", unpack(t, n - 9)), next(t, 2^20) - n)
		for i = 1, n - 1 do t[i] = nil end
		Queue = t
		print(next(t) - n)`)
	s.expect("1\tin\tin\t0\t10\t-4", "0")
	if size := cap(peek.TableOf(s.Globals().RawGetString("Queue").(*lua.LTable)).Array); size > 0 {
		t.Errorf("a drained queue keeps %d slots", size)
	}
}
