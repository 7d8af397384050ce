package physics

import (
	"math"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics/internal/solid"
	"github.com/gamehost/gamehost/runtime/physics/internal/vectors"
	"github.com/gamehost/gamehost/runtime/physics/internal/walk"
)

const (
	// An actor boards a platform that is this many metres under its feet, or less.
	boardingGap = 0.3
	// It stays aboard up to this many metres above, so that a jump ends where it began.
	ridingHeight = 5
	// A platform counts as level with other ground that is this much higher.
	flushGap = 0.01
)

// freeParams are for moves that no gravity and no floor has a part in.
var freeParams = walk.Params{Floor: math.Inf(-1)}

// findBase returns the platform that the actor rides on, given the one that it rode on before. Either may be nil.
func (p *predicted) findBase(before *engine.Actor, isRising bool) *engine.Actor {
	if p.space.carriers == 0 || !p.collides() {
		return nil
	}
	body := p.body.wholeSolid()
	// What is under its middle counts first, so that it makes no difference which of two floors its edge is on.
	ground, gap := p.groundUnder(solid.Solid{Center: body.Center}, body.Extent().Z)
	if gap > boardingGap {
		if underEdge, edgeGap := p.groundUnder(body, 0); edgeGap < gap {
			ground, gap = underEdge, edgeGap
		}
	}
	if ground != nil && ground.carriesRiders && (ground.Owner() == before || gap <= boardingGap && !isRising) {
		return ground.Owner()
	}
	return nil
}

// groundUnder sweeps a probe down from a height above the actor's feet. It returns what that meets, or nil,
// and how far under the feet.
func (p *predicted) groundUnder(probe solid.Solid, height float64) (ground *Collider, gap float64) {
	depth := height + ridingHeight
	down, mine := vectors.Up(-depth), &p.body.profile
	gap = math.Inf(1)
	p.space.along(&probe, down, func(piece *piece) float64 {
		other := piece.collider
		isFloor := mine.IsBlockedBy(&other.profile) && other.mover == nil
		if !isFloor && (!other.carriesRiders || !mine.Meets(&other.profile)) || p.carries(other.Owner()) {
			return 1
		}
		touch, met := solid.Sweep(&probe, down, &piece.solid)
		distance := touch.Time*depth - height
		if other.carriesRiders {
			distance -= flushGap
		}
		// A platform that does not block, such as a raft seen from above, carries what has its middle inside it.
		isUnder := touch.Normal.Z > walk.LeastSupport || touch.Inside && height > 0
		if met && isUnder && (distance < gap || distance == gap && compareColliders(other, ground) < 0) {
			ground, gap = other, distance
		}
		return 1
	})
	return ground, gap
}

// carry moves a rider with its platform. A wall stops it, and other riders do not, since they are about to move too.
func (p *predicted) carry(to geom.Transform) {
	a, platform := p.Owner(), p.timeline.Base()
	from := a.Location()
	w := p.walker(&freeParams, a.Transform(), to.Location.Distance(from))
	w.Blockers = slices.DeleteFunc(w.Blockers, func(other walk.Blocker) bool {
		return other.IsMover || other.Source.(*piece).collider.Owner() == platform
	})
	end := w.Slide(from, to.Location.Sub(from))
	// A place that is too far to be finite leaves it where it is.
	_ = a.SetLocation(end)
	_ = a.SetRotation(to.Rotation)
	p.space.noteCrossings(a, []geom.Vector{from, end})
}
