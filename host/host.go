// Package host runs games: it serves one, joins one, and runs one's specs. It is what the gamehost
// command is made of, and what a Go program embeds.
package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"math/rand/v2"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/bus"
	"github.com/gamehost/gamehost/host/internal/debugger"
	"github.com/gamehost/gamehost/host/internal/devui"
	"github.com/gamehost/gamehost/host/internal/identity"
	"github.com/gamehost/gamehost/host/internal/lobby"
	"github.com/gamehost/gamehost/host/internal/logging"
	"github.com/gamehost/gamehost/host/internal/metrics"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/recording"
	"github.com/gamehost/gamehost/host/internal/savestore"
	"github.com/gamehost/gamehost/internal/stdio"
	"github.com/gamehost/gamehost/net/transport"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting"
)

// Options are what a Go program gives a host or a client besides its settings. Every field is optional.
type Options struct {
	// Classes are Go classes that scripts can spawn and extend, under their names. A client needs the same ones.
	Classes []*engine.Class
	// WebClient is a folder that Export wrote, whose client the players' page loads. The setting web.client wins over it.
	WebClient fs.FS
	// Output gets what scripts print. The default is standard output. A room waits for any other
	// writer, and for Log, so they should not block.
	Output io.Writer
	// Log replaces the logger that the settings describe, which writes to standard error.
	Log *slog.Logger
	// Conditions make the network worse, for testing.
	Conditions transport.Conditions
	// AfterFrame runs on each room's goroutine after each of its frames, with the time that the frame
	// and its sends took. Rooms call it at the same time, each with its own engine.
	AfterFrame func(e *engine.Engine, took time.Duration)

	// An editor that launches a game sets these. logOutput takes the place of standard error.
	debugger  *debugger.Debugger
	logOutput io.Writer
}

// machineConfig fills in what options and settings give to any machine.
func (o Options) machineConfig(settings config.Config) peer.Config {
	return peer.Config{
		Limits: settings.Lua, Production: settings.Production, Classes: o.Classes,
		Seed:  *cmp.Or(settings.Seed, new(rand.Int64N(1_000_000_000))),
		Log:   cmp.Or(o.Log, logging.New(cmp.Or[io.Writer](o.logOutput, os.Stderr), settings.Log)),
		Print: o.printer(),
	}
}

// Host serves a game.
type Host struct {
	game     Game
	settings config.Config
	log      *slog.Logger
	playlist config.Playlist
	server   peer.ServerConfig
	ports    ports
	devUI    *devui.Server
	fleet    fleet
	site     site
	// debugger is nil in production.
	debugger *debugger.Debugger
	// recordings is nil while rooms are not recorded.
	recordings *recording.Folder
	// simulated has the Log and the Print of RunFrames, which wait for their readers.
	simulated peer.Config
	// verifier is nil while players are anonymous.
	verifier *identity.Verifier
	// bus is open from before the first room until after the last.
	bus *bus.Bus
	// lobby may be read once ready is closed, and by the admin address.
	lobby *lobby.Lobby
	ready chan struct{}

	metrics *metrics.Metrics
	// lastFrame is the time from started to the end of the latest frame of any room.
	started    time.Time
	lastFrame  atomic.Int64
	afterFrame func(*engine.Engine, time.Duration)
	// drained ends when Drain is called.
	drained context.Context
	drain   context.CancelFunc
}

// New reads and compiles a game. It opens no port and runs no script.
func New(game Game, settings config.Config, options Options) (*Host, error) {
	files, err := game.read(nil)
	if err != nil {
		return nil, err
	}
	playlist, err := game.choose(files, settings)
	if err != nil {
		return nil, err
	}
	server := peer.ServerSettings(settings)
	server.Config = options.live(settings).machineConfig(settings)
	server.Program = scripting.Compile(files, settings.Lua)
	server.Experience, server.Options, server.MaxPlayers = playlist.Experience, playlist.Options, playlist.MaxPlayers
	h := &Host{game: game, settings: settings, log: server.Log, playlist: playlist, server: server, ready: make(chan struct{})}
	h.simulated = options.machineConfig(settings)
	h.afterFrame, h.metrics = options.AfterFrame, metrics.New()
	h.drained, h.drain = context.WithCancel(context.Background())
	h.ports.conditioner.Set(options.Conditions)
	h.ports.afterFrames.flush = h.ports.flush
	h.site.given = options.WebClient
	if err := h.setUpDebugger(options); err != nil {
		return nil, err
	}
	h.setUpDevUI()
	return h, nil
}

const shutdownReason = lobby.ShutdownReason

// Run serves the game until ctx ends, and then shuts it down in order. The error is nil unless the
// game failed, a key, a port or the save store could not be opened, or a save could not be flushed. Call it once.
// With AGONES_SDK_HTTP_PORT set, the host is a member of an Agones fleet.
func (h *Host) Run(ctx context.Context) error {
	stdio.ReportTo(h.log)
	defer stdio.Flush()
	return h.runInFleet(ctx, h.run)
}

