package replication

import (
	"cmp"
	"slices"

	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	// frameOverhead is about what the headers of a frame's first packet take, in bytes.
	frameOverhead = 32
	// A budget can be saved up for this many seconds, and overdrawn by this many.
	burstSeconds = 0.1
	debtSeconds  = 1
	// State waits while more reliable bytes than this, or than two round trips carry, are unconfirmed.
	minWindow = 64 << 10
	// Rough sizes in bits, to tell whether a frame needs ranking.
	spawnGuess, recordGuess, gapGuess = 400, 120, 8
	// At most this many actors come along with one because it refers to them.
	maxEscorts = 256
)

// serve sends one connection its frame. Out of its turn it gets only calls, what they need, and removals.
func (c *connection) serve(inTurn, worldGoesOn bool) {
	if c.loaded && c.conn.Closed() == nil {
		out := &c.server.out
		out.begin(c)
		budget := c.budget()
		c.sendFirstBatch()
		c.sendCalls(budget)
		c.sendLastWords()
		urgent := out.size()
		if inTurn = inTurn && c.viewer != nil && !c.closing; inTurn {
			// State has half of the budget however many calls there were, so that they cannot starve it.
			c.sendState(max(budget-urgent, budget/2))
		}
		c.missUnchosenSteps(inTurn)
		if worldGoesOn && !c.closing {
			c.sendRemovals()
		}
		c.spend(out.finish(c), urgent)
		if c.entering == 0 && c.viewer != nil {
			c.completeAt = c.server.frame
		}
	}
	c.dying = emptied(c.dying)
	if c.closing {
		c.conn.Close(c.closeReason)
	}
}

// budget returns how many bits the frame may take.
func (c *connection) budget() int {
	bytes := c.conn.Budget()
	if rate := float64(c.server.config.BytesPerSecond); rate > 0 {
		c.credit = min(c.credit+rate*c.server.dt, max(rate*burstSeconds, rate*c.server.dt, 2*frameOverhead))
		bytes = min(bytes, int(c.credit)-frameOverhead)
	}
	return bytes * 8
}

// spend charges the budget. What had to go takes at most half of a frame's income: the session paces the rest.
func (c *connection) spend(bytes, urgentBits int) {
	if rate := float64(c.server.config.BytesPerSecond); rate > 0 {
		excused := max(0, float64(urgentBits/8)-rate*c.server.dt/2)
		c.credit = max(c.credit-float64(bytes)+excused, -rate*debtSeconds)
	}
}

// sendFirstBatch sends a new viewer its controller together with the actors that are always relevant.
func (c *connection) sendFirstBatch() {
	if !c.wantsFirstBatch || c.viewer == nil {
		return
	}
	c.wantsFirstBatch = false
	for slot := range c.behind.all() {
		if v := c.views[slot]; !v.spawned && !v.entity.dead && (v.entity.object == c.viewer.Base() || v.entity.object.Settings().AlwaysRelevant) {
			c.sendWithEscorts(v)
		}
	}
}

// sendWithEscorts sends a view its record, and with it the waiting actors that it refers to, so that the Refs resolve at once.
func (c *connection) sendWithEscorts(v *view) (bits int) {
	if v.sentAt == c.server.frame {
		return 0
	}
	party := append(c.server.out.party[:0], v)
	for i := 0; i < len(party); i++ {
		if c.entering > 0 {
			party = c.appendEscorts(party, party[i])
		}
		bits += c.sendRecord(party[i])
	}
	c.server.out.party = emptied(party)
	return bits
}

func (c *connection) appendEscorts(party []*view, v *view) []*view {
	for p := range v.entity.parts {
		for index := range v.rights.allowed(p).Or(p.class.initial).And(p.class.refs).All() {
			if v.spawned && (p.past == nil || p.past.changedAt[p.class.position[index]] <= v.known) {
				continue
			}
			codec.EachRef(p.read(p.class.field(index)), func(target schema.Referent) {
				if e := c.server.entityAt(target); e != nil && len(party) <= maxEscorts {
					if escort := c.viewOf(e); escort != nil && !escort.spawned && !slices.Contains(party, escort) {
						party = append(party, escort)
					}
				}
			})
		}
	}
	return party
}

