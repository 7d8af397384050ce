package lua51

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gamehost/gamehost/internal/cpu"
)

// clock is what a VM knows of time. Tests give it one of their own.
type clock interface {
	wall() time.Duration
	// pin ties the goroutine to its thread until unpin, which used needs. It reports false, and does nothing,
	// if the system does not count CPU time.
	pin() bool
	unpin()
	// used rises while the pinned goroutine runs or is blocked, and stands still while it waits for a core.
	used() time.Duration
}

var processStart = time.Now()

type systemClock struct{}

func (systemClock) wall() time.Duration { return time.Since(processStart) }

func (systemClock) pin() bool {
	if cpu.HasClocks {
		runtime.LockOSThread()
		longCalls.add(1)
	}
	return cpu.HasClocks
}

func (systemClock) unpin() {
	longCalls.add(-1)
	runtime.UnlockOSThread()
}

func (systemClock) used() time.Duration {
	return cpu.ThreadTime() + time.Duration(longCalls.blocked.Load())
}

const blockedSampleEvery = 50 * time.Millisecond

// longCallWatch runs a goroutine that measures blocked time, while any call is pinned.
//
// A call that sleeps in a Go function uses no CPU, yet an endless loop of those must be stopped too. If no
// goroutine of the process wants a core, then every call in progress is blocked, and that time counts for each.
type longCallWatch struct {
	blocked atomic.Int64 // a time.Duration

	mutex     sync.Mutex
	pinned    int
	isRunning bool
}

var longCalls longCallWatch

func (w *longCallWatch) add(calls int) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.pinned += calls
	if !w.isRunning {
		w.isRunning = true
		go w.run()
	}
}

func (w *longCallWatch) run() {
	for w.isNeeded() {
		started := time.Now()
		time.Sleep(blockedSampleEvery)
		if cpu.Demand() == 0 {
			// More than this was a pause of the whole process.
			w.blocked.Add(int64(min(time.Since(started), 2*blockedSampleEvery)))
		}
	}
}

func (w *longCallWatch) isNeeded() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.isRunning = w.pinned > 0
	return w.isRunning
}
