// Package heap tells how near the process is to its memory limit.
package heap

import (
	"math"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// adoptContainerLimit gives Go nine tenths of the container's limit, unless it has been given one. Without
// that, its collector would let the heap grow to twice what is alive, and the container would be killed half full.
var adoptContainerLimit = sync.OnceFunc(func() {
	if debug.SetMemoryLimit(-1) == math.MaxInt64 {
		_, _ = memlimit.Set(memlimit.WithRatio(0.9)) // it fails where there are no cgroups, and so no limit
	}
})

// Limit returns the process's limit in bytes: GOMEMLIMIT, or else most of the container's. It is 0 if there is none.
func Limit() int64 {
	adoptContainerLimit()
	if limit := debug.SetMemoryLimit(-1); limit != math.MaxInt64 {
		return limit
	}
	return 0
}

// Use returns the bytes that count towards the limit now, and how many of them the last collection could not free.
func Use() (withGarbage, alive int64) {
	samples := [...]metrics.Sample{
		{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/live:bytes"},
	}
	metrics.Read(samples[:])
	read := func(i int) int64 { return int64(samples[i].Value.Uint64()) }
	total, released, free, objects, live := read(0), read(1), read(2), read(3), read(4)
	withGarbage = total - released - free
	return withGarbage, withGarbage - max(objects-live, 0)
}
