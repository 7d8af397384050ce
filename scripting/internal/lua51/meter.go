package lua51

import (
	"time"

	"github.com/gamehost/gamehost/internal/cpu"
)

const (
	// pinAfter is how long a call runs before its time is read from the thread's clock. That takes system calls,
	// which the many short calls should not pay for.
	pinAfter = 2 * time.Millisecond
	// readEvery spaces the reads of the thread's clock.
	readEvery = time.Millisecond
	// longWait is more than a thread waits for a core on a machine that is not overloaded.
	longWait = 20 * time.Millisecond

	// Where there is no thread clock, a step longer than pauseAfter that follows smoothSteps shorter ones is taken
	// for a wait for a core, and only one part in pauseDiscount of it counts. Slow work is slow again and again.
	pauseAfter    = 2 * time.Millisecond
	smoothSteps   = 16
	pauseDiscount = 16
)

// meter measures a call's own time: what it spends running, and not what it spends waiting for a core.
// A step is the time between two looks.
type meter struct {
	elapsed  time.Duration
	started  bool
	pinned   bool
	lastLook time.Duration // by clock.wall
	lastUsed time.Duration // by clock.used, once pinned
	// roughSteps is how many short steps must still pass before a long one is taken for a wait.
	roughSteps int
}

// look brings elapsed up to date. The first look starts the meter.
func (m *meter) look(c clock, limit time.Duration) {
	now := c.wall()
	step := now - m.lastLook
	switch {
	case !m.started:
		m.started = true
	case !m.pinned:
		m.elapsed += m.unpinnedShare(step, limit)
		if m.elapsed >= min(pinAfter, limit/8) || m.roughSteps > 0 {
			m.pin(c)
		}
	case step < min(readEvery, limit/8):
		return
	default:
		before := m.elapsed
		m.readUsed(c, limit)
		if step > m.elapsed-before+longWait {
			cpu.NoteLongWait()
		}
	}
	m.lastLook = now
}

func (m *meter) readUsed(c clock, limit time.Duration) {
	used := c.used()
	m.elapsed += withoutSuspension(used-m.lastUsed, limit)
	m.lastUsed = used
}

// unpinnedShare guesses how much of a step was the call's own, from the wall clock alone.
func (m *meter) unpinnedShare(step, limit time.Duration) time.Duration {
	if step <= min(pauseAfter, limit/4) {
		m.roughSteps = max(m.roughSteps-1, 0)
		return step
	}
	wasSmooth := m.roughSteps == 0
	m.roughSteps = smoothSteps
	if wasSmooth {
		return min(step/pauseDiscount, limit/4)
	}
	return withoutSuspension(step, limit)
}

// withoutSuspension cuts down a single step that is over the limit: it may be a debugger or a sleeping laptop.
func withoutSuspension(step, limit time.Duration) time.Duration {
	if step > limit {
		return limit / 2
	}
	return step
}

func (m *meter) pin(c clock) {
	if m.pinned = c.pin(); m.pinned {
		m.lastUsed = c.used()
	}
}

// pause brings elapsed up to date, and the time from then until resume is left out.
func (m *meter) pause(c clock, limit time.Duration) {
	if m.pinned {
		m.readUsed(c, limit)
	} else {
		m.look(c, limit)
	}
}

func (m *meter) resume(c clock) {
	m.lastLook = c.wall()
	if m.pinned {
		m.lastUsed = c.used()
	}
}

func (m *meter) stop(c clock) {
	if m.pinned {
		m.pinned = false
		c.unpin()
	}
}
