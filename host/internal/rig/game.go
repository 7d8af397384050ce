// Package rig runs a server and its clients in one goroutine, over the simulated network and on
// simulated time. It is what a spec's Test.Start returns.
package rig

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/logging"
	"github.com/gamehost/gamehost/host/internal/machine"
	"github.com/gamehost/gamehost/host/internal/recording"
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/gamelog"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/scripting"
)

const (
	framesPerSecond = 30
	// A load or a join that takes this many seconds of game time has hung.
	patience = 300
)

// Rig starts games from one game folder.
type Rig struct {
	Files    *gamefiles.Files
	Settings config.Config
	Classes  []*engine.Class
	// Forgetful keeps nothing for Received, so that a long test can measure memory.
	Forgetful bool
	// Folders are where Test.Replay looks for a recording, in order.
	Folders   []string
	Debugging machine.Debugging
	// Recording, if set, records the one game that is started.
	Recording *recording.Writer
}

// Game is a server with its clients.
type Game struct {
	probe
	rig     Rig
	server  *machine.Server
	trial   machine.Trial
	network *transport.Sim
	clients []*Client
	joins   int
	// files is the folder as last saved, which a failed reload does not undo.
	files   *gamefiles.Files
	seed    int64
	frame   int64
	stopped bool
}

var modes = map[engine.NetMode]config.Mode{
	engine.DedicatedServer: config.ModeDedicated, engine.ListenServer: config.ModeListen, engine.Standalone: config.ModeStandalone,
}

// Start implements scripting.Rig.
func (r Rig) Start(start scripting.RigStart) (scripting.RigGame, error) {
	g, err := r.StartGame(start)
	if err != nil {
		return nil, err
	}
	return g, nil
}

// StartGame returns a game once its experience has loaded.
func (r Rig) StartGame(start scripting.RigStart) (*Game, error) {
	files, err := r.Files.With(start.Files)
	if err != nil {
		return nil, err
	}
	g := &Game{rig: r, files: files, seed: start.Seed}
	g.network = transport.NewSim(uint64(start.Seed), session.ServerConfig{Config: session.Config{Timeout: r.Settings.Net.Timeout}})
	g.SetNet(start.Net)

	settings := machine.ServerSettings(r.Settings)
	settings.Config = g.probe.machineConfig(r, start.Seed)
	settings.Debugging = r.Debugging.Named("Server")
	settings.Mode, settings.Experience, settings.Joined = modes[start.Mode], start.Experience, g.joined
	settings.Saves, settings.Recording = start.Saves, r.Recording
	settings.Program = scripting.Compile(files, r.Settings.Lua)
	settings.Production, settings.MaxPlayers = start.Production, cmp.Or(start.MaxPlayers, settings.MaxPlayers)
	if start.Replication != "" {
		settings.Replication.Generic = start.Replication == string(config.ReplicationGeneric)
	}
	settings.Replication.BytesPerSecond = cmp.Or(start.BytesPerSecond, settings.Replication.BytesPerSecond)
	settings.Options = map[string]any{}
	maps.Copy(settings.Options, r.Settings.Options)
	maps.Copy(settings.Options, start.Options)
	if g.server, err = machine.NewServer(settings); err != nil {
		return nil, err
	}
	g.machine = &g.server.Machine
	g.trial = machine.Trial{Config: settings.Config, Playlists: r.Settings.Playlists}
	loaded := g.stepUntil(func() bool { return g.server.IsLoaded() || g.server.Err() != nil })
	if err = g.server.Err(); err == nil && !loaded {
		err = fmt.Errorf("the experience had not loaded after %d seconds; does an action wait for ever?", patience)
	}
	if err != nil {
		g.Stop()
		return nil, err
	}
	return g, nil
}

// Server returns the game's server.
func (g *Game) Server() *machine.Server { return g.server }

// Step advances every machine, to the nearest frame.
func (g *Game) Step(seconds float64) {
	for range int(math.Round(seconds * framesPerSecond)) {
		g.step()
	}
}

