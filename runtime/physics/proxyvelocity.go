package physics

import (
	"math"

	"github.com/gamehost/gamehost/internal/glide"
	"github.com/gamehost/gamehost/runtime/geom"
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

// measureVelocity gives another player's character the Velocity at which it is seen to move. That costs no
// traffic, and an animation that goes by it keeps in step with the picture, which is behind the server.
func (c *CharacterMovement) measureVelocity(dt float64) {
	here := c.Owner().Location()
	if c.shownAt == nil {
		c.shownAt = new(here)
	}
	moved := here.Sub(*c.shownAt)
	*c.shownAt = here
	if dt <= 0 || moved.Length() > teleportSpeed*dt {
		return
	}
	if c.Owner().AttachParent() != nil {
		moved = geom.Vector{} // it is carried, and does not walk
	}
	if moved != (geom.Vector{}) && moved.Length() <= glide.TeleportDistance {
		c.space.noteCrossings(c.Owner(), []geom.Vector{here.Sub(moved), here})
	}
	velocity := c.Read(characterVelocity).Vector().Lerp(moved.Scale(1/dt), 1-math.Exp(-dt/velocityLag))
	if moved == (geom.Vector{}) && velocity.Length() < restingSpeed {
		velocity = geom.Vector{}
	}
	_ = c.Write(characterVelocity, schema.Vector(velocity)) // it is bounded, so it fits
}
