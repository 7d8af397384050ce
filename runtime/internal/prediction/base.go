package prediction

import (
	"github.com/gamehost/gamehost/internal/glide"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// base is the platform that the actor rides on. A client shows a platform later than the server has it, so the
// two could never agree on a rider's place in the world. While there is a base, the state's place is relative to it.
type base struct {
	// actor is a Ref, which is nil when there is no base.
	actor schema.Value
	// place and riderAt are where the base and the rider were, when the rider last moved.
	place   geom.Transform
	riderAt geom.Vector
}

func actorOf(ref schema.Value) *engine.Actor {
	if target, isObject := ref.Ref().(engine.Instance); isObject {
		return target.Base().AsActor()
	}
	return nil
}

// LevelPlace returns a platform's place without its pitch and roll, which a collider does not follow.
func LevelPlace(a *engine.Actor) geom.Transform {
	return geom.Transform{Location: a.Location(), Rotation: geom.Rotator{Yaw: a.Rotation().Yaw}}
}

// Base returns the platform that the actor rides on, or nil.
func (t *Timeline) Base() *engine.Actor { return actorOf(t.base.actor) }

// SetBase is called after a move, with what the actor then rides on. That may be nil.
func (t *Timeline) SetBase(platform *engine.Actor) {
	t.base = base{}
	if platform != nil {
		t.base = base{engine.ValueOf(platform), LevelPlace(platform), t.actor().Location()}
	}
}

// FollowBase carries the actor as far as its platform has moved and turned.
func (t *Timeline) FollowBase() {
	platform := t.Base()
	if platform == nil {
		return
	}
	a := t.actor()
	hasTeleported := a.Location().Distance(t.base.riderAt) > glide.TeleportDistance
	if hasTeleported || !t.PlacesActor() || a.LocalRole() == engine.SimulatedProxy {
		t.SetBase(nil)
		return
	}
	if now := LevelPlace(platform); now != t.base.place {
		t.mover.Carry(now.Apply(t.base.place.Relative(a.Transform())))
		t.SetBase(platform)
	}
}