func (g *Game) step() {
	g.frame++
	g.network.Step(time.Duration(g.frame) * time.Second / framesPerSecond)
	for conn := g.network.Accept(); conn != nil; conn = g.network.Accept() {
		if request, err := replication.DecodeRequest(conn.Hello()); err == nil {
			g.server.Add(conn, request)
		} else {
			conn.Close(err.Error())
		}
	}
	g.server.Step(1.0 / framesPerSecond)
	if err := g.server.Err(); err != nil && !g.stopped {
		g.reportFailure(err)
		g.stopped = true
		g.server.Stop(machine.ReasonForClients(err, false))
	}
	for _, c := range g.clients {
		c.step()
	}
}

func (g *Game) stepUntil(done func() bool) bool {
	for deadline := g.frame + patience*framesPerSecond; !done(); g.step() {
		if g.frame == deadline {
			return false
		}
	}
	return true
}

// SetNet changes the network.
func (g *Game) SetNet(net scripting.RigNet) {
	seconds := func(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
	g.network.SetConditions(transport.Conditions{
		Latency: seconds(net.Latency), Jitter: seconds(net.Jitter), Loss: net.Loss, Duplicate: net.Duplicate,
	})
}

// Edit saves files, deleting those that are nil, and hot reloads.
func (g *Game) Edit(changes map[string][]byte) (ok bool, report string) {
	files, err := g.files.With(changes)
	if err != nil {
		g.reportFailure(err)
		return false, err.Error()
	}
	g.files = files
	program, trial := scripting.Compile(files, g.rig.Settings.Lua), g.trial
	trial.Playing, trial.HasClients = []string{g.server.Director().Current().Name}, g.server.Driver() != nil
	var warnings []string
	result := g.server.Reload(program, func() (err error) {
		warnings, err = trial.Run(g.server.Program(), program)
		return err
	})
	if result.Err != nil && !errors.Is(result.Err, machine.ErrStopped) {
		g.log.Error(result.String())
	}
	result.Warnings = append(result.Warnings, warnings...)
	return result.Err == nil, result.String()
}

// Stop shuts the server down, and lets the clients hear of it.
func (g *Game) Stop() {
	if g.stopped {
		return
	}
	g.stopped = true
	g.server.Stop("The server is shutting down")
	g.stepUntil(func() bool {
		for _, c := range g.clients {
			if c.IsConnected() {
				return false
			}
		}
		return true
	})
}

// Close ends every machine, and returns the errors that the test has not read.
func (g *Game) Close() (unread []string) {
	g.stopped = true
	g.server.Stop("The test has ended")
	unread = g.Errors()
	for _, c := range g.clients {
		c.client.Stop("The test has ended")
		for _, line := range c.Errors() {
			unread = append(unread, "on client "+c.label+": "+line)
		}
	}
	return unread
}

func (g *Game) joined(request replication.Request, player *gameplay.Player) {
	for _, c := range g.clients {
		if c.label == request.Room {
			c.player = player
		}
	}
}

// probe is what a test can see of one machine.
type probe struct {
	machine  *machine.Machine
	output   []string
	recorder logging.Recorder
	log      *slog.Logger
}

// Lines past this many, unread, are dropped.
const maxOutput = 1_000_000

func (p *probe) machineConfig(r Rig, seed int64) machine.Config {
	p.log = slog.New(p.recorder.Handler())
	return machine.Config{
		Limits: r.Settings.Lua, Seed: seed, Simulated: true, Classes: r.Classes, Log: p.log,
		Print: func(line string) {
			if len(p.output) < maxOutput {
				p.output = append(p.output, line)
			}
		},
	}
}

func (p *probe) reportFailure(err error) {
	if fault, ok := errors.AsType[*machine.Fault](err); ok {
		p.log.Error(err.Error(), "traceback", string(fault.Stack))
	} else {
		p.log.Error(err.Error())
	}
}

// Scripts returns the machine's Lua, or nil if it has none.
func (p *probe) Scripts() *scripting.Runtime { return p.machine.Scripts() }

// Output returns the lines printed since the last call.
func (p *probe) Output() []string {
	lines := p.output
	p.output = nil
	return lines
}

// Errors returns the errors logged since the last call.
func (p *probe) Errors() []string { return p.recorder.Take(slog.LevelError) }

// Warnings returns the warnings logged since the last call.
func (p *probe) Warnings() []string { return p.recorder.Take(slog.LevelWarn) }

// Logs returns what scripts have logged since the last call.
func (p *probe) Logs() []gamelog.Line { return p.recorder.TakeGameLines() }
