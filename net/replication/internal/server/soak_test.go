package server

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gamehost/gamehost/net/transport"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// TestRandomGamesSettle plays random games on a bad network. REPLICATION_SEEDS sets how many, and
// REPLICATION_SEED the first. Its oracle is written from the rules, and shares no code with the drivers.
func TestRandomGamesSettle(t *testing.T) {
	first, count := numberFrom("REPLICATION_SEED", 1), numberFrom("REPLICATION_SEEDS", 30)
	var total coverage
	for seed := first; seed < first+count && !t.Failed(); seed++ {
		for _, generic := range []bool{false, true} {
			(&soak{t: t, seed: seed, generic: generic, coverage: &total}).play()
		}
	}
	t.Logf("%d seeds: %+v", count, total)
	if count >= 20 && min(total.steps, total.actors, total.calls, total.secrets, total.resumes, total.reloads, total.travels) == 0 {
		t.Fatalf("the games left something untried: %+v", total)
	}
}

func numberFrom(variable string, fallback uint64) uint64 {
	if n, err := strconv.ParseUint(os.Getenv(variable), 10, 64); err == nil {
		return n
	}
	return fallback
}

type coverage struct{ steps, actors, calls, secrets, resumes, reloads, travels int }

// The reach of a Thing, and places well inside and outside each other's.
const soakReach = 50

var soakPlaces = []float64{0, 20, 200, 220, 1000}

// soakClasses moves, retypes, hides and drops properties from one version to the next.
// Each string starts with the name of its property, so that one in the wrong place shows.
func soakClasses(m *machine, version int) []engine.ClassSpec {
	card := &schema.Type{Kind: schema.KindStruct, Fields: []schema.Field{{Name: "Marks", Type: listOf(intType)}, {Name: "Who", Type: refType}}}
	friendly := func(self, viewer schema.Referent) bool {
		return self.(engine.Instance).Base().Get("Friend").Text() == viewer.Name()
	}
	properties := []schema.Property{
		public("Count", &schema.Type{Kind: schema.KindInt, Default: schema.Int(version % 2)}),
		public("Label", stringType), public("Other", refType), public("Pile", listOf(intType)),
		public("Cards", &schema.Type{Kind: schema.KindMap, Key: intType, Of: card}),
		{Name: "Mine", Type: stringType, Replicate: schema.OwnerOnly},
		{Name: "Hand", Type: listOf(stringType), Replicate: schema.OwnerOnly},
		{Name: "Theirs", Type: stringType, Replicate: schema.SkipOwner},
		{Name: "Ours", Type: stringType, Replicate: schema.Team},
		{Name: "Steering", Type: stringType, Replicate: schema.AutonomousOnly},
		{Name: "Whisper", Type: stringType, Replicate: schema.Custom, VisibleTo: friendly},
		{Name: "Secret", Type: stringType}, {Name: "Friend", Type: stringType}, {Name: "Shy", Type: stringType},
	}
	switch version % 4 {
	case 1:
		properties = append(properties, public("Extra", stringType))
	case 2:
		properties = append(properties, public("Extra", listOf(stringType)))
	case 3:
		properties = append(properties, schema.Property{Name: "Extra", Type: stringType, Replicate: schema.OwnerOnly})
	}
	turn := version % len(properties)
	properties = slices.Concat(properties[turn:], properties[:turn])
	rpcs := []schema.RPC{
		{Name: "Tell", Kind: schema.ClientRPC, Params: []*schema.Type{intType}},
		{Name: "Shout", Kind: schema.MulticastRPC, Params: []*schema.Type{intType}},
		{Name: "Murmur", Kind: schema.ClientRPC, Params: []*schema.Type{intType}, Unreliable: true},
		{Name: "Ask", Kind: schema.ServerRPC, Params: []*schema.Type{intType}},
	}
	if version%2 == 0 {
		slices.Reverse(rpcs)
	}
	gadget := m.class(engine.ClassSpec{Name: "Gadget", Parent: engine.ComponentClass, Properties: properties})
	thing := engine.ClassSpec{
		Name: "Thing", Parent: engine.ActorClass, Properties: properties, RPCs: rpcs, Methods: saying("Tell", "Shout", "Murmur", "Ask"),
		Values: engine.Values{"NetCullDistance": soakReach},
	}
	if version%3 != 0 {
		thing.Components = []engine.ComponentSpec{{Name: "Built", Class: gadget, Values: engine.Values{"Count": version}}}
	}
	return []engine.ClassSpec{
		{Name: "Ghost", Parent: m.class(thing), Methods: map[string]engine.Method{
			"IsNetRelevantFor": engine.Func(func(a *engine.Actor, args []any) (any, error) {
				if a.Get("Shy").Text() == args[0].(engine.Viewer).Name() {
					return false, nil
				}
				return nil, nil
			}),
		}},
		{Name: "Pebble", Properties: []schema.Property{public("Count", intType)}, Values: engine.Values{"NetCullDistance": soakReach}},
	}
}

