package server

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/net/replication/internal/client"
	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

const tick = 1.0 / 30

var (
	boolType   = &schema.Type{Kind: schema.KindBool}
	intType    = &schema.Type{Kind: schema.KindInt}
	stringType = &schema.Type{Kind: schema.KindString}
	refType    = &schema.Type{Kind: schema.KindRef}
	badNetwork = transport.Conditions{Latency: 100 * time.Millisecond, Jitter: 80 * time.Millisecond, Loss: 0.25, Duplicate: 0.25}
)

func listOf(t *schema.Type) *schema.Type { return &schema.Type{Kind: schema.KindList, Of: t} }

func public(name string, t *schema.Type) schema.Property {
	return schema.Property{Name: name, Type: t, Replicate: schema.All}
}

func at(x float64) geom.Vector { return geom.Vector{X: x} }

// controller is the least that a Viewer can be.
type controller struct {
	engine.Actor
	player *player
}

var controllerClass = engine.MustClass(engine.ClassSpec{
	Name: "Controller", Parent: engine.ActorClass, New: func() engine.Instance { return new(controller) },
	Values:     engine.Values{"OnlyRelevantToOwner": true, "ReplicateMovement": false},
	Properties: []schema.Property{public("Pawn", refType)},
})

func (c *controller) IsLocal() bool   { return c.player == nil }
func (c *controller) ViewerTeam() int { return c.Team() }

func (c *controller) Connection() engine.Connection {
	if c.player == nil {
		return nil
	}
	return c.player.connection
}

func (c *controller) ViewTarget() *engine.Actor {
	pawn, _ := engine.As[*engine.Actor](c.Get("Pawn").Ref())
	if pawn == nil {
		return &c.Actor
	}
	return pawn
}

type player struct {
	name       string
	controller *controller
	connection engine.Connection
	leaves     int
}

func (p *player) Viewer() engine.Viewer {
	if p.controller == nil || !p.controller.IsValid() {
		return nil
	}
	return p.controller
}

func (p *player) SetConnection(c engine.Connection) { p.connection = c }

func (p *player) Leave() {
	p.leaves++
	p.controller.End(engine.Destroyed)
}

// declare gives the classes of one version of a game, for one machine. A missing Parent is Actor.
type declare func(m *machine, version int) []engine.ClassSpec

func only(specs ...engine.ClassSpec) declare {
	return func(*machine, int) []engine.ClassSpec { return specs }
}

// machine is an engine with classes of its own, which can reload.
type machine struct {
	*engine.Engine
	match   *match
	classes map[string]*engine.Class
	version int
	said    []string
	logged  []string
}

type logSink struct {
	slog.Handler
	machine *machine
}

func (s logSink) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }
func (s logSink) WithAttrs([]slog.Attr) slog.Handler               { return s }

func (s logSink) Handle(_ context.Context, r slog.Record) error {
	line := r.Level.String() + " " + r.Message
	r.Attrs(func(a slog.Attr) bool {
		line += " " + a.String()
		return true
	})
	s.machine.logged = append(s.machine.logged, line)
	return nil
}

func (g *match) newMachine(mode engine.NetMode) *machine {
	m := &machine{match: g, classes: map[string]*engine.Class{"Controller": controllerClass, "Actor": engine.ActorClass}}
	m.Engine = engine.New(engine.Config{NetMode: mode, Log: slog.New(logSink{slog.DiscardHandler, m})})
	m.Root().Script = m
	return m
}

func machineOf(o engine.Instance) *machine { return o.Base().Engine().Root().Script.(*machine) }

func (m *machine) load(version int) {
	m.version = version
	for _, spec := range m.match.declare(m, version) {
		if spec.Parent == nil {
			spec.Parent = engine.ActorClass
		}
		if class := m.classes[spec.Name]; class == nil {
			m.classes[spec.Name] = engine.MustClass(spec)
		} else if _, err := class.Redefine(spec); err != nil {
			panic(err)
		}
	}
	m.Migrate()
}

// class declares a class that a later one of the same version refers to.
func (m *machine) class(spec engine.ClassSpec) *engine.Class {
	if m.classes[spec.Name] == nil {
		m.classes[spec.Name] = engine.MustClass(spec)
	} else if _, err := m.classes[spec.Name].Redefine(spec); err != nil {
		panic(err)
	}
	return m.classes[spec.Name]
}

func (m *machine) actors(class string) []*engine.Actor {
	if m.World() == nil || m.classes[class] == nil {
		return nil
	}
	return m.World().Actors(m.classes[class])
}

func (m *machine) first(class string) *engine.Actor {
	if actors := m.actors(class); len(actors) > 0 {
		return actors[0]
	}
	return nil
}

func (m *machine) say(format string, args ...any) {
	m.said = append(m.said, fmt.Sprintf(format, args...))
}

