package server

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/net/transport"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

var (
	oneInt    = []*schema.Type{intType}
	slotType  = &schema.Type{Kind: schema.KindInt, Range: &schema.Range{Min: 1, Max: 10}}
	floatType = &schema.Type{Kind: schema.KindFloat}
)

var radioSpec = engine.ClassSpec{
	Name: "Radio", Properties: []schema.Property{public("Level", intType)},
	RPCs: []schema.RPC{
		{Name: "Reliable", Kind: schema.ClientRPC, Params: oneInt},
		{Name: "Unreliable", Kind: schema.ClientRPC, Params: oneInt, Unreliable: true},
		{Name: "Queued", Kind: schema.ClientRPC, Params: oneInt, Send: schema.ForceQueue},
		{Name: "All", Kind: schema.MulticastRPC, Params: oneInt},
		{Name: "AllUnreliable", Kind: schema.MulticastRPC, Params: oneInt, Unreliable: true},
		{Name: "AllForced", Kind: schema.MulticastRPC, Params: oneInt, Unreliable: true, Send: schema.ForceSend},
		{Name: "Announce", Kind: schema.MulticastRPC, Params: []*schema.Type{refType}},
		{Name: "Check", Kind: schema.ClientRPC, Params: oneInt, Send: schema.ForceQueue},
		{Name: "Ask", Kind: schema.ServerRPC, Params: oneInt, Validate: func(_ schema.Referent, args []schema.Value) (bool, error) {
			if args[0].Int() == -2 {
				return false, errors.New("the validator is broken")
			}
			return args[0].Int() != -1, nil
		}},
		{Name: "Hint", Kind: schema.ServerRPC, Params: oneInt, Unreliable: true},
		{Name: "Fire", Kind: schema.ServerRPC, Rate: 5},
		{Name: "Point", Kind: schema.ServerRPC, Params: []*schema.Type{refType}},
		{Name: "Play", Kind: schema.ServerRPC, Params: []*schema.Type{slotType, floatType, {Kind: schema.KindString, MaxLength: 2}}},
	},
	Methods: func() map[string]engine.Method {
		methods := saying("Reliable", "Unreliable", "Queued", "All", "AllUnreliable", "AllForced", "OnRep_Level", "Ask", "Hint", "Fire", "Point", "Play")
		methods["Announce"] = engine.Func(func(a *engine.Actor, args []any) (any, error) {
			subject, _ := engine.As[*engine.Actor](engine.ValueOf(args[0]).Ref())
			machineOf(a).say("Announce %s", values(subject, "Level"))
			return nil, nil
		})
		methods["Check"] = engine.Func(func(a *engine.Actor, args []any) (any, error) {
			machineOf(a).say("%v", a.Get("Level").Int() >= engine.ValueOf(args[0]).Int())
			return nil, nil
		})
		return methods
	}(),
}

func withRadio(t *testing.T, config Config) (g *match, owner *guest, radio *engine.Actor) {
	g = start(t, config, only(radioSpec))
	owner = g.join()
	radio = g.spawn("Radio", engine.Values{"Owner": owner.player.controller})
	g.run(1)
	return g, owner, radio
}

func counting(name string, count int) string {
	calls := make([]string, count)
	for i := range calls {
		calls[i] = fmt.Sprint(name, " ", i)
	}
	return strings.Join(calls, ", ")
}

func TestOneFramesTrafficRunsInOrder(t *testing.T) {
	g, owner, radio := withRadio(t, Config{})
	other := g.join()
	for n, name := range []string{"Queued", "Reliable", "AllUnreliable", "Unreliable", "AllForced", "All"} {
		g.call(radio, name, n)
		g.set(radio, "Level", n)
	}
	g.must(radio.Destroy())
	g.step()
	want(t, "the owner ran", owner.output(), "Reliable 1, Unreliable 3, AllForced 4, All 5, OnRep_Level 0, Queued 0, AllUnreliable 2")
	want(t, "the other ran", other.output(), "AllForced 4, All 5, AllUnreliable 2")
	want(t, "the server ran", g.output(), "AllUnreliable 2, AllForced 4, All 5")
	want(t, "the owner's copy", values(owner.first("Radio")), "absent")
}

func TestReliableCallsGetThroughNinetyPercentLoss(t *testing.T) {
	g, owner, radio := withRadio(t, Config{})
	second := g.spawn("Radio", engine.Values{"Owner": owner.player.controller})
	g.sim.SetConditions(transport.Conditions{Latency: 50 * time.Millisecond, Jitter: 50 * time.Millisecond, Loss: 0.9})
	for n := range 200 {
		g.call([]*engine.Actor{radio, second}[n%2], "Reliable", n)
		g.call(owner.first("Radio"), "Ask", n)
		g.step()
	}
	g.until("all calls have run", 300, func() bool { return len(owner.said) >= 200 && len(g.said) >= 200 })
	g.run(2)
	want(t, "the client ran", owner.output(), counting("Reliable", 200))
	want(t, "the server ran", g.output(), counting("Ask", 200))
}

