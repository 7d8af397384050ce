package rig

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/bus"
	"github.com/gamehost/gamehost/host/internal/directory"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
	"github.com/gamehost/gamehost/runtime/save"
	"github.com/gamehost/gamehost/scripting"
)

// host is what the rooms of one Test.Start share. It stands where the lobby does in a real host.
type host struct {
	rig   Rig
	start scripting.RigStart
	// settings is what every room's server starts from. Its Program is the code that runs.
	settings  peer.ServerConfig
	playlists []config.Playlist
	directory *directory.Directory
	network   *transport.Sim
	// rooms has the closed ones too, so that a test can read what they logged.
	rooms   []*Game
	clients []*Client
	joins   int
	// files is the folder as last saved, which a failed reload does not undo.
	files *gamefiles.Files
	seed  int64
	frame int64
	// date is the time of frame 0.
	date time.Time
}

func (r Rig) newHost(start scripting.RigStart) (*host, error) {
	files, err := r.Files.With(start.Files)
	if err != nil {
		return nil, err
	}
	h := &host{rig: r, start: start, files: files, seed: start.Seed, date: cmp.Or(start.Date, peer.DefaultEpoch)}
	if h.playlists, err = r.playlists(start); err != nil {
		return nil, err
	}
	h.network = transport.NewSim(uint64(start.Seed), session.ServerConfig{Config: session.Config{Timeout: r.Settings.Net.Timeout}})
	h.SetNet(start.Net)

	settings := &h.settings
	*settings = peer.ServerSettings(r.Settings)
	settings.Mode, settings.Production = modes[start.Mode], start.Production
	settings.Program, settings.Saves = scripting.Compile(files, r.Settings.Lua), start.Saves
	settings.Bus = cmp.Or(r.Bus, bus.New())
	if settings.Saves == nil {
		settings.Saves = save.NewQueue(save.QueueConfig{Deterministic: true})
	}
	if err := h.storeSaves(start.StoredSaves); err != nil {
		return nil, err
	}
	if start.Replication != "" {
		settings.Replication.Generic = start.Replication == string(config.ReplicationGeneric)
	}
	settings.Replication.BytesPerSecond = cmp.Or(start.BytesPerSecond, settings.Replication.BytesPerSecond)

	limits := r.Settings.Rooms
	if settings.Mode != config.ModeDedicated {
		limits.Max = 1
	}
	h.directory = directory.New(directory.Config{
		Playlists: h.playlists, Limits: limits, Net: r.Settings.Net, TickRate: framesPerSecond,
		Random: rand.New(rand.NewPCG(uint64(start.Seed), 0)), Now: h.now, Start: h.addRoom,
	})
	return h, nil
}

// playlists returns the first room's playlist, and then the others of the test and of the config.
func (r Rig) playlists(start scripting.RigStart) ([]config.Playlist, error) {
	over := func(base config.Playlist, options map[string]any, maxPlayers int) config.Playlist {
		merged := config.Options{}
		maps.Copy(merged, base.Options)
		maps.Copy(merged, options)
		base.Options, base.MaxPlayers = merged, cmp.Or(maxPlayers, base.MaxPlayers)
		return base
	}
	plain := func(name, experience string) config.Playlist {
		return config.Playlist{Name: name, Experience: experience, Options: r.Settings.Options, MaxPlayers: r.Settings.MaxPlayers}
	}
	all := slices.DeleteFunc(slices.Clone(r.Settings.Playlists), func(p config.Playlist) bool {
		_, isReplaced := start.Playlists[p.Name]
		return isReplaced
	})
	for _, name := range slices.Sorted(maps.Keys(start.Playlists)) {
		given := start.Playlists[name]
		all = append(all, over(plain(name, cmp.Or(given.Experience, name)), given.Options, given.MaxPlayers))
	}
	first := plain(start.Experience, start.Experience)
	if start.Playlist != "" {
		at := slices.IndexFunc(all, func(p config.Playlist) bool { return p.Name == start.Playlist })
		if at < 0 {
			return nil, fmt.Errorf("there is no playlist %.64q in gamehost.toml or in Playlists", start.Playlist)
		}
		first = all[at]
	}
	return slices.Insert(all, 0, over(first, start.Options, start.MaxPlayers)), nil
}

func (h *host) now() time.Duration { return time.Duration(h.frame) * time.Second / framesPerSecond }

// dateNow is where the clock of a machine starts, so that one which is made later agrees with the others.
func (h *host) dateNow() time.Time { return h.date.Add(h.now()) }

// addRoom leaves the server to be made later, since another room's script may be running now.
func (h *host) addRoom(entry *directory.Room) directory.Runner {
	g := &Game{host: h, entry: entry, number: len(h.rooms)}
	h.rooms = append(h.rooms, g)
	return runner{g}
}

// runner is a room as the directory sees it. Simulated rooms take every reload together, and never get stuck.
type runner struct{ game *Game }

