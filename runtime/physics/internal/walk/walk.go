// Package walk moves a body among blockers. The authority, a predicting client and its replays all run Walker.Step.
package walk

import (
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics/internal/solid"
	"github.com/gamehost/gamehost/runtime/physics/internal/vectors"
)

// Blocker is something in the way.
type Blocker struct {
	Solid  *solid.Solid
	Bounds solid.Bounds
	// IsMover says that it moves by itself, as another character does, and IsPlatform that it carries riders.
	IsMover, IsPlatform bool
	// Source is for the caller.
	Source any
}

// Contact is where a body met a blocker. Its Solid is nil if it met none.
type Contact struct {
	solid.Touch
	Blocker
}

// State is all that a step carries over to the next. Whether it stands on something is found afresh each time.
type State struct {
	Location, Velocity geom.Vector
	Rotation           geom.Rotator
}

// Intent is what a character is asked to do for a step.
type Intent struct {
	// Direction is level, and no longer than 1.
	Direction  geom.Vector
	Seconds    float64
	Yaw        float64
	Aims, Jump bool
}

// Params holds the properties that a step depends on.
type Params struct {
	Speed, Acceleration, AirControl, Gravity, JumpSpeed, StepHeight, Floor float64
	FaceMovement                                                           bool
	// StaysLevel keeps sliding, and being pushed out, from changing its height.
	StaysLevel bool
}

// Walker is a character for the length of one step.
type Walker struct {
	*Params
	// Body's Center is its offset from the location.
	Body     solid.Solid
	Blockers []Blocker
	// Wall is the first thing that stopped it sideways, and WallAt the body's centre at that moment.
	Wall   Contact
	WallAt geom.Vector
	// Landing is the speed at which it came down in this step, if it did.
	Landing float64
	// Path has the place where the step began, and each at which it turned or ended.
	Path []geom.Vector
}

const (
	maxSlides = 4
	// LeastSupport is the least Z in the normal of a surface to stand on. One with less is a wall, however low.
	LeastSupport = 0.05
	// A body this high can leave anything only sideways.
	towering = 1e6
)

// Step returns the state after one step.
func (w *Walker) Step(s State, in Intent) State {
	s.Location.Z = max(s.Location.Z, w.Floor)
	s.Location = w.Freed(s.Location)
	w.pass(s.Location)
	grounded := w.IsGrounded(s, 3*solid.Skin)

	change := w.Acceleration * in.Seconds
	if !grounded && w.Gravity != 0 {
		change *= w.AirControl
	}
	s.Velocity = s.Velocity.Add(vectors.Limited(in.Direction.Scale(w.Speed).Sub(vectors.Flat(s.Velocity)), change))
	if grounded {
		w.Landing, s.Velocity.Z = -s.Velocity.Z, 0
		if in.Jump && w.JumpSpeed > 0 {
			s.Velocity.Z, grounded = w.JumpSpeed, false
		}
	}

	s = w.walk(s, in.Seconds, grounded)
	if grounded {
		s.Location, grounded = w.descend(s.Location, w.Climb())
	}
	if !grounded {
		s = w.fall(s, in.Seconds)
	}

	w.pass(s.Location)

	if in.Aims {
		s.Rotation.Yaw = in.Yaw
	} else if w.FaceMovement && in.Direction != (geom.Vector{}) {
		s.Rotation.Yaw = vectors.Yaw(in.Direction)
	}
	return s
}

func (w *Walker) pass(place geom.Vector) {
	if len(w.Path) == 0 || w.Path[len(w.Path)-1] != place {
		w.Path = append(w.Path, place)
	}
}

// Reach bounds how far a step can take the character.
func (g *Params) Reach(s State, in Intent) float64 {
	speed := s.Velocity.Length() + min(g.Acceleration*in.Seconds, g.Speed) + g.Gravity*in.Seconds
	if in.Jump {
		speed += g.JumpSpeed
	}
	return speed*in.Seconds + 4*solid.Skin
}

