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
	// used is the CPU time of the pinned goroutine's thread.
	used() time.Duration
	// idle rises while a call is pinned and no goroutine of the process wants a core.
	idle() time.Duration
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

func (systemClock) used() time.Duration { return cpu.ThreadTime() }
func (systemClock) idle() time.Duration { return time.Duration(longCalls.idle.Load()) }

const idleSampleEvery = 50 * time.Millisecond

// longCallWatch runs a goroutine that measures idle time, while any call is pinned.
type longCallWatch struct {
	idle atomic.Int64 // a time.Duration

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
		time.Sleep(idleSampleEvery)
		if cpu.Demand() == 0 {
			// More than this was a pause of the whole process.
			w.idle.Add(int64(min(time.Since(started), 2*idleSampleEvery)))
		}
	}
}

func (w *longCallWatch) isNeeded() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.isRunning = w.pinned > 0
	return w.isRunning
}
