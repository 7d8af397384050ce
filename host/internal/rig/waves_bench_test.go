//go:build unix

package rig

import (
	"os"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/scripting"
)

const siegeEnemies, siegeClients = 300, 8

// endlessSiege keeps the load up: no enemy dies, and a hero who has been surrounded escapes to a
// gate, so that its pursuers have a new way to find.
const endlessSiege = `
local Siege = Class("Siege", WorldSubsystem)
function Siege:Initialize() self:Every(1, "Escape") end
function Siege:Escape()
  local gates = {}
  for _, actor in ipairs(World:GetActorsOfClass(Actor)) do
    if actor:HasTag("Gate") then table.insert(gates, actor) end
  end
  local heroes = World:GetActorsOfClass("arena.hero")
  heroes[math.random(#heroes)].Location = gates[math.random(#gates)].Location
end
local Armour = Class("Armour", Component)
function Armour:BeginPlay() self.Owner.Vitals.Invulnerable = true end
return Feature{ Actions = {
  Action.AddSubsystems{ Client = false, Subsystems = { Siege } },
  Action.AddComponents{ Client = false, To = "waves.enemy", Components = { Armour = Armour } },
} }`

// BenchmarkWaves plays the waves sample with 300 enemies, and 8 clients who run and shoot. An operation is a frame
// of every machine; the metrics are the process's CPU time, the collector's included, during the server's part.
func BenchmarkWaves(b *testing.B) {
	g := startSiege(b)
	clients := g.clients
	g.clients = nil // so that step runs the server alone
	var frames []time.Duration
	var total time.Duration
	for b.Loop() {
		before := cpuTime(b)
		g.step()
		spent := cpuTime(b) - before
		frames, total = append(frames, spent), total+spent
		for i, c := range clients {
			steer(b, c, int(g.frame)+i*framesPerSecond)
			c.step()
		}
	}
	g.clients = clients
	for _, c := range clients {
		if pawns := len(c.client.Engine().World().Actors(gameplay.PawnClass)); pawns != siegeEnemies+siegeClients {
			b.Errorf("client %s sees %d pawns", c.label, pawns)
		}
	}
	if unread := g.Close(); len(unread) > 0 {
		b.Error(unread)
	}
	slices.Sort(frames)
	mean := total.Seconds() / float64(len(frames))
	b.ReportMetric(mean*1000, "server-cpu-ms/frame")
	b.ReportMetric(frames[len(frames)*99/100].Seconds()*1000, "server-cpu-ms/p99")
	b.ReportMetric(mean*framesPerSecond*100, "%frame")
}

func startSiege(b *testing.B) *Game {
	b.Helper()
	var files *gamefiles.Files
	for _, folder := range []string{"scripts", "experiences"} {
		read, err := gamefiles.FromFS(os.DirFS("../../../"+folder), folder)
		if err != nil {
			b.Fatal(err)
		}
		files = read.Over(files)
	}
	g, err := Rig{Files: files, Settings: config.Default()}.StartGame(scripting.RigStart{
		Experience: "waves", Mode: engine.DedicatedServer, Seed: 1, Net: scripting.RigNet{Latency: 0.04, Loss: 0.01},
		Files:   map[string][]byte{"scripts/siege.lua": []byte(endlessSiege)},
		Options: map[string]any{"Bots": 0, "MinPlayers": siegeClients, "WaveSize": siegeEnemies, "BiteDamage": 0},
	})
	if err != nil {
		b.Fatal(err)
	}
	for range siegeClients {
		if _, err := g.JoinClient(scripting.RigJoin{}); err != nil {
			b.Fatal(err)
		}
	}
	if err := g.server.Director().ActivateFeature("siege"); err != nil {
		b.Fatal(err)
	}
	world := g.server.Engine().World()
	if !g.stepUntil(func() bool { return len(world.Actors(gameplay.PawnClass)) == siegeEnemies+siegeClients }) {
		b.Fatal("the wave never came: ", g.Errors())
	}
	g.Step(1)
	return g
}

// steer has a client run in a circle with the trigger down.
func steer(b *testing.B, c *Client, frame int) {
	b.Helper()
	pc := c.client.Controller()
	for key, value := range map[string]geom.Vector{
		"GamepadLeftStick": geom.Rotator{Yaw: float64(frame * 2)}.Forward(), "MouseLeft": {X: 1},
	} {
		if err := pc.InputKey(key, value); err != nil {
			b.Fatal(err)
		}
	}
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