// Climb is the highest step. A round body sinks a little at a ledge, and must always be able to get back.
func (w *Walker) Climb() float64 { return max(w.StepHeight, w.Body.Radius/4, 2*solid.Skin) }

// BodyAt returns the body of an actor that stands at a location.
func (w *Walker) BodyAt(location geom.Vector) solid.Solid {
	body := w.Body
	body.Center = body.Center.Add(location)
	return body
}

// Advance goes as far along delta as it can.
func (w *Walker) Advance(from, delta geom.Vector) (to geom.Vector, first Contact) {
	return w.advanceAmong(w.Blockers, from, delta)
}

func (w *Walker) advanceAmong(blockers []Blocker, from, delta geom.Vector) (to geom.Vector, first Contact) {
	body := w.BodyAt(from)
	area := body.Bounds().Swept(delta)
	for i := range blockers {
		p := &blockers[i]
		if !p.Bounds.Touches(&area) {
			continue
		}
		touch, met := solid.Sweep(&body, delta, p.Solid)
		if met && delta.Dot(touch.Normal) < -1e-12 && (first.Solid == nil || touch.Time < first.Time) {
			first = Contact{touch, *p}
		}
	}
	if first.Solid != nil {
		delta = delta.Scale(solid.ShortOf(first.Touch, delta))
	}
	return from.Add(delta), first
}

// isLow reports whether a contact is no higher than a step above the feet of a character at location.
func (w *Walker) isLow(c Contact, location geom.Vector) bool {
	body := w.BodyAt(location)
	return c.Solid.Contact(body.Center, c.Normal).Z <= body.Center.Z-body.Extent().Z+w.Climb()+solid.Skin
}

func (w *Walker) supports(c Contact, location geom.Vector) bool {
	return c.Solid != nil && c.Normal.Z > LeastSupport && w.isLow(c, location)
}

// IsGrounded reports whether there is ground within depth, and the character is not rising.
func (w *Walker) IsGrounded(s State, depth float64) bool {
	if s.Velocity.Z > 0 {
		return false
	}
	_, grounded := w.descend(s.Location, depth)
	return grounded
}

// descend puts the character on the ground, if there is any within depth.
func (w *Walker) descend(from geom.Vector, depth float64) (geom.Vector, bool) {
	if from.Z <= w.Floor {
		return from, true
	}
	to, c := w.Advance(from, vectors.Up(-depth))
	if to.Z <= w.Floor {
		to.Z = w.Floor
		return to, true
	}
	if w.supports(c, to) {
		if from.Z-to.Z < solid.Skin/2 {
			return from, true // rounding must not keep a standing character moving
		}
		return to, true
	}
	return from, false
}

// walk moves sideways, up steps and along walls.
func (w *Walker) walk(s State, seconds float64, grounded bool) State {
	delta := vectors.Flat(s.Velocity).Scale(seconds)
	var last geom.Vector
	for slide := 0; slide < maxSlides && delta != (geom.Vector{}); slide++ {
		to, c := w.Advance(s.Location, delta)
		delta, s.Location = delta.Sub(to.Sub(s.Location)), to
		w.pass(to)
		if c.Solid == nil {
			break
		}
		if grounded && !c.IsMover && w.isLow(c, to) {
			if above, stepped := w.stepUp(to, delta); stepped {
				s.Location = above
				break
			}
		}
		if w.Wall.Solid == nil {
			w.Wall, w.WallAt = c, w.BodyAt(to).Center
		}
		normal := vectors.Flat(c.Normal).Normalized()
		delta, s.Velocity = vectors.Clip(delta, normal), vectors.Clip(s.Velocity, normal)
		if delta.Dot(last) < -1e-12 { // a corner
			s.Velocity.X, s.Velocity.Y = 0, 0
			break
		}
		last = normal
	}
	return s
}

func (w *Walker) stepUp(from, delta geom.Vector) (geom.Vector, bool) {
	raised, _ := w.Advance(from, vectors.Up(w.Climb()+solid.Skin))
	ahead, _ := w.Advance(raised, delta)
	landed, c := w.Advance(ahead, vectors.Up(from.Z-ahead.Z))
	return landed, ahead.Distance(raised) > solid.Skin/2 && (c.Solid == nil || c.Normal.Z > LeastSupport && w.isLow(c, geom.Vector{X: landed.X, Y: landed.Y, Z: from.Z}))
}

