package server

import (
	"math/bits"
	"slices"

	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	// frameOverhead is about what the headers of a frame's first packet take, in bytes.
	frameOverhead = 32
	// Config.BytesPerSecond can be overdrawn by this many seconds' worth.
	maxDebtSeconds = 1
	// At most this many actors are spawned along with one because it refers to them.
	maxReferencedSpawns = 256
	// Actors that should arrive together are sent whatever the budget, up to this many bits. The rest wait their turn.
	maxTogetherBits = 4 << 20 * 8
)

// sendFrame sends one connection its frame. Out of its turn it gets only calls, what those need, and removals.
func (c *connection) sendFrame(kind frameKind, inTurn bool) {
	if c.loaded && c.conn.Closed() == nil {
		c.writeFrame(kind, inTurn)
	}
	c.dying = emptied(c.dying)
	if c.closing {
		c.conn.Close(c.closeReason)
	}
}

func (c *connection) writeFrame(kind frameKind, inTurn bool) {
	out := c.server.out
	out.begin(c)
	c.selectDeltas()
	budget := c.frameBudget()

	// These go whatever the budget says.
	c.sendFirstActors()
	c.sendCalls(budget)
	c.sendFinalUpdates()
	urgentBits := out.bitsWithoutDeltas()

	staysInWorld := kind == worldContinues && !c.closing
	if staysInWorld && inTurn && c.viewer != nil {
		// State has half of the budget however many calls there were, so that they cannot starve it.
		c.sendState(max(budget-urgentBits, budget/2))
	} else {
		c.skipDeltas(out.deltaSlots)
	}
	if staysInWorld {
		c.sendRemovals()
	}

	sentBytes := out.finish()
	c.chargeBudget(sentBytes, urgentBits)
	if c.pendingSpawns == 0 && c.viewer != nil {
		c.allSpawnedAt = c.server.frame
	}
}

// frameBudget returns how many bits the frame may take.
func (c *connection) frameBudget() int {
	allowed := c.conn.Budget()
	if rate := float64(c.server.config.BytesPerSecond); rate > 0 {
		income := rate * c.server.dt
		mostSaved := max(rate*endpoint.BurstSeconds, income, 2*frameOverhead)
		c.byteCredit = min(c.byteCredit+income, mostSaved)
		allowed = min(allowed, int(c.byteCredit)-frameOverhead)
	}
	return allowed * 8
}

// chargeBudget takes a frame's bytes from the credit. The urgent part costs at most half of a frame's income,
// so that a burst of calls does not stop state for long. The session paces the rest of it.
func (c *connection) chargeBudget(sentBytes, urgentBits int) {
	if rate := float64(c.server.config.BytesPerSecond); rate > 0 {
		excused := max(0, float64(urgentBits/8)-rate*c.server.dt/2)
		c.byteCredit = max(c.byteCredit-float64(sentBytes)+excused, -rate*maxDebtSeconds)
	}
}

// selectDeltas puts the slots that can take this frame's shared deltas in the outbox.
func (c *connection) selectDeltas() {
	out := c.server.out
	for word, withDelta := range c.hasDelta {
		awaiting := withDelta & c.awaitingBaselineAck[word] &^ c.needsRecord[word]
		for ; awaiting != 0; awaiting &= awaiting - 1 {
			slot := word*wordSize + bits.TrailingZeros64(awaiting)
			if v := c.views[slot]; c.hasBaselineAck(v) {
				v.divergedAt = 0
				c.awaitingBaselineAck.remove(slot)
			} else {
				c.markStale(v, c.server.frame)
			}
		}
		out.deltaSlots = append(out.deltaSlots, withDelta&^c.needsRecord[word])
	}
}

func (c *connection) skipDeltas(slots bitset) {
	for slot := range slots.all() {
		c.skipDelta(slot)
	}
}

