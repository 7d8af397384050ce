package server

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/net/transport"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

var withGrace = Config{ReconnectGrace: 20 * time.Second}

func TestARequestSurvivesEncodingOrSaysWhyNot(t *testing.T) {
	request := endpoint.Request{Name: "Zoë", Options: map[string]string{"a": "1", "b": ""}, Token: "t", Credential: "c", Room: "r", DeclinesScripts: true}
	hello, err := request.Encode()
	if got, _ := endpoint.DecodeRequest(hello); err != nil || !reflect.DeepEqual(got, request) {
		t.Fatalf("got %+v, %v", got, err)
	}
	_, err = endpoint.Request{Credential: strings.Repeat("x", 9000)}.Encode()
	wantContains(t, "a long request", err.Error(), "over the limit of 8192")
	_, err = endpoint.DecodeRequest([]byte{2})
	wantContains(t, "another version", err.Error(), "game protocol 2 and the server 1")
}

func TestARefusedClientGetsTheTextAndNoScript(t *testing.T) {
	g := start(t, Config{}, only(crate))
	g.refuse = func(endpoint.Request) string { return "Server is full" }
	c := g.connect()
	g.run(1)
	want(t, "the reason", c.driver.Closed().Reason, "Server is full")
	want(t, "what it received", c.driver.Received(), "")
	want(t, "players and connections", g.server.PlayerCount()+len(g.server.Connections()), 0)
}

func TestAClientMayDeclineTheScripts(t *testing.T) {
	g := start(t, Config{}, only(crate))
	g.spawn("Crate", engine.Values{"Public": 3})
	c := g.connect()
	c.load(1)
	c.driver.Resume(g.dial(endpoint.Request{Name: c.name, DeclinesScripts: true}))
	g.catchUp(c)
	g.reload(2)
	g.catchUp(c)
	want(t, "the crate", values(c.first("Crate"), "Public"), "3")
	want(t, "it has a script", strings.Contains(c.driver.Received(), "SCRIPT"), false)
}

func TestAClientGetsNoActorsBeforeItHasTheLevel(t *testing.T) {
	g := start(t, Config{}, only(crate))
	g.spawn("Crate", engine.Values{"AlwaysRelevant": true})
	c := g.connect()
	c.loadFrames = 60
	g.run(1.5)
	want(t, "actors sent", g.server.Stats().Connections[0].Actors, 0)
	arrived := g.server.AwaitActors(c.player.connection)
	g.until("its actors arrive", 5, func() bool {
		g.spawn("Crate", nil)
		return arrived()
	})
	want(t, "it has the crate", c.first("Crate") != nil, true)
}

func TestALevelThatCannotBeOpenedDisconnects(t *testing.T) {
	g := start(t, Config{}, only(crate))
	c := g.join()
	g.travel("broken")
	g.run(1)
	want(t, "the reason", c.driver.Closed().Reason, `cannot open the level "broken": no such level`)
}

func TestTheOldConnectionsTimeoutDoesNotHurtTheNew(t *testing.T) {
	for _, silence := range []float64{1, 15} {
		g := start(t, withGrace, only(crate))
		a := g.spawn("Crate", nil)
		c := g.join()
		g.sim.SetSilent(c.conn, true)
		g.set(a, "Public", 5)
		g.run(silence)
		want(t, "it counts as dropped", c.player.connection == nil, silence > 10)
		want(t, "the token is known", g.server.seatOf(c.driver.Token()) != nil, true)
		g.resume(c)
		g.run(40)
		want(t, "connected", c.driver.IsConnected(), true)
		want(t, "logins, leaves and loads", [3]int{len(g.players), c.player.leaves, c.loads}, [3]int{1, 0, 1})
		want(t, "the crate", values(c.first("Crate"), "Public"), "5")
	}
}

func TestAPlayerLeavesOnceWhenTheGraceEnds(t *testing.T) {
	g := start(t, withGrace, only(crate))
	c := g.join()
	g.sim.SetSilent(c.conn, true)
	g.run(29)
	want(t, "leaves within the grace", c.player.leaves, 0)
	g.run(2)
	g.resume(c)
	g.run(1)
	want(t, "leaves after it", c.player.leaves, 1)
	wantContains(t, "the reason", c.driver.Closed().Reason, "cannot resume")
}

func TestAGoodbyeLeavesAtOnceAfterItsLastCalls(t *testing.T) {
	g, c, _ := withRadio(t, withGrace)
	g.call(c.first("Radio"), "Ask", 1)
	c.driver.Close("bye")
	g.step()
	want(t, "the server ran", g.output(), "Ask 1")
	want(t, "leaves", c.player.leaves, 1)
}