type soak struct {
	*match
	*coverage
	t       *testing.T
	seed    uint64
	generic bool
	random  *rand.Rand
	serial  int
	// Values are checked for being in their own properties in each frame after this one, and later only now and then.
	reloadedAt int
	things     []*engine.Actor
	// heading keeps an actor moving in every frame.
	heading map[*engine.Actor]geom.Vector
	// mayKnow has, for each player, the strings that it has at some time been allowed.
	mayKnow     map[string]map[string]bool
	radios      map[*guest]*radio
	silentUntil map[*guest]int
	group       engine.NetGroup
	admitted    map[string]bool
}

// radio is the reliable calls of one player. A resume or a travel may lose those before it.
type radio struct {
	actor               *engine.Actor
	told, asked         []string
	sureTold, sureAsked int
	heard               int
	ranTold, ranAsked   []string
}

func (s *soak) fail(format string, args ...any) {
	s.t.Helper()
	s.t.Fatalf("REPLICATION_SEED=%d, generic %v, frame %d: %s", s.seed, s.generic, s.frames, fmt.Sprintf(format, args...))
}

func pick[T any](s *soak, items ...T) T { return items[s.random.IntN(len(items))] }

func (s *soak) play() {
	defer func() {
		if s.t.Failed() {
			s.t.Logf("REPLICATION_SEED=%d", s.seed)
		}
	}()
	s.random = rand.New(rand.NewPCG(s.seed, 5))
	config := Config{
		Generic: s.generic, ReconnectGrace: time.Hour,
		BytesPerSecond: pick(s, 0, 0, 0, 4000), ConnectionsPerFrame: pick(s, 0, 0, 0, 1),
	}
	s.heading, s.mayKnow = map[*engine.Actor]geom.Vector{}, map[string]map[string]bool{}
	s.radios, s.silentUntil, s.admitted = map[*guest]*radio{}, map[*guest]int{}, map[string]bool{}
	s.match = newMatch(s.t, s.seed, config, soakClasses)
	s.group = s.server.NewGroup(engine.ExclusionGroup)
	s.connect()
	s.connect()
	delay := time.Duration(pick(s, 0, 60, 300, 1000)) * time.Millisecond
	s.sim.SetConditions(transport.Conditions{Latency: delay / 2, Jitter: delay / 2, Loss: 0.25, Duplicate: 0.25})
	s.until("a client is in", 120, func() bool { return s.guests[0].first("Controller") != nil })
	for range 300 {
		for range s.random.IntN(4) {
			s.act()
		}
		for _, a := range s.things {
			if heading, moving := s.heading[a]; moving && a.IsValid() && a.AttachParent() == nil {
				s.fly(a, a.Location().Add(heading))
			}
		}
		s.noteRights()
		s.advance()
	}
	s.settle()
	for _, c := range s.guests {
		s.checkWorld(c)
		s.checkSecrets(c)
		s.checkCalls(c)
	}
	s.checkLogs()
}

// settle keeps the loss for a while, since a change whose every repair is lost is the hard case.
func (s *soak) settle() {
	for range 90 {
		s.advance()
	}
	s.sim.SetConditions(transport.Conditions{})
	for quiet, limit := 0, s.frames+3000; quiet < 170; quiet++ {
		s.advance()
		for _, c := range s.guests {
			if c.player == nil || s.silentUntil[c] != 0 || !s.server.IsCaughtUp(c.player.connection) || s.server.findConnection(c.player.connection).needsRecord.count() > 0 {
				quiet = 0
			}
		}
		if s.frames > limit {
			s.fail("the game does not settle")
		}
	}
}

func (s *soak) advance() {
	joined := len(s.players)
	s.step()
	for _, c := range s.guests {
		if s.silentUntil[c] == s.frames {
			s.silentUntil[c] = 0
			s.resumes++
			s.resume(c)
			s.radioOf(c).forgive()
		} else if why := c.driver.Closed(); why != nil && s.silentUntil[c] == 0 {
			s.fail("%s was disconnected: %v", c.name, why)
		}
		s.listen(c)
	}
	if len(s.players) > joined {
		s.noteRights()
	}
	for _, said := range s.said {
		if n, asked := strings.CutPrefix(said, "Ask "); asked {
			number, _ := strconv.Atoi(n)
			r := s.radioOf(s.guests[number%10])
			r.ranAsked = append(r.ranAsked, n)
		}
	}
	s.said = nil
	s.steps += len(s.server.deltas.previous)
}

func (s *soak) radioOf(c *guest) *radio {
	if s.radios[c] == nil {
		s.radios[c] = &radio{}
	}
	return s.radios[c]
}