// output returns what was said since the last call.
func (m *machine) output() string {
	said := strings.Join(m.said, ", ")
	m.said = nil
	return said
}

// saying makes methods that say their name and their arguments.
func saying(names ...string) map[string]engine.Method {
	methods := map[string]engine.Method{}
	for _, name := range names {
		methods[name] = engine.Func(func(o *engine.Object, args []any) (any, error) {
			words := []string{name}
			for _, arg := range args {
				words = append(words, show(engine.ValueOf(arg)))
			}
			machineOf(o).say("%s", strings.Join(words, " "))
			return nil, nil
		})
	}
	return methods
}

// show writes a value so that it reads the same on every machine.
func show(v schema.Value) string {
	c := v.Collection()
	switch {
	case v.Ref() != nil:
		return "@" + v.Ref().Name()
	case v.Kind() == schema.KindString:
		return v.Text()
	case c == nil:
		return v.String()
	}
	items := make([]string, c.Len())
	for i := range items {
		if items[i] = show(c.At(i)); c.Kind() != schema.KindList {
			items[i] = show(c.KeyAt(i)) + "=" + items[i]
		}
	}
	return "{" + strings.Join(items, " ") + "}"
}

// guest is a client with its machine.
type guest struct {
	*machine
	driver *client.Client
	conn   *session.Conn
	player *player
	name   string
	// now is the client's time.
	now float64
	// A load of scripts takes loadFrames, and fails with failure if that is set.
	loadFrames, loads, levels int
	failure                   error
	finishLoad                func()
	loadEndsIn                int
}

func (c *guest) UseScripts(files *gamefiles.Files, done func(error)) {
	source, _ := files.Read("scripts/game.lua")
	var version int
	_, _ = fmt.Sscanf(string(source), "return %d", &version)
	c.loads++
	c.loadEndsIn, c.finishLoad = c.loadFrames, func() {
		if c.failure == nil {
			c.load(version)
		}
		done(c.failure)
	}
}

func (c *guest) OpenLevel(name string) error {
	c.levels++
	return c.match.build(c.machine, name)
}

func (c *guest) Class(id string) (*engine.Class, error) {
	if c.classes[id] == nil {
		return nil, fmt.Errorf("there is no class %s", id)
	}
	return c.classes[id], nil
}

func (c *guest) step() {
	if finish := c.finishLoad; finish != nil {
		if c.loadEndsIn--; c.loadEndsIn < 0 {
			c.finishLoad = nil
			finish()
		}
	}
	c.now += tick
	c.Step(tick)
}

// match is a server and its clients on a simulated network.
type match struct {
	*machine
	t       testing.TB
	sim     *transport.Sim
	server  *Server
	declare declare
	frames  int
	guests  []*guest
	players []*player
	level   string
	// These are optional.
	placed    func(*machine) []engine.ActorSpec
	refuse    func(endpoint.Request) string
	postLogin func(*player)
	// expectsErrors lets machines log errors without failing the test.
	expectsErrors bool
	// forgetful keeps new clients from recording what they receive.
	forgetful bool
}

func newMatch(t testing.TB, seed uint64, config Config, declare declare) *match {
	g := &match{t: t, sim: transport.NewSim(seed, session.ServerConfig{}), declare: declare}
	g.machine = g.newMachine(engine.DedicatedServer)
	g.server = New(g.Engine, g, config)
	g.SetNetDriver(g.server)
	g.reload(1)
	g.travel("first")
	return g
}

// eachDriver runs a test under the graph and under the generic driver.
func eachDriver(t *testing.T, config Config, declare declare, test func(t *testing.T, g *match)) {
	t.Helper()
	for _, name := range []string{"graph", "generic"} {
		t.Run(name, func(t *testing.T) {
			config.Generic = name == "generic"
			test(t, start(t, config, declare))
		})
	}
}

func start(t testing.TB, config Config, declare declare) *match {
	g := newMatch(t, 1, config, declare)
	t.Cleanup(g.checkLogs)
	return g
}

func (g *match) checkLogs() {
	g.t.Helper()
	lines := g.logged
	for _, c := range g.guests {
		lines = append(slices.Clip(lines), c.logged...)
	}
	for _, line := range lines {
		if strings.HasPrefix(line, "ERROR") && !g.expectsErrors {
			g.t.Errorf("logged: %s", line)
		}
	}
}

func (g *match) reload(version int) {
	g.load(version)
	files, err := gamefiles.New(map[string][]byte{
		"scripts/game.lua":          fmt.Appendf(nil, "return %d -- OPEN-SCRIPT", version),
		"scripts/server/secret.lua": fmt.Appendf(nil, "return %d -- MARKER-SCRIPT", version),
	})
	if err != nil {
		g.t.Fatal(err)
	}
	g.server.SetScripts(files)
}

