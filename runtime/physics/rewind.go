package physics

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/physics/internal/solid"
)

const (
	// No query is rewound by more seconds than this, however slow the shooter's link.
	maxRewind = 0.5
	// What moves faster than this many metres a second has teleported, and was never in between.
	teleportSpeed = 100
)

// trail is where a collider has been, on a server.
type trail struct {
	marks []mark
	// seat is taken while the collider has moved within maxRewind.
	seat  int32
	moved bool
}

type mark struct {
	time  float64
	solid solid.Solid
}

func (s *Space) keepTrail(c *Collider, wanted bool) {
	if wanted && c.trail == nil {
		c.trail = new(trail)
	} else if !wanted && c.trail != nil {
		s.trailing.remove(&c.trail.seat)
		c.trail = nil
	}
}

func (s *Space) noteMovement(c *Collider) {
	if c.trail != nil && s.isServer() {
		c.trail.moved = true
		s.trailing.add(c, &c.trail.seat)
	}
}

// extendTrails records what this frame sends to the clients.
func (s *Space) extendTrails(dt float64) {
	now := s.world.Time()
	s.frameTime = dt
	s.trailing.each(func(c *Collider) {
		t := c.trail
		if t.moved {
			t.moved = false
			t.add(mark{now, c.wholeSolid()}, dt)
		} else if t.marks[len(t.marks)-1].time < now-maxRewind {
			s.trailing.remove(&t.seat)
		}
	})
}

func (t *trail) add(m mark, dt float64) {
	if last := len(t.marks) - 1; last >= 0 && t.marks[last].time < m.time-1.5*dt {
		t.marks = append(t.marks, mark{m.time - dt, t.marks[last].solid}) // it stood still until the frame before
	}
	t.marks = append(t.marks, m)
	old := 0
	for old+1 < len(t.marks) && t.marks[old+1].time <= m.time-maxRewind {
		old++
	}
	t.marks = slices.Delete(t.marks, 0, old)
}

func (t *trail) at(time float64) solid.Solid {
	next := slices.IndexFunc(t.marks, func(m mark) bool { return m.time > time })
	switch next {
	case -1:
		return t.marks[len(t.marks)-1].solid
	case 0:
		return t.marks[0].solid
	}
	before, after := t.marks[next-1], t.marks[next]
	if span := after.time - before.time; before.solid.Center.Distance(after.solid.Center) < teleportSpeed*span {
		before.solid.Center = before.solid.Center.Lerp(after.solid.Center, (time-before.time)/span)
	}
	return before.solid
}

// hasPast reports whether a rewound query must look at the collider's trail, and not at the index.
func (c *Collider) hasPast() bool {
	return c.trail != nil && c.trail.seat != 0 && len(c.trail.marks) > 0
}

// lagOf returns how many seconds old the world is that an actor's player was looking at, when what they did arrives.
func (s *Space) lagOf(shooter *engine.Actor) float64 {
	e := s.world.Engine()
	if shooter == nil || e.NetMode() == engine.Client || shooter.NetConnection() == nil {
		return 0
	}
	// A player acts on the frame that was drawn before the one which takes the input.
	lag := shooter.NetConnection().RoundTrip() + s.frameTime
	if driver, ok := e.NetDriver().(interface{ InterpolationDelay() float64 }); ok {
		lag += driver.InterpolationDelay()
	}
	return min(lag, maxRewind)
}

// castIntoPast offers the colliders that have moved lately, as they were lag seconds ago.
// The shooter's own pawn is where it is now, since their client predicted it.
func (s *Space) castIntoPast(q *cast, lag float64) {
	time, player := s.world.Time()-lag, q.sieve.RewindFor.OwningViewer()
	for _, seat := range s.trailing.seats {
		c := seat.member
		if c == nil || !c.hasPast() || !c.whole.item.IsPlaced() || !q.sieve.sees(c) {
			continue
		}
		then := c.whole.solid
		if a := c.Owner(); a.OwningViewer() != player || a.RemoteRole() != engine.AutonomousProxy {
			then = c.trail.at(time)
		}
		if touch, met := solid.Sweep(&q.moving, q.delta, &then); met {
			kept := then
			q.take(contact{touch, &c.whole, &kept})
		}
	}
}