// skipDelta takes a slot's delta out of the outbox, if it is there. The view is sent a record later.
func (c *connection) skipDelta(slot int) {
	if out := c.server.out; out.deltaSlots.has(slot) {
		out.deltaSlots.remove(slot)
		c.markStale(c.views[slot], c.server.frame)
	}
}

// sendFirstActors sends a new viewer its controller and the GameState, together with the actors that are always relevant.
func (c *connection) sendFirstActors() {
	if !c.needsFirstActors || c.viewer == nil {
		return
	}
	c.needsFirstActors = false
	for slot := range c.needsRecord.all() {
		v := c.views[slot]
		if v.spawned || v.entity.life.dead {
			continue
		}
		o := v.entity.object
		hasRoom := c.server.out.batch.Len() < maxTogetherBits
		if o == c.viewer.Base() || o.Settings().AlwaysRelevant && (hasRoom || v.entity.class.isGameState) {
			c.sendWithReferences(v)
		}
	}
}

// sendWithReferences sends a view its record. The actors that this refers to are spawned in the same frame,
// if they are waiting to be, so that the client's Refs resolve at once. It returns how many bits it wrote.
func (c *connection) sendWithReferences(v *view) (written int) {
	if v.recordSentAt == c.server.frame {
		return 0
	}
	out := c.server.out
	sendGroup := append(out.sendGroup[:0], v)
	for i := 0; i < len(sendGroup) && written < maxTogetherBits; i++ {
		if c.pendingSpawns > 0 {
			sendGroup = c.appendReferencedSpawns(sendGroup, sendGroup[i])
		}
		written += c.sendRecord(sendGroup[i])
	}
	out.sendGroup = emptied(sendGroup)
	return written
}

// appendReferencedSpawns appends the unspawned views that the next record of v refers to.
func (c *connection) appendReferencedSpawns(sendGroup []*view, v *view) []*view {
	if v.spawned && v.entity.changes.fieldsChangedAt <= v.baseline {
		return sendGroup
	}
	add := func(target schema.Referent) {
		e := c.server.entityAt(target)
		if e == nil || len(sendGroup) > maxReferencedSpawns {
			return
		}
		if other := c.viewOf(e); other != nil && !other.spawned && !slices.Contains(sendGroup, other) {
			sendGroup = append(sendGroup, other)
		}
	}
	for p := range v.entity.parts {
		visible := v.access.visibleProperties(p).Or(p.class.initial)
		for property := range visible.And(p.class.withRefs).All() {
			f, at := p.class.fieldOf(property)
			if !v.spawned || p.fieldChangedAt(at) > v.baseline {
				codec.EachRef(p.read(f), add)
			}
		}
	}
	return sendGroup
}

// sendNow sends a view all that it lacks, reliably and whatever the budget.
func (c *connection) sendNow(v *view) {
	if v.recordSentAt != c.server.frame {
		c.markStale(v, c.server.frame)
		v.mustBeReliable = true
		c.sendWithReferences(v)
	}
}

// sendFinalUpdates sends the last state of the actors that ended in this frame and asked for that, and closes their views.
func (c *connection) sendFinalUpdates() {
	for _, v := range c.dying {
		if e := v.entity; e != nil && (e.life.tornOff || e.life.hasFinalUpdate && v.spawned) {
			c.sendNow(v)
		}
	}
	// No view closes before all are sent, since they may refer to each other.
	for _, v := range c.dying {
		if v.entity != nil {
			c.server.out.deltaSlots.remove(int(v.slot))
			c.closeView(v, v.entity.removalReason())
		}
	}
}

func (c *connection) sendRemovals() {
	w := &c.server.out.batch
	for _, r := range c.removals {
		w.Bits(codec.ItemRemove, codec.ItemBits)
		w.Uint(uint64(r.slot))
		w.Bits(uint64(r.why), codec.RemovalBits)
		c.unackedRemovals.Push(sentRemoval{r.slot, c.server.frame})
	}
	c.removals = c.removals[:0]
}
