package physics

import (
	"github.com/gamehost/gamehost/internal/glide"
	"github.com/gamehost/gamehost/internal/members"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/physics/internal/rewind"
	"github.com/gamehost/gamehost/runtime/physics/internal/solid"
)

// trail is the past of a collider that queries can rewind.
type trail struct {
	rewind.Trail
	// inList is set while the collider has moved within rewind.Limit.
	inList members.Position
	moved  bool
}

func (s *Space) keepTrail(c *Collider, wanted bool) {
	if wanted && c.trail == nil {
		c.trail = new(trail)
	} else if !wanted && c.trail != nil {
		s.trailing.Remove(&c.trail.inList)
		c.trail = nil
	}
}

func (s *Space) noteMovement(c *Collider) {
	if c.trail != nil && s.isServer() {
		c.trail.moved = true
		s.trailing.Add(c, &c.trail.inList)
	}
}

// extendTrails records what this frame sends to the clients.
func (s *Space) extendTrails(dt float64) {
	now := s.world.Time()
	s.frameTime = dt
	for c := range s.trailing.All {
		t := c.trail
		if t.moved {
			t.moved = false
			t.Add(now, dt, c.wholeSolid())
		} else if t.IsAtRest(now) {
			s.trailing.Remove(&t.inList)
		}
	}
}

// hasPast reports whether a rewound query must look at the collider's trail, and not at the index.
func (c *Collider) hasPast() bool {
	return c.trail != nil && c.trail.inList != 0 && !c.trail.IsEmpty()
}

// isRewound reports whether an actor's player sees the world late. It is false for nil.
func (s *Space) isRewound(shooter *engine.Actor) bool {
	return shooter != nil && s.isServer() && shooter.NetConnection() != nil
}

// viewOf returns what the shooter's player knew of a target, when doing what arrives now.
func (s *Space) viewOf(shooter, target *engine.Actor) rewind.View {
	now := s.world.Time()
	// A player acts on the frame that was drawn before the one which takes the input.
	news := now - shooter.NetConnection().RoundTrip()*s.world.TimeDilation() - s.frameTime
	delay := 0.0
	if driver := s.world.Engine().NetDriver(); driver != nil {
		delay = driver.InterpolationDelay()
	}
	for target.AttachParent() != nil {
		target = target.AttachParent()
	}
	if frequency := target.Settings().NetUpdateFrequency; frequency > 0 {
		delay = max(delay, min(1/frequency, glide.MaxDelay))
	}
	return rewind.View{News: news, Doubt: s.frameTime, Shown: max(news-delay, now-rewind.Limit)}
}

// castIntoPast offers the colliders that have moved lately, where the shooter's screen showed them.
// The shooter's own pawn is where it is now, since their client predicted it.
func (s *Space) castIntoPast(q *cast) {
	shooter := q.sieve.RewindFor
	var room [2]solid.Solid
	for c := range s.trailing.All {
		if !c.hasPast() || !c.whole.item.IsPlaced() || !q.sieve.sees(c) {
			continue
		}
		places := append(room[:0], c.whole.solid)
		if a := c.Owner(); a.OwningViewer() != shooter.OwningViewer() || a.RemoteRole() != engine.AutonomousProxy {
			places = c.trail.Seen(room[:0], s.viewOf(shooter, a))
		}
		for i := range places {
			if touch, met := solid.Sweep(&q.moving, q.delta, &places[i]); met {
				q.take(contact{touch, &c.whole, new(places[i])})
				break
			}
		}
	}
}
