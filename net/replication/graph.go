package replication

import (
	"math"
	"slices"

	"github.com/gamehost/gamehost/net/internal/ring"
	"github.com/gamehost/gamehost/net/replication/internal/grid"
	"github.com/gamehost/gamehost/runtime/engine"
)

const (
	// The graph looks at an actor or a viewer again when it has moved this many metres, or this many seconds after any move.
	driftDistance = 2
	driftSeconds  = 0.25
	// pollSeconds is how often game code is asked when nothing has changed.
	pollSeconds = 0.5
)

// graph knows which pairs of entity and connection are worth judging. The generic driver keeps everything in global.
type graph struct {
	// grid has the entities whose relevancy can hang on distance. Only a move across the edge of one's reach costs a judgment.
	grid grid.Grid[*entity]
	// global has those that may be relevant from anywhere. What a player owns is found from its controller.
	global []*entity
	// polled has those that game code has a say about.
	polled   []*entity
	nextPoll int
	pollDebt float64
	drifters ring.Queue[drifter]
	spare    []*entity
}

type drifter struct {
	entity *entity
	dueAt  float64
}

// links tie an entity to the one whose relevancy it takes.
type links struct {
	anchor *entity
	// dependents is copied on each removal, since game code may change it while it is being walked.
	dependents []*entity
	// scriptedAnchor is set if a verdict further up can change without an event.
	scriptedAnchor, visiting bool
}

func (e *entity) linked() *links {
	if e.links == nil {
		e.links = &links{}
	}
	return e.links
}

// setListed keeps an entity in a list or out of it. At gives an entity's place there, counted from 1.
func setListed(list *[]*entity, e *entity, at func(*entity) *int32, listed bool) {
	switch place := at(e); {
	case listed && *place == 0:
		*list = append(*list, e)
		*place = int32(len(*list))
	case !listed && *place != 0:
		last := len(*list) - 1
		moved := (*list)[last]
		(*list)[*place-1], *at(moved) = moved, *place
		(*list)[last], *list, *place = nil, (*list)[:last], 0
	}
}

func globalAt(e *entity) *int32 { return &e.globalAt }
func polledAt(e *entity) *int32 { return &e.polledAt }

// route puts an entity where its settings say.
func (s *Server) route(e *entity) {
	a, g := e.actor(), &s.graph
	settings, anchor := a.Settings(), anchorOf(a)
	if anchor != nil || e.links != nil {
		s.link(e, anchor)
	}
	polled := e.isScripted() || settings.NetDormancy == engine.DormantPartial && e.class.choosesDormancy
	for p := range e.parts {
		polled = polled || p.class.prepares
	}
	setListed(&g.polled, e, polledAt, polled)
	setListed(&g.global, e, globalAt, s.config.Generic || settings.AlwaysRelevant || anchor != nil || e.class.judges || s.rules[a] != nil)
	if s.config.Generic || settings.AlwaysRelevant || anchor != nil || settings.OnlyRelevantToOwner {
		g.grid.Remove(&e.spot)
	} else {
		g.grid.Put(&e.spot, grid.Sphere{Centre: e.location, Reach: settings.NetCullDistance})
		e.drifted = 0
	}
}

func (s *Server) link(e *entity, anchor *engine.Actor) {
	l := e.linked()
	var to *entity
	if anchor != nil {
		to = entityOf(anchor)
	}
	if l.anchor != to {
		if old := l.anchor; old != nil {
			old.links.dependents = slices.DeleteFunc(slices.Clone(old.links.dependents), func(d *entity) bool { return d == e })
		}
		if l.anchor = to; to != nil {
			to.linked().dependents = append(to.linked().dependents, e)
		}
	}
	was := l.scriptedAnchor
	l.scriptedAnchor = false
	for n := 0; anchor != nil && n < maxAnchors; anchor, n = anchorOf(anchor), n+1 {
		above := entityOf(anchor)
		l.scriptedAnchor = l.scriptedAnchor || above == nil || above.class.judges
	}
	if was != l.scriptedAnchor {
		s.reviewDependentsLater(e)
	}
}

func (s *Server) reviewDependentsLater(e *entity) {
	for _, dependent := range e.links.dependents {
		dependent.needsReview = true
		s.changes.queue(dependent)
	}
}

