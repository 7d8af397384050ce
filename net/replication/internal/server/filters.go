package server

import (
	"maps"
	"slices"

	"github.com/gamehost/gamehost/internal/members"
	"github.com/gamehost/gamehost/runtime/engine"
)

// rules are the filter, the groups and the priorities that game code has given one actor. It need not replicate yet.
type rules struct {
	netFilter      engine.NetFilter
	groups         []*group
	prioritizer    *engine.NetPrioritizer
	priorityScales viewerMap[float64]
}

// viewerMap keeps a value for each player's controller. It forgets those that have ended when a value is next set.
type viewerMap[T any] map[*engine.Object]T

func (m *viewerMap[T]) set(viewer engine.Viewer, value T) {
	if *m == nil {
		*m = viewerMap[T]{}
	}
	maps.DeleteFunc(*m, func(o *engine.Object, _ T) bool { return !o.IsValid() })
	(*m)[viewer.Base()] = value
}

// editRules lets edit change an actor's rules, and has its relevancy checked again.
func (s *Server) editRules(a *engine.Actor, edit func(*rules)) {
	if !a.IsValid() {
		return
	}
	r := s.rules[a]
	if r == nil {
		r = &rules{}
		s.rules[a] = r
		a.Own(func() {
			for _, g := range slices.Clone(r.groups) {
				g.removeMember(a, r)
			}
			delete(s.rules, a)
		})
	}
	edit(r)
	a.RefreshVisibility()
}

// filter reports whether the rules let a connection have the actor, and whether an inclusion group lifts its cull distance.
// The rules may be nil.
func (r *rules) filter(c *connection, a *engine.Actor) (passes, atAnyDistance bool) {
	if r == nil {
		return true, false
	}
	viewer, f := c.viewer.Base(), &r.netFilter
	isViewer := func(other engine.Viewer) bool { return other.Base() == viewer }
	switch {
	case f.OwnerOnly && !c.owns(a),
		f.Only != nil && !slices.ContainsFunc(f.Only, isViewer),
		slices.ContainsFunc(f.Except, isViewer):
		return false, false
	}
	for _, g := range r.groups {
		if g.kind == engine.ExclusionGroup && !g.allowed[viewer] {
			return false, false
		}
		if g.kind == engine.InclusionGroup && g.allowed[viewer] {
			atAnyDistance = true
		}
	}
	return true, atAnyDistance
}

// SetFilter keeps an actor from some players, whatever its relevancy.
func (s *Server) SetFilter(a *engine.Actor, filter engine.NetFilter) {
	filter.Only = slices.Clone(filter.Only)
	filter.Except = slices.Clone(filter.Except)
	s.editRules(a, func(r *rules) { r.netFilter = filter })
}

// NewGroup makes an empty group that no player is allowed.
func (s *Server) NewGroup(kind engine.NetGroupKind) engine.NetGroup {
	return &group{server: s, kind: kind, positions: map[*engine.Actor]*members.Position{}}
}

type group struct {
	server *Server
	kind   engine.NetGroupKind
	// members is a list as well as a map so that they are visited in the same order in every run.
	members   members.List[engine.Actor]
	positions map[*engine.Actor]*members.Position
	allowed   viewerMap[bool]
}

func (g *group) Contains(a *engine.Actor) bool {
	return g.positions[a] != nil
}

func (g *group) Add(a *engine.Actor) {
	if g.Contains(a) {
		return
	}
	g.server.editRules(a, func(r *rules) {
		g.positions[a] = new(members.Position)
		g.members.Add(a, g.positions[a])
		r.groups = append(r.groups, g)
	})
}

func (g *group) Remove(a *engine.Actor) {
	if g.Contains(a) {
		g.removeMember(a, g.server.rules[a])
		a.RefreshVisibility()
	}
}

func (g *group) removeMember(a *engine.Actor, r *rules) {
	g.members.Remove(g.positions[a])
	delete(g.positions, a)
	r.groups = slices.DeleteFunc(r.groups, func(other *group) bool { return other == g })
}

func (g *group) SetAllowed(viewer engine.Viewer, allowed bool) {
	if g.allowed[viewer.Base()] == allowed {
		return
	}
	g.allowed.set(viewer, allowed)
	for a := range g.members.All {
		a.RefreshVisibility()
	}
}

func (g *group) Clear() {
	for a := range g.members.All {
		g.Remove(a)
	}
}
