package destruction

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics"
	"github.com/gamehost/gamehost/runtime/schema"
)

type failer interface {
	Helper()
	Fatal(...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newWorld(mode engine.NetMode) *engine.World {
	w := engine.New(engine.Config{NetMode: mode}).NewWorld()
	w.BeginPlay()
	return w
}

func spawn(t failer, w *engine.World, values engine.Values) *Collection {
	a, err := w.Spawn(engine.ActorSpec{Class: GeometryCollectionClass, Values: values})
	must(t, err)
	c, _ := engine.As[*Collection](a)
	return c
}

// proxy stands in for the net driver: it gives a client's copy the server's state.
func proxy(t failer, of *Collection, values engine.Values) (c *Collection, update func()) {
	a, err := newWorld(engine.Client).SpawnReplica(engine.ActorSpec{Class: GeometryCollectionClass, Values: values}, engine.SimulatedProxy)
	must(t, err)
	update = func() {
		must(t, a.Write(stateSlot, of.Read(stateSlot)))
		a.NotifyReplicated(stateSlot, schema.Value{})
	}
	update()
	a.FinishReplica()
	c, _ = engine.As[*Collection](a)
	return c, update
}

func step(c *Collection, seconds float64) {
	for range int(seconds * 30) {
		c.Engine().Step(1.0 / 30)
	}
}

func anyValues(t *rapid.T) engine.Values {
	return engine.Values{
		"Size": geom.Vector{X: 4, Y: 1, Z: 3}, "Rotation": geom.Rotator{Yaw: rapid.Float64Range(0, 360).Draw(t, "yaw")},
		"Fracture": rapid.SampledFrom([]string{"Voronoi", "Uniform"}).Draw(t, "fracture"),
		"Pieces":   rapid.IntRange(1, 40).Draw(t, "pieces"), "Seed": rapid.IntRange(0, 99).Draw(t, "seed"),
		"Anchor":           rapid.SampledFrom([]string{"Bottom", "Top", "Ends", "None"}).Draw(t, "anchor"),
		"DamageThresholds": []any{30, 60, 90}[:rapid.IntRange(0, 3).Draw(t, "levels")],
		"DebrisCollides":   rapid.Bool().Draw(t, "collides"), "DebrisLifeSpan": rapid.IntRange(0, 1).Draw(t, "life"),
		"StrainPropagation": rapid.Float64Range(0, 1).Draw(t, "propagation"),
	}
}

func anyField(t *rapid.T) Field {
	near := rapid.Float64Range(-2, 2)
	f := Field{
		Kind: FieldKind(rapid.SampledFrom([]int{0, 0, 0, 1, 2}).Draw(t, "kind")), Radius: rapid.Float64Range(0, 1.5).Draw(t, "radius"),
		Location: geom.Vector{X: near.Draw(t, "x"), Y: near.Draw(t, "y"), Z: near.Draw(t, "z")}, Unbreakable: rapid.Bool().Draw(t, "unbreakable"),
	}
	f.Magnitude = float64(rapid.IntRange(0, 15).Draw(t, "magnitude"))
	if f.Kind == Strain {
		f.Magnitude *= 10
	}
	return f
}

func samePieces(a, b *Collection) bool {
	return slices.EqualFunc(a.Pieces(), b.Pieces(), func(p, q Piece) bool { return p.State == q.State && p.Location.Distance(q.Location) < 1e-9 })
}

func blocksAt(c *Collection, local geom.Vector) bool {
	return len(physics.SpaceOf(c.World()).Overlap(physics.Shape{Radius: 1e-4}, c.toWorld(local), physics.Filter{})) > 0
}

func checkSupportAndCollision(t *rapid.T, c *Collection) {
	var held []int
	for i := range c.fates {
		if c.fates[i] == standing && c.isSupport(i) {
			held = append(held, i)
		}
		if c.fates[i] != standing && c.damage.isUnbreakable[i] {
			t.Fatalf("the unbreakable piece %d is loose", i)
		}
	}
	for next := 0; next < len(held); next++ {
		for _, other := range c.shape.Pieces[held[next]].Neighbours {
			if c.fates[other] == standing && !slices.Contains(held, other) {
				held = append(held, other)
			}
		}
	}
	for i, f := range c.fates {
		if f == standing && !slices.Contains(held, i) {
			t.Fatalf("piece %d floats", i)
		}
		center, debrisCollides := c.shape.Pieces[i].Boxes[0].Center, c.Read(collidesSlot).Bool()
		if got, want := blocksAt(c, center.Add(f.offset())), f == standing || f.isLoose() && debrisCollides; want && !got {
			t.Fatalf("piece %d does not block", i)
		}
		if f != standing && !debrisCollides && blocksAt(c, center) {
			t.Fatalf("the hole of piece %d blocks", i)
		}
	}
}

func TestAnyCollapseIsSoundAndTheSameEverywhere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := anyValues(t)
		c := spawn(t, newWorld(engine.Standalone), values)
		client, update := proxy(t, c, values)
		must(t, c.StartRecording())
		for _, f := range rapid.SliceOfN(rapid.Custom(anyField), 1, 12).Draw(t, "fields") {
			must(t, c.ApplyField(f))
			step(c, 0.2)
			if rapid.Bool().Draw(t, "delivered") {
				update()
			}
			step(client, 0.2)
		}
		cache, err := c.StopRecording()
		must(t, err)
		step(c, 10)
		update()
		step(client, 10)
		checkSupportAndCollision(t, c)
		late, _ := proxy(t, c, values)
		replay := spawn(t, newWorld(engine.Standalone), values)
		must(t, replay.PlayCache(cache, 1))
		step(replay, 13)
		for name, other := range map[string]*Collection{"the client": client, "the late joiner": late, "the replay": replay} {
			if !samePieces(c, other) {
				t.Fatalf("%s has %v, and the server %v", name, other.fates, c.fates)
			}
			if counts := other.Engine().Counts(); counts.Timers+other.Engine().FaultCount()+c.Engine().Counts().Timers != 0 {
				t.Fatalf("%s or the server is not idle: %+v", name, counts)
			}
		}
	})
}

