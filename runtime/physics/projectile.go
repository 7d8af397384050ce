package physics

import (
	"slices"

	"github.com/gamehost/gamehost/internal/transforms"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/internal/prediction"
	"github.com/gamehost/gamehost/runtime/physics/internal/solid"
	"github.com/gamehost/gamehost/runtime/physics/internal/vectors"
	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	// A projectile that meets more than this many things in a frame loses the rest of that frame's time.
	maxBounces = 8
	// One that meets the ground slower than gravity makes it in this many seconds, or in two frames, rolls on it.
	rollingFall = 0.05
)

// ProjectileMovement carries its actor at a velocity, on the authority, sweeping its collider if it has one.
type ProjectileMovement struct {
	movement
	// flight is nil until the component is first registered.
	*flight
	// These follow the properties, so that a frame reads none.
	gravity, mass float64
	faceVelocity  bool
	// resting keeps gravity from moving a projectile that has stopped, until its Velocity is written.
	resting bool
}

// flight is all that a frame reads of a projectile that flies straight and meets nothing. It is allocated
// by itself, so that those of many projectiles lie close together.
type flight struct {
	component *ProjectileMovement
	// velocity and bounds follow the properties.
	velocity geom.Vector
	bounds   solid.Bounds
	// straightRow is the actor's row while nothing pulls or turns it, and this machine moves it. Otherwise it is nil.
	straightRow *transforms.Row
}

// advance moves the projectile by one frame.
func (f *flight) advance(dt float64) {
	// An actor with a collider is never quiet, so this one has nothing to sweep.
	if row := f.straightRow; row != nil && row.IsQuiet {
		from := &row.Vectors[transforms.Location]
		to := geom.Vector{X: from[0], Y: from[1], Z: from[2]}.Add(f.velocity.Scale(dt))
		if isWithin(&f.bounds, to) && to.IsFinite() {
			row.MoveQuietly([3]float64{to.X, to.Y, to.Z})
			return
		}
	}
	f.component.fly(dt)
}

var projectileVelocity, projectileGravity, projectileBounce, projectileFriction, projectileIgnoreOwner, projectileMass *schema.Property

func declareProjectile() {
	ProjectileMovementClass = engine.MustClass(engine.ClassSpec{
		Name: "ProjectileMovement", Parent: engine.ComponentClass, New: func() engine.Instance { return new(ProjectileMovement) },
		Properties: []schema.Property{
			{Name: "Velocity", Type: vectorType},
			{Name: "InitialSpeed", Type: amountType(0)},
			{Name: "Gravity", Type: numberType(0, -maxMagnitude, maxMagnitude)},
			{Name: "Bounce", Type: numberType(0, 0, 1)},
			{Name: "Friction", Type: numberType(0, 0, 1)},
			{Name: "BoundsMin", Type: vectorType},
			{Name: "BoundsMax", Type: vectorType},
			{Name: "FaceVelocity", Type: boolType(false)},
			{Name: "IgnoreOwner", Type: boolType(true)},
			{Name: "Mass", Type: amountType(0)},
		},
		Events: []string{hitEvent},
		Always: map[string]engine.Method{
			"OnRegister":   engine.Notify((*ProjectileMovement).enter),
			"BeginPlay":    engine.Notify((*ProjectileMovement).launch),
			"OnUnregister": engine.Notify((*ProjectileMovement).leave),
		},
	})
	slot := ProjectileMovementClass.Layout().Property
	projectileVelocity, projectileGravity, projectileBounce = slot("Velocity"), slot("Gravity"), slot("Bounce")
	projectileFriction, projectileIgnoreOwner = slot("Friction"), slot("IgnoreOwner")
	projectileMass = slot("Mass")
}

func (p *ProjectileMovement) enter() {
	p.projectile = p
	if p.flight == nil {
		p.flight = &flight{component: p}
	}
	pairUp(p.Owner())
	if p.HasBegunPlay() && p.IsRegistered() {
		p.space = SpaceOf(p.World())
		p.PropertyChanged(projectileGravity)
	}
}

