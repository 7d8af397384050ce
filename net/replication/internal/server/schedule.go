package server

import (
	"container/heap"

	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	// minReliableWindow is the least that reliableWindow allows to be unacked, in bytes.
	minReliableWindow = 64 << 10
	// Rough sizes in bits, to tell whether everything fits a frame.
	typicalSpawnBits, typicalRecordBits, typicalGapBits = 400, 120, 8
)

// sendState sends deltas and records, for a budget in bits. If they may not all fit, the most urgent go first.
func (c *connection) sendState(budget int) {
	out := c.server.out
	if c.isStreamBlocked() {
		for slot := range out.deltaSlots.all() {
			if c.awaitsReliableRecord(c.views[slot]) {
				c.skipDelta(slot)
			}
		}
	}
	waiting := c.needsRecord.count()
	staleViews := waiting - c.pendingSpawns
	recordBits := c.pendingSpawns*typicalSpawnBits + staleViews*typicalRecordBits
	bitsPerDelta := c.server.deltas.averageBits()
	deltaBits := out.deltaSlots.count()*bitsPerDelta + out.deltaSlots.countRanges()*typicalGapBits
	allFit := deltaBits+recordBits <= budget
	// A delta that is left out comes back as a record of three times its size, which crowds out more deltas.
	// So if the connection could carry a delta for each changing actor that it has, with room to spare, none is left out.
	allDeltasGo := allFit || deltaBits+staleViews*bitsPerDelta <= budget*3/4
	switch {
	case allDeltasGo && waiting == 0:
		c.backlog.reset()
		return
	case budget <= 0:
		c.skipDeltas(out.deltaSlots)
		return
	}

	c.rankBacklog(waiting, budget)
	out.rankedDeltas = out.rankedDeltas[:0]
	if allDeltasGo {
		budget -= deltaBits
	} else {
		for slot := range out.deltaSlots.all() {
			out.rankedDeltas = append(out.rankedDeltas, c.rank(c.views[slot], c.server.frame))
		}
		heap.Init(&out.rankedDeltas)
	}
	c.sendMostUrgent(budget)

	for _, left := range out.rankedDeltas {
		c.skipDelta(left.slot)
	}
}

// sendMostUrgent takes from the ranked deltas and from the backlog, in one order of priority, until the budget is spent.
func (c *connection) sendMostUrgent(budget int) {
	out, b := c.server.out, &c.backlog
	window := c.reliableWindow()
	isBlocked := c.isStreamBlocked()
	for budget > 0 {
		windowIsOpen := out.batch.Len()/8 < window
		queue := moreUrgent(&out.rankedDeltas, &b.updates)
		if windowIsOpen {
			queue = moreUrgent(queue, &b.reliable)
		}
		if queue.Len() == 0 {
			return
		}
		next := queue.takeFirst()
		v := c.views[next.slot]
		switch {
		case queue == &out.rankedDeltas:
			budget -= int(v.entity.changes.delta.length) + typicalGapBits
		case !c.needsRecord.has(next.slot):
			// Since it was ranked, it has been closed, or sent along with something else.
		case !windowIsOpen && (!v.spawned || v.mayNeedReliableRecord() || isBlocked && c.awaitsReliableRecord(v)):
			b.reliable.add(next)
		default:
			budget -= c.sendWithReferences(v)
		}
	}
}

// reliableWindow returns how many more bytes of state may go in the reliable stream. It keeps what is unacked
// to about two round trips' worth, so that a call does not have to wait behind a long queue of spawns.
func (c *connection) reliableWindow() int {
	stats := c.conn.Stats()
	twoRoundTrips := int(2 * float64(stats.Rate) * stats.RTT.Seconds())
	return max(minReliableWindow, twoRoundTrips) - c.conn.Backlog()
}

// isStreamBlocked reports whether the reliable stream holds more than two seconds' worth, as it does during a huge value.
// An actor whose record is stuck in there is then sent nothing more. The client would have to keep it all as early
// records. It would run out of room and ask for a resync, which would send the huge value again.
func (c *connection) isStreamBlocked() bool {
	backlog := c.conn.Backlog()
	return backlog > minReliableWindow && backlog > 2*c.conn.Stats().Rate
}

func (c *connection) awaitsReliableRecord(v *view) bool {
	return v.reliableSentAt > c.ackedBatchFrame()
}

// mayNeedReliableRecord errs on the side of yes: it does not encode the record to find out.
func (v *view) mayNeedReliableRecord() bool {
	if v.mustBeReliable || !v.access.equal(v.sentAccess) || v.lacksStructure() {
		return true
	}
	for p := range v.entity.parts {
		if p.history == nil {
			continue
		}
		for at, changedAt := range p.history.changedAt {
			kind := p.class.fields[at].Type.Kind
			if changedAt > v.reliableSentAt && (kind.IsCollection() || kind == schema.KindString) {
				return true
			}
		}
	}
	return false
}