func (g *match) build(m *machine, level string) error {
	if level == "broken" && m != g.machine {
		return fmt.Errorf("no such level")
	}
	w := m.NewWorld()
	if g.placed != nil {
		if _, err := w.Place(g.placed(m)); err != nil {
			return err
		}
	}
	w.BeginPlay()
	return nil
}

func (g *match) travel(level string) {
	g.level = level
	if err := g.build(g.machine, level); err != nil {
		g.t.Fatal(err)
	}
	for _, p := range g.players {
		if p.leaves == 0 {
			g.logIn(p)
		}
	}
}

func (g *match) Level() string { return g.level }

func (g *match) Join(connection engine.Connection, request endpoint.Request) (Player, string) {
	if g.refuse != nil && g.refuse(request) != "" {
		return nil, g.refuse(request)
	}
	p := &player{name: request.Name, connection: connection}
	g.players = append(g.players, p)
	for _, c := range g.guests {
		if c.name == p.name {
			c.player = p
		}
	}
	g.logIn(p)
	return p, ""
}

func (g *match) logIn(p *player) {
	p.controller = g.spawnNamed("Controller", p.name, nil).Self().(*controller)
	p.controller.player = p
	p.controller.SetAutonomous(true)
	if g.postLogin != nil {
		g.postLogin(p)
	}
}

func (g *match) spawn(class string, values engine.Values) *engine.Actor {
	g.t.Helper()
	return g.spawnNamed(class, "", values)
}

func (g *match) spawnNamed(class, name string, values engine.Values) *engine.Actor {
	a, err := g.World().Spawn(engine.ActorSpec{Class: g.classes[class], Name: name, Values: values})
	g.must(err)
	return a
}

func (g *match) must(err error) {
	if err != nil {
		g.t.Helper()
		g.t.Fatal(err)
	}
}

func (g *match) set(o engine.Instance, name string, value any) {
	if err := o.Base().Set(name, value); err != nil {
		g.t.Helper()
		g.t.Fatal(err)
	}
}

func (g *match) call(o engine.Instance, name string, args ...any) {
	if _, err := engine.Named(name).Call(o, args); err != nil {
		g.t.Helper()
		g.t.Fatal(err)
	}
}

func (g *match) dial(request endpoint.Request) *session.Conn {
	hello, err := request.Encode()
	g.must(err)
	return g.sim.Dial(session.ClientConfig{Hello: hello})
}

// connect starts a client, and does not wait for it.
func (g *match) connect() *guest {
	c := &guest{machine: g.newMachine(engine.Client), name: fmt.Sprintf("P%d", len(g.guests)+1)}
	c.conn = g.dial(endpoint.Request{Name: c.name})
	c.driver = client.New(c.Engine, c, c.conn, client.Config{Record: !g.forgetful})
	c.SetNetDriver(c.driver)
	g.guests = append(g.guests, c)
	return c
}

func (g *match) join() *guest {
	g.t.Helper()
	c := g.connect()
	g.catchUp(c)
	return c
}

func (g *match) catchUp(c *guest) {
	g.t.Helper()
	g.until(c.name+" catches up", 60, func() bool { return c.player != nil && g.server.IsCaughtUp(c.player.connection) })
}

func (g *match) resume(c *guest) {
	c.conn = g.dial(endpoint.Request{Name: c.name, Token: c.driver.Token()})
	c.driver.Resume(c.conn)
}

func (g *match) stepServer() {
	g.frames++
	g.sim.Step(endpoint.Duration(float64(g.frames) * tick))
	for conn := g.sim.Accept(); conn != nil; conn = g.sim.Accept() {
		request, err := endpoint.DecodeRequest(conn.Hello())
		g.must(err)
		g.server.Add(conn, request)
	}
	g.Step(tick)
}

func (g *match) step() {
	g.stepServer()
	for _, c := range g.guests {
		c.step()
	}
}

func (g *match) run(seconds float64) {
	for range int(seconds/tick + 0.5) {
		g.step()
	}
}

func (g *match) until(what string, seconds float64, done func() bool) {
	g.t.Helper()
	for limit := g.frames + int(seconds/tick); !done(); g.step() {
		if g.frames > limit {
			g.t.Fatalf("not within %g s: %s", seconds, what)
		}
	}
}

// sentDuring returns the bytes that the server sends while f runs.
func (g *match) sentDuring(f func()) int {
	before := g.server.Stats().BytesSent
	f()
	return int(g.server.Stats().BytesSent - before)
}

func want[T comparable](t testing.TB, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Fatalf("%s = %v, want %v", what, got, wanted)
	}
}

func wantContains(t testing.TB, what, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) {
		t.Fatalf("%s = %q, want it to have %q", what, got, part)
	}
}

// values shows some properties of an actor, or "absent".
func values(a *engine.Actor, names ...string) string {
	if a == nil {
		return "absent"
	}
	shown := make([]string, len(names))
	for i, name := range names {
		shown[i] = show(a.Get(name))
	}
	return strings.Join(shown, " ")
}
