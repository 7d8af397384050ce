package physics

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics/internal/solid"
)

// crossing is a trigger that a mover entered on its way. It may have left it again before the overlaps are checked.
type crossing struct{ mover, trigger *Collider }

// noteCrossings finds the triggers along a path, which ends where the actor now stands.
func (s *Space) noteCrossings(a *engine.Actor, path []geom.Vector) {
	if !s.channels.HasTriggers() || len(path) < 2 || !a.CollisionEnabled() {
		return
	}
	for _, part := range a.Components() {
		c := asCollider(part)
		if c == nil || c.space == nil || c.boxes != nil || !s.channels.MayOverlap(&c.profile) {
			continue
		}
		moving := c.wholeSolid()
		offset := moving.Center.Sub(a.Location())
		for i := 1; i < len(path); i++ {
			moving.Center = path[i-1].Add(offset)
			s.crossLeg(c, &moving, path[i].Sub(path[i-1]))
		}
	}
}

func (s *Space) crossLeg(c *Collider, moving *solid.Solid, delta geom.Vector) {
	var met []contact
	s.along(moving, delta, func(p *piece) float64 {
		if c.mayOverlap(p.collider) {
			if touch, touches := solid.Sweep(moving, delta, &p.solid); touches && !touch.Inside && isEntered(*moving, delta, touch, p) {
				met = append(met, contact{touch, p, &p.solid})
			}
		}
		return 1
	})
	slices.SortFunc(met, compareContacts)
	for _, k := range met {
		s.overlaps.crossed = append(s.overlaps.crossed, crossing{c, k.piece.collider})
	}
}

// isEntered tells a way into a piece from one that only slides along its face.
func isEntered(moving solid.Solid, delta geom.Vector, touch solid.Touch, p *piece) bool {
	moving.Center = moving.Center.Add(delta.Scale(touch.Time)).Add(delta.Normalized().Scale(solid.Skin))
	return solid.Intersect(&moving, &p.solid)
}

// beginCrossed begins, in the order of the way, the overlaps that a mover has left already. The check that follows
// ends them. Once a handler has moved an actor, the rest of its old way does not count.
func (s *Space) beginCrossed() {
	crossed := s.overlaps.crossed
	s.overlaps.crossed = nil
	var diverted []*engine.Actor
	for _, k := range crossed {
		a := k.mover.Owner()
		if k.mover.space == nil || k.trigger.space == nil || slices.Contains(diverted, a) || s.touches(k.mover, k.trigger) {
			continue
		}
		before := a.Location()
		s.beginInPassing(k.mover, k.trigger)
		if a.Location() != before {
			diverted = append(diverted, a)
		}
	}
}

func (s *Space) touches(mover, trigger *Collider) bool {
	return slices.ContainsFunc(s.near(mover.wholeBounds()), func(p *piece) bool {
		return p.collider == trigger && solid.Intersect(&mover.whole.solid, &p.solid)
	})
}

func (c *Collider) wholeBounds() solid.Bounds {
	placed := c.wholeSolid()
	return placed.Bounds()
}

// beginInPassing begins an overlap unless it has begun, and has the next check look at it.
func (s *Space) beginInPassing(mover, trigger *Collider) {
	for k := range s.overlaps.contactsOf(mover) {
		if k.other(mover) == trigger {
			return
		}
	}
	s.recheckOverlaps(mover)
	s.begin(pairOf(mover, trigger))
}
