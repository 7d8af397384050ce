package physics

import (
	"math"
	"slices"

	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics/internal/solid"
)

// This file is the one step function: the authority, a predicting client and its replays all run walker.step.

// moveState is all that a step carries over to the next. Whether it stands on something is found afresh each time.
type moveState struct {
	location, velocity geom.Vector
	rotation           geom.Rotator
}

// intent is what a character is asked to do for a step.
type intent struct {
	// direction is level, and no longer than 1.
	direction  geom.Vector
	seconds    float64
	yaw        float64
	aims, jump bool
}

// moveParams holds the properties that a step depends on.
type moveParams struct {
	speed, acceleration, airControl, gravity, jumpSpeed, stepHeight, floor float64
	faceMovement                                                           bool
	// staysLevel keeps sliding, and being pushed out, from changing its height.
	staysLevel bool
}

// walker is a character for the length of one step.
type walker struct {
	*moveParams
	// body's Center is its offset from the location.
	body     solid.Solid
	blockers []*piece
	// pushable holds the bodies with a Mass that are within reach.
	pushable []*ProjectileMovement
	// wall is the first thing that stopped it sideways, and wallAt the body's centre at that moment.
	wall   contact
	wallAt geom.Vector
	// landing is the speed at which it came down in this step, if it did.
	landing float64
	// path has the place where the step began, and each at which it turned or ended.
	path []geom.Vector
}

const (
	maxSlides = 4
	// A surface whose normal has less Z than this is a wall, however low.
	leastSupport = 0.05
)

func (w *walker) step(s moveState, in intent) moveState {
	s.location.Z = max(s.location.Z, w.floor)
	s.location = w.freed(s.location)
	w.pass(s.location)
	grounded := w.isGrounded(s, 3*skin)

	change := w.acceleration * in.seconds
	if !grounded && w.gravity != 0 {
		change *= w.airControl
	}
	s.velocity = s.velocity.Add(limited(in.direction.Scale(w.speed).Sub(flat(s.velocity)), change))
	if grounded {
		w.landing, s.velocity.Z = -s.velocity.Z, 0
		if in.jump && w.jumpSpeed > 0 {
			s.velocity.Z, grounded = w.jumpSpeed, false
		}
	}

	s = w.walk(s, in.seconds, grounded)
	if grounded {
		s.location, grounded = w.descend(s.location, w.climb())
	}
	if !grounded {
		s = w.fall(s, in.seconds)
	}

	w.pass(s.location)

	if in.aims {
		s.rotation.Yaw = in.yaw
	} else if w.faceMovement && in.direction != (geom.Vector{}) {
		s.rotation.Yaw = yawOf(in.direction)
	}
	return s
}

func (w *walker) pass(place geom.Vector) {
	if len(w.path) == 0 || w.path[len(w.path)-1] != place {
		w.path = append(w.path, place)
	}
}

func yawOf(v geom.Vector) float64 { return math.Atan2(v.Y, v.X) * 180 / math.Pi }

// reach bounds how far a step can take the character.
func (g *moveParams) reach(s moveState, in intent) float64 {
	speed := s.velocity.Length() + min(g.acceleration*in.seconds, g.speed) + g.gravity*in.seconds
	if in.jump {
		speed += g.jumpSpeed
	}
	return speed*in.seconds + 4*skin
}

// climb is the highest step. A round body sinks a little at a ledge, and must always be able to get back.
func (w *walker) climb() float64 { return max(w.stepHeight, w.body.Radius/4, 2*skin) }

func (w *walker) bodyAt(location geom.Vector) solid.Solid {
	body := w.body
	body.Center = body.Center.Add(location)
	return body
}

// advance goes as far along delta as it can.
func (w *walker) advance(from, delta geom.Vector) (to geom.Vector, first contact) {
	return w.advanceAmong(w.blockers, from, delta)
}

func (w *walker) advanceAmong(blockers []*piece, from, delta geom.Vector) (to geom.Vector, first contact) {
	body := w.bodyAt(from)
	area := body.Bounds().Swept(delta)
	for _, p := range blockers {
		if bounds := p.item.Bounds(); !bounds.Touches(&area) {
			continue
		}
		touch, met := solid.Sweep(&body, delta, &p.solid)
		if met && delta.Dot(touch.Normal) < -1e-12 && (first.piece == nil || touch.Time < first.Time) {
			first = contact{touch, p, &p.solid}
		}
	}
	if first.piece != nil {
		delta = delta.Scale(shortOf(first.Touch, delta))
	}
	return from.Add(delta), first
}

// isLow reports whether a contact is no higher than a step above the feet of a character at location.
func (w *walker) isLow(c contact, location geom.Vector) bool {
	body := w.bodyAt(location)
	return c.solid.Contact(body.Center, c.Normal).Z <= body.Center.Z-body.Extent().Z+w.climb()+skin
}

func (w *walker) supports(c contact, location geom.Vector) bool {
	return c.piece != nil && c.Normal.Z > leastSupport && w.isLow(c, location)
}

func (w *walker) isGrounded(s moveState, depth float64) bool {
	if s.velocity.Z > 0 {
		return false
	}
	_, grounded := w.descend(s.location, depth)
	return grounded
}

