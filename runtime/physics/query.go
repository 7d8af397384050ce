package physics

import (
	"cmp"
	"math"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics/internal/channels"
	"github.com/gamehost/gamehost/runtime/physics/internal/index"
	"github.com/gamehost/gamehost/runtime/physics/internal/solid"
)

// Filter says which colliders a query sees. The zero Filter is a query on the channel "Default".
type Filter struct {
	// Channel is what the query itself counts as: it is stopped by the colliders that block this channel.
	Channel string
	// Only, unless empty, sees just the colliders whose own channel is among these, blocking or not.
	Only   []string
	Ignore []*engine.Actor
	// IncludeOverlaps also sees the colliders that merely overlap Channel.
	IncludeOverlaps bool
	// RewindFor has a ray or a sweep on a server meet pawns where the player who owns this actor saw them.
	RewindFor *engine.Actor
}

// Hit is a collider that a query or a mover met.
type Hit struct {
	// Actor and Collider are nil where a projectile met its bounds.
	Actor    *engine.Actor
	Collider *Collider
	// Piece is the position of the box in the slice that SetBoxes took, or -1 for a collider with one shape.
	Piece int
	// Location is where the centre of the moving shape was, and ImpactPoint where the two touched.
	Location, ImpactPoint geom.Vector
	// Normal points out of what was hit.
	Normal   geom.Vector
	Distance float64
	// StartedInside says that the two overlapped before any movement.
	StartedInside bool

	actorGeneration, colliderGeneration uint32
}

func hitOn(p *piece) Hit {
	c := p.collider
	return Hit{Actor: c.Owner(), Collider: c, Piece: int(p.number) - 1, actorGeneration: c.Owner().Generation(), colliderGeneration: c.Generation()}
}

// Live returns the hit with nil for an Actor or a Collider that has ended since. A pool reuses their memory, so use it on a hit that was kept.
func (h Hit) Live() Hit {
	if h.Actor != nil && h.Actor.Generation() != h.actorGeneration {
		h.Actor = nil
	}
	if h.Collider != nil && h.Collider.Generation() != h.colliderGeneration {
		h.Collider = nil
	}
	return h
}

// contact is a Hit before anyone has asked for the details.
type contact struct {
	solid.Touch
	piece *piece
	// solid is the piece's own, or what that was at an earlier time.
	solid *solid.Solid
}

func compareContacts(a, b contact) int {
	return cmp.Or(cmp.Compare(a.Time, b.Time), comparePieces(a.piece, b.piece))
}

func comparePieces(a, b *piece) int {
	return cmp.Or(compareColliders(a.collider, b.collider), cmp.Compare(a.number, b.number))
}

func compareColliders(a, b *Collider) int { return cmp.Compare(a.Serial(), b.Serial()) }

func (c contact) hit(from, delta geom.Vector) Hit {
	at := from.Add(delta.Scale(c.Time))
	hit := hitOn(c.piece)
	hit.Location, hit.ImpactPoint, hit.Normal = at, c.solid.Contact(at, c.Normal), c.Normal
	hit.Distance, hit.StartedInside = delta.Length()*c.Time, c.Inside
	return hit
}

// sieve is a Filter with its names looked up.
type sieve struct {
	Filter
	channel, only channels.Set
}

func (s *Space) sieve(f Filter) sieve {
	v := sieve{Filter: f, channel: s.channels.Find(f.Channel), only: channels.All}
	if len(f.Only) > 0 {
		v.only = 0
		for _, name := range f.Only {
			v.only |= s.channels.Find(name)
		}
	}
	return v
}

func (v *sieve) sees(c *Collider) bool {
	responds := c.profile.Blocks
	if v.IncludeOverlaps || len(v.Only) > 0 {
		responds = c.profile.Heeds
	}
	return responds&v.channel != 0 && v.only&c.profile.Channel != 0 && !slices.Contains(v.Ignore, c.Owner())
}

// Raycast returns the first hit on the way from one point to another. Of two equally near, the older collider counts.
func (s *Space) Raycast(from, to geom.Vector, f Filter) (Hit, bool) {
	return s.Sweep(Shape{}, from, to, f)
}

