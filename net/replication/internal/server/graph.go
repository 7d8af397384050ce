package server

import (
	"math"

	"github.com/gamehost/gamehost/internal/members"
	"github.com/gamehost/gamehost/net/internal/ring"
	"github.com/gamehost/gamehost/net/replication/internal/grid"
	"github.com/gamehost/gamehost/runtime/engine"
)

const (
	// The graph lets its copy of an actor's or a viewer's location lag by this many metres, and for this many seconds.
	maxDrift        = 2
	maxDriftSeconds = 0.25
	// pollSeconds is how often hooks are asked when nothing has changed.
	pollSeconds = 0.5
)

// graph finds the pairs of entity and connection whose relevancy may have changed, so that the others need no check.
// The generic driver does without it: it keeps every entity in global, and checks them all in each frame.
type graph struct {
	// grid has the entities whose relevancy can depend on distance. A move costs a check only
	// if it takes a viewpoint into an entity's cull sphere, or out of it.
	grid grid.Grid[*entity]
	// global has those that may be relevant from anywhere. What a player owns is found through its controller instead.
	global members.List[entity]
	// driftQueue has those that have moved a little, in the order in which the grid is due to hear of it.
	driftQueue ring.Queue[driftingEntity]

	// polled has those with hooks whose answers can change without an event. The first has the next turn.
	polled members.List[entity]
	// pollsOwed carries the fraction of a poll over to the next frame.
	pollsOwed float64

	spareList []*entity
}

type driftingEntity struct {
	entity *entity
	dueAt  float64
}

// relevancyLinks tie an entity to the one whose relevancy it takes, and to those that take its own.
type relevancyLinks struct {
	parent   *entity
	children members.List[entity]
	// childPosition is the entity's own in its parent's children.
	childPosition members.Position
	// hasScriptedAncestor is set if one further up has IsNetRelevantFor, or does not replicate and so reports no changes.
	hasScriptedAncestor bool
	// visiting stops reviewPair from going round a circle.
	visiting bool
}

func (e *entity) ensureLinks() *relevancyLinks {
	if e.relevancy.links == nil {
		e.relevancy.links = &relevancyLinks{}
	}
	return e.relevancy.links
}

func (l *relevancyLinks) setChild(e *entity, listed bool) {
	l.children.Set(e, &e.relevancy.links.childPosition, listed)
}

func (g *graph) setGlobal(e *entity, listed bool) {
	g.global.Set(e, &e.relevancy.globalPosition, listed)
}

func (g *graph) setPolled(e *entity, listed bool) {
	g.polled.Set(e, &e.relevancy.polledPosition, listed)
}

// placeInGraph puts an entity in the lists that its settings call for, and takes it out of the others.
func (s *Server) placeInGraph(e *entity) {
	a, g := e.actor(), &s.graph
	settings, parent := a.Settings(), relevancyParent(a)
	if parent != nil || e.relevancy.links != nil {
		s.setRelevancyParent(e, parent)
	}

	polled := e.hasScriptedVisibility() || settings.NetDormancy == engine.DormantPartial && e.class.hooks.getNetDormancy
	for p := range e.parts {
		polled = polled || p.class.hooks.preReplication
	}
	g.setPolled(e, polled)

	onlyGlobal := s.config.Generic || settings.AlwaysRelevant || parent != nil
	g.setGlobal(e, onlyGlobal || e.class.hooks.isNetRelevantFor || s.rules[a] != nil)
	if onlyGlobal || settings.OnlyRelevantToOwner {
		g.grid.Remove(&e.relevancy.spot)
		return
	}
	g.grid.Put(&e.relevancy.spot, grid.Sphere{Centre: e.relevancy.location, Reach: settings.NetCullDistance})
	e.relevancy.drift = 0
}

func (s *Server) removeFromGraph(e *entity) {
	s.graph.setGlobal(e, false)
	s.graph.setPolled(e, false)
	s.graph.grid.Remove(&e.relevancy.spot)
	if e.relevancy.links != nil {
		s.setRelevancyParent(e, nil)
		s.reviewChildrenLater(e)
	}
}

func (s *Server) setRelevancyParent(e *entity, parentActor *engine.Actor) {
	links := e.ensureLinks()
	var parent *entity
	if parentActor != nil {
		parent = entityOf(parentActor)
	}
	if links.parent != parent {
		if links.parent != nil {
			links.parent.ensureLinks().setChild(e, false)
		}
		links.parent = parent
		if parent != nil {
			parent.ensureLinks().setChild(e, true)
		}
	}
	if scripted := isScriptedFrom(parentActor); scripted != links.hasScriptedAncestor {
		links.hasScriptedAncestor = scripted
		s.reviewChildrenLater(e)
	}
}

// isScriptedFrom reports whether the relevancy of an actor, or of one above it, can change without an event.
func isScriptedFrom(a *engine.Actor) bool {
	for depth := 0; a != nil && depth < maxParentChain; depth++ {
		if e := entityOf(a); e == nil || e.class.hooks.isNetRelevantFor {
			return true
		}
		a = relevancyParent(a)
	}
	return false
}

// reviewLater has an entity reviewed when changes are next collected.
func (s *Server) reviewLater(e *entity) {
	e.relevancy.needsReview = true
	s.changes.add(e)
}