func TestAClientSurvivesAnyState(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		server := spawn(t, newWorld(engine.Standalone), nil)
		client, update := proxy(t, server, nil)
		number := rapid.OneOf(rapid.IntRange(-3, 20), rapid.IntRange(-schema.MaxInt, schema.MaxInt))
		var entries []schema.Entry
		for range rapid.IntRange(0, 8).Draw(t, "entries") {
			entries = append(entries, schema.Entry{Key: schema.Int(number.Draw(t, "key")), Value: schema.Int(number.Draw(t, "value"))})
		}
		server.Store(stateSlot, schema.Map(entries...))
		update()
		step(client, 0.1)
		for _, piece := range client.Pieces() {
			if !piece.Location.IsFinite() {
				t.Fatalf("got %+v", piece)
			}
		}
	})
}

func TestAViewportGetsABoxAndThenPolygons(t *testing.T) {
	c := spawn(t, newWorld(engine.Standalone), engine.Values{"Fracture": "Uniform", "Pieces": 8, "Location": geom.Vector{X: 10}})
	if views := display.VisualsOf(&c.Actor); len(views) != 1 || views[0].Shape != "Box" || c.shape != nil {
		t.Fatalf("got %+v; fractured: %t", views, c.shape != nil)
	}
	must(t, c.ApplyField(Field{Location: geom.Vector{X: 10.5, Y: 0.5, Z: 0.5}, Magnitude: 100}))
	step(c, 6)
	views := display.VisualsOf(&c.Actor)
	if len(views) != 7 {
		t.Fatalf("got %+v", views)
	}
	for _, view := range views {
		if view.Shape != "Polygon" || len(view.Points) != 4 || math.Abs(view.Points[0].Distance(view.Location)-math.Sqrt(0.5)) > 1e-4 {
			t.Errorf("got %+v", view)
		}
	}
}

// Games keep caches, so this one must play in every release.
func TestAStoredCachePlays(t *testing.T) {
	const cache = "cache1:UlCiKMvGi40GAAD0AwEHAYn4AQ"
	c := spawn(t, newWorld(engine.Standalone), engine.Values{"Fracture": "Uniform", "Pieces": 8, "DebrisLifeSpan": 0})
	for _, bad := range []string{"", cache[:len(cache)-2], strings.Replace(cache, "1:", "2:", 1), cache + "AAAA"} {
		if c.PlayCache(bad, 1) == nil {
			t.Errorf("%q plays", bad)
		}
	}
	must(t, c.PlayCache(cache, 1))
	step(c, 2)
	if !slices.ContainsFunc(c.Pieces(), func(p Piece) bool { return p.State == "Resting" && p.Location == geom.Vector{X: 0.5, Y: 0.5, Z: -0.5} }) || c.Integrity() != 0.875 {
		t.Errorf("got %+v", c.Pieces())
	}
}

func BenchmarkFrameWithAThousandSettledCollections(b *testing.B) {
	w := newWorld(engine.Standalone)
	var c *Collection
	for i := range 1000 {
		c = spawn(b, w, engine.Values{"Location": geom.Vector{X: float64(3 * i)}})
		must(b, c.ApplyField(Field{Location: c.Location(), Magnitude: float64(i % 2 * 100)}))
	}
	step(c, 6)
	for b.Loop() {
		w.Engine().Step(1.0 / 30)
	}
}

func BenchmarkBreakAndRepair(b *testing.B) {
	c := spawn(b, newWorld(engine.Standalone), engine.Values{"Pieces": 64})
	for b.Loop() {
		must(b, c.ApplyField(Field{Radius: 0.5, Magnitude: 100}))
		must(b, c.Repair())
	}
}
