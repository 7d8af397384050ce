package physics

import (
	"math"

	"github.com/gamehost/gamehost/internal/glide"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/internal/prediction"
	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	// velocityLag, in seconds, evens out the rounding of places and a late packet, which would make an animation flicker.
	velocityLag = 0.04
	// Below restingSpeed a character that has stopped counts as at rest.
	restingSpeed = 0.2
	// What moves faster than this many metres a second has teleported.
	teleportSpeed = 100
)

// shownPlace is where a simulated proxy was in the last frame.
type shownPlace struct {
	location geom.Vector
	// base is a Ref to the platform that it rode on, and basePlace is where that was.
	base      schema.Value
	basePlace geom.Transform
}

// watchProxy follows another player's actor, which the net driver moves, and sets off the triggers that it crosses.
// It returns how far the actor has gone by itself. It reports false for a teleport, and for any other role.
func (p *predicted) watchProxy(dt float64) (moved geom.Vector, isSeenToMove bool) {
	if p.space == nil || !p.isSimulatedProxy() {
		p.shown = nil
		return moved, false
	}
	a := p.Owner()
	here := a.Location()
	if p.shown == nil {
		p.shown = &shownPlace{location: here}
	}
	last := *p.shown
	if distance := here.Distance(last.location); distance > 0 && distance <= glide.TeleportDistance {
		p.space.noteCrossings(a, []geom.Vector{last.location, here})
	}
	platform, rode := engine.As[*engine.Actor](last.base.Ref())
	if rode {
		last.location = prediction.LevelPlace(platform).Apply(last.basePlace.Relative(geom.Transform{Location: last.location})).Location
	}
	*p.shown = shownPlace{location: here}
	if platform = p.findBase(platform, false); platform != nil {
		p.shown.base, p.shown.basePlace = engine.ValueOf(platform), prediction.LevelPlace(platform)
	}
	moved = here.Sub(last.location)
	isSeenToMove = dt > 0 && moved.Length() <= teleportSpeed*dt
	// A rider's place and its platform's are rounded apart, which must not look like walking.
	if a.AttachParent() != nil || rode && moved.Length() < 2*engine.ActorLocation.Type.Precision {
		moved = geom.Vector{}
	}
	return moved, isSeenToMove
}

// measureVelocity gives another player's character the Velocity at which it is seen to move. That costs no
// traffic, and an animation that goes by it keeps in step with the picture, which is behind the server.
func (c *CharacterMovement) measureVelocity(moved geom.Vector, dt float64) {
	velocity := c.Read(characterVelocity).Vector().Lerp(moved.Scale(1/dt), 1-math.Exp(-dt/velocityLag))
	if moved == (geom.Vector{}) && velocity.Length() < restingSpeed {
		velocity = geom.Vector{}
	}
	_ = c.Write(characterVelocity, schema.Vector(velocity)) // it is bounded, so it fits
}
