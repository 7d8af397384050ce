package physics

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics/internal/solid"
)

func (s *scene) shoot(from geom.Vector, body, movement values) (*ProjectileMovement, *[]Hit) {
	a := s.spawn(engine.ActorClass, "shot", from)
	if body != nil {
		add[*Collider](s, a, ColliderClass, body)
	}
	p, hits := add[*ProjectileMovement](s, a, ProjectileMovementClass, movement), new([]Hit)
	s.listen(&p.Object, hitEvent, func(args []any) { *hits = append(*hits, args[0].(Hit)) })
	return p, hits
}

func TestAFastProjectileStopsAtAThinWall(t *testing.T) {
	s := newScene(t)
	wall := s.wall(vec(50, 0, 0), vec(0.01, 4, 4))
	p, hits := s.shoot(vec(0, 0, 0), values{"Radius": 0.1}, values{"InitialSpeed": 1000})
	s.step(10)
	if len(*hits) != 1 || (*hits)[0].Collider != wall {
		t.Fatalf("hits: %+v", *hits)
	}
	s.near("the shot", p.Owner().Location(), vec(49.895, 0, 0), 0.01)
	s.near("the impact", (*hits)[0].ImpactPoint, vec(49.995, 0, 0), 1e-6)
	s.near("the normal", (*hits)[0].Normal, vec(-1, 0, 0), 1e-9)
	if p.inList != 0 {
		t.Error("a stopped projectile still costs a frame something")
	}
	s.must(p.Set("Velocity", vec(-30, 0, 0)))
	s.step(1)
	s.near("the woken shot", p.Owner().Location(), vec(48.895, 0, 0), 0.01)
}

func TestAProjectileInFlightObeysWhatGoCodeChanges(t *testing.T) {
	s := newScene(t)
	class := engine.MustClass(engine.ClassSpec{Name: "Shot", Parent: engine.ActorClass})
	shot := s.spawn(class, "shot", vec(0, 0, 0))
	add[*ProjectileMovement](s, shot, ProjectileMovementClass, values{"Velocity": vec(30, 0, 0)})
	s.step(5)
	moves := 0
	class.SetMethods(map[string]engine.Method{"OnChanged_Location": engine.Notify(func(*engine.Actor) { moves++ })})
	s.step(10)
	if moves != 10 {
		t.Errorf("a new OnChanged_Location heard %d moves of 10", moves)
	}

	class.SetMethods(nil)
	s.step(5)
	shot.SetProxyRole(engine.NoRole)
	s.step(5)
	s.near("a shot that has lost its authority", shot.Location(), vec(20, 0, 0), 1e-6)
}

func TestAFastProjectileOverlapsWhatItCrossesBeforeItHits(t *testing.T) {
	s := newScene(t)
	for name, x := range map[string]float64{"second": 20, "first": 10, "behind the wall": 40} {
		s.collider(name, vec(x, 0, 0), values{"Response": "Overlap"})
	}
	s.wall(vec(30, 0, 0), vec(1, 4, 4))
	p, _ := s.shoot(vec(0, 0, 0), values{}, values{"InitialSpeed": 3000})
	var log []string
	for _, event := range []string{beginOverlap, endOverlap} {
		s.listen(&p.body.Object, event, func(args []any) { log = append(log, event+" "+args[0].(*engine.Actor).Name()) })
	}
	s.listen(&p.Object, hitEvent, func([]any) { log = append(log, "hit") })
	s.step(1)
	if len(log) != 5 || !slices.Equal(log[:3], []string{"OnBeginOverlap first", "OnBeginOverlap second", "hit"}) {
		t.Errorf("got %q", log)
	}
}

func TestAProjectileFollowsAParabolaAndComesToRest(t *testing.T) {
	s := newScene(t)
	s.wall(vec(0, 0, -1), vec(200, 200, 1))
	p, hits := s.shoot(vec(0, 0, 0.01), values{}, values{"Velocity": vec(3, 0, 10), "Gravity": 10, "Bounce": 0.5, "Friction": 0.2})
	s.step(30)
	s.near("the top of the arc", p.Owner().Location(), vec(3, 0, 5.01), 1e-9)
	s.step(450)
	if len(*hits) < 3 || p.inList != 0 || math.Abs(p.Owner().Location().Z) > 0.01 {
		t.Errorf("after %d bounces it is at %v, going %v", len(*hits), p.Owner().Location(), p.velocity)
	}
}

