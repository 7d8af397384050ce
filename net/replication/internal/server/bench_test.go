package server

import (
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// workload is actors that bounce about a square at 5 m/s. The first of them are the clients' view targets.
type workload struct {
	clients, actors, moving int
	side                    float64
	// hurt is the share of moving actors whose health changes in a frame.
	hurt float64
}

var (
	arenaWorkload = workload{clients: 64, actors: 1000, moving: 1000, side: 100, hurt: 0.05}
	worldWorkload = workload{clients: 100, actors: 50_000, moving: 2000, side: 2000}
)

type running struct {
	*match
	workload
	random   *rand.Rand
	movers   []*engine.Actor
	velocity []geom.Vector
}

func (w workload) start(t testing.TB) *running {
	unit := engine.ClassSpec{Name: "Unit", Properties: []schema.Property{public("Health", &schema.Type{Kind: schema.KindInt, Default: schema.Int(100)})}}
	r := &running{match: start(t, Config{}, only(unit)), workload: w, random: rand.New(rand.NewPCG(1, 2))}
	for i := range w.actors {
		a := r.spawn("Unit", engine.Values{"Location": geom.Vector{X: r.random.Float64() * w.side, Y: r.random.Float64() * w.side}})
		if i < w.moving {
			sin, cos := math.Sincos(r.random.Float64() * 2 * math.Pi)
			r.movers, r.velocity = append(r.movers, a), append(r.velocity, geom.Vector{X: 5 * cos, Y: 5 * sin})
		}
	}
	r.postLogin = func(p *player) { r.set(p.controller, "Pawn", r.movers[len(r.players)-1]) }
	r.forgetful = true
	for range w.clients {
		r.connect()
	}
	for range 7 * 30 { // until as many actors linger as will
		r.move()
		r.step()
	}
	return r
}

func (r *running) move() {
	health := r.classes["Unit"].Layout().Property("Health")
	for i, a := range r.movers {
		v := &r.velocity[i]
		to := a.Location().Add(v.Scale(tick))
		if to.X < 0 || to.X > r.side {
			v.X = -v.X
		}
		if to.Y < 0 || to.Y > r.side {
			v.Y = -v.Y
		}
		r.must(a.SetLocation(to))
		if r.random.Float64() < r.hurt {
			r.must(a.Write(health, schema.Int(r.random.IntN(100))))
		}
	}
}

// benchmark times the server's frame: moving the actors, replication, sessions and encryption, but no sockets.
func (w workload) benchmark(b *testing.B) {
	r := w.start(b)
	sent := r.sentDuring(func() {
		for b.Loop() {
			r.move()
			r.stepServer()
			b.StopTimer()
			for _, c := range r.guests {
				c.step()
			}
			b.StartTimer()
		}
	})
	perClient := float64(sent) / float64(b.N*w.clients)
	b.ReportMetric(perClient/tick, "B/client/s")
	if w.actors == w.moving {
		b.ReportMetric(perClient/float64(w.actors), "B/actor/tick")
	}
	r.guests = nil
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.HeapAlloc)/1e6, "live-MB")
	runtime.KeepAlive(r)
}

func BenchmarkArena(b *testing.B) { arenaWorkload.benchmark(b) }
func BenchmarkWorld(b *testing.B) { worldWorkload.benchmark(b) }

func TestSteadyMovementCostsFewBytesAndNoAllocations(t *testing.T) {
	r := workload{clients: 2, actors: 1000, moving: 1000, side: 100, hurt: 0.05}.start(t)
	var allocations uint64
	sent := r.sentDuring(func() {
		for range 30 {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			r.move()
			r.stepServer()
			runtime.ReadMemStats(&after)
			allocations += after.Mallocs - before.Mallocs
			for _, c := range r.guests {
				c.step()
			}
		}
	})
	if each := float64(sent) / (30 * 2 * 1000); each > 3.2 || allocations > 30*30 {
		t.Fatalf("%.2f bytes for each actor and frame, and %d allocations a frame", each, allocations/30)
	}
	r.run(0.5)
	for i, twin := range r.guests[0].actors("Unit") {
		if a := r.movers[i]; twin.Location().Distance(a.Location()) > 0.01 || values(twin, "Health") != values(a, "Health") {
			t.Fatalf("the client has %s, want %s", values(twin, "Location", "Health"), values(a, "Location", "Health"))
		}
	}
}
