package physics

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics/internal/walk"
	"github.com/gamehost/gamehost/runtime/schema"
)

// wire is the least net driver that prediction needs, so that a test can be a client that cheats.
// The specs run the same code over the real protocol.
type wire struct {
	engine.NetDriver
	random        *rand.Rand
	latency, loss float64
	now           float64
	inFlight      []delivery
	peer          *CharacterMovement
	// riders share the packet of the next call.
	riders []func()
}

type delivery struct {
	at     float64
	arrive func()
}

func (w *wire) send(arrive func()) {
	if w.random.Float64() >= w.loss {
		w.inFlight = append(w.inFlight, delivery{w.now + w.latency, arrive})
	}
}

func (w *wire) deliver() {
	for w.now += frame; len(w.inFlight) > 0 && w.inFlight[0].at <= w.now; w.inFlight = w.inFlight[1:] {
		w.inFlight[0].arrive()
	}
}

func (w *wire) SendRPC(_ *engine.Object, rpc *schema.RPC, args []schema.Value) {
	riders := w.riders
	w.riders = nil
	w.send(func() {
		for _, arrive := range riders {
			arrive()
		}
		w.peer.RunRPC(rpc, args)
	})
}

func (*wire) Receive(float64)                     {}
func (*wire) Send()                               {}
func (*wire) WorldChanged(*engine.World)          {}
func (*wire) Added(*engine.Object)                {}
func (*wire) Removed(*engine.Object)              {}
func (*wire) Changed(*engine.Object)              {}
func (*wire) Notice(*engine.Actor, engine.Notice) {}
func (*wire) InterpolationDelay() float64         { return 0.1 }

type player struct {
	engine.Actor
	link
}

type link struct {
	engine.Connection
	roundTrip float64
}

func (l *link) RoundTrip() float64 { return l.roundTrip }

func (p *player) Connection() engine.Connection { return &p.link }
func (p *player) IsLocal() bool                 { return p.Engine().NetMode() == engine.Client }
func (p *player) ViewTarget() *engine.Actor     { return nil }
func (p *player) ViewerTeam() int               { return 0 }

var playerClass = engine.MustClass(engine.ClassSpec{Name: "Player", Parent: engine.ActorClass, New: func() engine.Instance { return new(player) }})

type match struct {
	server, client *scene
	real, proxy    *CharacterMovement
	up, down       *wire
}

func newMatch(t *testing.T, seed uint64, latency, loss float64) *match {
	random := rand.New(rand.NewPCG(seed, 1))
	m := &match{
		server: newSceneAs(t, engine.DedicatedServer), client: newSceneAs(t, engine.Client),
		up: &wire{random: random, latency: latency, loss: loss}, down: &wire{random: random, latency: latency, loss: loss},
	}
	m.server.engine.SetNetDriver(m.down)
	m.client.engine.SetNetDriver(m.up)
	class := engine.MustClass(engine.ClassSpec{Name: "Hero", Parent: engine.ActorClass, Components: []engine.ComponentSpec{
		{Name: "Body", Class: ColliderClass, Values: capsule}, {Name: "Movement", Class: CharacterMovementClass},
	}})
	hero := m.server.spawn(class, "", geom.Vector{})
	hero.Store(engine.ActorOwner, m.server.spawn(playerClass, "", geom.Vector{}))
	hero.SetAutonomous(true)
	proxy, err := m.client.world.SpawnReplica(engine.ActorSpec{Class: class}, engine.AutonomousProxy)
	m.client.must(err)
	proxy.Store(engine.ActorOwner, m.client.spawn(playerClass, "", geom.Vector{}))
	proxy.FinishReplica()
	m.real, _ = engine.As[*CharacterMovement](hero.Component("Movement"))
	m.proxy, _ = engine.As[*CharacterMovement](proxy.Component("Movement"))
	m.up.peer = m.real
	return m
}

// play runs frames of the server, in each of which the client runs some of its own.
func (m *match) play(direction geom.Vector, frames, clientFrames int, clientSeconds float64) {
	for range frames {
		m.down.deliver()
		for range clientFrames {
			m.proxy.AddMovementInput(direction)
			m.client.engine.Step(clientSeconds)
		}
		m.up.deliver()
		m.server.step(1)
		sent := map[*schema.Property]schema.Value{}
		for _, p := range m.real.Layout().Properties {
			if p.Replicate != schema.NotReplicated {
				sent[p] = m.real.Read(p)
			}
		}
		m.down.send(func() {
			for p, v := range sent {
				m.client.must(m.proxy.Write(p, v))
			}
		})
	}
}

func (m *match) hold(direction geom.Vector, frames int) { m.play(direction, frames, 1, frame) }

func (m *match) expectAgreement() {
	m.server.Helper()
	if m.hold(geom.Vector{}, 60); m.proxy.state() != m.real.state() {
		m.server.Errorf("the client has %+v, the server %+v", m.proxy.state(), m.real.state())
	}
}