func TestABurstIsPacedAndNotDisconnected(t *testing.T) {
	g, owner, radio := withRadio(t, Config{BytesPerSecond: 2000})
	for n := range 10_000 {
		g.call(radio, "Reliable", n)
		g.call(owner.first("Radio"), "Ask", n)
	}
	g.run(8)
	want(t, "the client ran them all", owner.output() == counting("Reliable", 10_000), true)
	want(t, "the server ran them all", g.output() == counting("Ask", 10_000), true)
}

func TestAnUnreliableCallIsNeverRepeatedOrLate(t *testing.T) {
	g, owner, radio := withRadio(t, Config{})
	g.sim.SetConditions(badNetwork)
	for n := range 300 {
		g.call(radio, "Unreliable", n)
		g.call(owner.first("Radio"), "Hint", n)
		g.step()
	}
	for _, said := range [][]string{owner.said, g.said} {
		last := -1
		for _, call := range said {
			var name string
			var n int
			if _, _ = fmt.Sscan(call, &name, &n); n <= last {
				t.Fatalf("%s ran after %d", call, last)
			}
			last = n
		}
		if len(said) < 100 || len(said) > 280 {
			t.Fatalf("%d of 300 calls ran", len(said))
		}
	}
}

func TestAQueuedCallSeesItsFramesProperties(t *testing.T) {
	g, owner, radio := withRadio(t, Config{BytesPerSecond: 500})
	g.set(radio, "NetUpdateFrequency", 1)
	g.sim.SetConditions(badNetwork)
	for n := range 300 {
		if g.set(radio, "Level", n); n%7 == 0 {
			g.call(radio, "Check", n)
		}
		g.step()
	}
	g.run(5)
	said := owner.output()
	want(t, "checks that passed", strings.Count(said, "true"), 43)
}

func TestACallNeverOvertakesTheSpawnOfItsArgument(t *testing.T) {
	eachDriver(t, Config{BytesPerSecond: 300}, only(radioSpec), func(t *testing.T, g *match) {
		state := g.spawn("Radio", engine.Values{"AlwaysRelevant": true})
		c := g.join()
		for range 200 {
			g.spawn("Radio", engine.Values{"NetPriority": 100})
		}
		g.sim.SetConditions(badNetwork)
		for _, fate := range []string{"lives", "dies at once", "is far"} {
			boss := g.spawn("Radio", nil)
			g.set(boss, "Level", 900)
			if fate == "is far" {
				g.must(boss.SetLocation(at(1000)))
			}
			if g.call(state, "Announce", boss); fate == "dies at once" {
				g.must(boss.Destroy())
			}
		}
		g.run(4)
		want(t, "the client ran", strings.ReplaceAll(c.output(), "OnRep_Level 0, ", ""), "Announce 900, Announce 900, Announce absent")
	})
}

func TestACallOnAnActorThatDiesInItsFirstFrameStillRuns(t *testing.T) {
	eachDriver(t, Config{}, only(radioSpec), func(t *testing.T, g *match) {
		c := g.join()
		spark := g.spawn("Radio", engine.Values{"Level": 3})
		g.call(spark, "All", 1)
		g.must(spark.Destroy())
		g.step()
		want(t, "the client ran", c.output(), "OnRep_Level 0, All 1")
		want(t, "the copy", values(c.first("Radio")), "absent")
	})
}

func TestAMulticastReachesThoseWhoCouldSeeTheActorThen(t *testing.T) {
	g, _, radio := withRadio(t, Config{})
	other := g.join()
	g.call(radio, "All", 1)
	g.set(radio, "OnlyRelevantToOwner", true)
	g.call(radio, "All", 2)
	g.step()
	want(t, "the other ran", other.output(), "All 1")
}

func TestACallOnADeadActorIsDroppedAndCounted(t *testing.T) {
	g, owner, pawn := withRadio(t, Config{})
	g.sim.SetConditions(transport.Conditions{Latency: 150 * time.Millisecond})
	g.call(owner.first("Radio"), "Fire")
	g.must(pawn.Destroy())
	g.spawn("Radio", engine.Values{"Owner": owner.player.controller})
	g.run(1)
	want(t, "the server ran", g.output(), "")
	want(t, "dropped", g.server.Stats().DroppedCalls[string(endpoint.DroppedGone)], 1)
	want(t, "connected", owner.driver.IsConnected(), true)
}

