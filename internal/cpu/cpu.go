// Package cpu tells time that was spent working from time that was spent waiting for a core.
package cpu

import (
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// Demand returns how many goroutines, apart from the caller, are running or are waiting for a core.
//
// It is the least of a few samples over some tens of milliseconds, so a short burst, such as the frames of all
// rooms on their shared beat, does not count. It returns at once when it finds none.
func Demand() int {
	const samples, spacing = 5, 7 * time.Millisecond
	least := demandNow()
	for i := 1; i < samples && least > 0; i++ {
		time.Sleep(spacing)
		least = min(least, demandNow())
	}
	return least
}

func demandNow() int {
	samples := [...]metrics.Sample{{Name: "/sched/goroutines/running:goroutines"}, {Name: "/sched/goroutines/runnable:goroutines"}}
	metrics.Read(samples[:])
	return max(int(samples[0].Value.Uint64()+samples[1].Value.Uint64())-1, 0)
}

var waited atomic.Bool

// NoteLongWait is for a goroutine that is locked to its thread, and finds that it has waited long for a core.
// Demand can miss such a one, since Go counts it as neither running nor runnable while it is handed to its thread.
func NoteLongWait() { waited.Store(true) }

// Share measures how much of a core a goroutine of this process gets when it wants one.
type Share struct {
	lastLook time.Time
	lastUsed time.Duration
}

// Look returns the share since the last look, from 0 to 1. It is 1 unless the cores are overloaded, whether
// by this process or by others. It may take as long as Demand.
func (s *Share) Look() float64 {
	demand := Demand()
	if waited.Swap(false) {
		demand = max(demand, 1)
	}
	now, used := time.Now(), ProcessTime()
	before := *s
	s.lastLook, s.lastUsed = now, used
	if before.lastLook.IsZero() {
		return 1
	}
	return shareOf(used-before.lastUsed, now.Sub(before.lastLook), demand)
}

// shareOf divides the CPU time that the process used in some wall time among the goroutines that wanted it.
func shareOf(used, wall time.Duration, demand int) float64 {
	if wanted := wall * time.Duration(demand); used < wanted {
		return float64(used) / float64(wanted)
	}
	return 1
}
