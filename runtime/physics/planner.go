package physics

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics/internal/nav"
)

const (
	// A walker thinks its way over this often, in seconds, and a search serves as long even when its goal has moved.
	replanInterval = 0.5
	// The searches of one frame look at no more nodes than this, and one walker's at no more than its share.
	nodesPerFrame, nodesPerWalker = 8000, 2000
	// A search or a terrain that nobody has used for this many seconds is dropped.
	searchLifetime, terrainLifetime = 2, 30
	// This many dropped searches are kept for their memory.
	maxSpareSearches = 16
)

// planner shares searches among the walkers that go to one place or after one actor, and spreads them over frames.
type planner struct {
	searches map[destination]*sharedSearch
	spare    []*sharedSearch
	budget   int
	sweptAt  float64
}

type destination struct {
	terrain *terrain
	// actor is the serial of the one that is chased, or else 0.
	actor uint64
	place nav.Node
}

type sharedSearch struct {
	nav.Search
	goal nav.Node
	// version is the terrain's when the search started.
	version           int
	startedAt, usedAt float64
	// awaitedIn is the last frame in which it left a walker waiting. It is not started afresh meanwhile, or it might never end.
	awaitedIn uint64
}

func (s *Space) startPlanning() {
	p, now := &s.planner, s.world.Time()
	if p.budget = nodesPerFrame; now-p.sweptAt < searchLifetime {
		return
	}
	p.sweptAt = now
	for key, search := range p.searches {
		if now-search.usedAt > searchLifetime {
			if delete(p.searches, key); len(p.spare) < maxSpareSearches {
				p.spare = append(p.spare, search)
			}
		}
	}
	s.terrains = slices.DeleteFunc(s.terrains, func(t *terrain) bool { return now-t.usedAt > terrainLifetime })
}

// searchFor returns the search towards a place, where target stands if it is not nil. It is nil if there is no ground near.
func (s *Space) searchFor(t *terrain, place geom.Vector, target *engine.Actor) *sharedSearch {
	p, now := &s.planner, s.world.Time()
	key := destination{terrain: t, place: nav.NodeAt(place)}
	if target != nil {
		key = destination{terrain: t, actor: target.Serial()}
	}
	search := p.searches[key]
	if search != nil {
		search.usedAt = now
		if now-search.startedAt < replanInterval || search.awaitedIn+1 >= s.world.Engine().Frame() {
			return search
		}
	}
	goal, fits := t.anchor(place)
	switch last := len(p.spare) - 1; {
	case !fits:
		return nil
	case search != nil && search.goal == goal && search.version == t.grid.Version() && !search.IsSpent():
		search.startedAt = now
		return search
	case search == nil && last >= 0:
		search, p.spare = p.spare[last], p.spare[:last]
	case search == nil:
		search = new(sharedSearch)
	}
	search.Start(&t.grid, goal)
	search.goal, search.version, search.startedAt, search.usedAt, search.awaitedIn = goal, t.grid.Version(), now, now, 0
	p.searches[key] = search
	return search
}

func (s *Space) reach(search *sharedSearch, from nav.Node) nav.Result {
	result, spent := search.Reach(from, min(s.planner.budget, nodesPerWalker))
	if s.planner.budget -= spent; result == nav.Unfinished {
		search.awaitedIn = s.world.Engine().Frame()
	}
	return result
}
