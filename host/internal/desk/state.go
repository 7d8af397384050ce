package desk

import (
	"context"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/host/internal/machine"
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
)

// Actors past this many are only counted.
const maxListedActors = 2000

type stateRequest struct {
	address
	// Selected is the ID of the actor to inspect, and ViewAs that of a player's controller.
	Selected, ViewAs uint64
	// Filter keeps the actors whose name or class holds it, in any letter case.
	Filter string
	// LogAfter is the ID of the last entry that the page has.
	LogAfter uint64
	// ArtVersion is the Version of the art that the page has.
	ArtVersion string
	// Profile keeps the script profiler on.
	Profile bool
}

// state is all that the dashboard shows.
type state struct {
	Rooms    []roomView
	Machines []machineView
	Paused   bool
	Network  network
	Log      []entry
	// Held is set while a debugger has stopped the machine, which then shows no World.
	Held bool
	// World is nil while the machine has none.
	World *worldView
}

type roomView struct{ Name, Playlist string }

type machineView struct {
	ID   int
	Name string
}

type worldView struct {
	NetMode    string
	Frame      uint64
	Time       float64
	Experience experienceView
	Players    []playerView
	Actors     []actorView
	ActorCount int
	// Selected has the actor and then its components.
	Selected []objectView
	Traffic  trafficView
	Profile  profileView
	// Art is nil if the page has it already.
	Art         *artView `json:",omitempty"`
	TileObjects []display.TileObjectChange
}

// artView is what the page needs to draw a world, and is too large to send with every state.
type artView struct {
	Version string
	Map     *display.MapView
	Assets  map[string]gamefiles.Asset
}

type experienceView struct {
	Name, State, Map    string
	Available, Features []string
	Timeline            []stateChange
}

type stateChange struct {
	State string
	Time  float64
}

type playerView struct {
	// ID is the controller's, and ViewTarget that of the actor from which relevancy is judged.
	ID, ViewTarget uint64
	Name           string
}

type actorView struct {
	ID, Owner                     uint64
	Name, Class, Role, RemoteRole string
	Team                          int
	Location                      geom.Vector
	// Range is the NetCullDistance, or 0 where distance does not count.
	Range float64 `json:",omitempty"`
	// Withheld marks a replicated actor that the ViewAs player's client does not have.
	Withheld bool `json:",omitempty"`
	Visuals  []display.VisualView
}

func (d *Desk) state(ctx context.Context, r stateRequest) (state, error) {
	room, err := d.room(r.Room)
	if err != nil {
		return state{}, err
	}
	conditions := d.config.Conditioner.Get()
	s := state{
		Machines: []machineView{{0, "Server"}}, Paused: room.IsPaused(),
		Network: network{conditions.Latency.Seconds(), conditions.Jitter.Seconds(), conditions.Loss},
	}
	for _, other := range d.config.Rooms() {
		s.Rooms = append(s.Rooms, roomView{other.Name, other.Playlist})
	}
	for _, t := range d.clients(room) {
		s.Machines = append(s.Machines, machineView{t.id, t.name})
	}
	s.Log, _ = d.config.Journal.after(r.LogAfter)
	if t, err := d.target(r.address); err == nil {
		// A machine that has gone or is between worlds is no error: Machines tells the page which it is.
		s.World, err = ask(ctx, t, func(m *machine.Machine) (*worldView, error) {
			view := viewWorld(m, r)
			if r.Profile {
				view.Profile = d.profile(t, m.Engine())
			}
			return view, nil
		})
		s.Held = isHeld(err)
	}
	return s, nil
}

func viewWorld(m *machine.Machine, r stateRequest) *worldView {
	e := m.Engine()
	view := &worldView{
		NetMode: e.NetMode().String(), Frame: e.Frame(), Time: e.World().Time(),
		Experience: viewExperience(m), Traffic: viewTraffic(m), Players: []playerView{}, Actors: []actorView{},
	}
	files := m.Program().Files()
	if version := files.Digest().String() + m.Director().MapName(); version != r.ArtVersion {
		view.Art = &artView{version, display.MapOf(e.World()), files.Assets()}
	}
	view.TileObjects = display.TileObjectChanges(e.World(), func(*engine.Actor) bool { return true })
	var viewer *gameplay.PlayerController
	for _, pc := range m.Director().Game().PlayerControllers() {
		view.Players = append(view.Players, playerView{pc.Serial(), idOf(pc.ViewTarget()), playerName(pc)})
		if pc.Serial() == r.ViewAs {
			viewer = pc
		}
	}
	for _, a := range e.World().Actors(engine.ActorClass) {
		if a.Serial() == r.Selected {
			view.Selected = inspect(a)
		}
		if !containsFold(a.Name(), r.Filter) && !containsFold(a.Class().Name(), r.Filter) {
			continue
		}
		if view.ActorCount++; view.ActorCount <= maxListedActors {
			view.Actors = append(view.Actors, viewActor(a, viewer))
		}
	}
	return view
}

// sender is a server's net driver.
type sender interface {
	HasSent(to engine.Connection, a *engine.Actor) bool
}

func viewActor(a *engine.Actor, viewer *gameplay.PlayerController) actorView {
	view := actorView{
		ID: a.Serial(), Owner: idOf(a.Owner()), Name: a.Name(), Class: a.Class().Name(), Team: a.Team(), Location: a.Location(),
		Role: a.LocalRole().String(), RemoteRole: a.RemoteRole().String(), Visuals: display.VisualsOf(a),
	}
	settings := a.Settings()
	if settings.Replicates && !settings.AlwaysRelevant && !settings.OnlyRelevantToOwner && !settings.NetUseOwnerRelevancy {
		view.Range = settings.NetCullDistance
	}
	if server, serves := a.Engine().NetDriver().(sender); serves && viewer != nil && !viewer.IsLocal() {
		view.Withheld = settings.Replicates && !server.HasSent(viewer.Connection(), a)
	}
	return view
}

func viewExperience(m *machine.Machine) experienceView {
	director := m.Director()
	view := experienceView{
		State: director.State().String(), Map: director.MapName(),
		Available: m.Program().Files().Experiences(), Features: slices.Clone(director.ActiveFeatures()),
	}
	if current := director.Current(); current != nil {
		view.Name = current.Name
	}
	for _, change := range director.Timeline() {
		view.Timeline = append(view.Timeline, stateChange{change.State.String(), change.Time})
	}
	return view
}

func playerName(pc *gameplay.PlayerController) string {
	if state := pc.PlayerState(); state != nil {
		return state.PlayerName()
	}
	return pc.Name()
}

func idOf(a *engine.Actor) uint64 {
	if a == nil {
		return 0
	}
	return a.Serial()
}

func containsFold(text, part string) bool {
	return part == "" || strings.Contains(strings.ToLower(text), strings.ToLower(part))
}
