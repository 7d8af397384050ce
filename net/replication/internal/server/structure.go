package server

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/schema"
)

// An entity's structure is its class, its list of components, and their classes. Records number their fields by it,
// so a change of structure must reach a client reliably, and before any record that relies on it.

func (e *entity) structureChangedAt() frame {
	if e.history == nil {
		return 0
	}
	return e.history.structureChangedAt
}

func (s *Server) markStructureChanged(e *entity) {
	if e.life.copies == 0 {
		return
	}
	e.ensureHistory().structureChangedAt = s.frame
	e.changes.changedAt = s.frame
	e.changes.publicChangedAt = s.frame
	if m := e.changes.movement; m != nil {
		m.restart(s.frame)
	}
	for _, w := range e.watchers {
		w.connection.markStale(w.view(), s.frame)
	}
}

// syncComponents brings an entity's list of components up to date with its actor's.
func (s *Server) syncComponents(e *entity) {
	e.life.componentsChanged = false
	var components []*part
	for _, p := range e.components {
		switch {
		case !p.hasLeft():
			components = append(components, p)
		case p.hasPendingCall():
			// It stays for this frame, so that clients can run the call on it.
			components = append(components, p)
			e.life.componentsChanged = true
		}
	}
	for _, c := range e.actor().Components() {
		p, _ := c.Net.(*part)
		if p == nil || slices.Contains(components, p) {
			continue
		}
		components = append(components, p)
		if e.life.copies > 0 {
			p.ensureHistory().addedAt = s.frame
		}
	}
	if !slices.Equal(components, e.components) {
		e.components = components
		e.relevancy.needsReview = true
		s.markStructureChanged(e)
	}
}

// updateClass gives a part the class that its object has after a reload.
func (s *Server) updateClass(p *part) {
	if p.isFrozen() || p.hasLeft() {
		return
	}
	old, current := p.class, s.classOf(p.object)
	p.class = current
	looksTheSame := current.description == old.description && current.defaultComponents == old.defaultComponents
	wasNeverSent := p.entity.life.copies == 0 && p.history == nil
	if looksTheSame || wasNeverSent {
		// The indexes in skipped may now mean other properties, so no log can be trusted.
		if p.history != nil && !p.history.skipped.IsEmpty() {
			p.history.logs = nil
		}
		return
	}
	p.migrateHistory(old, s.frame)
	p.entity.changes.fieldsChangedAt = s.frame
	s.markStructureChanged(p.entity)
}

// migrateHistory keeps the history of each field that is described as before. Any other counts as changed now.
func (p *part) migrateHistory(old *class, now frame) {
	before := p.history
	if before == nil {
		before = &history{changedAt: make([]frame, len(old.fields))}
	}
	oldChangedAt, oldLogs, oldSkipped := before.changedAt, before.logs, before.skipped

	h := p.ensureHistory()
	h.changedAt = make([]frame, len(p.class.fields))
	h.logs = nil
	h.skipped = schema.Mask{}
	for at, f := range p.class.fields {
		oldAt := slices.IndexFunc(old.fields, func(was field) bool { return was.key == f.key })
		if oldAt < 0 {
			h.changedAt[at] = now
			continue
		}
		h.changedAt[at] = oldChangedAt[oldAt]
		if oldLogs != nil && !oldSkipped.Has(old.fields[oldAt].Index) {
			p.setLog(at, oldLogs[oldAt])
		}
	}
}
