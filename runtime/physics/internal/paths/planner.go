// Package paths finds ways around obstacles, and shares the searches among walkers.
package paths

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics/internal/channels"
	"github.com/gamehost/gamehost/runtime/physics/internal/nav"
	"github.com/gamehost/gamehost/runtime/physics/internal/solid"
)

// World is what a Planner needs of the world.
type World interface {
	Time() float64
	Frame() uint64
	EachObstacleIn(area solid.Bounds, visit func(Obstacle))
	// AnyObstacleAlong reports whether one of those that a moving solid may touch passes a test.
	AnyObstacleAlong(moving solid.Solid, delta geom.Vector, test func(Obstacle) bool) bool
}

// Obstacle is one solid that stays put.
type Obstacle struct {
	Solid   *solid.Solid
	Bounds  solid.Bounds
	Profile *channels.Profile
}

const (
	// ReplanInterval is how often a walker thinks its way over, in seconds, and a search serves as long even when its goal has moved.
	ReplanInterval = 0.5
	// The searches of one frame look at no more nodes than this, and one walker's at no more than its share.
	nodesPerFrame, nodesPerWalker = 8000, 2000
	// A search or a terrain that nobody has used for this many seconds is dropped.
	searchLifetime, terrainLifetime = 2, 30
	// This many dropped searches are kept for their memory.
	maxSpareSearches = 16
)

// Planner shares searches among the walkers that go to one place or after one actor, and spreads them over frames.
type Planner struct {
	world    World
	terrains []*Terrain
	searches map[destination]*SharedSearch
	spare    []*SharedSearch
	budget   int
	sweptAt  float64
}

type destination struct {
	terrain *Terrain
	// actor is the serial of the one that is chased, or else 0.
	actor uint64
	place nav.Node
}

// SharedSearch is a search that several walkers use.
type SharedSearch struct {
	nav.Search
	goal nav.Node
	// version is the terrain's when the search started.
	version int
	// StartedAt is when it last began, or was found to be up to date.
	StartedAt float64
	usedAt    float64
	// awaitedIn is the last frame in which it left a walker waiting. It is not started afresh meanwhile, or it might never end.
	awaitedIn uint64
}

// NewPlanner returns a planner that knows nothing yet.
func NewPlanner(world World) *Planner {
	return &Planner{world: world, searches: map[destination]*SharedSearch{}}
}

// StartFrame renews the budget, and drops what has not been used.
func (p *Planner) StartFrame() {
	now := p.world.Time()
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
	p.terrains = slices.DeleteFunc(p.terrains, func(t *Terrain) bool { return now-t.usedAt > terrainLifetime })
}

// SearchFor returns the search towards a place, where the actor with the serial target stands if that is not 0.
// It is nil if there is no ground near.
func (p *Planner) SearchFor(t *Terrain, place geom.Vector, target uint64) *SharedSearch {
	now := p.world.Time()
	key := destination{terrain: t, place: nav.NodeAt(place)}
	if target != 0 {
		key = destination{terrain: t, actor: target}
	}
	search := p.searches[key]
	if search != nil {
		search.usedAt = now
		if now-search.StartedAt < ReplanInterval || search.awaitedIn+1 >= p.world.Frame() {
			return search
		}
	}
	goal, fits := t.Anchor(place)
	switch last := len(p.spare) - 1; {
	case !fits:
		return nil
	case search != nil && search.goal == goal && search.version == t.grid.Version() && !search.IsSpent():
		search.StartedAt = now
		return search
	case search == nil && last >= 0:
		search, p.spare = p.spare[last], p.spare[:last]
	case search == nil:
		search = new(SharedSearch)
	}
	search.Start(&t.grid, goal)
	search.goal, search.version, search.StartedAt, search.usedAt, search.awaitedIn = goal, t.grid.Version(), now, now, 0
	p.searches[key] = search
	return search
}

// Reach goes on with a search towards a node, as far as the frame's budget allows.
func (p *Planner) Reach(search *SharedSearch, from nav.Node) nav.Result {
	result, spent := search.Reach(from, min(p.budget, nodesPerWalker))
	if p.budget -= spent; result == nav.Unfinished {
		search.awaitedIn = p.world.Frame()
	}
	return result
}
