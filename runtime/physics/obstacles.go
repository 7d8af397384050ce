package physics

import (
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics/internal/channels"
	"github.com/gamehost/gamehost/runtime/physics/internal/paths"
	"github.com/gamehost/gamehost/runtime/physics/internal/solid"
)

// isObstacle reports whether paths go around the collider. Those of pawns and of movers do not stay put.
func (c *Collider) isObstacle() bool { return c.mover == nil && !c.onPawn }

func (p *piece) obstacle() paths.Obstacle {
	return paths.Obstacle{Solid: &p.solid, Bounds: p.item.Bounds(), Profile: &p.collider.profile}
}

// obstacleChanged is called where a piece has been, and where it now is.
func (s *Space) obstacleChanged(p *piece) {
	if p.item.IsPlaced() && p.collider.isObstacle() {
		s.planner.Forget(p.obstacle())
	}
}

// pathWorld is a space as its planner sees it.
type pathWorld struct{ *Space }

func (s pathWorld) Time() float64 { return s.world.Time() }

func (s pathWorld) Frame() uint64 { return s.world.Engine().Frame() }

func (s pathWorld) EachObstacleIn(area solid.Bounds, visit func(paths.Obstacle)) {
	for _, p := range s.near(area) {
		if p.collider.isObstacle() {
			visit(p.obstacle())
		}
	}
}

func (s pathWorld) AnyObstacleAlong(moving solid.Solid, delta geom.Vector, test func(paths.Obstacle) bool) (found bool) {
	s.along(&moving, delta, func(p *piece) float64 {
		found = found || p.collider.isObstacle() && test(p.obstacle())
		if found {
			return 0
		}
		return 1
	})
	return found
}

// FindPath returns the places to walk through, in straight lines, to get from one place to another, at the height
// of the first. The last is to, or the nearest place to it where the walker fits. The walker is centred on
// from, and is stopped by the obstacles that block channel. Found is false if there is no way.
func (s *Space) FindPath(walker Shape, from, to geom.Vector, channel string) (path []geom.Vector, found bool) {
	if !from.IsFinite() || !to.IsFinite() {
		return nil, false
	}
	s.settle()
	body, profile := walker.at(from), channels.Profile{Channel: s.channels.Find(channel), Blocks: channels.All}
	return s.planner.TerrainFor(body, min(defaultStepHeight, body.Extent().Z), profile).FindPath(from, to)
}
