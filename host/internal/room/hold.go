package room

import (
	"errors"
	"sync"
	"time"

	"github.com/gamehost/gamehost/host/internal/peer"
)

// ErrHeld is returned for a command to a room that a debugger has stopped. One that was queued before runs afterwards.
var ErrHeld = errors.New("the room is stopped in the debugger")

// KeepAliveInterval is how often a machine that a debugger holds attends to its connections.
const KeepAliveInterval = 50 * time.Millisecond

// holding is how other goroutines tell that a debugger has stopped the room.
type holding struct {
	mutex sync.Mutex
	// began is closed while the room is held, and replaced when it goes on.
	began chan struct{}
	// spent is the time for which the room has been held in this frame. It belongs to the room's goroutine.
	spent time.Duration
}

func (h *holding) whenHeld() <-chan struct{} {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.began
}

func (h *holding) set(isHeld bool) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if isHeld {
		close(h.began)
	} else {
		h.began = make(chan struct{})
	}
}

// IsHeld reports whether a debugger has stopped the room.
func (r *Room) IsHeld() bool {
	select {
	case <-r.holding.whenHeld():
		return true
	default:
		return false
	}
}

// hold runs a debugger's jobs in the middle of a frame, and keeps the players connected meanwhile.
func (r *Room) hold(m *peer.Machine, jobs <-chan func()) {
	started := time.Now()
	r.holding.set(true)
	defer r.holding.set(false)
	ticker := time.NewTicker(KeepAliveInterval)
	defer ticker.Stop()
	r.Idle(func() {
		for {
			select {
			case job, isHeld := <-jobs:
				if !isHeld {
					return
				}
				job()
			case <-ticker.C:
				r.config.WhileHeld(func() { m.KeepAlive(KeepAliveInterval.Seconds()) })
			}
		}
	})
	r.holding.spent += time.Since(started)
}
