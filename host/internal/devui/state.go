package devui

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/debugdraw"
	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

// Actors past this many are only counted.
const maxListedActors = 2000

// A page gets its log and the rest without the world, if that takes longer than this.
const worldTimeout = 4 * time.Second

type stateRequest struct {
	address
	// Selected is the ID of the actor to inspect, and ViewAs that of a player's controller.
	Selected, ViewAs uint64
	// Filter keeps the actors whose name, class or label holds it, in any letter case.
	Filter string
	// LogAfter is the ID of the last entry that the page has. In a replay it counts only while Pass is the viewer's.
	LogAfter uint64
	Pass     int64
	// ArtVersion is the Version of the art that the page has.
	ArtVersion string
	// Profile keeps the script profiler on.
	Profile bool
	overlays
}

// state is all that the dashboard shows.
type state struct {
	Rooms    []roomView
	Machines []machineView
	Paused   bool
	Network  network
	Log      []entry
	// Problems are the entries that still stand.
	Problems []entry
	// FrameTimes are the seconds that the machine's latest frames took, and FrameBudget what one may take.
	FrameTimes  []float64
	FrameBudget float64
	// Replay is nil for a live room.
	Replay *replayView
	// World is nil if the machine could not be looked at, and NoWorld then says why.
	World   *worldView
	NoWorld string
}

type roomView struct{ Name, Playlist string }

type machineView struct {
	ID   int
	Name string
}

type worldView struct {
	NetMode            string
	Frame              uint64
	Time, TimeDilation float64
	Experience         experienceView
	Players            []playerView
	Actors             []actorView
	ActorCount         int
	// Selected has the actor and then its components.
	Selected []objectView
	Shapes   []debugdraw.Shape
	// Repeats counts the errors that have happened more than once, by their messages.
	Repeats map[string]int
	Traffic trafficView
	Profile profileView
	// Art is nil if the page has it already.
	Art         *artView `json:",omitempty"`
	TileObjects []display.TileObjectChange
}

// artView is what the page needs to draw a world, and is too large to send with every state.
type artView struct {
	Version string
	Map     *display.MapView
	Assets  map[string]gamefiles.Asset
	// Missing is set for a replay that has no game folder to take its images from.
	Missing bool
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

func (d *Server) state(ctx context.Context, r stateRequest) (state, error) {
	s := state{Rooms: []roomView{}, Machines: []machineView{{0, "Server"}}}
	for _, room := range d.config.Rooms() {
		s.Rooms = append(s.Rooms, roomView{room.Name, room.Playlist})
	}
	describe := d.describeRoom
	if r.Replay != "" {
		describe = d.describeReplay
	}
	if err := describe(ctx, &s, r); err != nil {
		return state{}, err
	}
	// A machine that has gone or is between worlds is no error, since the page still needs the rest.
	world, err := d.askWorld(ctx, r)
	if errors.Is(err, context.DeadlineExceeded) {
		s.NoWorld = "the machine is in the middle of a long frame"
	} else if isHeld(err) {
		s.NoWorld = "the machine is stopped in the debugger"
	} else if err != nil {
		s.NoWorld = err.Error()
	}
	s.World = world
	return s, nil
}

func (d *Server) describeRoom(_ context.Context, s *state, r stateRequest) error {
	room, err := d.room(r.Room)
	if err != nil {
		return err
	}
	conditions := d.config.Conditioner.Get()
	s.Paused, s.Network = room.IsPaused(), network{conditions.Latency.Seconds(), conditions.Jitter.Seconds(), conditions.Loss}
	s.FrameBudget = 1 / float64(d.config.TickRate)
	if r.Machine == 0 {
		s.FrameTimes = room.FrameTimes().Seconds()
	}
	for _, t := range d.clients(room) {
		s.Machines = append(s.Machines, machineView{t.id, t.name})
		if t.id == r.Machine {
			s.FrameTimes = t.frameTimes.Seconds()
		}
	}
	s.Log, _ = d.config.Journal.after(r.LogAfter)
	s.Problems, _ = d.config.Journal.standing()
	return nil
}

func (d *Server) describeReplay(ctx context.Context, s *state, r stateRequest) error {
	v, err := d.viewer(r.Replay)
	if err != nil {
		return err
	}
	return v.call(ctx, func() { v.describe(s, r) })
}

func (d *Server) askWorld(ctx context.Context, r stateRequest) (*worldView, error) {
	t, err := d.target(r.address)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, worldTimeout)
	defer cancel()
	return ask(ctx, t, func(m *peer.Machine) (*worldView, error) {
		view := viewWorld(m, r)
		view.Art = d.viewArt(m, r)
		if r.Profile {
			view.Profile = d.profile(t, m.Engine())
		}
		return view, nil
	})
}

// viewArt returns nil if the page has it already. A recording holds no images, so a replay borrows those of today's game.
func (d *Server) viewArt(m *peer.Machine, r stateRequest) *artView {
	files := m.Program().Files()
	art := &artView{Version: r.Replay + files.Digest().String() + m.Director().MapName(), Map: display.MapOf(m.Engine().World())}
	if art.Version == r.ArtVersion {
		return nil
	}
	switch today := d.config.Snapshots(); {
	case r.Replay == "":
		art.Assets = files.Assets()
	case len(today) > 0:
		art.Assets = today[0].Assets()
	default:
		art.Missing = true
	}
	return art
}

func viewWorld(m *peer.Machine, r stateRequest) *worldView {
	e := m.Engine()
	view := &worldView{
		NetMode: e.NetMode().String(), Frame: e.Frame(), Time: e.World().Time(), TimeDilation: e.TimeDilation(),
		Experience: viewExperience(m), Players: []playerView{}, Actors: []actorView{}, Shapes: r.shapesOf(m), Repeats: e.RepeatedFaults(),
	}
	isLive := r.Replay == "" // a replay has no clients
	if isLive {
		view.Traffic = viewTraffic(m)
	}
	view.TileObjects = display.TileObjectChanges(e.World(), func(*engine.Actor) bool { return true })
	var viewer *gameplay.PlayerController
	for _, pc := range m.Director().Game().PlayerControllers() {
		view.Players = append(view.Players, playerView{pc.Serial(), idOf(pc.ViewTarget()), playerName(pc)})
		if pc.Serial() == r.ViewAs && isLive {
			viewer = pc
		}
	}
	for _, a := range e.World().Actors(engine.ActorClass) {
		isSelected := a.Serial() == r.Selected
		if isSelected {
			view.Selected = inspect(m, a)
		}
		if r.Filter == "" && view.ActorCount >= maxListedActors && !isSelected {
			view.ActorCount++
			continue
		}
		actor := viewActor(a)
		if !actor.matches(r.Filter) && !isSelected {
			continue
		}
		view.ActorCount++
		if view.ActorCount <= maxListedActors || isSelected {
			actor.Withheld = whyWithheld(a, viewer, m.Program().Files())
			view.Actors = append(view.Actors, actor)
		}
	}
	return view
}

func viewExperience(m *peer.Machine) experienceView {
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