// Sweep is Raycast for a shape.
func (s *Space) Sweep(shape Shape, from, to geom.Vector, f Filter) (Hit, bool) {
	q := cast{moving: shape.at(from), delta: to.Sub(from), sieve: s.sieve(f)}
	if s.run(&q); q.first.piece == nil {
		return Hit{}, false
	}
	return q.first.hit(from, q.delta), true
}

// SweepAll returns every hit on the way, the nearest first: one for each piece. The zero Shape makes it a ray.
func (s *Space) SweepAll(shape Shape, from, to geom.Vector, f Filter) []Hit {
	q := cast{moving: shape.at(from), delta: to.Sub(from), sieve: s.sieve(f), wantsAll: true}
	s.run(&q)
	slices.SortFunc(q.all, compareContacts)
	hits := make([]Hit, len(q.all))
	for i, c := range q.all {
		hits[i] = c.hit(from, q.delta)
	}
	return hits
}

// cast is a ray or a sweep, and what it has met so far.
type cast struct {
	moving   solid.Solid
	delta    geom.Vector
	sieve    sieve
	wantsAll bool
	first    contact
	all      []contact
}

func (q *cast) take(c contact) {
	if q.wantsAll {
		q.all = append(q.all, c)
	} else if q.first.piece == nil || compareContacts(c, q.first) < 0 {
		q.first = c
	}
}

func (s *Space) run(q *cast) {
	isRewound := s.isRewound(q.sieve.RewindFor)
	s.along(&q.moving, q.delta, func(p *piece) float64 {
		if q.sieve.sees(p.collider) && (!isRewound || !p.collider.hasPast()) {
			if touch, met := solid.Sweep(&q.moving, q.delta, &p.solid); met {
				q.take(contact{touch, p, &p.solid})
			}
		}
		if q.first.piece != nil {
			return q.first.Time
		}
		return 1
	})
	if isRewound {
		s.castIntoPast(q)
	}
}

// along offers each piece that a moving solid may touch to visit, roughly the nearest first.
// Visit returns the share of the way that still matters.
func (s *Space) along(moving *solid.Solid, delta geom.Vector, visit func(*piece) float64) {
	s.settle()
	// A long way is searched a stretch at a time, unless looking at everything is cheaper.
	stretches := math.Floor((math.Abs(delta.X)+math.Abs(delta.Y))/(2*index.CellSize)) + 1
	if !(stretches < float64(s.index.Size())) {
		stretches = 1
	}
	extent, stride, limit := moving.Extent(), delta.Scale(1/stretches), 1.0
	extent = extent.Add(geom.Vector{X: solid.Skin, Y: solid.Skin, Z: solid.Skin})
	for i := 0.0; i < stretches && i <= limit*stretches; i++ {
		area := solid.Around(moving.Center.Add(stride.Scale(i)), extent).Swept(stride)
		if i == 0 {
			s.nearby = s.index.Find(s.nearby[:0], &area)
		} else {
			s.nearby = s.index.FindMore(s.nearby[:0], &area)
		}
		for _, p := range s.nearby {
			limit = visit(p)
		}
	}
}

// Overlap returns a hit for each piece that a shape overlaps, the nearest first.
// A hit's ImpactPoint is the point of the piece that is nearest to center, and its Distance how far that is.
func (s *Space) Overlap(shape Shape, center geom.Vector, f Filter) []Hit {
	v, area, point := s.sieve(f), shape.at(center), solid.Solid{Center: center}
	var hits []Hit
	for _, p := range s.near(area.Bounds()) {
		if v.sees(p.collider) && solid.Intersect(&area, &p.solid) {
			distance, normal := solid.Gap(&point, &p.solid)
			hit := hitOn(p)
			hit.Location, hit.Normal, hit.Distance, hit.StartedInside = center, normal, max(0, distance), true
			hit.ImpactPoint = center.Sub(normal.Scale(hit.Distance))
			hits = append(hits, hit)
		}
	}
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), compareColliders(a.Collider, b.Collider), a.Piece-b.Piece)
	})
	return hits
}

// near returns the pieces whose bounds touch area, in a slice that the next query reuses.
func (s *Space) near(area solid.Bounds) []*piece {
	s.settle()
	s.nearby = s.index.Find(s.nearby[:0], &area)
	return s.nearby
}
