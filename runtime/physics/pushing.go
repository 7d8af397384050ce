package physics

import (
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics/internal/solid"
	"github.com/gamehost/gamehost/runtime/physics/internal/vectors"
	"github.com/gamehost/gamehost/runtime/physics/internal/walk"
)

// A body is wedged if a push of wedgeProbe metres gets it less than wedgedShare of the way.
const wedgeProbe, wedgedShare = 0.05, 0.1

// massiveBody returns the projectile with a Mass whose body the collider is, or nil.
func (c *Collider) massiveBody() *ProjectileMovement {
	if c.mover == nil {
		return nil
	}
	p := c.mover.moverPart().projectile
	if p == nil || p.mass == 0 || p.space == nil || p.body != c || c.Owner().AttachParent() != nil {
		return nil
	}
	return p
}

// shoved returns where a push would slide the body to, along walls and within its bounds. Movers are not in its way.
func (p *ProjectileMovement) shoved(push geom.Vector) geom.Vector {
	from := p.Owner().Location()
	w := walk.Walker{Params: &freeParams, Body: p.body.wholeSolid()}
	area := w.Body.Bounds().Swept(push)
	w.Body.Center = w.Body.Center.Sub(from)
	for _, other := range p.space.near(area) {
		if other.collider.mover == nil && p.body.profile.IsBlockedBy(&other.collider.profile) && !p.passes(other.collider) {
			w.Blockers = append(w.Blockers, other.blocker())
		}
	}
	return clampTo(&p.bounds, w.Slide(from, push))
}

func clampTo(b *solid.Bounds, place geom.Vector) geom.Vector {
	clamp := func(low, high, x float64) float64 {
		if low >= high {
			return x
		}
		return max(low, min(high, x))
	}
	return geom.Vector{X: clamp(b.Min.X, b.Max.X, place.X), Y: clamp(b.Min.Y, b.Max.Y, place.Y), Z: clamp(b.Min.Z, b.Max.Z, place.Z)}
}

// isWedged reports whether a wall keeps the body from giving way to something centred at a place. It then blocks that.
func (p *ProjectileMovement) isWedged(pusher geom.Vector) bool {
	away := vectors.Flat(p.body.wholeSolid().Center.Sub(pusher)).Normalized()
	progress := p.shoved(away.Scale(wedgeProbe)).Sub(p.Owner().Location()).Dot(away)
	return away != geom.Vector{} && progress < wedgedShare*wedgeProbe
}

// push has a mover that went from one place to where it now stands push the bodies in its way. It is not slowed by them.
func (m *movement) push(bodies []*ProjectileMovement, from geom.Vector, seconds float64) {
	delta := m.Owner().Location().Sub(from)
	for _, p := range bodies {
		// The handler of an earlier hit may have taken either away.
		if seconds <= 0 || m.space == nil || m.body == nil || p.body == nil || p.body.massiveBody() != p {
			continue
		}
		pusher, pushed := m.body.wholeSolid(), p.body.wholeSolid()
		pusher.Center = pusher.Center.Sub(delta)
		touch, met := solid.Sweep(&pusher, delta, &pushed)
		// A push is level, or a game that is seen from above would lose its ball in the air.
		away := vectors.Flat(touch.Normal).Normalized().Scale(-1)
		if !met || away == (geom.Vector{}) {
			continue
		}
		overlap := max(0, delta.Dot(away)*(1-touch.Time))
		if touch.Inside {
			gap, _ := solid.Gap(&pusher, &pushed)
			overlap -= gap
		}
		p.giveWay(m.body, away, overlap, delta.Scale(1/seconds))
	}
}

// giveWay moves the body out of a pusher's way, and bounces it off that.
func (p *ProjectileMovement) giveWay(pusher *Collider, away geom.Vector, overlap float64, pusherVelocity geom.Vector) {
	a := p.Owner()
	from := a.Location()
	_ = a.SetLocation(p.shoved(away.Scale(overlap + solid.Skin))) // a place too far to be finite leaves it where it is
	p.space.noteCrossings(a, []geom.Vector{from, a.Location()})
	if closing := pusherVelocity.Sub(p.velocity).Dot(away); closing > 0 {
		p.goOnAt(p.velocity.Add(away.Scale(closing * (1 + p.Read(projectileBounce).Float()))))
		p.announceStruck(pusher, away)
	}
}

// tradeMomentum bounces two bodies off each other, by the smaller Bounce. Normal points out of the other.
// It reports false if they are not closing, as when the other is faster and has yet to move in this frame.
func (p *ProjectileMovement) tradeMomentum(other *ProjectileMovement, normal geom.Vector) bool {
	closing := other.velocity.Sub(p.velocity).Dot(normal)
	if closing <= 1e-9 {
		return false
	}
	bounce := min(p.Read(projectileBounce).Float(), other.Read(projectileBounce).Float())
	change := normal.Scale(closing * (1 + bounce) / (p.mass + other.mass))
	p.goOnAt(p.velocity.Add(change.Scale(other.mass)))
	other.goOnAt(other.velocity.Sub(change.Scale(p.mass)))
	return true
}

// announceStruck tells the game that something has run into the body. Normal points out of that.
func (p *ProjectileMovement) announceStruck(by *Collider, normal geom.Vector) {
	if p.space == nil || by.space == nil || !p.wantsHits() {
		return
	}
	hit, striker := hitOn(&by.whole), by.wholeSolid()
	hit.Location, hit.Normal = p.Owner().Location(), normal
	hit.ImpactPoint = striker.Contact(hit.Location, normal)
	p.announceHit(hit)
}
