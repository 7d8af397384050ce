package physics

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
)

// diary holds what the actors of its class hear, as "+self other" and "-self other".
type diary struct {
	*scene
	class   *engine.Class
	lines   []string
	onBegin func(self, other *engine.Actor)
}

func newDiary(t *testing.T) *diary {
	d := &diary{scene: newScene(t)}
	hear := func(sign string) engine.Method {
		return engine.Func(func(self *engine.Actor, args []any) (any, error) {
			other := args[0].(*engine.Actor)
			if d.lines = append(d.lines, sign+self.Name()+" "+other.Name()); !other.IsValid() {
				t.Errorf("%s heard of %s after its end", self.Name(), other.Name())
			}
			if sign == "+" && d.onBegin != nil {
				d.onBegin(self, other)
			}
			return nil, nil
		})
	}
	d.class = engine.MustClass(engine.ClassSpec{Name: "Listener", Parent: engine.ActorClass,
		Methods: map[string]engine.Method{beginOverlap: hear("+"), endOverlap: hear("-")}})
	return d
}

func (d *diary) ball(name string, x float64, response string) *Collider {
	return add[*Collider](d.scene, d.spawn(d.class, name, vec(x, 0, 0)), ColliderClass, values{"Response": response})
}

func (d *diary) expect(want ...string) {
	d.Helper()
	if !slices.Equal(d.lines, want) {
		d.Errorf("heard %q, want %q", d.lines, want)
	}
	d.lines = nil
}

func TestEveryWayOfLeavingEndsAnOverlap(t *testing.T) {
	for name, leave := range map[string]func(*diary, *Collider){
		"moving":        func(d *diary, c *Collider) { d.must(c.Owner().SetLocation(vec(9, 0, 0))); d.step(1) },
		"collision off": func(d *diary, c *Collider) { d.must(c.Owner().Set("CollisionEnabled", false)); d.step(1) },
		"ignoring":      func(d *diary, c *Collider) { d.must(c.Set("Response", "Ignore")); d.step(1) },
		"shrinking":     func(d *diary, c *Collider) { d.must(c.Set("Radius", 0.1)); d.step(1) },
		"unregistering": func(_ *diary, c *Collider) { c.Unregister() },
		"its end":       func(d *diary, c *Collider) { d.must(c.Destroy()) },
		"its actor's":   func(d *diary, c *Collider) { d.must(c.Owner().Destroy()) },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDiary(t)
			zone, ball := d.ball("zone", 0, "Overlap"), d.ball("ball", 0.9, "Block")
			d.ball("rock", 1.5, "Block")
			d.step(3)
			d.expect("+zone ball", "+ball zone")
			leave(d, ball)
			d.expect("-zone ball", "-ball zone")
			if d.step(3); len(zone.Overlapping()) > 0 {
				t.Error("the zone still holds something")
			}
			d.expect()
		})
	}
}

func TestAPickupThatDestroysItselfIsTakenOnce(t *testing.T) {
	d := newDiary(t)
	pickup := d.ball("pickup", 0, "Overlap")
	d.ball("first", 0.5, "Block")
	d.ball("second", -0.5, "Block")
	d.onBegin = func(self, _ *engine.Actor) {
		if self == pickup.Owner() {
			d.must(self.Destroy())
		}
	}
	d.step(2)
	d.expect("+pickup first", "+first pickup", "-pickup first", "-first pickup")
}

func TestAnActorHearsOnceOfAnotherWithTwoColliders(t *testing.T) {
	d := newDiary(t)
	ball, zone := d.ball("ball", 0, "Block"), d.ball("zone", 0, "Overlap")
	add[*Collider](d.scene, zone.Owner(), ColliderClass, values{"Response": "Overlap", "RelativeLocation": vec(3, 0, 0)})
	for _, x := range []float64{0, 3, 0, 9} {
		d.must(ball.Owner().SetLocation(vec(x, 0, 0)))
		d.step(1)
	}
	d.expect("+ball zone", "+zone ball", "-ball zone", "-zone ball")
}

