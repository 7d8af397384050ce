package ability

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// change is something that a client did to bases or loose tags.
type change struct {
	cause *request
	at    stamp
	apply func()
}

// touch is when a client last started or ended an ability or an effect of one class.
type touch struct {
	cause *request
	at    stamp
}

func (c *client) stampChange() stamp {
	c.lastChange, c.lastChangeAt = stamp{c.lastKey, c.clock.Time() - c.lastKeyAt}, c.clock.Time()
	return c.lastChange
}

func (s *System) takeSnapshot() {
	if s.startClock(); s.client != nil && s.isOwnedHere() {
		s.client.reconcile()
	}
}

// reconcile starts again from the server's snapshot. It ends what the server does not have, makes the later changes
// again, and tells the game of the difference alone. It activates nothing, and plays no cue.
func (c *client) reconcile() {
	latest := c.readSnapshot()
	if latest.session != c.snapshot.session {
		latest.session, latest.acked = c.snapshot.session, stamp{key: c.lastKey + 1} // none of the requests will be answered
	}
	c.snapshot = latest
	c.Store(systemAttributes, c.shownAttributes)
	c.Store(systemTags, c.shownTags)
	c.settleThrough(latest.acked)

	defer func(was bool) { c.isReconciling = was }(c.isReconciling)
	c.isReconciling = true
	abilities, effects := c.matchAbilities(), c.detachEffects(c.isOverruled)
	c.replayChanges()
	c.show()
	for _, a := range abilities {
		a.Cancel()
	}
	endEffects(effects)
	c.announce()
}

// settleThrough lets go of the predictions that a stamp covers.
func (c *client) settleThrough(acked stamp) {
	c.changes = slices.DeleteFunc(c.changes, func(ch change) bool { return acked.covers(ch.at) })
	maps.DeleteFunc(c.touched, func(_ string, t touch) bool { return acked.covers(t.at) })
	predictingSystemsOf(c.World()).played.settle(c, acked)
	c.endStandIns(func(s standIn) bool { return acked.covers(s.at) })
}

// forget drops all that a request did, so that the next snapshot overrules it.
func (c *client) forget(r *request) {
	if r.action != nil {
		r.action.Refuse()
	}
	c.changes = slices.DeleteFunc(c.changes, func(ch change) bool { return ch.cause == r })
	maps.DeleteFunc(c.touched, func(_ string, t touch) bool { return t.cause == r })
	predictingSystemsOf(c.World()).played.forget(r)
	c.endStandIns(func(s standIn) bool { return s.cause == r })
}

// isAhead reports whether the client knows better than the snapshot about the ability or the effect of a class.
func (c *client) isAhead(classID string) bool {
	_, found := c.touched[classID]
	return found
}

// matchAbilities makes the abilities those of the snapshot, and returns the activations that the server does not have.
func (c *client) matchAbilities() (overruled []*Ability) {
	lost := c.abilities
	c.abilities, c.readyAt = nil, map[*engine.Class]float64{}
	for _, entry := range c.snapshot.abilities {
		if !fieldOf(entry.record, "IsPredicted").Bool() {
			continue
		}
		g := c.grantedFor(entry, lost)
		if g == nil {
			continue
		}
		lost, c.abilities = without(lost, g), append(c.abilities, g)
		c.readyAt[g.class] = entry.readyAt
		if g.runsOnServer = false; c.isAhead(entry.classID) {
			continue
		}
		if g.running != nil && g.running.cause.key != fieldOf(entry.record, "RunningKey").Int() {
			overruled = append(overruled, g.running)
		}
		g.runsOnServer = entry.isActive && (g.running == nil || slices.Contains(overruled, g.running))
		if c.predictedCooldowns[g.class].key != fieldOf(entry.record, "CooldownKey").Int() {
			delete(c.predictedCooldowns, g.class)
		}
	}
	for _, g := range lost {
		if g.running != nil {
			overruled = append(overruled, g.running)
		}
	}
	return overruled
}

// grantedFor returns the one of old that an entry is about, or a new one. It is nil if the class cannot be loaded here.
func (c *client) grantedFor(entry abilityEntry, old []*granted) *granted {
	inputs := texts(fieldOf(entry.record, "Inputs"))
	director := experience.DirectorOf(c.World())
	if director == nil {
		return nil
	}
	class, err := director.Resolver().ClassByID(entry.classID)
	if err == nil {
		err = class.Require(AbilityClass)
	}
	if err != nil {
		c.Engine().Warn(entry.classID, fmt.Sprintf("this client cannot predict %s: %v", entry.classID, err))
		return nil
	}
	g := &granted{class: class}
	if at := slices.IndexFunc(old, func(g *granted) bool { return g.class == class }); at >= 0 {
		g = old[at]
	}
	if !slices.Equal(g.inputs, inputs) {
		g.inputs, g.held = inputs, nil
		for _, action := range inputs {
			if controller := c.controller(); controller != nil && controller.InputValue(action) != (geom.Vector{}) {
				g.held = append(g.held, action)
			}
		}
	}
	return g
}

