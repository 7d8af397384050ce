package room

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// WatchInterval is how often Watch is to be called.
	WatchInterval = 250 * time.Millisecond
	// StuckAfter is how long a room may go without ending a frame, apart from waiting for a core.
	StuckAfter = 3 * time.Second
	// A shutdown waits a little longer than that, since giving up on a room can lose its saves.
	abandonAfter = 5 * time.Second
	// A room that is stopping runs no frames while it logs everyone out and waits for its last saves.
	stoppingTime = 10 * time.Second
)

// ErrStuck is returned for a command to a room that does not end its frame.
var ErrStuck = errors.New("the room is stuck")

// progress is how other goroutines tell whether a room's own still runs.
type progress struct {
	// steps rises with each frame that ends, and whenever else the room shows that it runs.
	steps          atomic.Uint64
	idle, stopping atomic.Bool

	mutex sync.Mutex
	// silence is the time in which the room could have run, since Watch saw steps change from seen. It is counted in
	// calls to Watch, so that a process that was suspended does not find all its rooms stuck.
	seen            uint64
	silence         time.Duration
	isLate, isStuck bool
	// stuck is closed when the room gets stuck, and replaced when it comes back.
	stuck chan struct{}
}

// Idle runs wait on the room's own goroutine. The time that it takes does not count towards being stuck.
func (r *Room) Idle(wait func()) {
	r.progress.idle.Store(true)
	wait()
	r.progress.steps.Add(1)
	r.progress.idle.Store(false)
}

// Watch looks at the room, and reports whether it has got stuck, or has come back, since the last call.
// coreShare, from 0 to 1, is how much of that time a goroutine that wanted a core had one.
func (r *Room) Watch(coreShare float64) (changed bool) {
	p := &r.progress
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.silence += time.Duration(coreShare * float64(WatchInterval))
	steps := p.steps.Load()
	p.isLate = steps == p.seen && !p.idle.Load()
	if !p.isLate {
		p.seen = steps
		p.silence = 0
	}
	if p.isStuck == p.isSilentFor(StuckAfter) {
		return false
	}
	p.isStuck = !p.isStuck
	if p.isStuck {
		close(p.stuck)
	} else {
		p.stuck = make(chan struct{})
	}
	return true
}

// isSilentFor needs the mutex.
func (p *progress) isSilentFor(limit time.Duration) bool {
	if p.stopping.Load() {
		limit = stoppingTime
	}
	return p.silence >= limit
}

// IsLate reports whether the room ended no frame between the last two calls of Watch, or a debugger holds it.
func (r *Room) IsLate() bool {
	r.progress.mutex.Lock()
	defer r.progress.mutex.Unlock()
	return r.progress.isLate || r.IsHeld()
}

// IsStuck reports whether Watch has found that the room ends no frames.
func (r *Room) IsStuck() bool {
	r.progress.mutex.Lock()
	defer r.progress.mutex.Unlock()
	return r.progress.isStuck
}

// MayBeAbandoned reports whether the room has been stuck for so long that a shutdown should not wait for it.
func (r *Room) MayBeAbandoned() bool {
	r.progress.mutex.Lock()
	defer r.progress.mutex.Unlock()
	return r.progress.isSilentFor(abandonAfter)
}

func (p *progress) whenStuck() <-chan struct{} {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.stuck
}
