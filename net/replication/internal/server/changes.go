package server

import (
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// A change goes through two stages. Collecting it records which fields changed in which frame. Publishing it,
// in delta.go, tells the views. Both happen in the same frame, unless the NetUpdateFrequency puts off the second.

// changeState says when an entity changed, and holds its shared delta.
type changeState struct {
	// queued is set while the entity is in changeQueue.uncollected.
	queued bool
	// forced is set by ForceNetUpdate, until the changes are published.
	forced bool
	// replicatesMovement is the actor's setting, as it was last collected.
	replicatesMovement bool
	// followsRow is set while the entity is in Server.movers.
	followsRow bool
	// hasDelta is what the bits for this entity in its watchers' slotTable.hasDelta say.
	hasDelta bool

	// movement is nil until the actor moves while some client has it.
	movement *movementHistory
	delta    sharedDelta

	// The last frame with any change, with a change of a field, and with a change that every watcher may see.
	changedAt, fieldsChangedAt, publicChangedAt frame
	// unpublishedSince is the first frame whose changes are collected but not published, or 0.
	unpublishedSince frame
	// publishInterval is 1 / NetUpdateFrequency in seconds, or 0 for no limit. It is copied here so that publishing
	// need not read the actor. nextPublishAt is the time at which it next allows changes to be published.
	publishInterval, nextPublishAt float64
}

// changeQueue lists the entities that have changed, so that a frame need not look at the others.
type changeQueue struct {
	uncollected, unpublished []*entity
	// spare is memory for the next frame's uncollected.
	spare []*entity
}

func (q *changeQueue) add(e *entity) {
	if !e.changes.queued && !e.life.dead {
		e.changes.queued = true
		q.uncollected = append(q.uncollected, e)
	}
}

// Changed is called by the engine.
func (s *Server) Changed(o *engine.Object) { s.changes.add(o.Net.(*part).entity) }

// collectChanges visits each entity that has changed. If a hook changes another meanwhile, that waits for the next frame.
func (s *Server) collectChanges() {
	s.collectMoves()
	q := &s.changes
	due := q.uncollected
	q.uncollected, q.spare = q.spare, nil
	for _, e := range due {
		// This comes first so that what PreReplication writes does not queue the entity again.
		s.runPreReplication(e)
		e.changes.queued = false
		if !e.life.dead {
			s.collect(e)
		}
	}
	q.spare = emptied(due)
}

// runPreReplication calls that hook on each part that has it, at most once in a frame.
func (s *Server) runPreReplication(e *entity) {
	if e.life.componentsChanged && !e.life.dead {
		s.syncComponents(e)
	}
	for p := range e.parts {
		if !p.class.hooks.preReplication || e.life.dead || p.hasLeft() {
			continue
		}
		if h := p.ensureHistory(); h.preReplicatedAt != s.frame {
			h.preReplicatedAt = s.frame
			s.code.CallHook(p.object, "PreReplication", nil)
		}
	}
}

// collect records an entity's changes, and then decides again who may see it if that can have changed.
func (s *Server) collect(e *entity) {
	s.runPreReplication(e)
	if e.life.dead {
		return
	}
	s.recordChanges(e)
	r := &e.relevancy
	if r.needsReview || e.hasScriptedVisibility() {
		r.needsReview = false
		s.reviewEntity(e)
	} else if r.hasDriftedFar && r.spot.IsListed() {
		s.moveInGrid(e)
	}
	r.hasDriftedFar = false
	if e.life.componentsChanged {
		s.changes.add(e)
	}
}

// recordChanges takes the engine's dirty bits, and notes this frame for each field that changed. It runs no game code.
func (s *Server) recordChanges(e *entity) {
	if e.life.componentsChanged {
		s.syncComponents(e)
	}
	changed := false
	for p := range e.parts {
		if p.hasLeft() {
			continue
		}
		if p.class.layout != p.object.Layout() {
			s.updateClass(p)
		}
		dirty := p.object.TakeChanges()
		if p == &e.part {
			if !dirty.And(relevancyProperties).IsEmpty() {
				e.relevancy.needsReview = true
			}
			e.changes.publishInterval = intervalOf(p.object.Settings().NetUpdateFrequency)
			changed = s.recordMovement(e, dirty)
		}
		dirty = dirty.And(p.class.replicated)
		if !dirty.IsEmpty() && e.life.copies > 0 {
			changed = s.recordFields(p, dirty) || changed
		}
	}
	e.life.isNew = false
	if changed && e.life.copies > 0 {
		s.queueForPublishing(e)
	}
	if e.changes.unpublishedSince == 0 { // There is nothing to force.
		e.changes.forced = false
	}
}

// queueForPublishing notes a change, in this frame, of an entity that clients hold.
func (s *Server) queueForPublishing(e *entity) {
	state := &e.changes
	state.changedAt = s.frame
	if state.unpublishedSince == 0 {
		state.unpublishedSince = s.frame
		s.changes.unpublished = append(s.changes.unpublished, e)
	}
}

func intervalOf(frequency float64) float64 {
	if frequency > 0 {
		return 1 / frequency
	}
	return 0
}

func (s *Server) recordFields(p *part, dirty schema.Mask) (changed bool) {
	h, inactive := p.ensureHistory(), p.inactiveProperties()
	for property := range dirty.All() {
		f, at := p.class.fieldOf(property)
		isWithheld := inactive.Has(property) || f.Replicate == schema.InitialOnly
		if isWithheld || h.skipped.Has(property) {
			p.setLog(at, nil)
			h.skipped.Remove(property)
		}
		if isWithheld || !s.logChange(p, f, at) {
			continue
		}
		h.changedAt[at] = s.frame
		p.entity.changes.fieldsChangedAt = s.frame
		changed = true
	}
	return changed
}
