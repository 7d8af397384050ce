package experience

import (
	"errors"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Config sets up a Director.
type Config struct {
	Source Source
	// Options override the defaults of every experience.
	Options map[string]any
	// Failed is called when the match cannot go on: its first experience failed, or one failed
	// and so did going back to the last, or this is a client. It must not end the world itself.
	Failed func(error)
}

// Director opens worlds for experiences, and loads, switches and reloads them, on one machine.
// It only directs: each part of that work keeps its own state, in its own file.
type Director struct {
	// OnEdited is broadcast when a reload has been applied within the same world.
	OnEdited engine.Event

	config   Config
	engine   *engine.Engine
	game     *gameplay.Game
	resolver Resolver
	assets   assets

	// These belong to the open world.
	level             *level
	placed            placedActors
	releaseSubsystems func(keepLasting bool)
	manager           *Manager

	travel travelState
	load   loadProgress
	runner runner
	tables dataTables
	// extraFeatures has a feature's name once for each ActivateFeature.
	extraFeatures []string
	// edited names the experience that the latest reload was applied to.
	edited string
}

// NewDirector makes a director and its game. Nothing is loaded until Open.
func NewDirector(e *engine.Engine, config Config) *Director {
	d := &Director{config: config, engine: e, resolver: Resolver{config.Source}}
	d.assets = assets{resolver: &d.resolver, pawnData: map[string]*gameplay.PawnData{}}
	d.runner = runner{director: d, endReason: engine.RemovedFromWorld, componentUsers: map[*engine.Component]int{}}
	d.tables.merged = map[string]schema.Value{}
	d.game = gameplay.NewGame(e, &d.assets)
	return d
}

// DirectorOf returns the director that opened w, or nil.
func DirectorOf(w *engine.World) *Director {
	return engine.Service(w, func(*engine.World) *Director { return nil })
}

// Game returns the director's game.
func (d *Director) Game() *gameplay.Game { return d.game }

// Source returns what the director reads the game's definitions from.
func (d *Director) Source() Source { return d.resolver.source }

// Resolver returns what looks up references in the game's files.
func (d *Director) Resolver() *Resolver { return &d.resolver }

// Current returns the experience that is loaded or loading, or nil before Open.
func (d *Director) Current() *Definition {
	if d.level == nil {
		return nil
	}
	return d.level.definition
}

// MapName returns what Source.Map called the world's map, or "" if it has none.
func (d *Director) MapName() string {
	if d.level == nil {
		return ""
	}
	return d.level.mapName
}

func (d *Director) isServer() bool { return d.engine.NetMode() != engine.Client }

// Check reads an experience and all that it names, and reports the first thing wrong. It changes nothing.
func (d *Director) Check(name string) error {
	_, err := d.read(destination{name: name})
	return err
}

func (d *Director) read(to destination) (*level, error) {
	l, err := d.readLevel(to.name, to.Options)
	if err == nil {
		_, err = d.resolver.plan(l.definition, nil)
	}
	return l, err
}

// Open makes a world for an experience, between two frames. On a server the load starts in the
// next frame; on a client, when the server's GameState says so.
func (d *Director) Open(name string) error {
	l, err := d.readLevel(name, nil)
	if err != nil {
		return err
	}
	return d.open(l, Travel{})
}

func (d *Director) open(l *level, travel Travel) error {
	d.game.PrepareForTravel()
	d.unload(engine.LevelTransition)
	d.level = l
	d.travel.options = travel.Options
	var placeErr error
	err := d.game.Open(gameplay.Level{
		Mode: l.mode, Options: l.options, Restart: travel.Restart, Edited: d.edited == l.definition.Name,
		Leave: d.leaveWorld,
		Enter: d.enterWorld,
		Equip: func(state *gameplay.GameState) {
			// A new GameState has room for it, and the name is the engine's own.
			_, _ = state.AddComponent(engine.ComponentSpec{Name: ManagerClass.Name(), Class: ManagerClass})
		},
		Populate: func() { placeErr = d.placed.place(d.engine.World(), l, false) },
	})
	if err = errors.Join(err, placeErr); err == nil && d.isServer() {
		d.later(func() { d.startLoad(d.load.number + 1) })
	}
	return err
}

// leaveWorld runs when the old world has ended, so that its subsystems outlive its actors.
func (d *Director) leaveWorld() {
	if d.releaseSubsystems != nil {
		d.releaseSubsystems(true)
	}
	d.releaseSubsystems = nil
	d.manager = nil
	d.placed = placedActors{}
}

func (d *Director) enterWorld(w *engine.World) {
	engine.Service(w, func(*engine.World) *Director { return d })
	w.Observe(engine.Observer{Begun: func(o *engine.Object) {
		if d.load.state == Loaded {
			d.announceTo(o)
		}
	}})
	if !d.isServer() {
		d.load.number = 0
		w.SetPlacementFinder(d.findPlacement)
	}
	d.releaseSubsystems = d.engine.AddSubsystems(d.level.subsystems)
}

// adopt changes the world's options, subsystems and placed actors to those of l.
func (d *Director) adopt(l *level, edited bool) error {
	old, releaseOld := d.level, d.releaseSubsystems
	d.level = l
	d.game.SetOptions(l.options)
	if !slices.Equal(old.subsystems, l.subsystems) {
		d.releaseSubsystems = d.engine.AddSubsystems(l.subsystems)
		defer releaseOld(!edited)
	}
	return d.placed.place(d.engine.World(), l, edited)
}

func (d *Director) reportFailure(name string, err error) {
	attributes := []any{"category", "experience", "experience", name}
	if traced, ok := errors.AsType[engine.Traced](err); ok && traced.StackTrace() != "" {
		attributes = append(attributes, "traceback", traced.StackTrace())
	}
	d.engine.Log().Error(err.Error(), attributes...)
	d.broadcast("OnExperienceFailed", err.Error())
}

// Shutdown logs every player out, deactivates the experience and shuts the engine down.
func (d *Director) Shutdown() {
	d.game.LogOutAll()
	d.unload(engine.Quit)
	d.engine.Shutdown()
}
