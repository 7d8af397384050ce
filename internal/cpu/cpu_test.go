package cpu

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestTheShareOfACore(t *testing.T) {
	for _, c := range []struct {
		name   string
		used   time.Duration
		demand int
		want   float64
	}{
		{"an idle process", 0, 0, 1},
		{"one busy goroutine with a core", 1010 * time.Millisecond, 1, 1},
		{"a hundred on two cores", 2 * time.Second, 100, 0.02},
		{"one, beside other processes", 250 * time.Millisecond, 1, 0.25},
	} {
		if got := shareOf(c.used, time.Second, c.demand); got != c.want {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestALongWaitLowersTheShareOfAProcessThatLooksIdle(t *testing.T) {
	var share Share
	share.Look()
	time.Sleep(100 * time.Millisecond)
	NoteLongWait()
	if got := share.Look(); got > 0.5 {
		t.Errorf("a process that used no CPU had %v of a core", got)
	}
}

func TestDemandCountsGoroutinesThatWaitForACore(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var stop atomic.Bool
	var spinners sync.WaitGroup
	for range 5 {
		spinners.Go(func() {
			for !stop.Load() {
				runtime.Gosched()
			}
		})
	}
	busy := Demand()
	stop.Store(true)
	spinners.Wait()
	if idle := Demand(); busy < 5 || idle != 0 {
		t.Errorf("a demand of %d with five busy goroutines, and of %d with none", busy, idle)
	}
}

func TestAThreadsTimeRisesWithWorkAndNotWithSleep(t *testing.T) {
	if !HasClocks {
		t.Skip("this system does not count CPU time")
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	before := ThreadTime()
	time.Sleep(200 * time.Millisecond)
	if slept := ThreadTime() - before; slept > 100*time.Millisecond {
		t.Errorf("a sleep used %v", slept)
	}
	for deadline := time.Now().Add(time.Minute); ThreadTime() == before; {
		if time.Now().After(deadline) {
			t.Fatal("work used no time")
		}
	}
	if thread := ThreadTime(); ProcessTime() < thread {
		t.Error("the process used less than one of its threads")
	}
}