func TestClosingTheServerHasEveryoneLeaveOnce(t *testing.T) {
	g := start(t, withGrace, only(crate))
	here, away := g.join(), g.join()
	g.sim.SetSilent(away.conn, true)
	g.run(11)
	g.server.Close("Shutting down")
	late := g.connect()
	g.run(30)
	want(t, "leaves", [2]int{here.player.leaves, away.player.leaves}, [2]int{1, 1})
	want(t, "the reasons", here.driver.Closed().Reason+late.driver.Closed().Reason, "Shutting downShutting down")
}

func TestTravelKeepsConnectionsAndLeavesNothingBehind(t *testing.T) {
	g := start(t, Config{}, only(crate))
	a := g.spawnNamed("Crate", "old", nil)
	c := g.join()
	g.sim.SetConditions(transport.Conditions{Jitter: 300 * time.Millisecond})
	for n := range 10 {
		g.set(a, "Motto", strings.Repeat("x", n))
		g.step()
	}
	c.output()
	g.travel("second")
	g.spawnNamed("Crate", "new", nil)
	g.run(3)
	want(t, "hooks", c.output(), "EndPlay LevelTransition, PostNetInit, BeginPlay")
	want(t, "the client holds", held(c)+values(c.first("Crate"), "Motto"), "new")
	want(t, "objects that the server tracks", len(g.server.parts), 2)
}

func TestABadMessageDisconnectsWithAReasonOnEitherSide(t *testing.T) {
	g := start(t, Config{}, only(crate))
	bad, misled, other := g.join(), g.join(), g.join()
	g.must(bad.conn.SendReliable([]byte{99}))
	g.must(g.server.findConnection(misled.player.connection).conn.SendReliable([]byte{codec.MessageBatch, 0x7f, 0, codec.ItemRemove, 0x70, 0}))
	g.run(1)
	wantContains(t, "the bad client's reason", bad.driver.Closed().Reason, "the client broke the protocol")
	wantContains(t, "the misled client's reason", misled.driver.Closed().Reason, "the server broke the protocol")
	want(t, "the other is connected", other.driver.IsConnected(), true)
}

func TestAClientThatThrowsRecordsAwayGetsEverythingAgain(t *testing.T) {
	noisy := crate
	noisy.RPCs = []schema.RPC{{Name: "Noise", Kind: schema.MulticastRPC, Params: []*schema.Type{stringType}, Unreliable: true}}
	g := start(t, Config{}, only(noisy))
	g.forgetful = true
	a := g.spawn("Crate", nil)
	c := g.join()
	c.loadFrames = 1000
	g.reload(2)
	g.step()
	g.set(a, "Public", 1)
	// While it loads, more unreliable calls come than it will hold.
	before := c.driver.Stats().BytesReceived
	g.until("17 MiB have come", 30, func() bool {
		for range 160 {
			g.call(a, "Noise", strings.Repeat("x", 1000))
		}
		return c.driver.Stats().BytesReceived > before+17<<20
	})
	c.loadEndsIn = 0
	g.run(3)
	want(t, "it has asked for everything", g.server.connections[0].resyncedAt > 0, true)
	want(t, "the crate", values(c.first("Crate"), "Public"), "1")
}

func TestBytesAreCountedByConnectionClassPropertyAndRPC(t *testing.T) {
	g := start(t, Config{}, only(crate, radioSpec))
	first, _ := g.join(), g.join()
	a, radio := g.spawn("Crate", nil), g.spawn("Radio", nil)
	g.step()
	g.set(a, "Motto", strings.Repeat("x", 100))
	g.call(radio, "All", 1)
	g.run(1)
	stats := g.server.Stats()
	if motto, class := stats.Properties["Crate.Motto"], stats.Classes["Crate"]; motto < 200 || motto > 210 || class <= motto || class > 600 {
		t.Fatalf("%d bytes of Motto, and %d of Crate", motto, class)
	}
	want(t, "calls", stats.RPCs["All"].Calls, 2)
	if sent, received := stats.Connections[0].BytesSent, first.driver.Stats().BytesReceived; sent > received || sent+300 < received {
		t.Fatalf("the server sent %d bytes, and the client received %d with the handshake", sent, received)
	}
	want(t, "bytes in all", stats.BytesSent, stats.Connections[0].BytesSent+stats.Connections[1].BytesSent)
}
