package lua51

import (
	"runtime"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

// sandbox is a VM with what a host would add: Wait, and Callback, which calls back into Lua.
type sandbox struct {
	*VM
	t     testing.TB
	lines []string
}

func newSandbox(t testing.TB, limits Limits) *sandbox {
	s := &sandbox{t: t}
	s.VM = New(Options{Limits: limits, Print: func(line string) { s.lines = append(s.lines, line) }})
	s.State().Register("Wait", func(L *lua.LState) int { return s.Suspend(L, "Wait", nil) })
	s.State().Register("Callback", func(L *lua.LState) int {
		results, err := s.Call(L.Get(1))
		if err != nil {
			return push(L, lua.LFalse, lua.LString(err.Error()))
		}
		return push(L, results...)
	})
	return s
}

func (s *sandbox) load(source string) *lua.LFunction {
	s.t.Helper()
	chunk, err := Compile("test.lua", []byte(source), s.Limits())
	if err != nil {
		s.t.Fatal(err)
	}
	return s.Load(chunk)
}

func (s *sandbox) run(source string) {
	s.t.Helper()
	if err := s.Run(s.load(source)); err != nil {
		s.t.Fatal(err)
	}
}

func (s *sandbox) expect(lines ...string) {
	s.t.Helper()
	if got, want := strings.Join(s.lines, "\n"), strings.Join(lines, "\n"); got != want {
		s.t.Errorf("printed:\n%s\nwant:\n%s", got, want)
	}
	s.lines = nil
}

// finish resumes a task with 1, 2, 3... until it ends, and returns how many times it suspended.
func finish(task *Task) (int, error) {
	for n := 0; ; n++ {
		if finished, err := task.Resume(lua.LNumber(n)); finished || err != nil {
			return n, err
		}
	}
}

func TestWaitWorksThroughPcallAndTailCalls(t *testing.T) {
	s := newSandbox(t, Limits{})
	waits, err := finish(s.NewTask(s.load(`
		local count = 0
		local function tail() return Wait() end
		print(pcall(function() count = count + tail(); return pcall(Wait) end))
		print(xpcall(function() Wait(); error("late", 0) end, function(e) return e .. "!" end))
		print(xpcall(tail, print))
		print(pcall(pcall, function() local v = Wait(); count = count + v; error("inner", 0) end))
		print(count)
		return Wait()`)))
	if waits != 6 || err != nil {
		t.Errorf("suspended %d times, error %v", waits, err)
	}
	s.expect("true\ttrue\t2", "false\tlate!", "true\t4", "true\tfalse\tinner", "6")
}

func TestCancelledTasksLeaveNoGoroutine(t *testing.T) {
	s := newSandbox(t, Limits{})
	fn, before := s.load(`local n = ...; Get = function() return n end; pcall(Wait); print("resumed")`), runtime.NumGoroutine()
	for i := range 100 {
		task := s.NewTask(fn)
		if finished, err := task.Resume(lua.LNumber(i)); finished || err != nil {
			t.Fatal(finished, err)
		}
		task.Cancel()
		if finished, err := task.Resume(); !finished || err != nil {
			t.Fatal(finished, err)
		}
	}
	if after := runtime.NumGoroutine(); after > before {
		t.Errorf("%d goroutines became %d", before, after)
	}
	if _, err := finish(s.NewTask(s.load(`local a, b = 1, 2; print(Get())`))); err != nil {
		t.Fatal(err)
	}
	s.expect("99")
}

func TestNestedCallKeepsClosuresAttachedAfterAnError(t *testing.T) {
	s := newSandbox(t, Limits{})
	s.run(`
		local score = 0
		local function add() score = score + 1 end
		print(Callback(function() add(); error("no") end))
		add()
		print(score)`)
	s.expect("false\ttest.lua:4: no", "2")
}

func TestWaitSaysWhyItCannot(t *testing.T) {
	for source, want := range map[string]string{
		`return setmetatable({}, {__index = function() Wait() end}).x`:                     "from inside a metamethod",
		`return setmetatable({}, {__concat = function() Wait() end}) .. 1`:                 "from inside a metamethod",
		`for _ in function() Wait() end do end`:                                            "from inside the iterator of a for loop",
		`table.sort({1, 2}, function() Wait() end)`:                                        "from inside a callback of 'sort'",
		`error(select(2, Callback(function() Wait() end)), 0)`:                             "from inside a callback of 'Callback'",
		`error(select(2, xpcall(error, function() return select(2, pcall(Wait)) end)), 0)`: "from inside an error handler",
		`coroutine.wrap(function() Wait() end)()`:                                          "Wait cannot be called inside a coroutine",
		`coroutine.yield()`: "to pause a task, call Wait",
	} {
		t.Run(source, func(t *testing.T) {
			s := newSandbox(t, Limits{})
			waits, err := finish(s.NewTask(s.load(source)))
			if failure := wantError(t, err, want); waits != 0 || failure.Line != 1 {
				t.Errorf("suspended %d times, failed at line %d", waits, failure.Line)
			}
			s.stillWorks()
		})
	}
	s := newSandbox(t, Limits{})
	wantError(t, s.Run(s.load(`Wait()`)), "test.lua:1: Wait can only be called inside a task")
}

func TestTasksAndCoroutinesInterleave(t *testing.T) {
	s := newSandbox(t, Limits{})
	var inner *Task
	s.State().Register("Start", func(L *lua.LState) int {
		inner = s.NewTask(L.Get(1))
		if _, err := inner.Resume(); err != nil {
			Throw(L, err)
		}
		return 0
	})
	_, err := finish(s.NewTask(s.load(`
		local count = coroutine.wrap(function()
			Start(function() print("inner", coroutine.running(), Wait()) end)
			for i = 1, 9 do coroutine.yield(i) end
		end)
		print(count(), Wait(), count(), Wait())`)))
	if err != nil {
		t.Fatal(err)
	}
	if finished, err := inner.Resume(lua.LString("woken")); !finished || err != nil {
		t.Error(finished, err)
	}
	s.expect("1\t1\t2\t2", "inner\tnil\twoken")
}

func TestATaskThatCancelsItselfEndsAtItsNextWait(t *testing.T) {
	s := newSandbox(t, Limits{})
	task := s.NewTask(s.load(`Cancel(); print("goes on"); pcall(Wait); print("not this")`))
	s.State().Register("Cancel", func(*lua.LState) int {
		_, err := task.Resume()
		wantError(t, err, "cannot resume a task that is running")
		task.Cancel()
		return 0
	})
	if finished, err := task.Resume(); !finished || err != nil {
		t.Error(finished, err)
	}
	s.expect("goes on")
}
