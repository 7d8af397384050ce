package spec

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

func TestAssertions(t *testing.T) {
	const spied = `local s = spy.new(function() return 7 end) local t = {1} s(t, "a") t[1] = 2 `
	for code, want := range map[string]string{
		`assert.are.equal(1, 1) assert.are_not.equal(1, 2) assert.is_not_nil(1) assert["not"].same({1}, {2})`:        "",
		`assert.is.truthy(0) assert.falsy(nil) assert.is_false(false) assert.near(1, 1.05, 0.1)`:                     "",
		`assert.equal(2, select(2, assert(1, 2))) assert.matches("a.", "xab") assert.has_no.errors(os.clock)`:        "",
		`assert.has_error(function() error("x") end, "x") assert.has_error(function() error({1}) end, {1})`:          "",
		`local a, b = {}, {} a.a, b.a = a, b assert.same(a, b)`:                                                      "",
		spied + `assert.spy(s).was.called(1) assert.spy(s).was_called_with({1}, "a") assert.spy(s).returned_with(7)`: "",

		`assert(false)`:                          "assertion failed!",
		`assert(nil, "why")`:                     "why",
		`assert.equal(1, "1", "score")`:          `score: expected 1, got "1"`,
		`assert.equal(0.3, 0.1 + 0.2)`:           "expected 0.3, got 0.30000000000000004",
		`assert.equal({}, {})`:                   "expected {}, got another table, {}; assert.same compares contents",
		`assert.is_not.equal(1, 1)`:              "did not expect 1, got 1",
		`assert.is_true(1)`:                      "expected true, got 1",
		`assert.near(1, 0/0, 1)`:                 "expected 1 ± 1, got ",
		`assert.matches("a", nil)`:               `expected text that matches "a", got nil`,
		`assert.has_error(os.clock)`:             "expected an error, got none",
		`assert.has_error(error, "x")`:           `expected the error "x", got nil`,
		`assert.is_ture(true)`:                   `there is no assertion "is_ture"; did you mean "is_true"?`,
		`it("inner", print)`:                     "it cannot be used inside a test",
		spied + `assert.spy(s).was_not.called()`: "did not expect a call, got 1",
		spied + `assert.spy(s).called_with(1)`:   `expected a call with (1), got ({ 1 }, "a")`,
		`assert.same({ a = { 1, 2 } }, { a = { 1, 3 }, ["b c"] = true })`: "the tables differ\n  a[2]: expected 2, got 3\n  [\"b c\"]: expected nil, got true",
	} {
		got := Run("a_spec.lua", []byte("it('t', function()\n"+code+"\nend)"), Options{VM: lua51.New(lua51.Options{})})[0]
		if want == "" && got.Status != Passed || want != "" && (got.Status != Failed || !strings.HasPrefix(got.Message, "a_spec.lua:2: "+want)) {
			t.Errorf("%s\n got %+v\nwant %s", code, got, want)
		}
	}
}

func TestHooksCleanupsAndTheFilter(t *testing.T) {
	var log []string
	Run("a_spec.lua", []byte(`local clock = os.clock
		describe("A", function()
			before_each(function() print("before") end)
			after_each(function() print("after") end)
			describe("b", function()
				after_each(function() print("inner") end)
				it("leaks", function() spy.on(os, "clock") Leak() end)
			end)
			it("loops", function() assert.equal(clock, os.clock) print("reverted") while true do end end)
			it("waits", function() pending("later") error("unreached") end)
			pending("unwritten")
		end)
		it("other", error)`), Options{
		Filter: "a ",
		VM:     lua51.New(lua51.Options{Limits: lua51.Limits{Instructions: 100_000}, Print: func(line string) { log = append(log, line) }}),
		Setup: func(r *Runner) {
			r.VM().State().Register("Leak", func(*lua.LState) int {
				r.Cleanup(func() error { return errors.New("unread") })
				return 0
			})
		},
		OnResult: func(r Result) { log = append(log, fmt.Sprintf("[%d %s %s]", r.Line, r.Name, r.Status)) },
	})
	const want = "before inner after [7 A b leaks failed] before reverted after [9 A loops failed] " +
		"before after [10 A waits pending] [11 A unwritten pending]"
	if got := strings.Join(log, " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAFileThatDoesNotLoadFailsWhateverTheFilter(t *testing.T) {
	for _, source := range []string{"\nx = = 1", "it('t', print)\ndescribe('d', function() error('x') end)"} {
		got := Run("a_spec.lua", []byte(source), Options{VM: lua51.New(lua51.Options{}), Filter: "nothing"})
		if len(got) != 1 || got[0].Status != Failed || !strings.HasPrefix(got[0].Message, "a_spec.lua:2: ") {
			t.Errorf("got %+v", got)
		}
	}
}
