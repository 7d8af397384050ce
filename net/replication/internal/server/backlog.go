package server

import (
	"container/heap"
	"slices"
)

// minRanksPerFrame is how many views a connection may rank in a frame, however small its budget.
const minRanksPerFrame = 1024

// backlog holds the views that need a record, in the order of their priorities.
//
// Priorities change in every frame, and a small backlog is ranked anew in each. A large one is not: a client that
// joins a big world would have all its actors ranked again for every few that it is sent. Instead a ranking is
// kept for some frames, and views that join the backlog meanwhile are added to it.
//
// To keep those comparable, every priority is worked out for the last frame of that period. Say 10,000 views are ranked
// in frame 100, to last until 109. A crate of priority 1 that has waited since frame 70 gets 1 × 40. The player's own pawn,
// of priority 16, needs a record in frame 103 and gets 16 × 7. It goes at once, and not behind the 10,000.
type backlog struct {
	// reliable are the spawns, and the updates that were found to need the reliable stream. They are kept apart
	// so that they need not be looked at while its window is closed.
	reliable, updates rankQueue
	// lastsUntil is the last frame in which the ranking is used.
	lastsUntil frame
}

// reset empties the backlog, and lets go of the memory that a large one took.
func (b *backlog) reset() {
	if cap(b.reliable)+cap(b.updates) > minRanksPerFrame {
		*b = backlog{}
	} else {
		*b = backlog{reliable: b.reliable[:0], updates: b.updates[:0]}
	}
}

// rankBacklog brings the backlog up to date, for a number of waiting views and a frame's budget in bits.
func (c *connection) rankBacklog(waiting, budget int) {
	b, now := &c.backlog, c.server.frame
	if now > b.lastsUntil {
		// On average, about two views are ranked for each that could be sent.
		ranksPerFrame := max(minRanksPerFrame, 2*budget/typicalRecordBits)
		b.lastsUntil = now + frame(waiting/ranksPerFrame)
		b.reliable = slices.Grow(b.reliable[:0], c.pendingSpawns)
		b.updates = slices.Grow(b.updates[:0], waiting-c.pendingSpawns)
		copy(c.unranked, c.needsRecord)
	}
	for slot := range c.unranked.all() {
		if !c.needsRecord.has(slot) {
			continue
		}
		if v := c.views[slot]; v.spawned {
			b.updates.add(c.rank(v, v.waitingSince))
		} else {
			b.reliable.add(c.rank(v, v.waitingSince))
		}
	}
	clear(c.unranked)
}

// rank gives a view the priority that it will have in the ranking's last frame.
func (c *connection) rank(v *view, waitingSince frame) rankedSlot {
	return rankedSlot{priority: c.priority(v, c.backlog.lastsUntil-waitingSince), id: v.entity.id, slot: int(v.slot)}
}

type rankedSlot struct {
	priority float64
	// id is the entity's. Of two with the same priority, the older goes first.
	id   uint64
	slot int
}

func (r *rankedSlot) goesBefore(other *rankedSlot) bool {
	if r.priority != other.priority {
		return r.priority > other.priority
	}
	return r.id < other.id
}

// rankQueue is a heap with the most urgent first. Use add and takeFirst: heap.Push and heap.Pop would allocate.
type rankQueue []rankedSlot

func (q *rankQueue) Len() int           { return len(*q) }
func (q *rankQueue) Less(i, j int) bool { return (*q)[i].goesBefore(&(*q)[j]) }
func (q *rankQueue) Swap(i, j int)      { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *rankQueue) Push(item any)      { *q = append(*q, item.(rankedSlot)) }

// Pop only shortens the queue. Its caller has read the item.
func (q *rankQueue) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}

func (q *rankQueue) add(item rankedSlot) {
	*q = append(*q, item)
	heap.Fix(q, len(*q)-1)
}

func (q *rankQueue) takeFirst() rankedSlot {
	first := (*q)[0]
	heap.Pop(q)
	return first
}

// moreUrgent returns the queue whose first item goes first. It is empty only if both are.
func moreUrgent(a, b *rankQueue) *rankQueue {
	if len(*a) == 0 || len(*b) > 0 && (*b)[0].goesBefore(&(*a)[0]) {
		return b
	}
	return a
}