func (p *ProjectileMovement) launch() {
	if speed := p.Get("InitialSpeed").Float(); speed > 0 && p.Read(projectileVelocity).Vector() == (geom.Vector{}) {
		p.Store(projectileVelocity, p.Owner().Rotation().Forward().Scale(speed))
	}
	p.enter()
}

func (p *ProjectileMovement) leave() {
	if p.space != nil {
		p.space.projectiles.Remove(&p.inList)
		p.space = nil
	}
	if p.Owner().IsEnding() {
		p.Owner().ForceNetUpdate() // so that each client's copy ends in the same place
	}
	pairUp(p.Owner())
}

// PropertyChanged is for the engine.
func (p *ProjectileMovement) PropertyChanged(changed *schema.Property) {
	if p.space == nil {
		return
	}
	p.velocity = vectors.Limited(p.Read(projectileVelocity).Vector(), maxMagnitude)
	if changed.Index != projectileVelocity.Index {
		p.gravity, p.faceVelocity = p.Read(projectileGravity).Float(), p.Get("FaceVelocity").Bool()
		p.mass = p.Read(projectileMass).Float()
		p.bounds = solid.Bounds{Min: p.Get("BoundsMin").Vector(), Max: p.Get("BoundsMax").Vector()}
	}
	p.resting = p.resting && p.velocity == geom.Vector{}
	isStill := p.velocity == (geom.Vector{}) && (p.resting || p.gravity == 0)
	p.space.projectiles.Set(p.flight, &p.inList, !isStill)
	p.straightRow = nil
	if !isStill && p.gravity == 0 && !p.faceVelocity && p.Owner().HasAuthority() {
		p.straightRow = p.Owner().TransformRow()
	}
}

func (p *ProjectileMovement) setVelocity(v geom.Vector) {
	_ = p.Write(projectileVelocity, schema.Vector(v)) // it is bounded, so it fits
}

// fly moves along the chord of the frame's parabola, so where it lands does not depend on the tick rate.
func (p *ProjectileMovement) fly(dt float64) {
	a := p.Owner()
	if !a.HasAuthority() && !prediction.IsFlownHere(a) {
		return
	}
	if p.gravity == 0 && !p.faceVelocity && !p.mayMeetColliders() {
		if to := a.Location().Add(p.velocity.Scale(dt)); isWithin(&p.bounds, to) {
			_ = a.SetLocation(to)
			return
		}
	}
	pull, frame := vectors.Up(-p.gravity), dt
	for range maxBounces {
		from, delta := a.Location(), p.velocity.Add(pull.Scale(dt/2)).Scale(dt)
		stop, stopped := p.firstStop(from, delta)
		share := 1.0
		if stopped {
			share = stop.share(delta)
		}
		_ = a.SetLocation(from.Add(delta.Scale(share))) // a place too far to be finite leaves it where it is
		if p.gravity != 0 {
			p.setVelocity(p.velocity.Add(pull.Scale(dt * share)))
		}
		if p.faceVelocity && p.velocity != (geom.Vector{}) {
			_ = a.SetRotation(p.velocity.Rotation())
		}
		velocity := p.velocity
		if isDiverted := len(p.space.crossed) > 0 && p.cross(share); isDiverted || !stopped || p.space == nil {
			return
		}
		dt *= 1 - share
		switch {
		case stop.piece != nil && !stop.piece.item.IsPlaced(): // a handler has taken it away
		case p.velocity != velocity && p.velocity.Dot(stop.Normal) >= 0: // or has turned the projectile
		case p.mass > 0 && stop.piece != nil && stop.piece.collider.massiveBody() != nil && a.HasAuthority():
			if !p.collide(stop.piece.collider.massiveBody(), stop, from, delta) {
				return
			}
		case p.rollsOn(stop.Normal, frame):
			pull = p.roll(stop.Normal, pull, dt)
		default:
			p.strike(stop, from, delta)
		}
		if p.inList == 0 || dt <= 0 {
			return
		}
	}
}

