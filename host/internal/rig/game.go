// Package rig runs the rooms of a host and their clients in one goroutine, over the simulated network and on
// simulated time. It is what a spec's Test.Start returns.
package rig

import (
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/bus"
	"github.com/gamehost/gamehost/host/internal/directory"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/recording"
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting"
)

const (
	framesPerSecond = 30
	// A load or a join that takes this many seconds of game time has hung.
	patience = 300
	// The seeds of two rooms are this far apart, since those just above the first room's are the clients'.
	roomSeedStep = 1_000_000
)

// Rig starts games from one game folder.
type Rig struct {
	Files    *gamefiles.Files
	Settings config.Config
	Classes  []*engine.Class
	// Bus, if set, is shared by every game that is started, as if they were hosts on one database.
	Bus *bus.Bus
	// Forgetful keeps nothing for Received, so that a long test can measure memory.
	Forgetful bool
	// Folders are where Test.Replay looks for a recording, in order.
	Folders   []string
	Debugging peer.Debugging
	// Recording, if set, records the first room of the one game that is started, and RecordRoom each later one.
	Recording  *recording.Writer
	RecordRoom func(code string) *recording.Writer
}

// Game is one room. Through it a test reaches the other rooms, and the clients.
type Game struct {
	probe
	*host
	entry *directory.Room
	// number counts the rooms that were opened before it.
	number int
	config peer.Config
	// server is nil for a room that has not started yet, or could not.
	server *peer.Server
	// stopReason is set when the directory has closed the room.
	stopReason string
	stopped    bool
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
	h, err := r.newHost(start)
	if err != nil {
		return nil, err
	}
	h.inDirectory(func(d *directory.Directory) { d.OpenFirst() })
	g := h.rooms[0]
	if err := g.startServer(); err != nil {
		return nil, err
	}
	loaded := g.stepUntil(func() bool { return g.server.IsLoaded() || g.server.Err() != nil })
	if err = g.server.Err(); err == nil && !loaded {
		err = fmt.Errorf("the experience had not loaded after %d seconds; does an action wait for ever?", patience)
	}
	if err != nil {
		g.Close()
		return nil, err
	}
	return g, nil
}

// Server returns the game's server.
func (g *Game) Server() *peer.Server { return g.server }

// Code returns the room's code.
func (g *Game) Code() string { return g.entry.Code }

func (g *Game) startServer() (err error) {
	settings := g.settings
	g.entry.Configure(&settings)
	g.config = g.machineConfig(g.rig, g.seed+roomSeedStep*int64(g.number))
	g.config.Production, g.config.Epoch = settings.Production, g.dateNow()
	if g.number == 0 {
		g.config.Debugging, settings.Recording = g.rig.Debugging.Named("Server"), g.rig.Recording
		// A test's first room has exactly the options that the test gave it.
		settings.Options = g.playlists[0].Options
	} else {
		g.config.Debugging = g.rig.Debugging.Named("Server of room " + g.Code())
		if g.rig.RecordRoom != nil {
			settings.Recording = g.rig.RecordRoom(g.Code())
		}
	}
	settings.Config = g.config
	settings.Outbound = standInForHTTP(settings.Outbound, g.start, settings.Log)
	if g.server, err = peer.NewServer(settings); err == nil {
		g.machine = &g.server.Machine
	}
	return err
}

func (g *Game) stepRoom() {
	g.server.Guard(func() { g.entry.BeforeFrame(g.server) })
	g.server.Step(1.0 / framesPerSecond)
	g.server.Guard(func() { g.entry.AfterFrame(g.server) })
	if err := g.server.Err(); err != nil {
		g.fail(err)
	} else if g.stopReason != "" {
		g.end(g.stopReason)
	}
}

func (g *Game) fail(err error) {
	g.reportFailure(err)
	g.end(peer.ReasonForClients(err, false))
}

func (g *Game) end(reason string) {
	if g.stopped {
		return
	}
	g.stopped = true
	g.inDirectory(func(d *directory.Directory) { d.Remove(g.entry, reason) })
	if g.server != nil {
		g.server.Stop(reason)
	}
}

// Stop shuts the room down, and lets its clients hear of it. The other rooms go on.
func (g *Game) Stop() {
	if g.stopped {
		return
	}
	g.end(directory.ShutdownReason)
	g.stepUntil(func() bool {
		return !slices.ContainsFunc(g.clients, func(c *Client) bool { return c.IsConnected() && c.room() == g })
	})
}