func (h *Host) run(ctx context.Context) (err error) {
	if err := h.loadKeys(); err != nil {
		return err
	}
	saves, flushSaves, err := savestore.Open(h.settings.Saves, h.game.Root(), h.log, h.findSaveClass)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, flushSaves(context.Background())) }()
	h.server.Saves, h.started = saves, time.Now()
	h.metrics.WatchSaves(saves)
	if h.bus, err = bus.Open(h.settings.Saves, h.log); err != nil {
		return err
	}
	defer h.bus.Close()
	h.metrics.WatchMessages(h.bus)
	h.server.Bus = h.bus
	defer h.openOutbound()()
	if h.recordings = h.openRecordings(); h.recordings != nil {
		defer h.recordings.Close()
	}
	ctx, cancel := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer cancel()
	defer h.ports.close()
	defer h.closeDevUI()
	if err := h.openSite(); err != nil {
		return err
	}
	defer h.closeSite()
	if err := h.openPorts(); err != nil {
		return err
	}
	if err := h.checkEntrance(); err != nil {
		return err
	}
	if h.verifier != nil {
		background.Go(func() { h.verifier.Run(ctx) })
	}
	server := h.server
	server.Listen = func() error {
		err := h.openPlayerPorts()
		if err == nil {
			h.announce()
		}
		return err
	}
	first := h.openLobby(server)
	h.serveAdmin()
	defer h.offerDebugger()()
	// A room that is stopped would hold up the shutdown.
	defer context.AfterFunc(h.drained, h.debugger.Close)()
	select {
	case <-first.Loaded():
		if h.game.embedded == nil && !h.settings.Production {
			h.watch(ctx, &background)
			background.Go(func() { h.watchSettings(ctx) })
		}
		h.admitPlayers(ctx, &background)
		h.announce()
		h.announceDevUI()
		if first.Recording != "" {
			h.log.Info("this match is recorded; run it again with: gamehost replay "+first.Recording, "category", "recording")
		}
		close(h.ready)
	case <-first.Done():
	case <-h.drained.Done():
	case <-ctx.Done():
	}
	h.awaitEnd(ctx)
	h.drain() // for /readyz, and the debugger
	return h.lobby.Close()
}

// loadKeys is not part of New, so that a run with no ports needs no secrets.
func (h *Host) loadKeys() (err error) {
	if h.verifier, err = identity.NewVerifier(h.settings.JWT, h.log); err != nil {
		return err
	}
	h.server.Verified = h.verifier != nil
	h.ports.tls, err = loadTLS(h.settings.TLS, h.log)
	return err
}

// awaitEnd returns when the rooms that are left should be closed.
func (h *Host) awaitEnd(ctx context.Context) {
	var deadline <-chan time.Time
	for drain := h.drained.Done(); ; drain = nil {
		select {
		case <-drain:
			h.lobby.Drain()
			deadline = time.After(h.settings.Rooms.DrainTimeout)
			h.log.Info("shutting down once the matches have ended; no more players can join", "category", "host", "deadline", h.settings.Rooms.DrainTimeout)
			continue
		case <-deadline:
			h.log.Info("the deadline has passed; ending the matches that are left", "category", "host")
		case <-ctx.Done():
			h.log.Info("shutting down", "category", "host")
		case <-h.lobby.Done():
		}
		return
	}
}

// Drain refuses new players, and has Run return once every room is empty or has ended its match,
// or after the settings' drain timeout. Dropped players can still resume. It does not wait.
func (h *Host) Drain() { h.drain() }

func (h *Host) isReady() bool {
	select {
	case <-h.ready:
		return true
	default:
		return false
	}
}

// Ready is closed when the experience has loaded and players can join.
func (h *Host) Ready() <-chan struct{} { return h.ready }

func (h *Host) announce() {
	attributes := []any{"category", "host", "seed", h.server.Seed}
	addresses := h.Addresses()
	message := h.playlist.Experience + " is running"
	if addresses.UDP != "" {
		message += "; connect with: gamehost join " + addresses.UDP
	}
	for _, pair := range [][2]string{{"websocket", addresses.WebSocket}, {"admin", addresses.Admin}, {"key", h.ports.publicKey()}} {
		if pair[1] != "" {
			attributes = append(attributes, pair[0], pair[1])
		}
	}
	h.log.Info(message, attributes...)
	h.announceSite()
}

// A load that an action holds up for this many seconds of game time has hung.
const maxSimulatedLoad = 600

// RunFrames loads the game and runs that many frames as fast as it can, on simulated time and with no
// port open. It returns an error if the load or any script failed.
func (h *Host) RunFrames(ctx context.Context, frames int) error {
	settings, errorLog := h.server, &logging.Recorder{Next: h.simulated.Log.Handler()}
	settings.Print = h.simulated.Print
	settings.Simulated, settings.Log = true, slog.New(errorLog.Handler())
	if h.settings.Record != "" { // a run that takes no input can be repeated without a recording, so it is never the default
		if recordings := h.openRecordings(); recordings != nil {
			defer recordings.Close()
			settings.Recording = recordings.Start(h.playlist.Name + "-" + strconv.Itoa(os.Getpid()))
		}
	}
	server, err := peer.NewServer(settings)
	if err != nil {
		return err
	}
	dt := 1 / float64(h.settings.TickRate)
	going := func() bool { return server.Err() == nil && ctx.Err() == nil }
	for going() && !server.IsLoaded() && server.Engine().Time() < maxSimulatedLoad {
		server.Step(dt)
	}
	hung := going() && !server.IsLoaded()
	for ; going() && !hung && frames > 0; frames-- {
		server.Step(dt)
	}
	server.Stop(shutdownReason)
	switch failures := len(errorLog.Take(slog.LevelError)); {
	case server.Err() != nil:
		return server.Err()
	case hung:
		return fmt.Errorf("the experience had not loaded after %d seconds of game time; does an action wait for ever?", maxSimulatedLoad)
	case failures > 0:
		return errors.New("a script failed")
	}
	return nil
}