func (s *Server) entityAt(target schema.Referent) *entity {
	address, detached := target.(codec.Address)
	if !detached {
		address = locateOnServer(target)
	}
	if p := s.parts[address.ID]; p != nil {
		return p.entity
	}
	return nil
}

// sendNow sends a view all that it lacks, reliably and whatever the budget.
func (c *connection) sendNow(v *view) {
	if v.sentAt != c.server.frame {
		c.miss(v, c.server.frame)
		v.mustBeReliable = true
		c.sendWithEscorts(v)
	}
}

func (c *connection) sendLastWords() {
	for _, v := range c.dying {
		if v.entity != nil && (v.entity.tornOff || v.entity.hasFinalUpdate && v.spawned) {
			c.sendNow(v)
		}
	}
	for _, v := range c.dying {
		if v.entity != nil {
			c.server.out.stepping.remove(int(v.slot))
			c.drop(v, v.entity.departure())
		}
	}
}

func (c *connection) sendRemovals() {
	w := &c.server.out.batch
	for _, r := range c.removals {
		w.Bits(codec.ItemRemove, codec.ItemBits)
		w.Uint(uint64(r.slot))
		w.Bits(uint64(r.why), codec.RemovalBits)
		c.cooling.Push(coolingSlot{r.slot, c.server.frame})
	}
	c.removals = c.removals[:0]
}

type candidate struct {
	view     *view
	priority float64
	step     bool
}

// sendState sends steps and records. If they may not all fit, the most pressing go first.
func (c *connection) sendState(budget int) {
	s := c.server
	out := &s.out
	stepBits := 0
	if steps := len(s.changes.stepped); steps > 0 {
		stepBits = out.stepping.count()*(s.changes.totalBits/steps+2) + out.stepping.stretches()*gapGuess
	}
	behind := c.behind.count()
	tight := stepBits+c.entering*spawnGuess+(behind-c.entering)*recordGuess > budget
	if !tight && behind == 0 {
		return
	}
	ranked := out.ranked[:0]
	for slot := range c.behind.all() {
		if v := c.views[slot]; budget > 0 {
			ranked = append(ranked, candidate{view: v, priority: c.priority(v, s.frame-v.waitingSince)})
		}
	}
	if tight {
		for slot := range out.stepping.all() {
			ranked = append(ranked, candidate{c.views[slot], c.priority(c.views[slot], 0), true})
		}
		out.unchosen = append(out.unchosen, out.stepping...)
	} else {
		budget -= stepBits
	}
	slices.SortFunc(ranked, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(a.view.entity.id, b.view.entity.id))
	})
	stats := c.conn.Stats()
	window := max(minWindow, int(2*float64(stats.Rate)*stats.RTT.Seconds())) - c.conn.Backlog()
	for _, next := range ranked {
		switch v := next.view; {
		case budget <= 0:
		case next.step:
			out.unchosen.remove(int(v.slot))
			budget -= int(v.entity.step.length) + 8
		case out.batch.Len()/8 < window || v.spawned && !v.mayNeedStream():
			budget -= c.sendWithEscorts(v)
		}
	}
	out.ranked = emptied(ranked)
}

// mayNeedStream reports whether a view's next record could be a reliable one.
func (v *view) mayNeedStream() bool {
	if v.mustBeReliable || !v.rights.equal(v.granted) || v.entity.reshapedAt() > v.reliableAt {
		return true
	}
	for p := range v.entity.parts {
		for at := 0; p.past != nil && at < len(p.past.changedAt); at++ {
			if kind := p.class.fields[at].Type.Kind; p.past.changedAt[at] > v.reliableAt && (kind.IsCollection() || kind == schema.KindString) {
				return true
			}
		}
	}
	return false
}

// missUnchosenSteps leaves in the outbox only the steps that go.
func (c *connection) missUnchosenSteps(served bool) {
	out := &c.server.out
	if !served {
		out.unchosen = append(out.unchosen, out.stepping...)
	}
	for slot := range out.unchosen.all() {
		if out.stepping.has(slot) {
			out.stepping.remove(slot)
			c.miss(c.views[slot], c.server.frame)
		}
	}
}
