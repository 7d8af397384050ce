package scripting

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/gamehost/gamehost/internal/cpu"
)

const bulkClasses = `local Holder = Class("Holder", Actor, { Events = { "On" }, Properties = {
  List = Type.List{ Of = Type.Int }, ByNumber = Type.Map{ Key = Type.Int, Of = Type.Int }, ByName = Type.Map{ Key = Type.String, Of = Type.Int },
} })
function Holder:Tick() end
return Holder`

// Each job has its size in N, a Holder in a, and N more of them in all.
var bulkJobs = []struct{ name, code string }{
	{"list, remove from the front", `for i = 1, N do table.insert(a.List, i) end while #a.List > 0 do table.remove(a.List, 1) end`},
	{"list, insert at the front", `for i = 1, N do table.insert(a.List, 1, i) end`},
	{"list, insert anywhere", `for i = 1, N do table.insert(a.List, math.random(i), i) end`},
	{"map, fill and empty", `for i = 1, N do a.ByName["k" .. math.random(1e9)] = i end for k in pairs(a.ByName) do a.ByName[k] = nil end`},
	{"map, append by length", `for i = 1, N do a.ByNumber[#a.ByNumber + 1] = i end`},
	{"listeners of one owner", `local fs = {} for i = 1, N do fs[i] = function() return i end a.On:Add(a, fs[i]) end
		for i = N, 1, -1 do a.On:Remove(a, fs[i]) end`},
	{"listeners of many owners", `for i = 1, N do a.On:Add(all[i], "Tick") end for i = N, 1, -1 do a.On:Remove(all[i], "Tick") end`},
	{"tags", `for i = 1, N do a:AddTag("T" .. i) end for i = 1, N do if a:HasTag("T" .. i) then a:RemoveTag("T" .. i) end end`},
	{"prerequisites, in a chain", `for i = 2, N do all[i]:AddTickPrerequisite(all[i - 1]) end`},
	{"prerequisites, joining pairs", `for first = 2, 3 do for i = first, N, 2 do all[i]:AddTickPrerequisite(all[i - 1]) end end`},
	{"prerequisites of one actor", `for i = 1, N do a:AddTickPrerequisite(all[i]) end for i = N, 1, -1 do a:RemoveTickPrerequisite(all[i]) end`},
	{"timers", `local ts = {} for i = 1, N do ts[i] = a:After(i, "Tick") end for i = 1, N do ts[i]:Cancel() end`},
	{"owned actors", `for i = 1, N do all[i].Owner = a end for i = 1, N do all[i]:Destroy() end`},
	{"attached actors", `for i = 1, N do all[i]:AttachTo(a) end for i = 1, N do all[i]:Detach() end`},
}

// BenchmarkBulk gives the CPU time of each job at a size of 50,000, and how many times that is its time at 5,000.
func BenchmarkBulk(b *testing.B) {
	defer func(usual Limits) { bareLimits = usual }(bareLimits)
	bareLimits = Limits{Instructions: 1e9, Time: Unlimited}
	for _, job := range bulkJobs {
		b.Run(job.name, func(b *testing.B) {
			var small, large time.Duration
			for b.Loop() {
				small += timeBulkJob(b, job.code, 5000)
				large += timeBulkJob(b, job.code, 50_000)
			}
			b.ReportMetric(large.Seconds()*1000/float64(b.N), "cpu-ms")
			b.ReportMetric(float64(large)/float64(small), "times")
		})
	}
}

func timeBulkJob(b *testing.B, code string, size int) time.Duration {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	g := startBare(b, modules{"holder": bulkClasses})
	g.run(fmt.Sprintf(`N, a, all = %d, World:SpawnActor("holder"), {}`, size))
	g.run(`for i = 1, N do all[i] = World:SpawnActor("holder") end`)
	runtime.GC()
	before := cpu.ThreadTime()
	g.run(code)
	return cpu.ThreadTime() - before
}
