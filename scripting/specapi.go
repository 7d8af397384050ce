//go:build !js

package scripting

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/api"
	"github.com/gamehost/gamehost/scripting/internal/bind"
)

var (
	gameKind   = bind.NewKind[RigGame]("TestGame")
	clientKind = bind.NewKind[RigClient]("TestClient")
)

// specAPI is what a spec may call besides the game's API.
var specAPI = sync.OnceValue(func() *bind.API {
	all := &bind.API{}
	t := all.Topic("Specs", "In a `*_spec.lua` file only. A test's server and clients are real runtimes, each with its own Lua state, "+
		"that speak the real protocol over a simulated network, on simulated time.")
	test := t.Namespace("Test", "Starts games.")
	test.Function("Start", "Returns a game once its experience has loaded, or raises the load's error. The game stops when the test ends, "+
		"and errors that the test has not read with `Errors` then fail it.", bind.TryFn1(startType.Named("fields"), gameKind.Type, startGame)).
		Example(`local game = Test.Start{ Experience = "arena", Options = { Bots = 0 } }
local ann = game:Join{ Name = "Ann" }
game:Step(1)
assert.equal(1, ann:Eval(function() return #World.GameState.PlayerArray end))`)
	test.Function("Replay", "Returns a [recorded](recordings.md) match at its first frame, which runs on the game's code as it is now. "+
		"Errors that the test has not read with `Errors` fail it.", bind.TryFn1(replayType.Named("fields"), replayKind.Type, startReplay)).
		Example(`local game = Test.Replay{ File = "door.rec" }
game:PlayToEnd()
assert.is_true(game:Eval(function() return World:GetActorsOfClass("door")[1].IsOpen end))`)
	declareTestStore(test)
	game, client := gameKind.In(t, "A room's server. `Step`, `SetNet` and `Edit` apply to all the rooms of its `Test.Start`."), clientKind.In(t, "One client.")
	declareGame(game)
	declareClient(client)
	declareRooms(game, client)
	declareReplay(replayKind.In(t, "A recorded match that runs again. It has a server, and no clients."))
	return all
})

// Step refuses more than this many seconds at once.
const maxStep = 24 * 60 * 60

func numberUpTo(limit float64) bind.Type[float64] {
	return bind.Convert(bind.Number, func(_ bind.Call, n float64) (float64, error) {
		if n < 0 || n > limit {
			return 0, fmt.Errorf("expected a number from 0 to %g, got %g", limit, n)
		}
		return n, nil
	})
}

var netType = bind.Struct("TestNet",
	bind.Field("Latency", numberUpTo(60), "One-way seconds.", func(n *RigNet) *float64 { return &n.Latency }),
	bind.Field("Jitter", numberUpTo(60), "Up to this many seconds more.", func(n *RigNet) *float64 { return &n.Jitter }),
	bind.Field("Loss", numberUpTo(1), "The share of packets that is lost.", func(n *RigNet) *float64 { return &n.Loss }),
	bind.Field("Duplicate", numberUpTo(1), "The share that arrives twice.", func(n *RigNet) *float64 { return &n.Duplicate }))

var filesType = bind.Dict(bind.NewType("string|false", func(c bind.Call, value lua.LValue) ([]byte, error) {
	if value == lua.LFalse {
		return nil, nil
	}
	text, err := bind.String.Read(c, value)
	return append([]byte{}, text...), err
}, nil))

var startType = bind.Struct("TestStart",
	bind.Field("Experience", bind.String.Or("test"), "Its name; `test` if left out.", func(s *RigStart) *string { return &s.Experience }),
	bind.Field("Playlist", bind.String, "The first room's playlist, in place of `Experience`.", func(s *RigStart) *string { return &s.Playlist }),
	bind.Field("Playlists", bind.Dict(playlistType), "By name, beside those of the config.", func(s *RigStart) *map[string]RigPlaylist { return &s.Playlists }),
	bind.Field("Files", filesType, "Sources by path, laid over the game folder in memory.", func(s *RigStart) *map[string][]byte { return &s.Files }),
	bind.Field("Mode", bind.Enum[engine.NetMode]("Standalone", "DedicatedServer", "ListenServer").Or(engine.DedicatedServer), "`DedicatedServer` if left out.",
		func(s *RigStart) *engine.NetMode { return &s.Mode }),
	bind.Field("Options", bind.Dict(bind.Data), "As `--option` gives.", func(s *RigStart) *map[string]any { return &s.Options }),
	bind.Field("Seed", bind.Convert(bind.Int, func(_ bind.Call, n int) (int64, error) { return int64(n), nil }).Or(1),
		"Of `math.random` and of the network; 1 if left out.", func(s *RigStart) *int64 { return &s.Seed }),
	bind.Field("Date", dateType, "What `os.time` starts at, in UTC; 2030-01-01 if left out.", func(s *RigStart) *time.Time { return &s.Date }),
	bind.Field("Saves", bind.List(storedSaveType), "Put into the test's store before the game starts.", func(s *RigStart) *[]RigSave { return &s.StoredSaves }),
	bind.Field("Net", netType, "As `SetNet` takes.", func(s *RigStart) *RigNet { return &s.Net }),
	bind.Field("Http", httpStandInType, "Answers `Http.Request`, [in place of the network](specs.md#a-stand-in-for-http).", func(s *RigStart) *httpStandIn { return &s.HTTP }),
	bind.Field("OutboundAllow", bind.List(bind.String), "In place of the config's `outbound.allow`.", func(s *RigStart) *[]string { return &s.OutboundAllow }),
	bind.Field("Production", bind.Bool, "As `--production`.", func(s *RigStart) *bool { return &s.Production }),
	bind.Field("MaxPlayers", bind.Int, "In place of the config's.", func(s *RigStart) *int { return &s.MaxPlayers }),
	bind.Field("Replication", bind.Choice("graph", "generic"), "In place of the config's.", func(s *RigStart) *string { return &s.Replication }),
	bind.Field("BytesPerSecond", bind.Int, "In place of the config's.", func(s *RigStart) *int { return &s.BytesPerSecond }))