// descend puts the character on the ground, if there is any within depth.
func (w *walker) descend(from geom.Vector, depth float64) (geom.Vector, bool) {
	if from.Z <= w.floor {
		return from, true
	}
	to, c := w.advance(from, up.Scale(-depth))
	if to.Z <= w.floor {
		to.Z = w.floor
		return to, true
	}
	if w.supports(c, to) {
		if from.Z-to.Z < skin/2 {
			return from, true // rounding must not keep a standing character moving
		}
		return to, true
	}
	return from, false
}

// walk moves sideways, up steps and along walls.
func (w *walker) walk(s moveState, seconds float64, grounded bool) moveState {
	delta := flat(s.velocity).Scale(seconds)
	var last geom.Vector
	for slide := 0; slide < maxSlides && delta != (geom.Vector{}); slide++ {
		to, c := w.advance(s.location, delta)
		delta, s.location = delta.Sub(to.Sub(s.location)), to
		w.pass(to)
		if c.piece == nil {
			break
		}
		if grounded && c.piece.collider.mover == nil && w.isLow(c, to) {
			if above, stepped := w.stepUp(to, delta); stepped {
				s.location = above
				break
			}
		}
		if w.wall.piece == nil {
			w.wall, w.wallAt = c, w.bodyAt(to).Center
		}
		normal := flat(c.Normal).Normalized()
		delta, s.velocity = clip(delta, normal), clip(s.velocity, normal)
		if delta.Dot(last) < -1e-12 { // a corner
			s.velocity.X, s.velocity.Y = 0, 0
			break
		}
		last = normal
	}
	return s
}

// clip takes from v what goes into a surface.
func clip(v, normal geom.Vector) geom.Vector { return v.Sub(normal.Scale(min(0, v.Dot(normal)))) }

func (w *walker) stepUp(from, delta geom.Vector) (geom.Vector, bool) {
	raised, _ := w.advance(from, up.Scale(w.climb()+skin))
	ahead, _ := w.advance(raised, delta)
	landed, c := w.advance(ahead, up.Scale(from.Z-ahead.Z))
	return landed, ahead.Distance(raised) > skin/2 && (c.piece == nil || c.Normal.Z > leastSupport && w.isLow(c, geom.Vector{X: landed.X, Y: landed.Y, Z: from.Z}))
}

// fall moves up or down, and slides off what it cannot stand on.
func (w *walker) fall(s moveState, seconds float64) moveState {
	delta := up.Scale((s.velocity.Z - w.gravity*seconds/2) * seconds)
	s.velocity.Z -= w.gravity * seconds
	for range maxSlides {
		to, c := w.advance(s.location, delta)
		falling := delta.Z < 0
		delta, s.location = delta.Sub(to.Sub(s.location)), to
		switch {
		case falling && (to.Z <= w.floor || w.supports(c, to)):
			w.landing, s.velocity.Z, s.location.Z = -s.velocity.Z, 0, max(to.Z, w.floor)
			return s
		case c.piece == nil:
			return s
		case c.Normal.Z < -0.5:
			s.velocity.Z = min(0, s.velocity.Z)
			return s
		}
		delta = clip(delta, c.Normal)
	}
	return s
}

// freed pushes the character out of what it has been put in, or what has moved onto it.
func (w *walker) freed(location geom.Vector) geom.Vector {
	for range maxSlides {
		body := w.bodyAt(location)
		area := body.Bounds()
		var deepest *piece
		var gap float64
		var normal geom.Vector
		for _, p := range w.blockers {
			if bounds := p.item.Bounds(); bounds.Touches(&area) {
				if g, n := solid.Gap(&body, &p.solid); g < gap {
					deepest, gap, normal = p, g, n
				}
			}
		}
		if deepest == nil {
			break
		}
		if location.Z+normal.Z*(skin-gap) < w.floor || w.staysLevel && deepest.collider.mover != nil && !deepest.collider.carriesRiders {
			body.Half.Z = maxMagnitude // there is no way out through the floor, nor onto another car
			gap, normal = solid.Gap(&body, &deepest.solid)
		}
		before := location
		location = w.pushed(location, normal.Scale(skin-gap), deepest)
		if deepest.collider.mover != nil || location == before {
			break
		}
	}
	return location
}

// pushed slides the character out of one piece, and never through another: squeezed between two, it stays in the first.
// Only the pieces that its centre is buried in let it pass, or it could never leave a wall that is made of many.
func (w *walker) pushed(location, push geom.Vector, pusher *piece) geom.Vector {
	centre := solid.Solid{Center: w.bodyAt(location).Center}
	inTheWay := slices.DeleteFunc(slices.Clone(w.blockers), func(p *piece) bool { return p == pusher || intersect(&centre, &p.solid) })
	unseen := *w // a push is no part of its path, and no hit
	unseen.path = nil
	return unseen.slide(inTheWay, location, push)
}

// slide goes along delta, and along whatever it meets.
func (w *walker) slide(blockers []*piece, location, delta geom.Vector) geom.Vector {
	wanted := delta
	for range maxSlides {
		to, c := w.advanceAmong(blockers, location, delta)
		w.pass(to)
		if c.piece == nil {
			return to
		}
		if w.wall.piece == nil {
			w.wall, w.wallAt = c, w.bodyAt(to).Center
		}
		if w.staysLevel {
			c.Normal = flat(c.Normal).Normalized()
		}
		delta = clip(delta.Sub(to.Sub(location)), c.Normal)
		location = to
		if delta.Dot(wanted) <= 0 { // a corner has turned it back
			break
		}
	}
	return location
}
