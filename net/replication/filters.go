package replication

import (
	"maps"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
)

// rules are what game code has decided about one actor. They may be set before it replicates.
type rules struct {
	only        engine.NetFilter
	groups      []*group
	prioritizer *engine.NetPrioritizer
	scales      viewerMap[float64]
}

// viewerMap keeps a value for each player, and forgets those who have left.
type viewerMap[T any] map[*engine.Object]T

func (m *viewerMap[T]) set(viewer engine.Viewer, value T) {
	if *m == nil {
		*m = viewerMap[T]{}
	}
	maps.DeleteFunc(*m, func(o *engine.Object, _ T) bool { return !o.IsValid() })
	(*m)[viewer.Base()] = value
}

// changeRules lets change edit an actor's rules, and has it judged again.
func (s *Server) changeRules(a *engine.Actor, change func(*rules)) {
	if !a.IsValid() {
		return
	}
	r := s.rules[a]
	if r == nil {
		r = &rules{}
		s.rules[a] = r
		a.Own(func() {
			for _, g := range slices.Clone(r.groups) {
				g.forget(a, r)
			}
			delete(s.rules, a)
		})
	}
	change(r)
	a.RefreshVisibility()
}

func (r *rules) filter(c *connection, a *engine.Actor) (passes, anyDistance bool) {
	if r == nil {
		return true, false
	}
	viewer := c.viewer.Base()
	isViewer := func(other engine.Viewer) bool { return other.Base() == viewer }
	f := &r.only
	if f.OwnerOnly && !c.owns(a) || f.Only != nil && !slices.ContainsFunc(f.Only, isViewer) || slices.ContainsFunc(f.Except, isViewer) {
		return false, false
	}
	for _, g := range r.groups {
		if g.kind == engine.ExclusionGroup && !g.allowed[viewer] {
			return false, false
		}
		anyDistance = anyDistance || g.kind == engine.InclusionGroup && g.allowed[viewer]
	}
	return true, anyDistance
}

// SetFilter keeps an actor from some players, whatever its relevancy.
func (s *Server) SetFilter(a *engine.Actor, filter engine.NetFilter) {
	filter.Only, filter.Except = slices.Clone(filter.Only), slices.Clone(filter.Except)
	s.changeRules(a, func(r *rules) { r.only = filter })
}

// SetPrioritizer changes how an actor ranks under a tight budget. Nil is the default.
func (s *Server) SetPrioritizer(a *engine.Actor, prioritizer *engine.NetPrioritizer) {
	if prioritizer != nil {
		prioritizer = new(*prioritizer)
	}
	s.changeRules(a, func(r *rules) { r.prioritizer = prioritizer })
}

// SetPriorityFor multiplies an actor's priority for one player.
func (s *Server) SetPriorityFor(a *engine.Actor, viewer engine.Viewer, scale float64) {
	s.changeRules(a, func(r *rules) { r.scales.set(viewer, scale) })
}

// NewGroup makes an empty group that no player is allowed.
func (s *Server) NewGroup(kind engine.NetGroupKind) engine.NetGroup {
	return &group{server: s, kind: kind, places: map[*engine.Actor]int{}}
}

type group struct {
	server  *Server
	kind    engine.NetGroupKind
	members []*engine.Actor
	places  map[*engine.Actor]int
	allowed viewerMap[bool]
}

func (g *group) Contains(a *engine.Actor) bool {
	_, found := g.places[a]
	return found
}

func (g *group) Add(a *engine.Actor) {
	if !g.Contains(a) {
		g.server.changeRules(a, func(r *rules) {
			g.places[a], g.members, r.groups = len(g.members), append(g.members, a), append(r.groups, g)
		})
	}
}

func (g *group) Remove(a *engine.Actor) {
	if g.Contains(a) {
		g.forget(a, g.server.rules[a])
		a.RefreshVisibility()
	}
}

func (g *group) forget(a *engine.Actor, r *rules) {
	at, last := g.places[a], len(g.members)-1
	g.members[at], g.places[g.members[last]] = g.members[last], at
	g.members[last], g.members = nil, g.members[:last]
	delete(g.places, a)
	r.groups = slices.DeleteFunc(r.groups, func(other *group) bool { return other == g })
}

func (g *group) SetAllowed(viewer engine.Viewer, allowed bool) {
	if g.allowed[viewer.Base()] == allowed {
		return
	}
	g.allowed.set(viewer, allowed)
	for _, a := range g.members {
		a.RefreshVisibility()
	}
}

func (g *group) Clear() {
	for len(g.members) > 0 {
		g.Remove(g.members[len(g.members)-1])
	}
}

// Even an actor whose priority works out as zero gets its turn.
const minPriority = 0.01

// priority grows with the frames that a view has waited.
func (c *connection) priority(v *view, waited frame) float64 {
	a := v.entity.actor()
	settings, p, scale := a.Settings(), engine.DefaultNetPrioritizer(), 1.0
	if r := c.server.rules[a]; r != nil {
		if r.prioritizer != nil {
			p = *r.prioritizer
		}
		if own, found := r.scales[c.viewer.Base()]; found {
			scale = own
		}
	}
	if p.Far == 0 {
		p.Far = settings.NetCullDistance
	}
	offset := v.entity.location.Sub(c.target)
	switch distance := offset.Length(); {
	case distance <= p.Near || settings.AlwaysRelevant || settings.OnlyRelevantToOwner:
		scale *= p.NearScale
	case distance >= p.Far:
		scale *= p.FarScale
	default:
		scale *= p.NearScale + (p.FarScale-p.NearScale)*(distance-p.Near)/(p.Far-p.Near)
	}
	if p.BehindScale != 1 && offset.Dot(c.facing.Forward()) < 0 {
		scale *= p.BehindScale
	}
	if c.owns(a) {
		scale *= p.OwnerScale
	}
	if scale *= settings.NetPriority; !(scale > minPriority) {
		scale = minPriority
	}
	return scale * float64(waited+1)
}