// isOverruled reports whether the server lacks a predicted effect, or has changed it by itself.
func (c *client) isOverruled(e *Effect) bool {
	if c.isAhead(e.Class().ID()) {
		return false
	}
	entry := c.snapshot.applied(e.Class())
	return entry == nil || fieldOf(entry.record, "Key").Int() != keyOf(e.cause) ||
		entry.stacks != e.Read(effectStacks).Int() || !fieldOf(entry.record, "Magnitude").Equal(e.Read(effectMagnitude))
}

func (c *client) replayChanges() {
	record := c.snapshot.record
	c.attributes, c.looseTags = nil, map[string]int{}
	for _, a := range itemsOf(fieldOf(record, "Attributes")) {
		c.attributes = append(c.attributes, attributeFrom(a))
	}
	for _, tag := range amountsIn(fieldOf(record, "LooseTags")) {
		c.looseTags[tag.attribute] = int(tag.value)
	}
	for _, ch := range c.changes {
		ch.apply()
		c.evaluateAll() // the bounds hold after each
	}
}

// show is publish on a client.
func (c *client) show() {
	if c.isStopped {
		return
	}
	c.publishAttributes(nil)
	c.publishTags()
	c.shownAttributes, c.shownTags = c.Read(systemAttributes).Clone(), c.Read(systemTags).Clone()
}

// stop ends every prediction, and leaves the properties as the server has them.
func (c *client) stop() {
	c.isStopped, c.isReconciling = true, true
	c.settleThrough(stamp{key: c.lastKey + 1})
	for _, g := range c.abilities {
		if g.running != nil {
			g.running.Cancel()
		}
	}
	c.removeEffects(func(*Effect) bool { return true })
	c.abilities = nil
	clear(c.predictedCooldowns)
	if !c.isEnding() {
		// A property that replication has written since is newer than the snapshot, which goes to the owner alone.
		c.replayChanges()
		if c.Read(systemAttributes).Equal(c.shownAttributes) {
			c.publishAttributes(nil)
		}
		if c.Read(systemTags).Equal(c.shownTags) {
			c.publishTags()
		}
	}
	c.client, c.attributes, c.looseTags = nil, nil, nil
	c.announce()
}

// counts reports whether an effect of the snapshot counts here. It does not while the client has its own copy, or has ended that.
func (c *client) counts(entry effectEntry) bool {
	hasCopy := slices.ContainsFunc(c.effects, func(e *Effect) bool { return e.Class().ID() == entry.classID })
	return fieldOf(entry.record, "IsOfSet").Bool() || !hasCopy && !c.isAhead(entry.classID)
}

func (c *client) addServerEffects(m *modifier, attribute string) {
	for _, entry := range c.snapshot.effects {
		if c.counts(entry) {
			addEffectRecord(m, entry.record, attribute)
		}
	}
}

// serverStacks returns the stacks that a new copy of an effect starts from.
func (c *client) serverStacks(class *engine.Class) int {
	if entry := c.snapshot.applied(class); entry != nil && !c.isAhead(class.ID()) {
		return entry.stacks
	}
	return 0
}

// serverTags returns the tags of the sets, and of the effects and abilities that run on the server alone.
func (c *client) serverTags() []string {
	held := texts(fieldOf(c.snapshot.record, "SetTags"))
	add := func(record schema.Value) { held = append(held, texts(fieldOf(record, "Tags"))...) }
	for _, entry := range c.snapshot.effects {
		if c.counts(entry) {
			add(entry.record)
		}
	}
	for _, entry := range c.snapshot.abilities {
		if g := c.findAbility(entry.classID); g == nil || g.runsOnServer {
			add(entry.record)
		}
	}
	return held
}

// predictEffects turns the server's list of effects into the client's.
func (c *client) predictEffects(fromServer []EffectState) []EffectState {
	states := []EffectState{}
	for i, entry := range c.snapshot.effects {
		if i < len(fromServer) && c.counts(entry) {
			states = append(states, fromServer[i])
		}
	}
	for _, e := range c.effects {
		states = append(states, EffectState{e.Class().ID(), e.Class().Name(), e.Read(effectStacks).Int(), max(0, e.remaining())})
	}
	return states
}
