package rig

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting"
)

// busy is a class that owns a timer, a task and a binding.
func busy(name, base, hook, declaration string) string {
	return `local C = Class("` + name + `", ` + base + `, {` + declaration + `})
		function C:` + hook + `()
			self:Every(0.1, function() end)
			self:StartTask(function() while true do Wait(0.1) end end)
			Messages.Listen(self, "Any", function() end)
		end
		return C`
}

func switchingGame(otherMode string) map[string]string {
	const replicated = `Properties = { N = Type.Int{ Replicate = "All" } }`
	return map[string]string{
		"experiences/test.lua": `return Experience{ PawnData = PawnData{ PawnClass = "hero" }, Features = { "rich" },
			Actors = { { Class = "post" }, { Class = "flag" } }, Subsystems = { "tides" }, Options = { Bots = 2 } }`,
		"experiences/other.lua": `return Experience{ Features = { "base" }, Actors = { { Class = "flag", N = 2 } }, ` + otherMode + ` }`,
		"scripts/base.lua":      `return Feature{ Actions = { Action.AddComponents{ To = Pawn, Components = { Sent = "sent", Own = "own" } } } }`,
		"scripts/rich.lua": `return Feature{ Requires = { "base" }, Actions = {
			Action.SpawnActors{ Actors = { { Class = "post" }, { Class = "flag" } } },
			Action.Custom{ Activate = function(self) self:Every(1, function() end) Wait(0.2) end },
			Action.AddSubsystems{ Subsystems = { "winds" } },
			Action.AddInput{ Configs = { InputConfig{ Actions = { Use = Input.Button{ "E" } } } } },
			Action.AddData{ Name = "Rows", Table = DataTable{ Fields = { N = 1 }, Rows = { A = {} } } },
		} }`,
		"scripts/hero.lua":        busy("Hero", "Pawn", "BeginPlay", ""),
		"scripts/post.lua":        busy("Post", "Actor", "BeginPlay", ""),
		"scripts/flag.lua":        busy("Flag", "Actor", "BeginPlay", replicated),
		"scripts/own.lua":         busy("Own", "Component", "BeginPlay", ""),
		"scripts/sent.lua":        busy("Sent", "Component", "BeginPlay", replicated),
		"scripts/tides.lua":       busy("Tides", "WorldSubsystem", "Initialize", ""),
		"scripts/winds.lua":       busy("Winds", "WorldSubsystem", "Initialize", ""),
		"scripts/server/mode.lua": busy("Mode", "GameMode", "BeginPlay", ""),
	}
}

func TestFiveHundredSwitchesLeaveNothingBehind(t *testing.T) {
	for name, otherMode := range map[string]string{"in one world": "", "by travel": `GameMode = "server.mode"`} {
		t.Run(name, func(t *testing.T) { switchBackAndForth(t, 7, switchingGame(otherMode)) })
	}
}

func switchBackAndForth(t *testing.T, seed int64, files map[string]string) {
	g, random := startGame(t, seed, files), rand.New(rand.NewPCG(uint64(seed), 0))
	stayers := []*Client{join(t, g, true), join(t, g, true)}
	counts := func() (all []engine.Counts) {
		g.SetNet(scripting.RigNet{})
		g.Step(60) // past the grace period of a visitor whose goodbye was lost
		all = append(all, g.server.Engine().Counts())
		for _, c := range stayers {
			all = append(all, c.client.Engine().Counts())
		}
		return all
	}
	before, goroutines := counts(), runtime.NumGoroutine()
	g.SetNet(scripting.RigNet{Latency: 0.02, Jitter: 0.03, Loss: 0.05})

	var visitor *Client
	interrupted := 0
	for i := range 500 {
		if !g.server.IsLoaded() {
			interrupted++
		}
		if err := g.server.Director().SetExperience([]string{"other", "test"}[i%2]); err != nil {
			t.Fatal(err)
		}
		g.step()
		if i%10 == 0 {
			if visitor != nil {
				leave(t, g, visitor)
			}
			visitor = join(t, g, false)
		}
		g.Step(float64(random.IntN(20)) / framesPerSecond)
	}
	leave(t, g, visitor)
	if interrupted < 50 || interrupted > 450 {
		t.Fatalf("seed %d: %d switches came in the middle of a load; the test needs both kinds", seed, interrupted)
	}
	for i, after := range counts() {
		if after != before[i] || after.Timers == 0 || after.Bindings == 0 {
			t.Errorf("seed %d: machine %d began with %+v and ended with %+v", seed, i, before[i], after)
		}
	}
	for _, c := range stayers {
		if !g.server.Driver().IsCaughtUp(c.loadedConnection()) || c.client.Controller().Pawn().Class().Name() != "Hero" {
			t.Errorf("seed %d: client %s is not playing: %s", seed, c.label, c.Reason())
		}
	}
	if now := runtime.NumGoroutine(); now > goroutines {
		t.Errorf("seed %d: %d goroutines became %d", seed, goroutines, now)
	}
}
