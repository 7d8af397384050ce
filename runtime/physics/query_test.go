package physics

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics/internal/vectors"
)

// figure is the oracle's idea of a shape. It shares no geometry with the package.
type figure struct {
	Shape
	center geom.Vector
}

// project returns the nearest point of the figure, its radius left out.
func (f figure) project(p geom.Vector) geom.Vector {
	half, turn := f.Size.Scale(0.5), geom.Rotator{Yaw: f.Yaw}
	if f.Size == (geom.Vector{}) {
		half.Z = max(0, f.Height/2-f.Radius)
	}
	q := turn.Unrotate(p.Sub(f.center))
	return f.center.Add(turn.Rotate(vec(max(-half.X, min(half.X, q.X)), max(-half.Y, min(half.Y, q.Y)), max(-half.Z, min(half.Z, q.Z)))))
}

// outline returns the corners of the figure seen from above, its radius left out.
func (f figure) outline() (corners [4]geom.Vector) {
	for i, sign := range [][2]float64{{1, 1}, {1, -1}, {-1, -1}, {-1, 1}} {
		corners[i] = vectors.Flat(f.center).Add(geom.Rotator{Yaw: f.Yaw}.Rotate(vec(sign[0]*f.Size.X/2, sign[1]*f.Size.Y/2, 0)))
	}
	return corners
}

// distance is zero or less where the figures meet.
func (f figure) distance(g figure) float64 {
	if f.Size == (geom.Vector{}) {
		p := f.project(g.center)
		return g.project(p).Distance(p) - f.Radius - g.Radius
	} else if g.Size == (geom.Vector{}) {
		return g.distance(f)
	}
	across, fs, gs := math.Inf(1), f.outline(), g.outline()
	side := func(a, b, p geom.Vector) bool { return b.Sub(a).Cross(p.Sub(a)).Z > 0 }
	for i := range 4 {
		across = min(across, vectors.Flat(g.project(fs[i])).Distance(fs[i]), vectors.Flat(f.project(gs[i])).Distance(gs[i]))
		for j := range 4 {
			if a, b, c, d := fs[i], fs[(i+1)%4], gs[j], gs[(j+1)%4]; side(a, b, c) != side(a, b, d) && side(c, d, a) != side(c, d, b) {
				across = 0
			}
		}
	}
	return math.Hypot(across, max(0, math.Abs(f.center.Z-g.center.Z)-(f.Size.Z+g.Size.Z)/2))
}

const touching = 1e-9

// firstTouch searches for the nearest approach, and then for the first touch before it.
func (f figure) firstTouch(delta geom.Vector, g figure) (time float64, met bool) {
	at := func(time float64) float64 { return figure{f.Shape, f.center.Add(delta.Scale(time))}.distance(g) }
	share := max(0, min(1, g.center.Sub(f.center).Dot(delta)/delta.LengthSquared()))
	if f.center.Add(delta.Scale(share)).Distance(g.center) > f.reach()+g.reach() {
		return 0, false
	}
	low, high := 0.0, 1.0
	for range 60 {
		if a, b := (2*low+high)/3, (low+2*high)/3; at(a) <= touching {
			high = a
			break
		} else if at(a) < at(b) {
			high = b
		} else {
			low = a
		}
	}
	if at(high) > touching {
		return 0, false
	}
	for low = 0; high-low > 1e-10; {
		if middle := (low + high) / 2; at(middle) <= touching {
			high = middle
		} else {
			low = middle
		}
	}
	return high, true
}

func (f figure) reach() float64 { return f.Radius + f.Height/2 + f.Size.Length()/2 }

type dice struct{ *rand.Rand }

func (d dice) between(low, high float64) float64 { return low + d.Float64()*(high-low) }

func (d dice) place() geom.Vector {
	return vec(d.between(-40, 40), d.between(-40, 40), d.between(-2, 2))
}

func (d dice) shape() Shape {
	switch d.IntN(7) {
	case 0, 1:
		return Shape{Radius: d.between(0.1, 3)}
	case 2, 3:
		return Shape{Radius: d.between(0.1, 1), Height: d.between(0.5, 5)}
	case 4:
		return Shape{Size: vec(d.between(20, 90), d.between(0.01, 1), 3), Yaw: float64(d.IntN(8) * 45)}
	}
	return Shape{Size: vec(d.between(0.1, 6), d.between(0.1, 6), d.between(0.1, 6)), Yaw: d.between(-180, 180)}
}

func TestQueriesAgreeWithBruteForce(t *testing.T) {
	hits := 0
	for seed := range uint64(12) {
		s, d := newScene(t), dice{rand.New(rand.NewPCG(seed, 0))}
		figures := map[*Collider]figure{}
		var all []*Collider
		for round := range 120 {
			for len(all) < 60 {
				all = append(all, s.collider("", geom.Vector{}, values{"Response": "Ignore"}))
			}
			for range 6 {
				at := d.IntN(len(all))
				c, f := all[at], figure{d.shape(), d.place()}
				s.must(c.Owner().Set("Rotation", geom.Rotator{Yaw: f.Yaw}))
				for name, v := range (values{"Radius": f.Radius, "Height": f.Height, "Size": f.Size, "Response": "Block"}) {
					s.must(c.Set(name, v))
				}
				s.must(c.Owner().SetLocation(f.center))
				s.must(c.Owner().Set("CollisionEnabled", d.IntN(8) > 0))
				if figures[c] = f; d.IntN(8) == 0 {
					s.must(c.Owner().Destroy())
					all = append(all[:at], all[at+1:]...)
				}
				if !c.IsValid() || !c.Owner().CollisionEnabled() {
					delete(figures, c)
				}
			}
			moving, to := figure{d.shape(), d.place()}, d.place()
			if round%2 == 0 {
				moving.Shape = Shape{}
			}
			hits += compareWithBruteForce(s, figures, moving, to)
			if t.Failed() {
				t.Fatalf("seed %d, round %d: %+v to %v", seed, round, moving, to)
			}
		}
	}
	if hits < 2000 {
		t.Errorf("only %d hits were compared", hits)
	}
}

