package server

import (
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/runtime/engine"
)

// lifetime says how far an entity is on its way from being spawned to being gone.
type lifetime struct {
	// isNew is set until the entity's changes are first collected. No client gets a view of it before that.
	isNew bool
	// componentsChanged is set when a component has come or gone, until syncComponents has run.
	componentsChanged bool
	// hasPendingCall is set from a call on the entity, or one with it among the arguments, until routeCalls.
	hasPendingCall bool
	// dead is set once the actor has ended or stopped replicating.
	dead    bool
	tornOff bool
	// hasFinalUpdate is set if ForceNetUpdate was called in its last frame, so that clients get its last state.
	hasFinalUpdate bool
	// copies counts the clients that have been sent the actor. While there are none, its changes are not recorded.
	copies int32
}

// Added is called by the engine.
func (s *Server) Added(o *engine.Object) {
	var p *part
	if a := o.AsActor(); a != nil {
		e := &entity{}
		e.entity = e
		e.life.isNew = true
		e.relevancy.needsReview = true
		e.relevancy.location = a.Location()
		e.relevancy.spot.Item = e
		p = &e.part
	} else {
		p = &part{entity: o.HostActor().Net.(*part).entity}
		p.entity.life.componentsChanged = true
	}
	p.object = o
	p.id = o.Serial()
	p.class = s.classOf(o)
	o.Net = p
	s.parts[p.id] = p
	s.changes.add(p.entity)
}

// Removed is called by the engine.
func (s *Server) Removed(o *engine.Object) {
	p := o.Net.(*part)
	if e := p.entity; !e.life.dead && !p.isActor() {
		if p.hasPendingCall() {
			s.updateClass(p)
			p.freeze()
		}
		e.life.componentsChanged = true
		s.changes.add(e)
	}
	o.Net = nil
	delete(s.parts, p.id)
}

// Notice is called by the engine.
func (s *Server) Notice(a *engine.Actor, notice engine.Notice) {
	e := entityOf(a)
	if e == nil {
		return
	}
	switch notice {
	case engine.TornOff:
		e.life.tornOff = true
	case engine.Leaving:
		s.retire(e)
	case engine.ForceNetUpdate, engine.FlushNetDormancy:
		e.changes.forced = true
	case engine.OwnerChanged, engine.SettingsChanged, engine.RefreshVisibility:
		e.relevancy.needsReview = true
	}
	s.changes.add(e)
}

// retire ends an entity. Usually its views close at once. If clients still need something of it, such as a
// call or a final update, it is frozen and keeps its views until the frame has been sent.
func (s *Server) retire(e *entity) {
	worldIsEnding := e.object.World().IsEnding()
	if e.changes.forced && e.life.copies > 0 && !worldIsEnding {
		e.life.hasFinalUpdate = true
	}
	isStillNeeded := e.life.hasPendingCall || e.life.tornOff || e.life.hasFinalUpdate
	if isStillNeeded && !worldIsEnding {
		s.reviewForLastTime(e)
	}
	if e.life.dead { // One of its hooks has just ended it.
		return
	}
	if isStillNeeded {
		s.recordChanges(e)
		e.freezePose()
		for p := range e.parts {
			p.freeze()
		}
		s.dying = append(s.dying, e)
	}
	e.life.dead = true
	s.removeFromGraph(e)
	s.unfollowRow(e)
	for !isStillNeeded && len(e.watchers) > 0 {
		w := e.watchers[len(e.watchers)-1]
		w.connection.closeView(w.view(), e.removalReason())
	}
}

// reviewForLastTime decides who sees an ending entity, while its hooks can still be run.
func (s *Server) reviewForLastTime(e *entity) {
	if s.retiring[e] { // A hook that was run from here is ending it again.
		return
	}
	s.retiring[e] = true
	defer delete(s.retiring, e)
	e.relevancy.needsReview = true
	s.collect(e)
}

func (e *entity) removalReason() codec.Removal {
	switch {
	case e.life.tornOff:
		return codec.TornOff
	case e.object.IsEnding():
		return codec.Destroyed
	default:
		return codec.Irrelevant
	}
}
