package experience

import (
	"errors"
	"fmt"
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
type Director struct {
	// OnEdited is broadcast when a reload has been applied within the same world.
	OnEdited engine.Event

	config   Config
	engine   *engine.Engine
	game     *gameplay.Game
	resolver Resolver
	runner   runner

	level             *level
	extraOptions      map[string]any
	placed            []placedActor
	placedByID        map[string]int
	releaseSubsystems func(keepLasting bool)
	manager           *Manager

	state LoadState
	plan  *plan
	// timeline has the states of the latest load.
	timeline []StateChange
	// load numbers the loads. A client takes the server's numbers.
	load int
	// attempt rises whenever a load is overtaken, so that what is left of it does nothing.
	attempt int
	// lastGood is the experience to go back to if this load fails.
	lastGood *destination
	// edited names the experience that the latest reload was applied to.
	edited string
	// extraFeatures has a feature's name once for each ActivateFeature.
	extraFeatures []string
	callbacks     [priorityCount]engine.Event
	// endReason is what the undoing of actions ends things with.
	endReason engine.EndReason
	request   *destination

	pawnData         map[string]*gameplay.PawnData
	sharedComponents map[*engine.Component]int
	data             []*addedData
	mergedData       map[string]schema.Value
}

type destination struct {
	name string
	Travel
	mustTravel bool
	// isEdit marks the travel that a reload asks for. It has no way back, since the old code is gone.
	isEdit bool
}

// Travel holds the choices of a ServerTravel.
type Travel struct {
	// Options override the host's, for this world.
	Options map[string]any
	// Restart starts the GameInstance and LocalPlayer subsystems afresh.
	Restart bool
}

// NewDirector makes a director and its game. Nothing is loaded until Open.
func NewDirector(e *engine.Engine, config Config) *Director {
	d := &Director{
		config: config, engine: e, resolver: Resolver{config.Source}, endReason: engine.RemovedFromWorld,
		pawnData: map[string]*gameplay.PawnData{}, sharedComponents: map[*engine.Component]int{}, mergedData: map[string]schema.Value{},
	}
	d.runner.director = d
	d.game = gameplay.NewGame(e, assets{d})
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
	d.level, d.extraOptions = l, travel.Options
	var placeErr error
	err := d.game.Open(gameplay.Level{
		Mode: l.mode, Options: l.options, Restart: travel.Restart, Edited: d.edited == l.definition.Name,
		Leave: d.leaveWorld,
		Enter: d.enterWorld,
		Equip: func(state *gameplay.GameState) {
			// A new GameState has room for it, and the name is the engine's own.
			_, _ = state.AddComponent(engine.ComponentSpec{Name: ManagerClass.Name(), Class: ManagerClass})
		},
		Populate: func() { placeErr = d.place(l, false) },
	})
	if err = errors.Join(err, placeErr); err == nil && d.isServer() {
		d.later(func() { d.startLoad(d.load + 1) })
	}
	return err
}

// leaveWorld runs when the old world has ended, so that its subsystems outlive its actors.
func (d *Director) leaveWorld() {
	if d.releaseSubsystems != nil {
		d.releaseSubsystems(true)
	}
	d.releaseSubsystems, d.manager, d.placed = nil, nil, nil
	d.placedByID = nil
}

func (d *Director) enterWorld(w *engine.World) {
	engine.Service(w, func(*engine.World) *Director { return d })
	w.Observe(engine.Observer{Begun: func(o *engine.Object) {
		if d.state == Loaded {
			d.announceTo(o)
		}
	}})
	if !d.isServer() {
		d.load = 0
		w.SetPlacementFinder(d.findPlacement)
	}
	d.releaseSubsystems = d.engine.AddSubsystems(d.level.subsystems)
}

// SetExperience switches to another experience in the next frame, with the players connected.
// It travels if the map or the GameMode differs. If the new one does not validate, the old one stays.
func (d *Director) SetExperience(name string) error { return d.ask(destination{name: name}) }

// ServerTravel is SetExperience with a new world even where the old one would do.
func (d *Director) ServerTravel(name string, travel Travel) error {
	return d.ask(destination{name: name, Travel: travel, mustTravel: true})
}

// ask keeps only the last request of a frame.
func (d *Director) ask(to destination) error {
	if !d.isServer() {
		return errors.New("only the server can change the experience; ask through a Server RPC")
	}
	if d.request == nil {
		d.engine.NextFrame(func() {
			to := *d.request
			d.request = nil
			if err := d.goTo(to); err != nil {
				d.reportFailure(to.name, err)
			}
		})
	}
	d.request = &to
	return nil
}

// goTo returns an error only while nothing has changed yet.
func (d *Director) goTo(to destination) error {
	l, err := d.read(to)
	if err != nil {
		return err
	}
	if d.state == Loaded && !to.isEdit {
		d.lastGood = &destination{name: d.Current().Name, Travel: Travel{Options: d.extraOptions}}
	}
	if to.mustTravel || d.level.needsTravel(l) {
		err = d.open(l, to.Travel)
	} else if err = d.switchInPlace(l); err == nil {
		d.startLoad(d.load + 1)
	}
	if err != nil {
		d.fail(err)
	}
	return nil
}

func (d *Director) switchInPlace(l *level) error {
	d.unload(engine.RemovedFromWorld)
	d.extraOptions = nil
	return d.adopt(l, false)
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
	return d.place(l, edited)
}

// follow makes a client load what the server is loading.
func (d *Director) follow(name string, load int) {
	if load == d.load || load == 0 {
		return
	}
	var err error
	if d.state != Unloaded || name != d.Current().Name {
		var l *level
		if l, err = d.readLevel(name, nil); err == nil {
			err = d.switchInPlace(l)
		}
	}
	if err != nil {
		d.fail(err)
		return
	}
	d.startLoad(load)
}

// fail undoes a load, and goes back to the last experience that worked.
func (d *Director) fail(err error) {
	name, back := d.Current().Name, d.lastGood
	d.lastGood = nil
	d.attempt++
	// The step that failed may still be on the stack.
	d.later(func() {
		d.unload(engine.RemovedFromWorld)
		if back == nil {
			d.broadcast("OnExperienceFailed", err.Error())
			d.config.Failed(err)
			return
		}
		d.reportFailure(name, err)
		back.mustTravel = d.manager == nil
		if err := d.goTo(*back); err != nil {
			d.config.Failed(err)
		}
	})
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

// assets keeps the methods of gameplay.Assets off Director's exported face.
type assets struct{ d *Director }

func (a assets) Class(id string) (*engine.Class, error) { return a.d.resolver.source.Class(id) }

func (a assets) PawnData(module string) (*gameplay.PawnData, error) {
	if data, found := a.d.pawnData[module]; found {
		return data, nil
	}
	data, err := a.d.resolver.pawnData(Ref{Module: module})
	if err != nil {
		return nil, fmt.Errorf("PawnData %q: %w", module, err)
	}
	a.d.pawnData[module] = data
	return data, nil
}
