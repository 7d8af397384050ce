package physics

import (
	"github.com/gamehost/gamehost/internal/members"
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
	stale       members.List[Collider]
	overlaps    overlaps
	projectiles members.List[flight]
	characters  members.List[CharacterMovement]
	scripted    members.List[PredictedMovement]
	// carriers counts the colliders with Carries.
	carriers int
	// trailing colliders have moved lately, and remember where they were.
	trailing  members.List[Collider]
	frameTime float64

	planner *paths.Planner
	moveTos map[*gameplay.Controller]*moveToRequest
	walking members.List[moveToRequest]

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
	s.planner.StartFrame()
	for e := range s.walking.All {
		e.run(dt)
	}
	for c := range s.characters.All {
		c.run(dt)
	}
	for m := range s.scripted.All {
		m.run(dt)
	}
	for f := range s.projectiles.All {
		f.advance(dt)
	}
	s.carryRiders()
}

func (s *Space) eachTimeline(visit func(*prediction.Timeline)) {
	for c := range s.characters.All {
		visit(&c.timeline)
	}
	for m := range s.scripted.All {
		visit(&m.timeline)
	}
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
	if s.stale.Len() == 0 {
		return
	}
	for c := range s.stale.All {
		s.stale.Remove(&c.inStale)
		c.place()
	}
}
