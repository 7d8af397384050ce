package engine

import (
	"container/heap"
	"math"
)

// MinTimerInterval is the shortest interval of a repeating timer, in seconds.
// One shorter than a frame fires several times in each.
const MinTimerInterval = 0.001

type timer struct {
	Handle
	queue *timerQueue
	// due is in microseconds, so that timers meant for one moment are equal and fire in creation order.
	due             int64
	start, interval float64
	fired           int
	order           uint64
	firstFrame      uint64
	actingPlayer    int64
	index           int // in the heap, or -1
}

// After calls m once, when seconds of game time have passed.
func (o *Object) After(seconds float64, m Method) *Handle { return &o.startTimer(seconds, m).Handle }

// Every calls m each time seconds have passed, without drifting.
func (o *Object) Every(seconds float64, m Method) *Handle {
	seconds = max(seconds, MinTimerInterval)
	t := o.startTimer(seconds, m)
	t.interval = seconds
	return &t.Handle
}

// NextTick calls m once, in the next frame.
func (o *Object) NextTick(m Method) *Handle {
	t := o.startTimer(0, m)
	if !o.isPredicted { // a Clock may take two steps in a frame, and any timer waits for the next of those
		t.firstFrame = o.engine.frame + 1
	}
	return &t.Handle
}

func (o *Object) startTimer(seconds float64, m Method) *timer {
	e := o.engine
	q, now := &e.timers, e.time
	if o.isPredicted {
		q, now = &o.extras.clock.timers, o.extras.clock.time
	}
	q.created++
	t := &timer{queue: q, start: now, due: microseconds(now + max(seconds, 0)), order: q.created}
	t.actingPlayer = e.actingPlayer
	q.counts = &e.counts
	q.counts.Timers++
	heap.Push(q, t)
	o.adopt(&t.Handle, t, m)
	return t
}

func microseconds(seconds float64) int64 {
	if seconds < 1e12 {
		return int64(math.Round(seconds * 1e6))
	}
	return math.MaxInt64
}

func (t *timer) release() {
	t.queue.counts.Timers--
	if t.index >= 0 {
		heap.Remove(t.queue, t.index)
	}
}

func (e *Engine) runTimers() { e.timers.run(e.time, nil) }

// run fires the timers that are due at a time. BeforeEach, unless nil, is told when each was due.
func (q *timerQueue) run(time float64, beforeEach func(due float64)) {
	now, newest := microseconds(time+timeTolerance), q.created
	var waiting []*timer
	for len(q.heap) > 0 && q.heap[0].due <= now {
		t := q.heap[0]
		e := t.owner.engine
		// A timer that another one set waits for the next frame, or After(0) could loop for ever.
		if t.order > newest || t.firstFrame > e.frame {
			waiting = append(waiting, heap.Pop(q).(*timer))
			continue
		}
		if beforeEach != nil {
			beforeEach(float64(t.due) / 1e6)
		}
		owner, callback := t.owner, t.callback
		if t.interval > 0 {
			t.fired++
			t.due = microseconds(t.start + float64(t.fired+1)*t.interval)
			heap.Fix(q, 0)
		} else {
			t.Cancel()
		}
		e.actingPlayer = t.actingPlayer
		owner.Invoke("a timer", callback)
		e.actingPlayer = 0
	}
	for _, t := range waiting {
		if t.IsActive() {
			heap.Push(q, t)
		}
	}
}

type timerQueue struct {
	heap    []*timer
	created uint64
	counts  *Counts
}

func (q *timerQueue) Len() int { return len(q.heap) }

func (q *timerQueue) Less(i, j int) bool {
	a, b := q.heap[i], q.heap[j]
	return a.due < b.due || a.due == b.due && a.order < b.order
}

func (q *timerQueue) Swap(i, j int) {
	q.heap[i], q.heap[j] = q.heap[j], q.heap[i]
	q.heap[i].index, q.heap[j].index = i, j
}

func (q *timerQueue) Push(item any) {
	t := item.(*timer)
	t.index = len(q.heap)
	q.heap = append(q.heap, t)
}

func (q *timerQueue) Pop() any {
	last := len(q.heap) - 1
	t := q.heap[last]
	q.heap[last], q.heap, t.index = nil, q.heap[:last], -1
	return t
}