var joinType = bind.Struct("TestJoin",
	bind.Field("Name", bind.String, "The player's name. Two joins under one name have one id.", func(j *RigJoin) *string { return &j.Name }),
	bind.Field("Language", api.LanguageType, "The player's, such as `ko`; the game's first if left out.", func(j *RigJoin) *string { return &j.Language }),
	bind.Field("Options", api.LoginOptions, "What `PreLogin` is given.", func(j *RigJoin) *map[string]string { return &j.Options }),
	bind.Field("Room", bind.String, "A code, a playlist's name, or `new:` and one. By default this room or, while it is locked, its playlist.",
		func(j *RigJoin) *string { return &j.Room }),
	bind.Field("Wait", bind.Convert(bind.Bool, func(_ bind.Call, wait bool) (bool, error) { return !wait, nil }),
		"False returns the client at once, before it has connected.", func(j *RigJoin) *bool { return &j.NoWait }))

func startGame(c bind.Call, start RigStart) (game RigGame, err error) {
	host := c.Host.(*specHost)
	start.Saves = host.testStore().queue
	c.VM.WithOwnBudget(func() { game, err = host.rig.Start(start) })
	if err != nil {
		return nil, fromOtherMachine(err)
	}
	host.runner.Cleanup(func() error {
		if unread := game.Close(); len(unread) > 0 {
			return fmt.Errorf("the game (seed %d) logged errors that the test did not read:\n%s", start.Seed, strings.Join(unread, "\n"))
		}
		return nil
	})
	return game, nil
}

// outcome is a value, or a falsy one and a reason.
func outcome(value lua.LValue, err error, failed lua.LValue) []any {
	if err != nil {
		return []any{failed, err.Error()}
	}
	return []any{value}
}

func declareGame(game *bind.Value[RigGame]) {
	declareMachine(game)
	game.Method("Join", "Steps until a new client has logged in and loaded, the server knows that, and its first actors have arrived. Returns it, or nil and the reason.",
		bind.Fn2(bind.Context, joinType.Optional().Named("fields"), bind.Results(clientKind.Type, bind.String.Optional()), func(g RigGame, c bind.Call, join RigJoin) (results []any) {
			c.VM.WithOwnBudget(func() {
				client, err := g.Join(join)
				results = outcome(clientKind.Push(c, client), err, lua.LNil)
			})
			return results
		}))
	game.Method("Step", "Advances every machine, at 30 frames a second, to the nearest frame.",
		bind.Do2(bind.Context, numberUpTo(maxStep).Named("seconds"), func(g RigGame, c bind.Call, seconds float64) { c.VM.WithOwnBudget(func() { g.Step(seconds) }) }))
	game.Method("SetNet", "Changes the network. What is left out is 0.", bind.Do1(netType.Named("net"), RigGame.SetNet))
	game.Method("Edit", "Saves files, or deletes those that are `false`, and hot reloads. Returns whether that worked, and the report.",
		bind.Fn2(bind.Context, filesType.Named("files"), bind.Results(bind.Bool, bind.String), func(g RigGame, c bind.Call, files map[string][]byte) (results []any) {
			c.VM.WithOwnBudget(func() {
				ok, report := g.Edit(files)
				results = []any{ok, report}
			})
			return results
		}))
	game.Method("Stop", "Shuts this room down in order.", bind.Do1(bind.Context, func(g RigGame, c bind.Call) { c.VM.WithOwnBudget(g.Stop) }))
}

func declareClient(client *bind.Value[RigClient]) {
	declareMachine(client)
	client.Method("IsConnected", "Tells whether it believes that it is connected.", bind.Fn0(bind.Bool, RigClient.IsConnected))
	client.Method("GetDisconnectReason", "Returns why its connection ended, or an empty string.", bind.Fn0(bind.String, RigClient.Reason))
	client.Method("Received", "Returns every string and script that its decoder has read so far, joined.", bind.Fn0(bind.String, RigClient.Received))
	client.Method("Disconnect", "Leaves the match in order.", bind.Do0(RigClient.Disconnect))
	client.Method("Drop", "Goes silent.", bind.Do0(RigClient.Drop))
	client.Method("Reconnect", "Resumes on a new connection, and steps as `Join` does. Returns true, or false and the reason.",
		bind.Fn1(bind.Context, bind.Results(bind.Bool, bind.String.Optional()), func(r RigClient, c bind.Call) (results []any) {
			c.VM.WithOwnBudget(func() { results = outcome(lua.LTrue, r.Reconnect(), lua.LFalse) })
			return results
		}))
}

var errNoScripts = errors.New("the client has not received the game yet")