// The order in which actors were moved must not show in the events, and these must add up to what overlaps.
func TestOverlapEventsAreOrderedAndComplete(t *testing.T) {
	for seed := range uint64(5) {
		var runs [2][]string
		for run := range runs {
			d, random := newDiary(t), dice{rand.New(rand.NewPCG(seed, 0))}
			var balls []*engine.Actor
			for range 30 {
				balls = append(balls, d.ball("", 0, "Overlap").Owner())
			}
			for range 40 {
				places := map[*engine.Actor]geom.Vector{}
				for range 10 {
					places[balls[random.IntN(len(balls))]] = vec(random.between(-5, 5), random.between(-2, 2), 0)
				}
				for a, place := range places {
					d.must(a.SetLocation(place))
				}
				d.step(1)
			}
			runs[run] = d.lines
			heard, want := map[string]bool{}, map[string]bool{}
			for _, line := range d.lines {
				if heard[line[1:]] == (line[0] == '+') {
					t.Fatalf("seed %d: %q came twice", seed, line)
				}
				if heard[line[1:]] = true; line[0] == '-' {
					delete(heard, line[1:])
				}
			}
			for _, a := range balls {
				for _, b := range balls {
					if a != b && a.Location().Distance(b.Location()) < 1 {
						want[a.Name()+" "+b.Name()] = true
					}
				}
			}
			if len(want) == 0 || !maps.Equal(heard, want) {
				t.Errorf("seed %d: heard of %v, want %v", seed, heard, want)
			}
		}
		if !slices.Equal(runs[0], runs[1]) {
			t.Errorf("seed %d: two runs differ", seed)
		}
	}
}

// pileUp has colliders meet at one spot, stir, and leave: half by moving, and the rest by ending, newest first.
func pileUp(s *scene, count int) {
	var pile []*Collider
	for range count {
		pile = append(pile, s.collider("", vec(0, 0, 0), values{"Response": "Overlap"}))
	}
	s.step(1)
	for _, c := range pile {
		s.must(c.Owner().SetLocation(vec(0.1, 0, 0)))
	}
	s.step(1)
	if got := len(pile[0].Overlapping()); got != count-1 {
		s.Fatalf("one of %d colliders overlaps %d", count, got)
	}
	for i, c := range pile[count/2:] {
		s.must(c.Owner().SetLocation(vec(float64(10+3*i), 0, 0)))
	}
	s.step(1)
	for _, c := range slices.Backward(pile) {
		s.must(c.Owner().Destroy())
	}
	if left := len(s.overlaps.between); left > 0 {
		s.Fatalf("%d overlaps never ended", left)
	}
}

func TestAPileOfCollidersCostsAFewStepsForEachPair(t *testing.T) {
	for _, count := range []int{30, 300} {
		s := newScene(t)
		pileUp(s, count)
		if pairs, steps := count*(count-1)/2, s.overlaps.entriesVisited; steps < pairs || steps > 10*pairs {
			t.Errorf("%d colliders make %d pairs, and took %d steps", count, pairs, steps)
		}
	}
}

func TestAZoneKeepsNoTraceOfThoseWhoPassedThrough(t *testing.T) {
	s := newScene(t)
	zone, ball := s.collider("zone", vec(0, 0, 0), values{"Response": "Overlap"}), s.collider("ball", vec(0, 0, 0), nil)
	for i := range 100 {
		s.must(ball.Owner().SetLocation(vec(float64(i%2*9), 0, 0)))
		s.step(1)
	}
	if entries := zone.contacts.with.Span(); entries > 2 {
		t.Errorf("the zone has %d entries", entries)
	}
}

func BenchmarkPileOfColliders(b *testing.B) {
	for _, count := range []int{250, 500, 1000, 2000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			for b.Loop() {
				pileUp(newScene(b), count)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*count*(count-1)/2), "ns/pair")
		})
	}
}
