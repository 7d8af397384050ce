package physics

import (
	"github.com/gamehost/gamehost/internal/members"
	"github.com/gamehost/gamehost/runtime/engine"
)

const hitEvent = "OnHit"

// mover is a component that moves its actor.
type mover interface {
	moverPart() *movement
}

// movement is what the movers share.
type movement struct {
	engine.Component
	// space is nil unless the component is registered and has begun play.
	space *Space
	// body is the collider that the actor moves with, or nil.
	body *Collider
	// inList is its position among the movers of its kind that the space runs.
	inList members.Position
	// projectile is the whole component, if it is one.
	projectile *ProjectileMovement
}

func (m *movement) moverPart() *movement { return m }

// pairUp introduces an actor's colliders and its mover to each other. The body is the first collider that
// blocks, so that a sensor around a character does not count; else the first.
func pairUp(a *engine.Actor) {
	var found mover
	var body *Collider
	for _, part := range a.Components() {
		if m, ok := part.Self().(mover); ok && part.IsRegistered() && found == nil {
			found = m
		}
		if c := asCollider(part); c != nil && c.space != nil && c.boxes == nil && (body == nil || body.profile.Blocks == 0 && c.profile.Blocks != 0) {
			body = c
		}
	}
	for _, part := range a.Components() {
		if m, ok := part.Self().(mover); ok {
			m.moverPart().body = body
		}
		if c := asCollider(part); c != nil && c.mover != found {
			c.eachPiece(func(p *piece) { c.space.takeOut(p) }) // while it is still known as an obstacle
			c.mover = found
			c.PropertyChanged(nil)
		}
	}
}

// collides reports whether the actor has a body that counts now.
func (m *movement) collides() bool { return m.body != nil && m.Owner().CollisionEnabled() }

// carries reports whether other is the mover's actor, or is attached to it.
func (m *movement) carries(other *engine.Actor) bool {
	for ; other != nil; other = other.AttachParent() {
		if other == m.Owner() {
			return true
		}
	}
	return false
}

func (c *Collider) isProjectile() bool {
	return c.mover != nil && c.mover.moverPart().projectile != nil
}

func (m *movement) wantsHits() bool {
	return m.Owner().HasMethod(hitEvent) || m.HasMethod(hitEvent) || m.HasListeners(hitEvent)
}

func (m *movement) announceHit(hit Hit) {
	signal(&m.Object, hitEvent, hit)
	if m.space != nil && (hit.Actor == nil || hit.Actor.IsValid()) {
		m.Owner().Call(hitEvent, hit)
	}
}