func (p *ProjectileMovement) mayMeetColliders() bool {
	body, channels := p.body, &p.space.channels
	return body != nil && (channels.MayBlock(&body.profile) || channels.MayOverlap(&body.profile)) && p.collides()
}

// share returns how much of delta lies before the contact. The bounds need no skin.
func (c contact) share(delta geom.Vector) float64 {
	if c.piece == nil {
		return c.Time
	}
	return solid.ShortOf(c.Touch, delta)
}

// firstStop finds what blocks the way, and leaves what overlaps it in Space.crossed.
func (p *ProjectileMovement) firstStop(from, delta geom.Vector) (first contact, found bool) {
	first.Touch, found = leaveBounds(&p.bounds, from, delta)
	if !p.mayMeetColliders() {
		return first, found
	}
	s, body := p.space, p.body
	moving := body.wholeSolid()
	s.along(&moving, delta, func(other *piece) float64 {
		if other.collider != body && body.profile.Meets(&other.collider.profile) {
			touch, met := solid.Sweep(&moving, delta, &other.solid)
			switch c := (contact{touch, other, &other.solid}); {
			case !met:
			case body.mayOverlap(other.collider):
				s.crossed = append(s.crossed, c)
			case p.passes(other.collider), touch.Inside && p.escapes(touch, delta):
			case !found || c.Time < first.Time || first.piece != nil && compareContacts(c, first) < 0:
				first, found = c, true
			}
		}
		if found {
			return first.Time
		}
		return 1
	})
	return first, found
}

// escapes lets a projectile that bounces leave what it is inside. One that does not has hit it.
func (p *ProjectileMovement) escapes(touch solid.Touch, delta geom.Vector) bool {
	return delta.Dot(touch.Normal) >= 0 && p.outlastsHits()
}

// outlastsHits is false for a projectile that stops at the first.
func (p *ProjectileMovement) outlastsHits() bool {
	return p.mass > 0 || p.Read(projectileBounce).Float() > 0
}

// passes reports whether the projectile goes through a collider that blocks it: one that it carries or may carry,
// whoever fired it, or another shot of theirs.
func (p *ProjectileMovement) passes(c *Collider) bool {
	other, shooter := c.Owner(), p.Owner().Owner()
	if p.carries(other) || p.body.carriesRiders && c.mover != nil && !c.isProjectile() {
		return true
	}
	if shooter == nil || !p.Read(projectileIgnoreOwner).Bool() {
		return false
	}
	if c.isProjectile() && other.Owner() == shooter {
		return true
	}
	for ; shooter != nil; shooter = shooter.Owner() {
		if shooter == other {
			return true
		}
	}
	return false
}

// cross begins the overlaps on the way, in order. Those that it has left already end in this frame's overlap phase.
// It stops, and reports true, when a handler moves or attaches the projectile, whose old path then no longer counts.
func (p *ProjectileMovement) cross(share float64) (isDiverted bool) {
	s, body, a := p.space, p.body, p.Owner()
	place, parent := a.Location(), a.AttachParent()
	slices.SortFunc(s.crossed, compareContacts)
	for _, c := range s.crossed {
		if !isDiverted && c.Time <= share && c.piece.item.IsPlaced() && body.space != nil {
			s.beginInPassing(body, c.piece.collider)
			isDiverted = a.Location() != place || a.AttachParent() != parent
		}
	}
	clear(s.crossed)
	s.crossed = s.crossed[:0]
	return isDiverted
}

func (p *ProjectileMovement) rollsOn(normal geom.Vector, frame float64) bool {
	pressure := p.gravity * normal.Z
	return pressure > 0 && -p.velocity.Dot(normal) < pressure*max(rollingFall, 2*frame) && p.outlastsHits()
}

