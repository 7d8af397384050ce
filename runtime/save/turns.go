package save

import "time"

// A deterministic queue has no goroutines and no real clock. Its rooms take turns to do its work, and to move its time on.

func (q *Queue) now() time.Time {
	if q.config.Deterministic {
		return time.Unix(0, q.simulatedTime.Load())
	}
	return time.Now()
}

// takeTurn moves a deterministic queue's clock on by this room's game time. Rooms that take turns move it once between them.
func (s *Subsystem) takeTurn() {
	if !s.queue.config.Deterministic {
		return
	}
	passed := time.Duration((s.Engine().Time() - s.lastTurn.engineTime) * float64(time.Second))
	now := max(s.queue.simulatedTime.Load(), s.lastTurn.queueTime+int64(passed))
	s.queue.simulatedTime.Store(now)
	s.lastTurn.engineTime, s.lastTurn.queueTime = s.Engine().Time(), now
	s.queue.takeTurn()
}

// takeTurn does all that a deterministic queue can do now.
func (q *Queue) takeTurn() {
	if !q.config.Deterministic {
		return
	}
	q.turn.Lock()
	defer q.turn.Unlock()
	q.renewIfDue()
	q.mu.Lock()
	for _, r := range q.nextTurn {
		q.enqueue(r)
	}
	q.nextTurn = nil
	q.mu.Unlock()

	// A group that is done with starts other lines again.
	var failed []lineWork
	for due := q.takeOrder(); len(due) > 0; due = q.takeOrder() {
		for _, advance := range due {
			answered, more := true, true
			for answered && more {
				answered, more = advance()
			}
			if more {
				failed = append(failed, advance)
			}
		}
	}
	q.mu.Lock()
	q.order = append(failed, q.order...)
	q.mu.Unlock()
}

func (q *Queue) takeOrder() []lineWork {
	q.mu.Lock()
	defer q.mu.Unlock()
	taken := q.order
	q.order = nil
	return taken
}
