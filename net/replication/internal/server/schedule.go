package server

import (
	"cmp"
	"slices"

	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	// minReliableWindow is the least that reliableWindow allows to be unacked, in bytes.
	minReliableWindow = 64 << 10
	// Rough sizes in bits, to tell whether everything fits a frame.
	typicalSpawnBits, typicalRecordBits, typicalGapBits = 400, 120, 8
)

// candidate is a record or a shared delta that competes for a frame's budget.
type candidate struct {
	view     *view
	priority float64
	isDelta  bool
}

// sendState sends deltas and records, for a budget in bits. If they may not all fit, the most urgent go first.
func (c *connection) sendState(budget int) {
	s := c.server
	out := &s.out
	deltaBits := c.estimateDeltaBits()
	waiting := c.needsRecord.count()
	recordBits := c.pendingSpawns*typicalSpawnBits + (waiting-c.pendingSpawns)*typicalRecordBits
	allFit := deltaBits+recordBits <= budget
	if allFit && waiting == 0 {
		return
	}

	ranked := out.ranked[:0]
	if budget > 0 {
		for slot := range c.needsRecord.all() {
			v := c.views[slot]
			ranked = append(ranked, candidate{view: v, priority: c.priority(v, s.frame-v.waitingSince)})
		}
	}
	if allFit {
		budget -= deltaBits
	} else {
		for slot := range out.deltaSlots.all() {
			v := c.views[slot]
			ranked = append(ranked, candidate{view: v, priority: c.priority(v, 0), isDelta: true})
		}
		out.unchosenDeltas = append(out.unchosenDeltas, out.deltaSlots...)
	}
	slices.SortFunc(ranked, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(a.view.entity.id, b.view.entity.id))
	})

	window := c.reliableWindow()
	for _, next := range ranked {
		v := next.view
		switch {
		case budget <= 0:
		case next.isDelta:
			out.unchosenDeltas.remove(int(v.slot))
			budget -= int(v.entity.changes.delta.length) + typicalGapBits
		case out.batch.Len()/8 < window || v.spawned && !v.mayNeedReliableRecord():
			budget -= c.sendWithReferences(v)
		}
	}
	out.ranked = emptied(ranked)
	c.skipDeltas(out.unchosenDeltas)
}

func (c *connection) estimateDeltaBits() int {
	deltas, slots := &c.server.deltas, c.server.out.deltaSlots
	if len(deltas.entities) == 0 {
		return 0
	}
	average := deltas.totalBits / len(deltas.entities)
	return slots.count()*(average+2) + slots.countRanges()*typicalGapBits
}

// reliableWindow returns how many more bytes of state may go in the reliable stream. It keeps what is unacked
// to about two round trips' worth, so that a call does not have to wait behind a long queue of spawns.
func (c *connection) reliableWindow() int {
	stats := c.conn.Stats()
	twoRoundTrips := int(2 * float64(stats.Rate) * stats.RTT.Seconds())
	return max(minReliableWindow, twoRoundTrips) - c.conn.Backlog()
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
