package scripting

import (
	"runtime"
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
)

const hoarder = `
local Crate = Class("Crate", Actor, {
  Components = { Body = Collider }, Properties = { Items = Type.List{ Of = Type.Int }, Names = Type.Map{ Key = Type.Int, Of = Type.Int } },
})
local history = { today = {} }
local function nothing() end
function Grow(way, times)
  local one = World:SpawnActor(Crate)
  local ways = {
    actors = function() World:SpawnActor(Crate) end,
    timers = function() one:After(99, nothing) end,
    tasks = function() one:StartTask(function() Wait(99) end) end,
    lists = function(i) one.Items[i] = i end,
    maps = function(i) one.Names[i] = i end,
    locals = function(i) history.today[i] = { x = i } end,
    fields = function(i) one.log = one.log or {}; one.log[i] = one.Location + Vector(i, 0, 0) end,
    pools = function(i) if i == 1 then one.pool = World:CreatePool(Crate, times) end end,
  }
  for i = 1, times do ways[way](i) end
end`

func startHoarder(t *testing.T, limits Limits) *bareGame {
	g := startBare(t, modules{"hoarder": hoarder})
	g.runtime.Close()
	g.engine = engine.New(engine.Config{})
	g.runtime = New(Config{Engine: g.engine, Program: g.runtime.Program(), Limits: limits})
	g.engine.NewWorld().BeginPlay()
	g.run(`require "hoarder"`)
	return g
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

var holdersOfGrowth = map[string]string{
	"actors": "the instances of ",
	"timers": "the timers and listeners of Crate",
	"tasks":  "the tasks of Crate",
	"lists":  "the property Items of Crate",
	"maps":   "the property Names of Crate",
	"locals": "the local history.today of scripts/hoarder.lua",
	"fields": "the field log of Crate",
	"pools":  "the field pool of Crate",
}

func TestWhatTheEngineHoldsIsCountedAndNamed(t *testing.T) {
	for way, holder := range holdersOfGrowth {
		t.Run(way, func(t *testing.T) {
			g := startHoarder(t, Limits{Time: Unlimited})
			r := g.runtime
			heap, measured, allocated := liveHeap(), r.MeasureMemory(), r.AllocatedBytes()
			g.run(`Grow("` + way + `", 10000)`)
			heap, measured, allocated = liveHeap()-heap, r.MeasureMemory()-measured, r.AllocatedBytes()-allocated
			t.Logf("Go holds %d bytes; measured %d, allocated %d", heap, measured, allocated)
			if measured < heap*2/3 || measured > heap*3/2 || allocated < measured/2 {
				t.Error("the counts are far from the heap")
			}
			where, _ := r.LargestMemoryHolder()
			expectParts(t, where, holder)
		})
	}
}

func TestEngineCallsCountTowardsTheMemoryLimit(t *testing.T) {
	const limit = 1 << 20
	for way := range holdersOfGrowth {
		t.Run(way, func(t *testing.T) {
			g := startHoarder(t, Limits{Memory: limit, Time: Unlimited})
			g.fails(`Grow("`+way+`", 60000)`, "not enough memory", "the limit of 1 MB")
			if held := g.runtime.MeasureMemory(); held > 2*limit {
				t.Errorf("stopped at %d bytes", held)
			}
		})
	}
}