// roll slows the projectile along a surface, and returns what is left of gravity's pull there.
func (p *ProjectileMovement) roll(normal, pull geom.Vector, dt float64) geom.Vector {
	along, grip := vectors.Clip(p.velocity, normal), p.Read(projectileFriction).Float()*p.gravity*normal.Z
	after, pull := along.Sub(vectors.Limited(along, grip*dt)), vectors.Clip(pull, normal)
	if after.LengthSquared() < 1e-12 && pull.Length() <= grip {
		p.goOnAt(geom.Vector{})
	} else {
		// The slight lift keeps rounding from making it touch again at once.
		p.setVelocity(after.Add(normal.Scale(1e-9)))
	}
	return pull
}

// goOnAt puts the projectile to rest if the velocity is zero.
func (p *ProjectileMovement) goOnAt(velocity geom.Vector) {
	p.resting = velocity == geom.Vector{}
	p.setVelocity(velocity)
	p.PropertyChanged(projectileVelocity)
}

// strike bounces or stops, and then tells the game, which may choose another Velocity.
func (p *ProjectileMovement) strike(c contact, from, delta geom.Vector) {
	var after geom.Vector
	if bounce := p.Read(projectileBounce).Float(); p.outlastsHits() {
		across := p.velocity.Dot(c.Normal)
		along := p.velocity.Sub(c.Normal.Scale(across)).Scale(1 - p.Read(projectileFriction).Float())
		after = along.Add(c.Normal.Scale(max(across, -across*bounce)))
	}
	p.goOnAt(after)
	p.announceContact(c, from, delta)
}

// collide trades momentum with another body, and tells the game of both. It reports false if nothing was traded.
func (p *ProjectileMovement) collide(other *ProjectileMovement, c contact, from, delta geom.Vector) bool {
	if !p.tradeMomentum(other, c.Normal) {
		return false
	}
	body := p.body
	p.announceContact(c, from, delta)
	other.announceStruck(body, c.Normal.Scale(-1))
	return true
}

func (p *ProjectileMovement) announceContact(c contact, from, delta geom.Vector) {
	if !p.wantsHits() || !p.Owner().HasAuthority() {
		return
	}
	hit := Hit{Piece: -1, ImpactPoint: p.Owner().Location(), Normal: c.Normal, Distance: delta.Length() * c.Time}
	if c.piece != nil {
		if p.body != nil {
			from = from.Add(p.body.wholeSolid().Center.Sub(p.Owner().Location()))
		}
		hit = c.hit(from, delta)
	}
	hit.Location = p.Owner().Location()
	p.announceHit(hit)
}

// isWithin takes an axis whose Min is not below its Max to have no bounds.
func isWithin(b *solid.Bounds, p geom.Vector) bool {
	between := func(low, high, x float64) bool { return x >= low && x <= high || low >= high }
	return between(b.Min.X, b.Max.X, p.X) && between(b.Min.Y, b.Max.Y, p.Y) && between(b.Min.Z, b.Max.Z, p.Z)
}

// leaveBounds finds where a point that moves by delta first goes out.
func leaveBounds(b *solid.Bounds, from, delta geom.Vector) (first solid.Touch, found bool) {
	try := func(low, high, at, by float64, axis geom.Vector) {
		limit := high
		switch {
		case low >= high:
			return
		case by > 0 && at+by > high:
			axis = geom.Vector{}.Sub(axis)
		case by < 0 && at+by < low:
			limit = low
		default:
			return
		}
		if time := max(0, (limit-at)/by); !found || time < first.Time {
			first, found = solid.Touch{Time: time, Normal: axis}, true
		}
	}
	try(b.Min.X, b.Max.X, from.X, delta.X, geom.Vector{X: 1})
	try(b.Min.Y, b.Max.Y, from.Y, delta.Y, geom.Vector{Y: 1})
	try(b.Min.Z, b.Max.Z, from.Z, delta.Z, vectors.Up(1))
	return first, found
}
