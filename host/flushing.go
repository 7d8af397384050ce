package host

import (
	"sync"
	"time"
)

// While rooms keep ending their frames, their datagrams go out once in flushInterval. Those of the last rooms go after maxFlushDelay.
const (
	flushInterval = time.Millisecond
	maxFlushDelay = 2 * flushInterval
)

// sharedFlush lets rooms whose frames end close together send in one system call. With many small rooms,
// that saves about a tenth of the host's CPU. A room that has the host to itself never waits.
type sharedFlush struct {
	flush func()

	mutex     sync.Mutex
	flushedAt time.Time
	// timer runs while a request is waiting, and is otherwise nil.
	timer *time.Timer
}

// request has flush called now, or within maxFlushDelay.
func (s *sharedFlush) request() {
	if s.takeTurn() {
		s.flush()
	}
}

// takeTurn reports whether the caller is to flush. If not, a later caller or the timer will.
func (s *sharedFlush) takeTurn() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	now := time.Now()
	sinceFlush := now.Sub(s.flushedAt)
	if sinceFlush < flushInterval {
		if s.timer == nil {
			s.timer = time.AfterFunc(maxFlushDelay-sinceFlush, s.request)
		}
		return false
	}
	if s.timer != nil {
		s.timer.Stop()
		s.timer = nil
	}
	s.flushedAt = now
	return true
}
