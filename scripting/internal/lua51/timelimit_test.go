package lua51

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// fakeClock moves only when a script calls Busy or Starve.
type fakeClock struct {
	now, own      time.Duration
	pins          int
	noThreadClock bool
}

func (c *fakeClock) wall() time.Duration { return c.now }
func (c *fakeClock) used() time.Duration { return c.own }

// idle is wrong in the way that the real one can be: a starved thread makes the process look idle.
func (c *fakeClock) idle() time.Duration { return c.now - c.own }

func (c *fakeClock) unpin() { c.pins-- }

func (c *fakeClock) pin() bool {
	if !c.noThreadClock {
		c.pins++
	}
	return !c.noThreadClock
}

// newTimedSandbox gives scripts Busy(ms), which works, and Starve(ms), which waits for a core.
func newTimedSandbox(t *testing.T, c *fakeClock) *sandbox {
	s := newSandbox(t, Limits{})
	s.clock = c
	pass := func(L *lua.LState) time.Duration {
		d := time.Duration(float64(L.CheckNumber(1)) * float64(time.Millisecond))
		c.now += d
		return d
	}
	s.State().Register("Busy", func(L *lua.LState) int { s.CountEngineCall(); c.own += pass(L); return 0 })
	s.State().Register("Starve", func(L *lua.LState) int { pass(L); return 0 })
	t.Cleanup(func() {
		if c.pins != 0 {
			t.Errorf("the goroutine is left pinned %d times", c.pins)
		}
	})
	return s
}

func TestWaitingForACoreIsNotAScriptsTime(t *testing.T) {
	for _, c := range []struct {
		name  string
		clock fakeClock
		wait  int
	}{
		{"a hundredth of a core", fakeClock{}, 1000},
		{"waits that are longer than the limit", fakeClock{}, 5000},
		{"a fifth of a core in a browser", fakeClock{noThreadClock: true}, 40},
	} {
		t.Run(c.name, func(t *testing.T) {
			// One second of work, in slices of 10 ms, with a wait before each.
			newTimedSandbox(t, &c.clock).run(fmt.Sprintf(`
				for slice = 1, 100 do
					for i = 1, 500 do end
					Starve(%d)
					for i = 1, 10000 do Busy(0.001) end
				end`, c.wait))
		})
	}
}

func TestARunawayIsStoppedWithinTwoSeconds(t *testing.T) {
	for _, noThreadClock := range []bool{false, true} {
		for _, body := range []string{`Busy(0.01)`, `Busy(2)`, `Busy(20)`, `Busy(20); for i = 1, 500 do end`, `Busy(0.1); print()`} {
			clock := &fakeClock{noThreadClock: noThreadClock}
			s := newTimedSandbox(t, clock)
			wantError(t, s.Run(s.load(`while true do `+body+` end`)), "over the time limit of 1.5s")
			if clock.now < 1500*time.Millisecond || clock.now > 2*time.Second {
				t.Errorf("%s, without a thread clock %v: stopped after %v", body, noThreadClock, clock.now)
			}
		}
	}
}

func TestARunawayIsStoppedUnderOverloadToo(t *testing.T) {
	clock := &fakeClock{}
	s := newTimedSandbox(t, clock)
	wantError(t, s.Run(s.load(`while true do Busy(0.1); Starve(5) end`)), "over the time limit")
	if clock.own < 1400*time.Millisecond || clock.own > 1600*time.Millisecond {
		t.Errorf("stopped after %v of work", clock.own)
	}
}

func TestASlowTerminalIsNotAScriptsTime(t *testing.T) {
	clock := &fakeClock{}
	s := newTimedSandbox(t, clock)
	s.options.Print = func(string) { clock.now += time.Second; clock.own += time.Second }
	s.run(`for i = 1, 100 do print(i); Busy(1) end`)
}

func TestALoopThatSleepsInGoIsStopped(t *testing.T) {
	s := newSandbox(t, Limits{Time: 100 * time.Millisecond})
	s.State().Register("Sleep", func(*lua.LState) int {
		s.MayBlock(func() { time.Sleep(10 * time.Millisecond) })
		return 0
	})
	// The sleeps use far less CPU than the limit, so without blocked time the loop would finish.
	wantError(t, s.Run(s.load(`for i = 1, 2000 do Sleep() end`)), "over the time limit")
}

func TestTheSystemsClockStandsStillWhileOtherGoroutinesHaveTheCore(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	s := newSandbox(t, Limits{Time: 100 * time.Millisecond})
	s.State().Register("LetAnotherRun", func(*lua.LState) int {
		done := make(chan struct{})
		go func() {
			defer close(done)
			for started := time.Now(); time.Since(started) < 30*time.Millisecond; {
			}
		}()
		<-done
		return 0
	})
	s.run(`for i = 1, 10 do for j = 1, 1000 do end LetAnotherRun() end`)
}

// callMany runs a function as the callbacks of one frame, until one fails. It returns how many ran.
func (s *sandbox) callMany(source string, times int) (int, error) {
	fn := s.load(source)
	for i := range times {
		s.BeginCallback(1)
		err := s.Run(fn)
		if flood := s.EndCallback(fn, err != nil); flood != nil {
			err = flood
		}
		if err != nil {
			return i + 1, err
		}
	}
	return times, nil
}

func TestAFloodOfCallsIsStoppedButNotForWaitingForACore(t *testing.T) {
	if _, err := newTimedSandbox(t, &fakeClock{}).callMany(`Busy(1); Starve(100)`, 1000); err != nil {
		t.Error(err)
	}
	calls, err := newTimedSandbox(t, &fakeClock{}).callMany(`Busy(10)`, 1000)
	if !wantError(t, err, "took over 3s of one frame").Limit || calls < 450 || calls > 500 {
		t.Errorf("stopped after %d calls of 10 ms: %+v", calls, err)
	}
}

func TestAReplayStopsWhereTheClockDid(t *testing.T) {
	play := func(s *sandbox) (outcome []string) {
		for _, source := range []string{
			`N = 0; while true do N = N + 1; Busy(0.01) end`,
			`N = 0; while true do N = N + 1; Busy(17); N = N + 0.5 end`,
			`N = 0; coroutine.wrap(function() while true do N = N + #("x"):rep(5000); Busy(3) end end)()`,
			`N = N + 1; Busy(10)`,
		} {
			calls, err := s.callMany(source, 1000)
			outcome = append(outcome, fmt.Sprint(calls, err, s.Globals().RawGetString("N"), s.work()))
		}
		return outcome
	}
	var stops []int64
	live := newTimedSandbox(t, &fakeClock{})
	live.OnTimeStop(func(work int64) { stops = append(stops, work) })
	want := play(live)
	if len(stops) != 4 {
		t.Fatalf("stops at %v in %q", stops, want)
	}

	replay := newSandbox(t, Limits{})
	replay.clock = nil
	replay.State().Register("Busy", func(*lua.LState) int { replay.CountEngineCall(); return 0 })
	replay.ReplayTimeStops(stops...)
	if got := play(replay); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
