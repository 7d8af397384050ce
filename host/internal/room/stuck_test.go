package room

import (
	"testing"
	"time"
)

func TestWaitingForACoreDoesNotMakeARoomStuck(t *testing.T) {
	for coreShare, want := range map[float64]time.Duration{1: StuckAfter, 0.5: 2 * StuckAfter, 0.02: 50 * StuckAfter} {
		r := &Room{}
		r.progress.stuck = make(chan struct{})
		waited := WatchInterval
		for !r.Watch(coreShare) && waited < time.Hour {
			waited += WatchInterval
		}
		if !r.IsStuck() || waited != want {
			t.Errorf("with %v of a core: stuck after %v, want %v", coreShare, waited, want)
		}
		r.progress.steps.Add(1)
		if !r.Watch(coreShare) || r.IsStuck() {
			t.Errorf("with %v of a core: still stuck after a frame", coreShare)
		}
	}
}
