package lua51

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

const countKeys = `local function count(t) local n = 0 for _ in pairs(t) do n = n + 1 end return n end `

func TestWeakTablesLetGoOfWhatNothingElseHolds(t *testing.T) {
	for mode, want := range map[string]string{"k": "7", "v": "6", "kv": "5", "": "8"} {
		s := newSandbox(t, Limits{})
		s.run(countKeys + fmt.Sprintf(`
			local held, t = {}, setmetatable({}, { __mode = %q })
			local function fill()
				t[1], t.name = {}, function() return t end
				t[coroutine.create(fill)] = "a dead key"
				t[held], t.held, t.text, t[2.5], t[print] = held, held, "text", true, print
			end
			fill()
			collectgarbage()
			print(count(t))`, mode))
		s.expect(want)
	}
}

func TestAWeakTableKeepsWhatCanStillBeReached(t *testing.T) {
	for name, hold := range map[string]string{
		"a global":              `Held = x`,
		"an upvalue":            `Held = function() return x end`,
		"a key":                 `Held = { [x] = true }`,
		"a metatable":           `Held = setmetatable({}, x)`,
		"an environment":        `Held = setfenv(function() end, x)`,
		"a proxy's metatable":   `Held = newproxy(true); getmetatable(Held).x = x`,
		"a suspended coroutine": `Held = coroutine.create(function(...) coroutine.yield() end); coroutine.resume(Held, x)`,
		"a wrapped coroutine":   `Held = coroutine.wrap(function(y) coroutine.yield() end); Held(x)`,
		"a live weak key":       `Held = { {} }; Held[2] = setmetatable({ [Held[1]] = x }, { __mode = "k" })`,
		"a chain of weak keys": `local w, key = setmetatable({}, { __mode = "k" }), {}; Held = { w, { { key } } }
			for i = 1, 50 do w[key] = {}; key = w[key] end; w[key] = x`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t, Limits{})
			s.run(`local x = {}; Weak = setmetatable({ x }, { __mode = "v" }); ` + hold)
			s.run(`collectgarbage(); print(Weak[1] ~= nil); Held = nil`)
			s.run(`collectgarbage(); print(Weak[1] ~= nil)`)
			s.expect("true", "false")
		})
	}
}

func TestAValueThatRefersToItsWeakKeyDoesNotKeepIt(t *testing.T) {
	s := newSandbox(t, Limits{})
	s.run(`Weak = {}; setmetatable(Weak, Weak); Weak.__mode = "k"; local key = {}; Weak[key] = { owner = key }`)
	s.run(countKeys + `collectgarbage(); print(count(Weak))`)
	s.expect("1")
}

func TestClearingKeepsATraversalsPlace(t *testing.T) {
	s := newSandbox(t, Limits{})
	s.run(`
		Held, Weak = {}, setmetatable({}, { __mode = "k" })
		for i = 1, 100 do Held[i] = {}; Weak[Held[i]], Weak[{}] = i, 0 end`)
	s.run(`local sum = 0; for _, i in pairs(Weak) do sum = sum + i; collectgarbage() end; print(sum)`)
	s.expect("5050")
}

func TestAWeakCacheStaysSmallWithNoCallOfCollectgarbage(t *testing.T) {
	for mode, store := range map[string]string{"k": `Cache[{ i }] = i`, "v": `Cache["id" .. i] = { i }`} {
		s := newSandbox(t, Limits{Time: Unlimited})
		s.run(fmt.Sprintf(`Cache = setmetatable({}, { __mode = %q }); for i = 1, 100000 do %s end`, mode, store))
		if live := s.Measure(); live > 2<<20 {
			t.Errorf("mode %s keeps %d bytes", mode, live)
		}
	}
}

