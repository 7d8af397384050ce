package lua51

import (
	"runtime"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

func TestDeadKeysAreFreedHoweverAStoreReachesTheTable(t *testing.T) {
	for name, source := range map[string]string{
		"__newindex": `local proxy = setmetatable({}, {__newindex = setmetatable({}, {__newindex = Set})})
			for i = 1, 30000 do proxy["id" .. i] = true; Set["id" .. i] = nil end`,
		"__newindex function": `local proxy = setmetatable({}, {__newindex = function(_, k, v) rawset(Set, k, v) end})
			for i = 1, 30000 do proxy[i + 0.5] = true; proxy[i + 0.5] = nil end`,
		"globals":      `for i = 1, 3000 do setfenv(loadstring("id" .. i .. " = true; id" .. i .. " = nil"), Set)() end`,
		"table.insert": `for i = 1, 30000 do table.insert(Set, 2^21 + i, true); Set[2^21 + i] = nil end`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t, Limits{Time: Unlimited})
			s.run(`Set = { first = 1 }` + source + ` print(next(Set)) print(next(Set, "first"))`)
			s.expect("first\t1", "nil")
			if kept := len(peek.TableOf(s.Globals().RawGetString("Set").(*lua.LTable)).Order); kept > 100 {
				t.Errorf("1 live key among %d kept", kept)
			}
		})
	}
}

func TestTablesOfOneConstructorKeepTheirOwnOrder(t *testing.T) {
	s := newSandbox(t, Limits{})
	s.run(`
		function Make(b, d)
			local t = { a = 1, b = b, c = 3 }
			if d then t.d = d end
			return t
		end
		function Show(t) local keys = "" for key in pairs(t) do keys = keys .. key end print(keys) end
		local whole, gap, own, again = Make(2, 4), Make(nil, 4), Make(2), Make(2)
		gap.b, own.x = 2, 0
		own.d, again.a = 4, nil
		again.d = 4
		again.a = 1
		FromGo = Make(2)
		Show(whole) Show(gap) Show(own) Show(again)`)
	RawSet(s.Globals().RawGetString("FromGo").(*lua.LTable), lua.LString("g"), lua.LTrue)
	s.run(`Show(FromGo) Show(Make(2, 4))`)
	s.expect("abcd", "acdb", "abcxd", "abcd", "abcg", "abcd")
}

func TestNestedTraversalsOfOneTableKeepTheirPlaces(t *testing.T) {
	s := newSandbox(t, Limits{})
	s.run(`
		for _, size in ipairs{ 3, 40 } do
			local t, pairsSeen = {}, 0
			for i = 1, size do t["k" .. i] = i end
			for _, a in pairs(t) do for _, b in next, t do pairsSeen = pairsSeen + (a < b and 1 or 0) end end
			print(pairsSeen)
		end`)
	s.expect("3", "780")
}

// BenchmarkSmallTable reports the memory that a table with two string keys keeps.
func BenchmarkSmallTable(b *testing.B) {
	const count = 100_000
	liveBytes := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for name, body := range map[string]string{"constructor": `local t = { x = 1, y = 2 }`, "assignments": `local t = {} t.x = 1 t.y = 2`} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s := newSandbox(b, Limits{Time: Unlimited})
				s.run(`All = {} for i = 1, 100000 do All[i] = false end`)
				before := liveBytes()
				s.run(`for i = 1, #All do ` + body + ` All[i] = t end`)
				b.ReportMetric((liveBytes()-before)/count, "B/table")
				runtime.KeepAlive(s)
			}
		})
	}
}