func (s *Server) unlist(e *entity) {
	setListed(&s.graph.global, e, globalAt, false)
	setListed(&s.graph.polled, e, polledAt, false)
	s.graph.grid.Remove(&e.spot)
	if e.links != nil {
		s.link(e, nil)
		s.reviewDependentsLater(e)
	}
}

// review judges an entity afresh for every connection that it could matter to.
func (s *Server) review(e *entity) {
	s.route(e)
	a := e.actor()
	var reach grid.Sphere
	local := e.globalAt == 0 && e.links == nil && a.OwningViewer() == nil && e.spot.IsListed()
	if local {
		reach = *e.spot.Sphere()
	}
	for _, c := range s.connections {
		if !local || reach.Covers(c.eye) || len(e.watchers) > 0 && c.viewOf(e) != nil {
			s.consider(c, e)
		}
	}
}

// drift notes that an entity has moved so many metres.
func (s *Server) drift(e *entity, stride float64) {
	if !e.spot.IsListed() {
		return
	}
	if e.drifted += float32(stride); e.drifted > driftDistance {
		e.strayed = true
	} else if !e.drifting {
		e.drifting = true
		s.graph.drifters.Push(drifter{e, s.now + driftSeconds})
	}
}

func (s *Server) settleDrifters() {
	for q := &s.graph.drifters; q.Len() > 0 && q.Front().dueAt <= s.now; {
		e := q.Pop().entity
		if e.drifting = false; e.spot.IsListed() && e.drifted > 0 {
			s.relocate(e)
		}
	}
}

func (s *Server) relocate(e *entity) {
	before := *e.spot.Sphere()
	after := grid.Sphere{Centre: e.location, Reach: before.Reach}
	s.graph.grid.Put(&e.spot, after)
	e.drifted = 0
	// Most eyes are far to one side, which is quick to tell.
	middle, span := after.Centre.X, after.Reach+math.Abs(after.Centre.X-before.Centre.X)+1
	for _, c := range s.connections {
		if math.Abs(c.eye.X-middle) <= span && before.Covers(c.eye) != after.Covers(c.eye) {
			s.consider(c, e)
		}
	}
}

func (s *Server) moveEye(c *connection) {
	switch {
	case s.config.Generic:
		c.eye = c.target
	case c.eye == c.target:
		c.eyeMovedAt = s.now
	case s.now >= c.eyeMovedAt+driftSeconds || c.eye.Sub(c.target).LengthSquared() > driftDistance*driftDistance:
		before := c.eye
		c.eye, c.eyeMovedAt = c.target, s.now
		s.considerAll(c, s.graph.grid.Crossed(s.graph.borrow(), before, c.eye))
	}
}

// survey judges all that a connection holds or might.
func (s *Server) survey(c *connection) {
	found := s.graph.grid.Covering(append(s.graph.borrow(), s.graph.global...), c.eye)
	for _, e := range c.entities {
		if e != nil {
			found = append(found, e)
		}
	}
	s.considerAll(c, appendOwned(found, c.viewer.Base().AsActor()))
}

func appendOwned(found []*entity, a *engine.Actor) []*entity {
	if e := entityOf(a); e != nil {
		found = append(found, e)
	}
	for _, owned := range a.Owned() {
		found = appendOwned(found, owned)
	}
	return found
}

// borrow returns an empty list, which considerAll gives back.
func (g *graph) borrow() (list []*entity) {
	list, g.spare = g.spare, nil
	return list
}

func (s *Server) considerAll(c *connection, borrowed []*entity) {
	for _, e := range borrowed {
		s.consider(c, e)
	}
	s.graph.spare = emptied(borrowed)
}

// poll has the next frame ask about an even share of the polled entities.
func (s *Server) poll() {
	g := &s.graph
	g.pollDebt += float64(len(g.polled)) * min(s.dt/pollSeconds, 1)
	due := math.Floor(g.pollDebt + 1e-9)
	g.pollDebt -= due
	for range min(int(due), len(g.polled)) {
		g.nextPoll = (g.nextPoll + 1) % len(g.polled)
		e := g.polled[g.nextPoll]
		dormancy := e.object.Settings().NetDormancy
		asleep := dormancy == engine.DormantAll || dormancy == engine.InitiallyDormant
		if e.isScripted() || len(e.watchers) > 0 && !asleep {
			e.needsReview = e.needsReview || dormancy == engine.DormantPartial
			s.changes.queue(e)
		}
	}
}