func TestAPredictedPawnAnswersAtOnceAndIsNeverCorrectedWithoutCause(t *testing.T) {
	for seed := range uint64(10) {
		m, alone, d := newMatch(t, seed, 0.15, 0.05), newScene(t), dice{rand.New(rand.NewPCG(seed, 2))}
		for _, s := range []*scene{m.server, m.client, alone} {
			s.wall(vec(3, 0, 0), vec(1, 6, 4))
			s.wall(vec(-3, 0, -1), vec(3, 6, 0.4))
		}
		twin := alone.character(geom.Vector{}, capsule, nil)
		m.hold(geom.Vector{}, 15)
		for turn := range 20 {
			direction := pack(walk.Intent{Direction: vec(float64(d.IntN(3)-1), 0, 0)}).intent().Direction
			if turn%2 == 1 {
				direction.X, direction.Y = 0, direction.X
				m.proxy.Jump()
				twin.Jump()
			}
			for range 15 {
				m.hold(direction, 1)
				m.client.near("the predicted pawn", m.proxy.Owner().Location(), alone.hold(twin, direction, 1), 1e-9)
			}
		}
		if m.expectAgreement(); t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

func TestWhatTheServerDoesToAPawnReachesItsClient(t *testing.T) {
	for name, change := range map[string]struct {
		act   func(*match) error
		wantY float64
	}{
		"teleport":     {func(m *match) error { return m.real.Owner().SetLocation(vec(0, 50, 0)) }, 50 + 7.1},
		"speed":        {func(m *match) error { return m.real.Set("Speed", 0) }, 4.9},
		"impulse":      {func(m *match) error { return m.real.AddImpulse(vec(0, 30, 0)) }, 12 + 7},
		"hidden wall":  {func(m *match) error { m.server.wall(vec(0, 8, 0), vec(9, 1, 4)); return nil }, 7.1},
		"switched off": {func(m *match) error { m.real.Unregister(); return nil }, 4.7},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMatch(t, 1, 0.15, 0.05)
			m.hold(geom.Vector{}, 15)
			m.hold(vec(0, 1, 0), 30)
			m.server.must(change.act(m))
			m.hold(vec(0, 1, 0), 30)
			m.hold(geom.Vector{}, 60)
			m.client.near("the client's pawn", m.proxy.Owner().Location(), m.real.Owner().Location(), 1e-9)
			m.client.near("the server's pawn", m.real.Owner().Location(), vec(0, change.wantY, 0), 0.6)
		})
	}
}

func TestNoClockOfAClientGainsItSpeed(t *testing.T) {
	const frames, honest = 150, 6 * 150 * frame
	for name, clock := range map[string]struct {
		frames  int
		seconds float64
	}{"honest": {1, frame}, "120 Hz": {4, frame / 4}, "five times the frames": {5, frame}, "long frames": {1, 10}, "both": {50, 1}} {
		m := newMatch(t, 1, 0, 0)
		m.play(vec(5, 0, 0), frames, clock.frames, clock.seconds)
		if x := m.real.Owner().Location().X; x > honest+1e-9 || x < honest-0.5 {
			t.Errorf("%s: it went %v m in the time for %v", name, x, honest)
		}
	}
}

func TestAClientCannotSaveUpTime(t *testing.T) {
	m := newMatch(t, 1, 0, 0)
	m.hold(geom.Vector{}, 5)
	for _, silence := range []int{3, 7, 8, 9, 90} {
		m.play(geom.Vector{}, silence, 0, 0)
		from := m.real.Owner().Location()
		m.play(vec(1, 0, 0), 1, 60, frame)
		if went := m.real.Owner().Location().Distance(from); went > 6*(min(0.25+frame, float64(silence)*frame)+frame)+1e-9 {
			t.Errorf("after %d silent frames it went %v m in one", silence, went)
		}
	}
}

func TestTheServerMovesThePawnOfASilentClient(t *testing.T) {
	m := newMatch(t, 1, 0.05, 0)
	m.hold(geom.Vector{}, 15)
	m.proxy.Jump()
	if m.hold(geom.Vector{}, 8); m.real.IsOnGround() {
		t.Fatal("it did not jump")
	}
	m.up.loss = 1
	if m.hold(geom.Vector{}, 30); !m.real.IsOnGround() {
		t.Errorf("it hangs at %v", m.real.Owner().Location())
	}
	m.up.loss = 0
	m.hold(vec(1, 0, 0), 30)
	m.expectAgreement()
	m.server.near("the pawn", m.real.Owner().Location(), vec(6, 0, 0), 0.01)
}

func TestEveryMoveIsHarmless(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 10_000 {
		m := move(random.Uint64N(1 << moveBits))
		if in := m.intent(); in.Direction.Length() > 1+1e-12 || in.Seconds > 0.1 || math.Abs(in.Yaw) > 180 {
			t.Fatalf("%x means %+v", m, in)
		}
	}
}

func TestARewoundRayMeetsAPawnWhereTheShooterSawIt(t *testing.T) {
	m := newMatch(t, 1, 0, 0)
	s, shooter := m.server, m.real.Owner()
	runner := s.character(vec(10, 0, 0), capsule, values{"Acceleration": 1e6})
	seen := func(roundTrip float64, rewindFor *engine.Actor) (ys []int) {
		shooter.OwningViewer().(*player).roundTrip = roundTrip
		for y := range 60 {
			if _, hit := s.Raycast(vec(5, float64(y), 0), vec(15, float64(y), 0), Filter{RewindFor: rewindFor}); hit {
				ys = append(ys, y)
			}
		}
		return ys
	}
	expect := func(what string, got []int, want ...int) {
		t.Helper()
		if !slices.Equal(got, want) {
			t.Errorf("%s: met at %v, want %v", what, got, want)
		}
	}
	s.step(60)
	s.hold(runner, vec(0, 1, 0), 5)
	expect("just after it set off", seen(0.25, shooter), 0)
	s.hold(runner, vec(0, 1, 0), 55)
	expect("not rewound", seen(0.25, nil), 12)
	expect("a third of a second ago", seen(0.2, shooter), 10)
	expect("at the cap", seen(5, shooter), 9)
	s.must(runner.Owner().SetLocation(vec(10, 50, 0)))
	s.step(4)
	expect("before the news of a teleport", seen(4*frame, shooter), 11)
	expect("about when it came", seen(1.5*frame, shooter), 12, 50)
	expect("as soon as it has come", seen(0, shooter), 50)
	s.step(30)
	expect("long after", seen(0.25, shooter), 50)
}
