package server

import (
	"github.com/gamehost/gamehost/internal/members"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/grid"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	// lingerSeconds is how long an actor that is only too far away stays with a client.
	lingerSeconds = 5
	// maxParentChain bounds a walk through relevancy parents, since owners and attach parents together can form a circle.
	maxParentChain = 64
)

// relevancyState is an entity's place in the graph, which decides when to check who may see it.
type relevancyState struct {
	// location is where the actor stood when its changes were last collected.
	location geom.Vector
	// drift is how many metres it has travelled since its place in the grid was last set.
	drift float32
	// hasDriftedFar says that drift is over maxDrift. inDriftQueue says that it is in graph.driftQueue.
	hasDriftedFar, inDriftQueue bool
	// needsReview has the next collection check the entity against every connection.
	needsReview bool
	// Its positions in graph.global and graph.polled.
	globalPosition, polledPosition members.Position
	// links is nil until it has a relevancy parent, or is one.
	links *relevancyLinks
	spot  grid.Spot[*entity]
}

type relevance uint8

const (
	irrelevant relevance = iota
	// tooFar is kept apart from irrelevant because a client that has the actor keeps it for a while.
	tooFar
	relevant
)

// checkRelevancy applies the rules that docs/replication.md lists, in that order. It may run game code.
func (s *Server) checkRelevancy(c *connection, a *engine.Actor) relevance {
	viewer := c.viewer
	if &a.Object == viewer.Base() {
		return relevant
	}
	included := false
	for range maxParentChain {
		if len(s.rules) > 0 {
			passes, atAnyDistance := s.rules[a].filter(c, a)
			if !passes {
				return irrelevant
			}
			included = included || atAnyDistance
		}
		// A parent need not replicate, so it may have no entity.
		e, settings := entityOf(a), a.Settings()
		if e != nil && e.class.hooks.isNetRelevantFor || e == nil && a.HasMethod("IsNetRelevantFor") {
			answer, ok := s.code.CallHook(&a.Object, "IsNetRelevantFor", viewer)
			if !ok || answer == false { // A script that fails must not show what it would have hidden.
				return irrelevant
			}
			if answer != nil {
				return relevant
			}
		}
		parent := relevancyParent(a)
		switch {
		case settings.AlwaysRelevant || c.owns(a):
			return relevant
		case parent != nil:
			a = parent
		case settings.OnlyRelevantToOwner || a.Hidden() && !a.CollisionEnabled():
			return irrelevant
		case included || cullSphere(a, e).Covers(c.viewpoint):
			return relevant
		default:
			return tooFar
		}
	}
	return irrelevant
}

// relevancyParent returns the actor whose relevancy this one takes, or nil.
func relevancyParent(a *engine.Actor) *engine.Actor {
	settings := a.Settings()
	switch {
	case settings.NetUseOwnerRelevancy && a.Owner() != nil:
		return a.Owner()
	case settings.OnlyRelevantToOwner:
		return nil
	default:
		return a.AttachParent()
	}
}

// cullSphere returns the space from which an actor is near enough. It uses the grid's copy, which may lag
// behind the actor. That way the answer changes only when the grid does, and the graph cannot miss the change.
func cullSphere(a *engine.Actor, e *entity) *grid.Sphere {
	if e != nil && e.relevancy.spot.IsListed() {
		return e.relevancy.spot.Sphere()
	}
	return &grid.Sphere{Centre: a.Location(), Reach: a.Settings().NetCullDistance}
}

// isDormant reports whether the client keeps an actor at any distance once it has it. It may run game code.
func (c *connection) isDormant(e *entity) bool {
	switch e.object.Settings().NetDormancy {
	case engine.DormantAll, engine.InitiallyDormant:
		return true
	case engine.DormantPartial:
		if !e.class.hooks.getNetDormancy {
			return true
		}
		answer, _ := c.server.code.CallHook(e.object, "GetNetDormancy", c.viewer)
		return answer != nil && answer != false
	default:
		return false
	}
}

