package replication

import (
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/grid"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	// lingerSeconds is how long an actor that is merely too far stays with a client.
	lingerSeconds = 5
	// Owners and attach parents can form a circle between them.
	maxAnchors = 64
)

type verdict uint8

const (
	irrelevant verdict = iota
	tooFar
	relevant
)

// judge applies the rules of relevancy. It may run game code.
func (s *Server) judge(c *connection, a *engine.Actor) verdict {
	viewer, included := c.viewer, false
	if &a.Object == viewer.Base() {
		return relevant
	}
	for range maxAnchors {
		if len(s.rules) > 0 {
			passes, anyDistance := s.rules[a].filter(c, a)
			if included = included || anyDistance; !passes {
				return irrelevant
			}
		}
		e, settings := entityOf(a), a.Settings()
		if e != nil && e.class.judges || e == nil && a.HasMethod("IsNetRelevantFor") {
			answer, ok := s.code.CallHook(&a.Object, "IsNetRelevantFor", viewer)
			// A script that fails must not show what it would have hidden.
			if !ok || answer == false {
				return irrelevant
			} else if answer != nil {
				return relevant
			}
		}
		switch anchor := anchorOf(a); {
		case settings.AlwaysRelevant || c.owns(a):
			return relevant
		case anchor != nil:
			a = anchor
		case settings.OnlyRelevantToOwner || a.Hidden() && !a.CollisionEnabled():
			return irrelevant
		case included || reachOf(a, e).Covers(c.eye):
			return relevant
		default:
			return tooFar
		}
	}
	return irrelevant
}

// anchorOf returns the actor whose relevancy this one takes, or nil.
func anchorOf(a *engine.Actor) *engine.Actor {
	switch settings := a.Settings(); {
	case settings.NetUseOwnerRelevancy && a.Owner() != nil:
		return a.Owner()
	case settings.OnlyRelevantToOwner:
		return nil
	default:
		return a.AttachParent()
	}
}

// reachOf goes by where the graph lists the actor, so that a verdict changes only when the graph says so.
func reachOf(a *engine.Actor, e *entity) *grid.Sphere {
	if e != nil && e.spot.IsListed() {
		return e.spot.Sphere()
	}
	return &grid.Sphere{Centre: a.Location(), Reach: a.Settings().NetCullDistance}
}

func (c *connection) isDormant(e *entity) bool {
	switch e.object.Settings().NetDormancy {
	case engine.DormantAll, engine.InitiallyDormant:
		return true
	case engine.DormantPartial:
		if !e.class.choosesDormancy {
			return true
		}
		answer, _ := c.server.code.CallHook(e.object, "GetNetDormancy", c.viewer)
		return answer != nil && answer != false
	default:
		return false
	}
}

// isScripted reports whether game code has a say in who sees what of the entity, so that no event marks a change of mind.
func (e *entity) isScripted() bool {
	if e.class.judges || e.links != nil && e.links.scriptedAnchor {
		return true
	}
	for p := range e.parts {
		if !p.class.byCondition[schema.Custom].IsEmpty() {
			return true
		}
	}
	return false
}

func (c *connection) canJudge() bool { return c.viewer != nil && c.viewer.Base().IsValid() }

// consider brings one connection's view of an entity, and of those that take its relevancy, up to date.
func (s *Server) consider(c *connection, e *entity) {
	if e.dead || e.fresh || !c.canJudge() {
		return
	}
	s.updateView(c, e)
	if l := e.links; l != nil && !l.visiting && !s.config.Generic {
		l.visiting = true
		for _, dependent := range l.dependents {
			s.consider(c, dependent)
		}
		l.visiting = false
	}
}

func (s *Server) updateView(c *connection, e *entity) {
	// Game code is asked first, since it may change anything.
	verdict := s.judge(c, e.actor())
	v := c.viewOf(e)
	if v == nil && verdict != relevant {
		return
	}
	if v == nil {
		s.prepare(e)
	}
	var r rights
	stays := verdict == relevant || verdict == tooFar && v.spawned && c.canJudge() && c.isDormant(e)
	if verdict != irrelevant && !e.dead && c.canJudge() {
		r = c.rightsTo(e)
	}
	if e.dead || !c.canJudge() {
		return
	}
	switch v = c.viewOf(e); {
	case v == nil && verdict != relevant:
		return
	case v == nil:
		v = c.open(e)
	case verdict == irrelevant || verdict == tooFar && !v.spawned:
		c.drop(v, codec.Irrelevant)
		return
	case stays:
		v.leavesAt = 0
	case v.leavesAt == 0:
		v.leavesAt = s.now + lingerSeconds
		c.lingering.Push(lingerer{v, v.leavesAt})
	}
	c.setRights(v, r)
}

func (c *connection) expireLingerers() {
	for c.lingering.Len() > 0 && c.lingering.Front().leavesAt <= c.server.now {
		if l := c.lingering.Pop(); l.view.leavesAt == l.leavesAt && !l.view.entity.dead {
			c.drop(l.view, codec.Irrelevant)
		}
	}
}

// followViewer notices a new controller, a new team, and where the player looks from.
func (s *Server) followViewer(c *connection) {
	if !c.loaded || !c.isOpen() {
		return
	}
	viewer := c.seat.player.Viewer()
	if viewer == nil || !viewer.Base().IsValid() {
		c.viewer = nil
		return
	}
	isNew := c.viewer == nil || c.viewer.Base() != viewer.Base()
	target := viewer.ViewTarget()
	if target == nil && c.completeAt == 0 && isNew {
		target = viewer.Base().AsActor()
	}
	if target != nil {
		c.target, c.facing = target.Location(), target.Rotation()
	}
	team := viewer.ViewerTeam()
	if !isNew && team == c.team {
		s.moveEye(c)
		return
	}
	c.viewer, c.team, c.eye = viewer, team, c.target
	s.survey(c)
	c.wantsFirstBatch = c.wantsFirstBatch || isNew
}

func (s *Server) updateRelevancy() {
	s.settleDrifters()
	s.poll()
	for _, c := range s.connections {
		if s.config.Generic {
			s.considerAll(c, append(s.graph.borrow(), s.graph.global...))
		}
		c.expireLingerers()
	}
}