func (runner) IsStuck() bool        { return false }
func (runner) IsOutdated() bool     { return false }
func (r runner) Stop(reason string) { r.game.stopReason = reason }

// inDirectory runs f with the directory's mutex.
func (h *host) inDirectory(f func(*directory.Directory)) {
	h.directory.Mutex.Lock()
	defer h.directory.Mutex.Unlock()
	f(h.directory)
}

// running returns the rooms that are open, oldest first. It starts those that were created since it last ran.
func (h *host) running() (open []*Game) {
	for _, g := range h.rooms {
		if g.server == nil && !g.stopped {
			if err := g.startServer(); err != nil {
				g.fail(err)
			}
		}
		if !g.stopped {
			open = append(open, g)
		}
	}
	return open
}

// Step advances every machine, to the nearest frame.
func (h *host) Step(seconds float64) {
	for range int(math.Round(seconds * framesPerSecond)) {
		h.step()
	}
}

func (h *host) step() {
	h.frame++
	h.network.Step(h.now())
	h.inDirectory(h.route)
	for _, g := range h.running() {
		g.stepRoom()
	}
	for _, c := range h.clients {
		c.step()
	}
}

func (h *host) route(d *directory.Directory) {
	if h.frame%framesPerSecond == 0 {
		d.Expire()
	}
	for conn := h.network.Accept(); conn != nil; conn = h.network.Accept() {
		request, err := replication.DecodeRequest(conn.Hello())
		if err == nil {
			err = d.Route(conn, request)
		}
		if err != nil {
			conn.Close(err.Error())
		}
	}
}

func (h *host) stepUntil(done func() bool) bool {
	for deadline := h.frame + patience*framesPerSecond; !done(); h.step() {
		if h.frame == deadline {
			return false
		}
	}
	return true
}

// SetNet changes the network.
func (h *host) SetNet(net scripting.RigNet) {
	seconds := func(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
	h.network.SetConditions(transport.Conditions{
		Latency: seconds(net.Latency), Jitter: seconds(net.Jitter), Loss: net.Loss, Duplicate: net.Duplicate,
	})
}

// Edit saves files, deleting those that are nil, and hot reloads every room or none.
func (g *Game) Edit(changes map[string][]byte) (ok bool, report string) {
	files, err := g.files.With(changes)
	if err != nil {
		g.reportFailure(err)
		return false, err.Error()
	}
	g.files = files
	if g.running(); g.stopped {
		return false, scripting.Report{Err: peer.ErrStopped}.String()
	}
	others := slices.DeleteFunc(g.running(), func(other *Game) bool { return other == g })
	program := scripting.Compile(files, g.rig.Settings.Lua)
	trial := peer.Trial{Config: g.config, Playlists: g.playlists[1:], HasClients: g.server.Driver() != nil}
	for _, room := range g.running() {
		trial.Playing = append(trial.Playing, room.server.Director().Current().Name)
	}
	var warnings []string
	result := g.server.Reload(program, reloadAll(others, program, func() (err error) {
		warnings, err = trial.Run(g.settings.Program, program)
		return err
	}))
	if result.Err == nil {
		g.settings.Program = program
	} else if !errors.Is(result.Err, peer.ErrStopped) {
		g.log.Error(result.String())
	}
	result.Warnings = append(result.Warnings, warnings...)
	return result.Err == nil, result.String()
}

// reloadAll returns the approval for a reload that these rooms must take too. Each room's approval is the reload
// of the next, so a refusal anywhere undoes them all.
func reloadAll(rooms []*Game, program *scripting.Program, last func() error) func() error {
	if len(rooms) == 0 {
		return last
	}
	return func() error { return rooms[0].server.Reload(program, reloadAll(rooms[1:], program, last)).Err }
}

// Close ends every machine, and returns the errors that the test has not read.
func (h *host) Close() (unread []string) {
	for _, g := range h.rooms {
		g.end("The test has ended")
		for _, line := range g.Errors() {
			if g.number > 0 {
				line = "in room " + g.Code() + ": " + line
			}
			unread = append(unread, line)
		}
	}
	for _, c := range h.clients {
		c.client.Stop("The test has ended")
		for _, line := range c.Errors() {
			unread = append(unread, "on client "+c.label+": "+line)
		}
	}
	return unread
}

// Rooms returns those that are open, oldest first.
func (h *host) Rooms() (open []scripting.RigGame) {
	for _, g := range h.running() {
		open = append(open, g)
	}
	return open
}

// Room returns the room that has a code, even if it has closed, or nil.
func (h *host) Room(code string) scripting.RigGame {
	if g := h.room(code); g != nil {
		h.running()
		return g
	}
	return nil
}

func (h *host) room(code string) *Game {
	for _, g := range slices.Backward(h.rooms) {
		if strings.EqualFold(g.Code(), code) {
			return g
		}
	}
	return nil
}