// hasScriptedVisibility reports whether game code helps to decide who sees the entity, or some of its fields.
// Its answer can change without any event, so the server has to ask from time to time.
func (e *entity) hasScriptedVisibility() bool {
	if links := e.relevancy.links; e.class.hooks.isNetRelevantFor || links != nil && links.hasScriptedAncestor {
		return true
	}
	for p := range e.parts {
		if !p.class.byCondition[schema.Custom].IsEmpty() {
			return true
		}
	}
	return false
}

// updateRelevancy makes the checks that are due because time has passed.
func (s *Server) updateRelevancy() {
	s.moveDriftedEntities()
	s.pollHooks()
	for _, c := range s.connections {
		if s.config.Generic {
			s.reviewList(c, s.graph.global.AppendTo(s.graph.borrowList()))
		}
		c.closeExpiredViews()
	}
}

// reviewPair brings one connection's views up to date, of an entity and of those that take their relevancy from it.
func (s *Server) reviewPair(c *connection, e *entity) {
	if e.life.dead || e.life.isNew || !c.hasViewer() {
		return
	}
	s.updateView(c, e)
	links := e.relevancy.links
	if links == nil || links.visiting || s.config.Generic {
		return
	}
	links.visiting = true
	for child := range links.children.All {
		s.reviewPair(c, child)
	}
	links.visiting = false
}

// updateView opens, keeps or closes a connection's view of an entity.
func (s *Server) updateView(c *connection, e *entity) {
	// All game code runs first, since it may change anything.
	result := s.checkRelevancy(c, e.actor())
	v := c.viewOf(e)
	if v == nil {
		if result != relevant {
			return
		}
		s.runPreReplication(e)
	}
	stays := result == relevant || result == tooFar && v.spawned && c.hasViewer() && c.isDormant(e)
	var granted access
	if result != irrelevant && !e.life.dead && c.hasViewer() {
		granted = c.accessTo(e)
	}
	if e.life.dead || !c.hasViewer() {
		return
	}

	v = c.viewOf(e)
	switch {
	case v == nil && result != relevant:
		return
	case v == nil:
		v = c.openView(e)
	case result == irrelevant || result == tooFar && !v.spawned:
		c.closeView(v, codec.Irrelevant)
		return
	case stays:
		v.expiresAt = 0
	case v.expiresAt == 0:
		v.expiresAt = s.now + lingerSeconds
		c.lingering.Push(lingeringView{v, v.expiresAt})
	}
	c.setAccess(v, granted)
}

// lingeringView is the view of an actor that has gone too far away.
type lingeringView struct {
	view *view
	// expiresAt no longer equals the view's if the actor has come back, or the view has been closed.
	expiresAt float64
}

func (c *connection) closeExpiredViews() {
	for c.lingering.Len() > 0 && c.lingering.Front().expiresAt <= c.server.now {
		due := c.lingering.Pop()
		if due.view.expiresAt == due.expiresAt && !due.view.entity.life.dead {
			c.closeView(due.view, codec.Irrelevant)
		}
	}
}

// followViewer notices a player's new controller, its new team, and where it looks from.
func (s *Server) followViewer(c *connection) {
	if !c.loaded || !c.isOpen() {
		return
	}
	viewer := c.seat.player.Viewer()
	if viewer == nil || !viewer.Base().IsValid() {
		c.viewer = nil
		return
	}
	isNewViewer := c.viewer == nil || c.viewer.Base() != viewer.Base()
	target := viewer.ViewTarget()
	if target == nil && c.allSpawnedAt == 0 && isNewViewer {
		target = viewer.Base().AsActor()
	}
	if target != nil {
		c.targetLocation = target.Location()
		c.targetRotation = target.Rotation()
	}
	team := viewer.ViewerTeam()
	if !isNewViewer && team == c.team {
		s.moveViewpoint(c)
		return
	}
	c.viewer = viewer
	c.team = team
	c.viewpoint = c.targetLocation
	s.reviewConnection(c)
	if isNewViewer {
		c.needsFirstActors = true
	}
}
