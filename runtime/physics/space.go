package physics

import (
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/physics/internal/index"
)

// Space holds the colliders and the movers of one world, and answers queries about them.
type Space struct {
	world    *engine.World
	index    index.Index[*piece]
	channels channels
	// stale colliders are not where the index has them. They are put right when someone asks.
	stale       roster[Collider]
	overlaps    overlaps
	projectiles roster[ProjectileMovement]
	// nearby is reused by each query, none of which runs game code.
	nearby []*piece
	// crossed is reused by each projectile.
	crossed []contact
}

// SpaceOf returns the space of a world.
func SpaceOf(w *engine.World) *Space {
	return engine.Service(w, func(w *engine.World) *Space {
		s := &Space{world: w}
		s.overlaps.between = map[[2]*engine.Actor]int{}
		w.EachFrame(engine.MovementPhase, s.move)
		w.EachFrame(engine.OverlapPhase, func(float64) { s.updateOverlaps() })
		return s
	})
}

func (s *Space) move(dt float64) {
	s.stale.compact()
	s.projectiles.each(func(p *ProjectileMovement) { p.fly(dt) })
}

// settle brings the index up to date.
func (s *Space) settle() {
	if len(s.stale.seats) > 0 {
		s.stale.drain((*Collider).place)
	}
}