func TestAProjectileRollsWithoutHitsUntilFrictionStopsIt(t *testing.T) {
	for friction, want := range map[float64]float64{0: 20, 0.2: 4} {
		for _, bounds := range []geom.Vector{{}, {Z: 100}} {
			s := newScene(t)
			if bounds.Z == 0 {
				s.wall(vec(0, 0, -1-solid.Skin), vec(200, 200, 1))
			}
			p, hits := s.shoot(vec(0, 0, 0), values{}, values{"Velocity": vec(4, 0, 0), "Gravity": 10, "Bounce": 0.5, "Friction": friction, "BoundsMax": bounds})
			s.step(150)
			s.near("the ball", p.Owner().Location(), vec(want, 0, 0), 0.1)
			if len(*hits) > 0 || (p.inList == 0) != (friction > 0) {
				t.Errorf("friction %v: %d hits, velocity %v", friction, len(*hits), p.velocity)
			}
		}
	}
}

func TestAProjectileKeepsItsSpeedInsideItsBounds(t *testing.T) {
	s := newScene(t)
	p, hits := s.shoot(vec(1, 1, 0), nil, values{"Velocity": vec(3, 4, 0), "Bounce": 1, "BoundsMax": vec(10, 10, 0)})
	s.step(150)
	s.near("the place", p.Owner().Location(), vec(4, 1, 0), 1e-9)
	s.near("the velocity", p.Get("Velocity").Vector(), vec(-3, 4, 0), 1e-9)
	if len(*hits) != 3 || (*hits)[0].Actor != nil {
		t.Errorf("hits: %+v", *hits)
	}
}

func TestAProjectilePassesItsShooterAndTheirOtherShots(t *testing.T) {
	s := newScene(t)
	shooter, target := s.collider("shooter", vec(0, 0, 0), nil), s.collider("target", vec(5, 0, 0), nil)
	var all []*[]Hit
	for range 2 {
		p, hits := s.shoot(vec(0, 0, 0), values{"Radius": 0.1}, values{"InitialSpeed": 20})
		s.must(p.Owner().Set("Owner", shooter.Owner()))
		s.listen(&p.Object, hitEvent, func([]any) { s.must(p.Owner().Destroy()) })
		all = append(all, hits)
	}
	s.step(30)
	for _, hits := range all {
		if len(*hits) != 1 || (*hits)[0].Collider != target {
			t.Errorf("hits: %+v", *hits)
		}
	}
}

func bouncers(s *scene, count int, body values) {
	random := rand.New(rand.NewPCG(1, 2))
	components := []engine.ComponentSpec{{Name: "Movement", Class: ProjectileMovementClass,
		Values: values{"InitialSpeed": 5, "Bounce": 1, "BoundsMax": vec(400, 400, 0)}}}
	if body != nil {
		components = append(components, engine.ComponentSpec{Name: "Body", Class: ColliderClass, Values: body})
	}
	class := engine.MustClass(engine.ClassSpec{Name: "Bouncer", Parent: engine.ActorClass, Components: components})
	for range count {
		_, err := s.world.Spawn(engine.ActorSpec{Class: class, Values: values{
			"Location": vec(random.Float64()*400, random.Float64()*400, 0), "Rotation": geom.Rotator{Yaw: random.Float64() * 360},
		}})
		s.must(err)
	}
	s.step(200)
}

var bouncerBodies = []struct {
	name string
	body values
}{
	{"NoCollider", nil},
	{"PassingEachOther", values{"Channel": "Ball", "Responses": map[string]any{"Ball": "Ignore"}}},
	{"BlockingEachOther", values{}},
}

func TestProjectilesFlyWithoutAllocating(t *testing.T) {
	for _, kind := range bouncerBodies {
		s := newScene(t)
		bouncers(s, 200, kind.body)
		if allocations := testing.AllocsPerRun(100, func() { s.step(1) }); allocations > 0 {
			t.Errorf("%s: %v allocations a frame", kind.name, allocations)
		}
	}
}

func BenchmarkProjectiles(b *testing.B) {
	const count = 2000
	for _, kind := range bouncerBodies {
		b.Run(kind.name, func(b *testing.B) {
			s := newScene(b)
			bouncers(s, count, kind.body)
			b.ReportAllocs()
			for b.Loop() {
				s.step(1)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/count, "ns/actor")
		})
	}
}
