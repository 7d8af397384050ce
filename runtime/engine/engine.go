// Package engine is the core of the gameplay framework: classes, the world, actors and components
// with their lifecycle, ticks, timers, events, subsystems and pools.
//
// One goroutine owns an Engine and everything in it. It reads no clock and opens no socket:
// time is passed to Step, and the network is behind NetDriver.
package engine

import (
	"cmp"
	"log/slog"
	"slices"

	"github.com/gamehost/gamehost/internal/tape"
	"github.com/gamehost/gamehost/internal/transforms"
	"github.com/gamehost/gamehost/internal/translation"
)

// DefaultMaxActors bounds a world unless Config says otherwise.
const DefaultMaxActors = 1_000_000

// Config sets up an Engine. The zero Config is a standalone game that logs nothing.
type Config struct {
	NetMode NetMode
	// Production leaves out editor subsystems.
	Production bool
	// Deterministic makes the result of Async land in the next frame, however long the work takes.
	Deterministic bool
	MaxActors     int
	// Log gets warnings, and each fault at level Error.
	Log *slog.Logger
	// Listen opens a standalone game to clients, and returns the driver that serves them.
	Listen func() (NetDriver, error)
	// Tape is set by the host, for a game that is recorded or replayed.
	Tape *tape.Tape
}

// Engine runs one game on one machine: a server's room, or a client.
type Engine struct {
	config       Config
	netMode      NetMode
	driver       NetDriver
	root         *Object
	subsystems   *Subsystems
	editor       *Subsystems
	gameInstance *GameInstance
	world        *World

	time    float64
	frame   uint64
	serial  uint64
	counts  Counts
	loose   map[*Object]struct{}
	ticks   [tickGroupCount]tickList
	timers  timerQueue
	changes []change
	faults  faultLog
	jobs    []*job
	profile *Profile
	// writeRule is nil except while predicted code runs.
	writeRule WriteRule
	// betweenFrames runs at the start of the next frame, when no game code is on the stack.
	betweenFrames []func()
	actingPlayer  int64
	// cooling holds the pools that took actors back in this frame.
	cooling []*Pool
	// made counts objects by the name of their class, for Object.Ordinal.
	made         map[string]uint32
	translations translation.Catalog
	transforms   transforms.Table
	// moveHandlersSeen is moveHandlersSet, as it was at the last movement phase.
	moveHandlersSeen uint64
}

// Counts says how much is alive in an engine.
type Counts struct {
	Actors, Components, Subsystems, Timers, Bindings int
	// Cleanups counts what Object.Own holds: tasks and plain objects, for instance.
	Cleanups int
}

// New makes an engine with a GameInstance and no world.
func New(config Config) *Engine {
	if config.Log == nil {
		config.Log = slog.New(slog.DiscardHandler)
	}
	config.MaxActors = cmp.Or(config.MaxActors, DefaultMaxActors)
	e := &Engine{config: config, netMode: config.NetMode, loose: map[*Object]struct{}{}, made: map[string]uint32{}}
	e.root = e.newLooseObject(ObjectClass, nil)
	e.root.extra().name = "Engine"
	e.subsystems = &Subsystems{engine: e, scope: EngineSubsystemClass}
	e.editor = &Subsystems{engine: e, scope: EditorSubsystemClass}
	e.gameInstance = newGameInstance(e)
	return e
}

// Translations returns those that are active, with the language of this machine's player.
func (e *Engine) Translations() *translation.Catalog { return &e.translations }

// Step runs one frame of some real seconds. The game's dt is those times the world's TimeDilation.
func (e *Engine) Step(seconds float64) {
	dt := seconds * e.TimeDilation()
	e.frame++
	e.time += dt
	if e.driver != nil {
		e.driver.Receive(seconds)
	}
	e.finishJobs()
	if w := e.world; w != nil {
		w.runPhase(InputPhase, dt)
		e.runTicks(PrePhysics, dt)
		e.noticeNewMoveHandlers()
		w.runPhase(MovementPhase, dt)
		w.runPhase(OverlapPhase, dt)
		e.runTicks(DuringPhysics, dt)
		e.runTicks(PostPhysics, dt)
		e.runTimers()
		w.runPhase(CameraPhase, dt)
		e.runTicks(PostUpdateWork, dt)
		e.announceChanges()
	}
	if e.driver != nil {
		e.driver.Send()
	}
	e.recyclePooled()
}

// StepPaused runs a frame in which no game time passes: the net driver receives and sends, and loads land.
func (e *Engine) StepPaused(dt float64) {
	if e.driver != nil {
		e.driver.Receive(dt)
	}
	e.finishJobs()
	if e.world != nil {
		e.announceChanges()
	}
	if e.driver != nil {
		e.driver.Send()
	}
}

// Shutdown ends the world, and then the subsystems from the shortest lived to the longest.
func (e *Engine) Shutdown() {
	e.EndWorld(Quit)
	e.gameInstance.end()
	e.editor.endAll()
	e.subsystems.endAll()
	e.endLooseObject(e.root)
	e.ForgetFaults()
}

// World returns the current world, or nil.
func (e *Engine) World() *World { return e.world }

// Root returns an object that lives as long as the engine, to own timers and bindings.
func (e *Engine) Root() *Object { return e.root }

// Time returns the seconds of game time since the engine was made.
func (e *Engine) Time() float64 { return e.time }

// TimeDilation returns the world's, or 1 if there is no world.
func (e *Engine) TimeDilation() float64 {
	if e.world == nil {
		return 1
	}
	return e.world.dilation
}

// Frame returns the count of calls to Step.
func (e *Engine) Frame() uint64 { return e.frame }

// IsProduction returns that of the Config.
func (e *Engine) IsProduction() bool { return e.config.Production }

// Log returns the engine's logger.
func (e *Engine) Log() *slog.Logger { return e.config.Log }

// Tape returns what the packages of this module take anything from outside the game through. It may be nil.
func (e *Engine) Tape() *tape.Tape { return e.config.Tape }

// Counts returns how much is alive.
func (e *Engine) Counts() Counts { return e.counts }

// Objects returns every live object: subsystems and plain objects, then each actor followed by its components.
func (e *Engine) Objects() []*Object { return e.ObjectsWhere(func(*Object) bool { return true }) }

// ObjectsWhere returns those of Objects that keep accepts, and costs little for the rest. Keep is asked in no set order.
func (e *Engine) ObjectsWhere(keep func(*Object) bool) (objects []*Object) {
	offer := func(o *Object) {
		if keep(o) {
			objects = append(objects, o)
		}
	}
	for o := range e.loose {
		offer(o)
	}
	if e.world != nil {
		// Not by IsA: in the middle of a reload, the class of a live actor may have become something else.
		for _, class := range e.world.classes {
			for k := e.world.actors[class].first; k != nil; k = k.next {
				offer(&k.item.Object)
				for _, c := range k.item.components {
					offer(&c.Object)
				}
			}
		}
	}
	hostSerial := func(o *Object) uint64 {
		if a := o.HostActor(); a != nil {
			return a.serial
		}
		return 0
	}
	slices.SortFunc(objects, func(a, b *Object) int {
		return cmp.Or(cmp.Compare(hostSerial(a), hostSerial(b)), cmp.Compare(a.serial, b.serial))
	})
	return objects
}