func (r *radio) forgive() { r.sureTold, r.sureAsked = len(r.told), len(r.asked) }

func (s *soak) listen(c *guest) {
	r := s.radioOf(c)
	for _, said := range c.said {
		name, text, _ := strings.Cut(said, " ")
		n, _ := strconv.Atoi(text)
		if name == "Murmur" && n <= r.heard {
			s.fail("%s ran the unreliable call %d after %d", c.name, n, r.heard)
		} else if name != "Murmur" {
			r.ranTold = append(r.ranTold, text)
		}
		r.heard = max(r.heard, n)
	}
	c.said = nil
	if s.frames > s.reloadedAt+60 && s.frames%10 != 0 {
		return
	}
	for _, a := range c.actors("Thing") {
		for _, name := range []string{"Label", "Mine", "Theirs", "Ours", "Extra"} {
			if text := a.Get(name).Text(); text != "" && !strings.HasPrefix(text, "<"+name) {
				s.fail("%s has %s in %s.%s", c.name, text, a.Name(), name)
			}
		}
	}
}

func (s *soak) next() int {
	s.serial++
	return s.serial
}

func (s *soak) marker(property string) string { return fmt.Sprintf("<%s%d>", property, s.next()) }

func (s *soak) act() {
	s.things = slices.DeleteFunc(s.things, (*engine.Actor).IsEnding)
	c := pick(s, s.guests...)
	switch n := s.random.IntN(1000); {
	case n < 80 || len(s.things) == 0:
		a := s.spawnNamed(pick(s, "Thing", "Thing", "Ghost", "Pebble"), fmt.Sprint("A", s.next()), engine.Values{"Location": at(pick(s, soakPlaces...))})
		s.things = append(s.things, a)
	case n < 84 && len(s.guests) < 4:
		s.connect().loadFrames = s.random.IntN(8)
	case n < 88:
		s.reloads, s.reloadedAt = s.reloads+1, s.frames
		s.reload(s.version + s.random.IntN(3))
	case n < 89:
		s.travels++
		s.travel(fmt.Sprint("level", s.next()))
		clear(s.admitted)
		s.group = s.server.NewGroup(engine.ExclusionGroup)
		for _, c := range s.guests {
			s.radioOf(c).forgive()
		}
	case n < 300 && c.player != nil:
		s.actForPlayer(c)
	case n < 600:
		s.changeActor(pick(s, s.things...))
	default:
		a := pick(s, s.things...)
		if len(a.Components()) > 0 && s.random.IntN(3) == 0 {
			s.write(&pick(s, a.Components()...).Object)
		} else {
			s.write(&a.Object)
		}
	}
}

func (s *soak) actForPlayer(c *guest) {
	pc, r := c.player.controller, s.radioOf(c)
	if r.actor == nil || !r.actor.IsValid() {
		r.actor = s.spawnNamed("Thing", fmt.Sprint("Radio", s.next()), engine.Values{"Owner": pc, "OnlyRelevantToOwner": true})
	}
	online := s.silentUntil[c] == 0 && s.server.IsCaughtUp(c.player.connection) && c.driver.IsConnected()
	switch n := s.random.IntN(100); {
	case n < 2 && c.driver.IsConnected() && s.silentUntil[c] == 0:
		s.sim.SetSilent(c.conn, true)
		s.silentUntil[c] = s.frames + pick(s, 5, 60, 330)
	case n < 12:
		s.set(pc, "Team", s.random.IntN(3))
	case n < 22:
		s.must(pc.SetLocation(at(pick(s, soakPlaces...))))
	case n < 26:
		s.admitted[c.name] = !s.admitted[c.name]
		s.group.SetAllowed(pc, s.admitted[c.name])
	case n < 40:
		s.call(r.actor, "Murmur", s.next())
	case n < 70 && s.server.findConnection(c.player.connection) != nil && s.server.findConnection(c.player.connection).viewer != nil && c.driver.IsConnected():
		r.told = append(r.told, strconv.Itoa(s.next()))
		s.call(r.actor, pick(s, "Tell", "Shout"), s.serial)
	case online:
		if own := c.find(r.actor.Name()); own != nil && own.Owner() != nil {
			number := s.next()*10 + slices.Index(s.guests, c)
			r.asked = append(r.asked, strconv.Itoa(number))
			s.call(own, "Ask", number)
		}
	}
}

// fly moves an actor as a projectile does: through its row alone, whenever the engine allows that.
func (g *match) fly(a *engine.Actor, to geom.Vector) {
	if row := a.TransformRow(); row.IsQuiet {
		row.MoveQuietly([3]float64{to.X, to.Y, to.Z})
	} else {
		g.must(a.SetLocation(to))
	}
}