func TestCallsOverTheirRateAreDroppedAndCounted(t *testing.T) {
	g, owner, _ := withRadio(t, Config{})
	for range 61 {
		g.call(owner.first("Radio"), "Fire")
		g.step()
	}
	g.run(1)
	want(t, "calls in two seconds, after a burst of five", len(g.said), 15)
	want(t, "dropped", g.server.Stats().DroppedCalls[string(endpoint.DroppedRate)], 46)
	want(t, "connected", owner.driver.IsConnected(), true)
}

func TestFailingValidationDisconnectsAndABrokenValidatorDoesNot(t *testing.T) {
	g, owner, _ := withRadio(t, Config{ReconnectGrace: time.Minute})
	g.expectsErrors = true
	for _, n := range []int{1, -2, 2, -1, 3} {
		g.call(owner.first("Radio"), "Ask", n)
	}
	g.run(1)
	want(t, "the server ran", g.output(), "Ask 1, Ask 2")
	want(t, "the reason", owner.driver.Closed().Reason, "the call of Ask failed validation")
	want(t, "leaves", owner.player.leaves, 1)
	wantContains(t, "the log", strings.Join(g.logged, "\n"), "the validator is broken")
}

func TestACallThatBreaksItsTypesDisconnects(t *testing.T) {
	wide := &schema.Type{Kind: schema.KindInt, Range: &schema.Range{Min: 1, Max: 16}}
	for reason, args := range map[string][]any{
		"from 1 to 10, got 16":   {16, 0, ""},
		"NaN":                    {1, math.NaN(), ""},
		"too large":              {1, math.Inf(1), ""},
		"MaxLength of 2":         {1, 0, "abc"},
		"cut short":              {1, 0},
		"more than its argument": {1, 0, "", 1},
	} {
		g, owner, radio := withRadio(t, Config{})
		sent := make([]schema.Value, len(args))
		for i, arg := range args {
			sent[i] = engine.ValueOf(arg)
		}
		types := []*schema.Type{wide, floatType, stringType, intType}[:len(args)]
		g.must(owner.conn.SendReliable(callMessage(radio, radio.Layout().RPC("Play"), types, sent...)))
		g.run(1)
		want(t, "the server ran", g.output(), "")
		wantContains(t, "the reason", owner.driver.Closed().Reason, reason)
	}
}

func TestAClientCannotCallAClientRPCOrNameAHiddenActor(t *testing.T) {
	g, owner, radio := withRadio(t, Config{})
	hidden := g.spawn("Radio", engine.Values{"Location": at(1000)})
	g.step()
	g.must(owner.conn.SendReliable(callMessage(radio, radio.Layout().RPC("Point"), []*schema.Type{refType}, engine.ValueOf(hidden))))
	g.must(owner.conn.SendReliable(callMessage(radio, radio.Layout().RPC("All"), oneInt, schema.Int(1))))
	g.run(1)
	want(t, "the server ran", g.output(), "Point nil")
	wantContains(t, "the reason", owner.driver.Closed().Reason, "not a Server RPC")
}

func TestAFloodOfCallsDisconnects(t *testing.T) {
	g, owner, radio := withRadio(t, Config{})
	message := callMessage(radio, radio.Layout().RPC("Ask"), oneInt, schema.Int(1))
	for range 100_000 {
		g.must(owner.conn.SendReliable(message))
	}
	g.until("it is disconnected", 20, func() bool {
		if ran := len(g.said); ran > endpoint.CallsPerSecond*endpoint.BurstSeconds {
			t.Fatalf("%d calls ran in one frame", ran)
		}
		g.said = nil
		return owner.driver.Closed() != nil
	})
	wantContains(t, "the reason", owner.driver.Closed().Reason, "faster than the server")
}

func TestCallsFromTheLoginWaitForTheLevel(t *testing.T) {
	g := start(t, Config{}, only(radioSpec))
	var radio *engine.Actor
	g.postLogin = func(p *player) {
		radio = g.spawn("Radio", engine.Values{"Owner": p.controller})
		g.call(radio, "Queued", 1)
		g.call(radio, "Reliable", 2)
	}
	c := g.connect()
	c.loadFrames = 20
	g.until("the login", 5, func() bool { return radio != nil })
	g.call(radio, "Reliable", 3)
	g.catchUp(c)
	want(t, "the client ran", c.output(), "Reliable 2, Queued 1, Reliable 3")
}

func TestTheLastCallsBeforeATravelOrAKickArrive(t *testing.T) {
	g, owner, radio := withRadio(t, Config{})
	g.call(radio, "Reliable", 1)
	g.travel("second")
	g.catchUp(owner)
	radio = g.spawn("Radio", engine.Values{"Owner": owner.player.controller})
	g.call(radio, "Reliable", 2)
	owner.player.connection.Close("Goodbye")
	g.run(1)
	want(t, "the client ran", owner.output(), "Reliable 1, Reliable 2")
	want(t, "the reason", owner.driver.Closed().Reason, "Goodbye")
}
