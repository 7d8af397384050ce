package physics

import (
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/internal/prediction"
	"github.com/gamehost/gamehost/runtime/physics/internal/channels"
	"github.com/gamehost/gamehost/runtime/physics/internal/index"
	"github.com/gamehost/gamehost/runtime/physics/internal/paths"
	"github.com/gamehost/gamehost/runtime/physics/internal/walk"
)

// Space holds the colliders and the movers of one world, and answers queries about them.
type Space struct {
	world    *engine.World
	index    index.Index[*piece]
	channels channels.Registry
	// stale colliders are not where the index has them. They are put right when someone asks.
	stale       roster[Collider]
	overlaps    overlaps
	projectiles roster[ProjectileMovement]
	characters  roster[CharacterMovement]
	scripted    roster[PredictedMovement]
	// carriers counts the colliders with Carries.
	carriers int
	// trailing colliders have moved lately, and remember where they were.
	trailing  roster[Collider]
	frameTime float64

	planner *paths.Planner
	moveTos map[*gameplay.Controller]*moveToRequest
	walking roster[moveToRequest]

	// nearby is reused by each query, none of which runs game code.
	nearby []*piece
	// crossed is reused by each projectile.
	crossed []contact
	// blockers and path are reused by each step of a character.
	blockers []walk.Blocker
	path     []geom.Vector
}

// SpaceOf returns the space of a world.
func SpaceOf(w *engine.World) *Space {
	return engine.Service(w, func(w *engine.World) *Space {
		s := &Space{world: w, moveTos: map[*gameplay.Controller]*moveToRequest{}}
		s.planner = paths.NewPlanner(pathWorld{s})
		s.overlaps.between = map[[2]*engine.Actor]int{}
		w.EachFrame(engine.MovementPhase, s.move)
		w.EachFrame(engine.OverlapPhase, func(float64) { s.updateOverlaps() })
		w.EachFrame(engine.CameraPhase, s.record)
		return s
	})
}

func (s *Space) move(dt float64) {
	s.stale.compact()
	s.planner.StartFrame()
	s.walking.each(func(e *moveToRequest) { e.run(dt) })
	s.characters.each(func(c *CharacterMovement) { c.run(dt) })
	s.scripted.each(func(m *PredictedMovement) { m.run(dt) })
	s.projectiles.each(func(p *ProjectileMovement) { p.fly(dt) })
	s.carryRiders()
}

func (s *Space) eachTimeline(visit func(*prediction.Timeline)) {
	s.characters.each(func(c *CharacterMovement) { visit(&c.timeline) })
	s.scripted.each(func(m *PredictedMovement) { visit(&m.timeline) })
}

// carryRiders catches up with the platforms that have moved since their riders did.
func (s *Space) carryRiders() {
	if s.carriers > 0 {
		s.eachTimeline((*prediction.Timeline).FollowBase)
	}
}

// record keeps what a server is about to send: for the owners' prediction, and for rewound queries.
func (s *Space) record(dt float64) {
	s.carryRiders()
	if s.isServer() {
		s.eachTimeline((*prediction.Timeline).Acknowledge)
		s.extendTrails(dt)
	}
}

func (s *Space) isServer() bool {
	mode := s.world.Engine().NetMode()
	return mode == engine.DedicatedServer || mode == engine.ListenServer
}

// settle brings the index up to date.
func (s *Space) settle() {
	if len(s.stale.seats) > 0 {
		s.stale.drain((*Collider).place)
	}
}