func (s *Server) reviewChildrenLater(e *entity) {
	for child := range e.relevancy.links.children.All {
		s.reviewLater(child)
	}
}

// reviewEntity checks an entity against every connection that has it or might.
func (s *Server) reviewEntity(e *entity) {
	s.placeInGraph(e)
	r := &e.relevancy
	onlyByDistance := r.globalPosition == 0 && r.links == nil && e.actor().OwningViewer() == nil && r.spot.IsListed()
	var sphere grid.Sphere
	if onlyByDistance {
		sphere = *r.spot.Sphere()
	}
	for _, c := range s.connections {
		if !onlyByDistance || sphere.Covers(c.viewpoint) || len(e.watchers) > 0 && c.viewOf(e) != nil {
			s.reviewPair(c, e)
		}
	}
}

// reviewConnection checks a connection against every entity that it has or might.
func (s *Server) reviewConnection(c *connection) {
	found := s.graph.global.AppendTo(s.graph.borrowList())
	found = s.graph.grid.Covering(found, c.viewpoint)
	for _, e := range c.entities {
		if e != nil {
			found = append(found, e)
		}
	}
	found = appendOwned(found, c.viewer.Base().AsActor())
	s.reviewList(c, found)
}

// appendOwned appends an actor's entity, and those of all that it owns, directly or not.
func appendOwned(found []*entity, a *engine.Actor) []*entity {
	if e := entityOf(a); e != nil {
		found = append(found, e)
	}
	for _, owned := range a.Owned() {
		found = appendOwned(found, owned)
	}
	return found
}

// borrowList returns an empty list, whose memory reviewList gives back.
func (g *graph) borrowList() []*entity {
	list := g.spareList
	g.spareList = nil
	return list
}

func (s *Server) reviewList(c *connection, borrowed []*entity) {
	for _, e := range borrowed {
		s.reviewPair(c, e)
	}
	s.graph.spareList = emptied(borrowed)
}

// addDrift notes that an entity has moved. The grid hears of it in this frame if it has gone far, and otherwise soon.
func (s *Server) addDrift(e *entity, metres float64) {
	r := &e.relevancy
	if !r.spot.IsListed() {
		return
	}
	r.drift += float32(metres)
	if r.drift > maxDrift {
		r.hasDriftedFar = true
	} else if !r.inDriftQueue {
		r.inDriftQueue = true
		s.graph.driftQueue.Push(driftingEntity{e, s.now + maxDriftSeconds})
	}
}

func (s *Server) moveDriftedEntities() {
	queue := &s.graph.driftQueue
	for queue.Len() > 0 && queue.Front().dueAt <= s.now {
		e := queue.Pop().entity
		e.relevancy.inDriftQueue = false
		if e.relevancy.spot.IsListed() && e.relevancy.drift > 0 {
			s.moveInGrid(e)
		}
	}
}

// moveInGrid moves an entity's cull sphere to where it now is, and reviews the connections that enter or leave it.
func (s *Server) moveInGrid(e *entity) {
	r := &e.relevancy
	before := *r.spot.Sphere()
	after := grid.Sphere{Centre: r.location, Reach: before.Reach}
	s.graph.grid.Put(&r.spot, after)
	r.drift = 0
	// Most viewpoints are far off along X alone, which is quicker to test than the two spheres.
	maxOffsetX := after.Reach + math.Abs(after.Centre.X-before.Centre.X) + 1
	for _, c := range s.connections {
		if math.Abs(c.viewpoint.X-after.Centre.X) <= maxOffsetX && before.Covers(c.viewpoint) != after.Covers(c.viewpoint) {
			s.reviewPair(c, e)
		}
	}
}

// moveViewpoint has the viewpoint catch up with the view target, once that is far enough ahead or has been for long enough.
// It then reviews the entities whose cull spheres it has entered or left.
func (s *Server) moveViewpoint(c *connection) {
	switch {
	case s.config.Generic:
		c.viewpoint = c.targetLocation
	case c.viewpoint == c.targetLocation:
		c.viewpointMovedAt = s.now
	case s.now >= c.viewpointMovedAt+maxDriftSeconds || c.viewpoint.Sub(c.targetLocation).LengthSquared() > maxDrift*maxDrift:
		before := c.viewpoint
		c.viewpoint = c.targetLocation
		c.viewpointMovedAt = s.now
		s.reviewList(c, s.graph.grid.Crossed(s.graph.borrowList(), before, c.viewpoint))
	}
}

// pollHooks queues a few of the polled entities for the next frame, so that each has its turn once in pollSeconds.
func (s *Server) pollHooks() {
	g := &s.graph
	g.pollsOwed += float64(g.polled.Len()) * min(s.dt/pollSeconds, 1)
	const roundingError = 1e-9
	due := math.Floor(g.pollsOwed + roundingError)
	g.pollsOwed -= due
	for range min(int(due), g.polled.Len()) {
		e := g.polled.Pop()
		g.setPolled(e, true)
		dormancy := e.object.Settings().NetDormancy
		isAwake := dormancy != engine.DormantAll && dormancy != engine.InitiallyDormant
		if e.hasScriptedVisibility() || len(e.watchers) > 0 && isAwake {
			if dormancy == engine.DormantPartial {
				e.relevancy.needsReview = true
			}
			s.changes.add(e)
		}
	}
}