func (m *machine) find(name string) *engine.Actor {
	for _, a := range m.actors("Actor") {
		if a.Name() == name {
			return a
		}
	}
	return nil
}

func (s *soak) changeActor(a *engine.Actor) {
	other, p := pick(s, s.things...), pick(s, s.players...)
	switch s.random.IntN(22) {
	case 0:
		s.must(a.Destroy())
	case 1, 2, 3:
		s.set(a, "Owner", pick[any](s, nil, p.controller, p.controller))
	case 4:
		_ = a.Set("Owner", other) // a circle is refused
	case 5:
		_ = a.AttachTo(pick(s, nil, other)) // likewise
	case 6, 7:
		s.set(a, "Team", s.random.IntN(3))
	case 8:
		s.must(a.SetLocation(at(pick(s, soakPlaces...))))
	case 9, 10, 11:
		s.heading[a] = geom.Vector{X: s.random.Float64()/5 - 0.1, Y: s.random.Float64()/5 - 0.1, Z: pick(s, 0, 0, 0, 0.01)}
	case 12:
		delete(s.heading, a)
		s.must(a.SetRotation(geom.Rotator{Yaw: float64(s.random.IntN(360) - 179)}))
	case 13:
		s.set(a, "NetDormancy", pick(s, "Awake", "Awake", "Never", "DormantAll", "Initial", "DormantPartial"))
	case 14:
		s.set(a, pick(s, "AlwaysRelevant", "OnlyRelevantToOwner", "NetUseOwnerRelevancy"), s.random.IntN(3) == 0)
	case 15:
		s.set(a, "Hidden", s.random.IntN(2) == 0)
		s.set(a, "CollisionEnabled", s.random.IntN(2) == 0)
	case 16:
		s.set(a, "NetUpdateFrequency", pick(s, 0, 2, 10))
	case 17:
		a.SetAutonomous(s.random.IntN(3) > 0)
	case 18:
		_, err := a.AddComponent(engine.ComponentSpec{Class: s.classes["Gadget"], Name: fmt.Sprint("G", s.next())})
		s.must(err)
	case 19:
		if len(a.Components()) > 0 {
			s.must(pick(s, a.Components()...).Destroy())
		}
	case 20:
		s.set(a, "Replicates", s.random.IntN(4) > 0)
	default:
		if s.group.Contains(a) {
			s.group.Remove(a)
		} else if s.random.IntN(2) == 0 {
			s.group.Add(a)
		}
	}
}

func (s *soak) write(o *engine.Object) {
	properties := o.Layout().Properties
	p := pick(s, properties[len(o.Class().Parent().Layout().Properties)%len(properties):]...)
	if o.Class().Name() == "Ghost" {
		p = pick(s, properties[len(engine.ActorClass.Layout().Properties):]...)
	}
	c := o.Read(p).Collection()
	switch {
	case p.Name == "Friend" || p.Name == "Shy":
		s.set(o, p.Name, pick(s, s.players...).name)
		o.HostActor().RefreshVisibility()
	case p.Type.Kind == schema.KindInt:
		s.set(o, p.Name, s.random.IntN(4))
	case p.Type.Kind == schema.KindString:
		s.set(o, p.Name, s.marker(p.Name))
	case p.Type.Kind == schema.KindRef:
		s.set(o, p.Name, s.anyObject())
	case p.Type.Kind == schema.KindMap:
		key := schema.Int(s.random.IntN(4))
		if card, _ := c.Get(key); !card.IsNil() && s.random.IntN(3) > 0 {
			s.editList(card.Collection().At(0).Collection(), schema.Int(s.next()))
		} else {
			s.must(c.Set(key, engine.ValueOf(pick[any](s, nil, map[string]any{"Who": s.anyObject()}))))
		}
	case p.Type.Of.Kind == schema.KindString:
		s.editList(c, schema.String(s.marker(p.Name)))
	default:
		for range 1 + s.random.IntN(4) {
			s.editList(c, schema.Int(s.random.IntN(5)))
		}
	}
}

func (s *soak) anyObject() any {
	a := pick(s, s.things...)
	if len(a.Components()) > 0 && s.random.IntN(3) == 0 {
		return pick(s, a.Components()...)
	}
	return a
}

func (s *soak) editList(list *schema.Collection, v schema.Value) {
	switch n := s.random.IntN(4); {
	case n == 0 && list.Len() > 0:
		s.must(list.Remove(s.random.IntN(list.Len())))
	case n == 1 && list.Len() > 0:
		s.must(list.Set(schema.Int(1+s.random.IntN(list.Len())), v))
	default:
		s.must(list.Insert(s.random.IntN(list.Len()+1), v))
	}
}

var markers = regexp.MustCompile(`<[A-Za-z]+\d+>`)