// fall moves up or down, and slides off what it cannot stand on.
func (w *Walker) fall(s State, seconds float64) State {
	delta := vectors.Up((s.Velocity.Z - w.Gravity*seconds/2) * seconds)
	s.Velocity.Z -= w.Gravity * seconds
	for range maxSlides {
		to, c := w.Advance(s.Location, delta)
		falling := delta.Z < 0
		delta, s.Location = delta.Sub(to.Sub(s.Location)), to
		switch {
		case falling && (to.Z <= w.Floor || w.supports(c, to)):
			w.Landing, s.Velocity.Z, s.Location.Z = -s.Velocity.Z, 0, max(to.Z, w.Floor)
			return s
		case c.Solid == nil:
			return s
		case c.Normal.Z < -0.5:
			s.Velocity.Z = min(0, s.Velocity.Z)
			return s
		}
		delta = vectors.Clip(delta, c.Normal)
	}
	return s
}

// Freed pushes the character out of what it has been put in, or what has moved onto it.
func (w *Walker) Freed(location geom.Vector) geom.Vector {
	for range maxSlides {
		body := w.BodyAt(location)
		area := body.Bounds()
		var deepest *Blocker
		var gap float64
		var normal geom.Vector
		for i := range w.Blockers {
			if p := &w.Blockers[i]; p.Bounds.Touches(&area) {
				if g, n := solid.Gap(&body, p.Solid); g < gap {
					deepest, gap, normal = p, g, n
				}
			}
		}
		if deepest == nil {
			break
		}
		if location.Z+normal.Z*(solid.Skin-gap) < w.Floor || w.StaysLevel && deepest.IsMover && !deepest.IsPlatform {
			body.Half.Z = towering // there is no way out through the floor, nor onto another car
			gap, normal = solid.Gap(&body, deepest.Solid)
		}
		before := location
		location = w.pushed(location, normal.Scale(solid.Skin-gap), deepest)
		if deepest.IsMover || location == before {
			break
		}
	}
	return location
}

// pushed slides the character out of one piece, and never through another: squeezed between two, it stays in the first.
// Only the pieces that its centre is buried in let it pass, or it could never leave a wall that is made of many.
func (w *Walker) pushed(location, push geom.Vector, pusher *Blocker) geom.Vector {
	centre := solid.Solid{Center: w.BodyAt(location).Center}
	var room [16]Blocker // a crowd is pushed in every frame, and should not allocate
	inTheWay := room[:0]
	for _, p := range w.Blockers {
		if p.Solid != pusher.Solid && !solid.Intersect(&centre, p.Solid) {
			inTheWay = append(inTheWay, p)
		}
	}
	// A push is no part of its path, and no hit.
	wall, pathLength := w.Wall, len(w.Path)
	location = w.slideAmong(inTheWay, location, push)
	w.Wall, w.Path = wall, w.Path[:pathLength]
	return location
}

// Slide goes along delta, and along whatever it meets.
func (w *Walker) Slide(location, delta geom.Vector) geom.Vector {
	return w.slideAmong(w.Blockers, location, delta)
}

func (w *Walker) slideAmong(blockers []Blocker, location, delta geom.Vector) geom.Vector {
	wanted := delta
	for range maxSlides {
		to, c := w.advanceAmong(blockers, location, delta)
		w.pass(to)
		if c.Solid == nil {
			return to
		}
		if w.Wall.Solid == nil {
			w.Wall, w.WallAt = c, w.BodyAt(to).Center
		}
		if w.StaysLevel {
			c.Normal = vectors.Flat(c.Normal).Normalized()
		}
		delta = vectors.Clip(delta.Sub(to.Sub(location)), c.Normal)
		location = to
		if delta.Dot(wanted) <= 0 { // a corner has turned it back
			break
		}
	}
	return location
}
