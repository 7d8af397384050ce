package room

import (
	"sync"
	"time"
)

// FrameTimes keeps how long the latest frames took. Its zero value is ready, and any goroutine may read it.
type FrameTimes struct {
	mutex sync.Mutex
	ring  [120]time.Duration
	count int
}

// Add notes one frame.
func (f *FrameTimes) Add(took time.Duration) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.ring[f.count%len(f.ring)] = took
	f.count++
}

// Seconds returns the times, oldest first.
func (f *FrameTimes) Seconds() (times []float64) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for i := max(0, f.count-len(f.ring)); i < f.count; i++ {
		times = append(times, f.ring[i%len(f.ring)].Seconds())
	}
	return times
}

// FrameTimes returns those of the room's server.
func (r *Room) FrameTimes() *FrameTimes { return &r.frameTimes }