func compareWithBruteForce(s *scene, figures map[*Collider]figure, moving figure, to geom.Vector) int {
	swept, inside, delta := map[*Collider]Hit{}, map[*Collider]bool{}, to.Sub(moving.center)
	all := s.SweepAll(moving.Shape, moving.center, to, Filter{})
	for _, hit := range all {
		if _, live := figures[hit.Collider]; !live {
			s.Errorf("hit a collider that is off")
		}
		swept[hit.Collider] = hit
	}
	for _, hit := range s.Overlap(moving.Shape, moving.center, Filter{}) {
		inside[hit.Collider] = true
	}
	for c, f := range figures {
		time, want := moving.firstTouch(delta, f)
		if hit, got := swept[c]; got != want || got && math.Abs(hit.Distance-time*delta.Length()) > 1e-3 {
			s.Errorf("%+v: hit %v at %v, want %v at %v", f, got, hit.Distance, want, time*delta.Length())
		}
		if want := moving.distance(f) <= touching; inside[c] != want {
			s.Errorf("%+v: overlaps %v, want %v", f, inside[c], want)
		}
	}
	if first, found := s.Sweep(moving.Shape, moving.center, to, Filter{}); found != (len(all) > 0) || found && first != all[0] {
		s.Errorf("the first hit is %+v, but all are %+v", first, all)
	}
	return len(all)
}

func TestAFilterChoosesWhatARayMeets(t *testing.T) {
	s := newScene(t)
	s.collider("zone", vec(1, 0, 0), values{"Response": "Overlap"})
	s.collider("glass", vec(3, 0, 0), values{"Responses": map[string]any{"Sight": "Ignore"}})
	pawn := s.collider("pawn", vec(5, 0, 0), values{"Channel": "Pawn"})
	s.collider("rock", vec(7, 0, 0), nil)
	for want, f := range map[string]Filter{
		"zone": {IncludeOverlaps: true}, "glass": {Channel: "Unheard of"}, "pawn": {Only: []string{"Pawn"}},
		"rock": {Channel: "Sight", Ignore: []*engine.Actor{pawn.Owner()}},
	} {
		if hit, found := s.Raycast(vec(0, 0, 0), vec(1e12, 0, 0), f); !found || hit.Actor.Name() != want {
			t.Errorf("%+v met %+v, want %s", f, hit, want)
		}
	}
}

type tiles struct{ Collider }

var tilesClass *engine.Class

func init() {
	tilesClass = engine.MustClass(engine.ClassSpec{Name: "Tiles", Parent: ColliderClass, New: func() engine.Instance { return new(tiles) }})
}

func TestAColliderOfManyBoxesSwitchesEach(t *testing.T) {
	s := newScene(t)
	a := s.spawn(engine.ActorClass, "", vec(10, 0, 0))
	c := add[*tiles](s, a, tilesClass, nil)
	c.SetBoxes([]Box{{Center: vec(0, -1, 0), Size: vec(1, 1, 1)}, {Center: vec(0, -3, 0), Size: vec(1, 1, 1)}})
	s.must(a.SetRotation(geom.Rotator{Yaw: 90}))
	expect := func(piece int, distance float64) {
		t.Helper()
		if hit, _ := s.Raycast(vec(0, 0, 0), vec(20, 0, 0), Filter{}); hit.Piece != piece || math.Abs(hit.Distance-distance) > 1e-9 {
			t.Errorf("got piece %d at %v, want %d at %v", hit.Piece, hit.Distance, piece, distance)
		}
	}
	expect(0, 10.5)
	c.SetBoxEnabled(0, false)
	expect(1, 12.5)
	c.SetBox(1, Box{Center: vec(0, -5, 0), Size: vec(1, 1, 1)})
	expect(1, 14.5)
	c.Unregister()
	expect(0, 0)
	c.SetBoxEnabled(0, true)
	c.Register()
	expect(0, 10.5)
}

func TestAReloadResizesALiveCollider(t *testing.T) {
	s := newScene(t)
	spec := engine.ClassSpec{Name: "Ball", Module: "ball", Parent: ColliderClass, Values: values{"Radius": 1}}
	class := engine.MustClass(spec)
	add[*Collider](s, s.spawn(engine.ActorClass, "", vec(10, 0, 0)), class, nil)
	spec.Values = values{"Radius": 3}
	_, err := class.Redefine(spec)
	s.must(err)
	s.engine.Migrate()
	hit, _ := s.Raycast(vec(0, 0, 0), vec(20, 0, 0), Filter{})
	s.near("the hit", hit.Location, vec(7, 0, 0), 1e-6)
}

func scatter(s *scene, count int, side float64) dice {
	d := dice{rand.New(rand.NewPCG(1, 1))}
	for range count {
		s.collider("", vec(d.between(0, side), d.between(0, side), 0), nil)
	}
	s.settle()
	return d
}

func BenchmarkRaycast50mAmong50000(b *testing.B) {
	s := newScene(b)
	d := scatter(s, 50_000, 2000)
	b.ReportAllocs()
	for b.Loop() {
		from := vec(d.between(0, 2000), d.between(0, 2000), 0)
		s.Raycast(from, from.Add(vec(30, 40, 0)), Filter{})
	}
}

func BenchmarkFrameOf50000IdleColliders(b *testing.B) {
	s := newScene(b)
	scatter(s, 50_000, 2000)
	for b.Loop() {
		s.step(1)
	}
}
