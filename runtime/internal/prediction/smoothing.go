package prediction

import (
	"math"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
)

const (
	// What is left of a correction on the screen halves in this many seconds.
	smoothingHalfLife = 0.06
	// A correction of more metres than this is a teleport, and is shown at once.
	maxSmoothed = 5
)

// smoothing is how far the picture of an actor is from where it is simulated.
type smoothing struct {
	offset geom.Vector
	yaw    float64
}

// add keeps the picture where it was when a replay moves the actor.
func (s *smoothing) add(from, to geom.Transform) {
	s.offset = s.offset.Add(from.Location.Sub(to.Location))
	s.yaw = geom.Rotator{Yaw: s.yaw + from.Rotation.Yaw - to.Rotation.Yaw}.Normalized().Yaw
	if !(s.offset.Length() <= maxSmoothed) {
		*s = smoothing{}
	}
}

func (s *smoothing) fade(dt float64) {
	left := math.Exp2(-dt / smoothingHalfLife)
	s.offset = s.offset.Scale(left)
	s.yaw *= left
	if s.offset.Length() < 0.001 && math.Abs(s.yaw) < 0.1 {
		*s = smoothing{}
	}
}

// Show puts each corrected actor where its player is to see it, until putBack is called. Cameras and pictures are
// made in between, so that whatever is attached to the actor, or follows it, is smoothed too.
func Show(w *engine.World) (putBack func()) {
	type moved struct {
		actor *engine.Actor
		from  geom.Transform
	}
	var all []moved
	for _, t := range timelinesOf(w).predicting {
		if s := t.client.smoothing; s != (smoothing{}) && t.PlacesActor() {
			shown := t.actor().Transform()
			all = append(all, moved{t.actor(), shown})
			shown.Location = shown.Location.Add(s.offset)
			shown.Rotation.Yaw += s.yaw
			place(t.actor(), shown)
		}
	}
	return func() {
		for _, m := range all {
			place(m.actor, m.from)
		}
	}
}

// place leaves the actor where it is if the place is too far to be finite.
func place(a *engine.Actor, at geom.Transform) {
	_ = a.SetLocation(at.Location)
	_ = a.SetRotation(at.Rotation)
}