func TestARunIsTheSameWhateverGoCollectsAndWhoeverLooks(t *testing.T) {
	play := func(disturb func(*sandbox)) []string {
		s := newSandbox(t, Limits{})
		s.run(countKeys + `
			local cache = setmetatable({}, { __mode = "v" })
			function Tick()
				for i = 1, 500 do cache[math.random(5000)] = { name = tostring({}) } end
				print(count(cache), collectgarbage("count"), gcinfo(), {}, Tick, print, coroutine.create(Tick), newproxy())
			end`)
		for range 20 {
			s.run(`Tick()`)
			disturb(s)
		}
		return s.lines
	}
	want := play(func(*sandbox) {})
	got := play(func(s *sandbox) {
		runtime.GC()
		s.Measure()
		s.LargestHolder()
		debugged := false
		s.SetLineHook(func(*lua.LState, *lua.LFunction, int) {
			if !debugged {
				debugged = true
				s.run(`tostring({}); collectgarbage(); local text = ("x"):rep(1e6)`)
			}
		})
	})
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestTostringTellsValuesApartAndKeepsNone(t *testing.T) {
	s := newSandbox(t, Limits{})
	s.run(`A = {}; print(A, {}, A, print, coroutine.create(function() end), ("%s"):format(tostring(A)))`)
	s.expect("table: 0x00000001\ttable: 0x00000002\ttable: 0x00000001\tfunction: 0x00000003\tthread: 0x00000004\ttable: 0x00000001")
	for range 20 {
		s.run(`for i = 1, 1000 do tostring({}) end`)
		runtime.GC()
	}
	if kept := len(s.identities.numbers); kept > 5000 {
		t.Errorf("%d of 20,000 dead tables are remembered", kept)
	}
	s.lines = nil
	s.run(`print(A)`)
	s.expect("table: 0x00000001")
}

func TestCountRisesWithAllocationAndFallsAfterACollection(t *testing.T) {
	s := newSandbox(t, Limits{})
	s.run(`
		local function grown(from) return math.floor((collectgarbage("count") - from) / 100 + 0.5) end
		local start = collectgarbage("count")
		Text = ("x"):rep(300 * 1024); print(grown(start))
		Text = nil; collectgarbage(); print(grown(start))`)
	s.expect("3", "0")
}

var waysToGrow = map[string]string{
	"records":      `{ x = i + 0.5, y = i + 0.5 }`,
	"lists":        `{ i + 0.5, true, false }`,
	"strings":      `("x"):rep(200) .. i`,
	"formats":      `("%90d"):format(i)`,
	"closures":     `function() return i end`,
	"coroutines":   `coroutine.create(function() end)`,
	"large tables": `(function() local set = {} for j = 1, 100 do set["k" .. i .. j] = true end return set end)()`,
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestTheCountIsNearWhatGoHolds(t *testing.T) {
	for name, value := range waysToGrow {
		s := newSandbox(t, Limits{Time: Unlimited})
		heap, measured, allocated := liveHeap(), s.Measure(), s.Allocated()
		s.run(`All = {}; for i = 1, 3000 do All[i] = ` + value + ` end`)
		heap, measured, allocated = liveHeap()-heap, s.Measure()-measured, s.Allocated()-allocated
		t.Logf("%s: Go holds %d bytes; measured %d, allocated %d", name, heap, measured, allocated)
		if measured < heap*2/3 || measured > heap*3/2 || allocated < measured/2 {
			t.Errorf("%s: the counts are far from the heap", name)
		}
	}
}

func TestEveryWayToGrowIsStoppedNearTheLimit(t *testing.T) {
	const limit = 4 << 20
	for name, value := range waysToGrow {
		s := newSandbox(t, Limits{Memory: limit, Time: Unlimited})
		wantError(t, s.Run(s.load(`All = {}; for i = 1, 1e9 do All[i] = `+value+` end`)), "not enough memory")
		if live := s.Measure(); live < limit || live > 2*limit {
			t.Errorf("%s: stopped at %d bytes", name, live)
		}
		// What an earlier call left is not this one's growth.
		s.run(`for i = 1, 200 do local garbage = ("x"):rep(1e5) end`)
	}
}

func TestAScriptIsNotStoppedForAnotherVMsMemory(t *testing.T) {
	s, other := newSandbox(t, Limits{Memory: 1 << 20, Time: Unlimited}), newSandbox(t, Limits{Time: Unlimited})
	other.run(`Hoard = {}`)
	s.State().Register("OtherRoomGrows", func(*lua.LState) int {
		other.run(`Hoard[#Hoard + 1] = ("x"):rep(4e6)`)
		runtime.GC()
		return 0
	})
	s.run(`for i = 1, 8 do OtherRoomGrows(); for j = 1, 1e5 do local garbage = {} end end`)
}

func TestTheLargestHolderIsNamed(t *testing.T) {
	for source, want := range map[string]string{
		`Log = big()`: "the global Log",
		`State = { small = {}, ["by name"] = { {}, big() } }`:  `the global State["by name"][2]`,
		`local seen = big(); function Visit() return seen end`: "the global Visit (its upvalue seen)",
		`for i = 1, 10 do _G["G" .. i] = big() end`:            "the globals",
	} {
		s := newSandbox(t, Limits{})
		s.run(`local function big() local t = {} for i = 1, 1000 do t[i] = ("x"):rep(1000) end return t end ` + source)
		if where, bytes := s.LargestHolder(); where != want || bytes < 1e6 {
			t.Errorf("%s: got %d bytes in %q, want %q", source, bytes, where, want)
		}
	}
}

func BenchmarkWalk(b *testing.B) {
	for _, records := range []int{2_000, 20_000, 200_000} {
		s := newSandbox(b, Limits{Time: Unlimited})
		s.run(fmt.Sprintf(`All = {}; for i = 1, %d do All[i] = { x = i, y = i } end`, records))
		b.Run(strings.ReplaceAll(formatBytes((s.Measure()>>20+1)<<20), " ", ""), func(b *testing.B) {
			for b.Loop() {
				s.Measure()
			}
		})
	}
}
