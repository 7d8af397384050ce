package engine

import (
	"cmp"
	"reflect"
	"slices"
)

// World holds the actors of one level. An engine has one at a time.
type World struct {
	// Script is kept for the scripting layer's handle to this world.
	Script any

	engine    *Engine
	root      *Object
	startTime float64
	dilation  float64
	// classes keeps the keys of actors in a fixed order.
	classes      []*Class
	actors       map[*Class]*list[Actor]
	placed       map[string]weak
	observers    []*Observer
	services     map[reflect.Type]any
	phases       [phaseCount][]func(dt float64)
	subsystems   *Subsystems
	cues         cueLog
	hasBegunPlay bool
	ending       bool
}

// Observer follows every object of a world, for the packages that build on the engine. A field may be nil.
type Observer struct {
	// ActorInitializing runs before an actor's PreInitializeComponents.
	ActorInitializing func(*Actor)
	// Begun runs after the BeginPlay of an actor or a component, and the Initialize of a subsystem.
	Begun func(*Object)
	// SkipsCue reports whether a cue is to be kept from this machine's player.
	SkipsCue func(Cue) bool
}

// Phase is a place in the frame for work that is not a tick.
type Phase uint8

// The phases. Input comes before PrePhysics, movement and then overlaps before DuringPhysics, cameras after timers.
const (
	InputPhase Phase = iota
	MovementPhase
	OverlapPhase
	CameraPhase
	phaseCount
)

// NewWorld ends the current world, if there is one, and starts an empty one that has not begun play.
func (e *Engine) NewWorld() *World {
	e.EndWorld(LevelTransition)
	w := &World{
		engine: e, startTime: e.time, dilation: 1,
		actors: map[*Class]*list[Actor]{}, placed: map[string]weak{}, services: map[reflect.Type]any{},
	}
	w.root = e.newLooseObject(ObjectClass, w)
	w.root.extra().name = "World"
	w.subsystems = &Subsystems{engine: e, scope: WorldSubsystemClass, world: w}
	e.world = w
	if e.driver != nil {
		e.driver.WorldChanged(w)
	}
	return w
}

// EndWorld ends every actor, the newest first, and then the world's subsystems.
func (e *Engine) EndWorld(reason EndReason) {
	w := e.world
	if w == nil || w.ending {
		return
	}
	w.ending = true
	for _, a := range slices.Backward(w.Actors(ActorClass)) {
		a.End(reason)
	}
	w.subsystems.endAll()
	e.endLooseObject(w.root)
	e.world = nil
}

// BeginPlay starts the world's subsystems and then its actors, in spawn order. It acts once.
func (w *World) BeginPlay() {
	if w.hasBegunPlay || w.ending || w.subsystems.worldBegan {
		return
	}
	w.subsystems.worldBegan = true
	for _, s := range slices.Clone(w.subsystems.live) {
		s.Call("OnWorldBeginPlay")
	}
	w.hasBegunPlay = true
	for _, a := range w.Actors(ActorClass) {
		a.beginPlay()
	}
}

// Engine returns the engine that runs the world.
func (w *World) Engine() *Engine { return w.engine }

// Root returns an object that lives exactly as long as the world, to own timers and bindings.
func (w *World) Root() *Object { return w.root }

// HasBegunPlay reports whether BeginPlay has run.
func (w *World) HasBegunPlay() bool { return w.hasBegunPlay }

// IsEnding reports whether the world has ended, or is about to.
func (w *World) IsEnding() bool { return w.ending }

// Time returns the seconds of game time since the world was made.
func (w *World) Time() float64 { return w.engine.time - w.startTime }

// TimeDilation returns the seconds of game time that pass in a real one.
func (w *World) TimeDilation() float64 { return w.dilation }

// SetTimeDilation acts on this machine alone, from the next frame. A game calls gameplay.Game's, which clients follow.
func (w *World) SetTimeDilation(dilation float64) { w.dilation = dilation }

// Actors returns the actors of a class and of its subclasses, in spawn order.
func (w *World) Actors(class *Class) []*Actor {
	var found []*Actor
	lists := 0
	for _, c := range w.classes {
		if actors := w.actors[c]; actors.first != nil && c.IsA(class) {
			found = actors.appendTo(found)
			lists++
		}
	}
	if lists > 1 {
		slices.SortFunc(found, func(a, b *Actor) int { return cmp.Compare(a.serial, b.serial) })
	}
	return found
}

// FirstActor returns the first of Actors, or nil.
func (w *World) FirstActor(class *Class) (first *Actor) {
	for _, c := range w.classes {
		if k := w.actors[c].first; k != nil && c.IsA(class) && (first == nil || k.item.serial < first.serial) {
			first = k.item
		}
	}
	return first
}

// PlacedActor returns the actor of the level that has that name, or nil.
func (w *World) PlacedActor(name string) *Actor {
	if o := w.placed[name].get(); o != nil {
		return o.actor
	}
	return nil
}

func (w *World) add(a *Actor) {
	actors := w.actors[a.class]
	if actors == nil {
		actors = &list[Actor]{}
		w.actors[a.class], w.classes = actors, append(w.classes, a.class)
	}
	actors.push(&a.inClass, a)
	w.engine.counts.Actors++
}

func (w *World) remove(a *Actor) {
	w.actors[a.class].remove(&a.inClass)
	w.engine.counts.Actors--
}

// Observe calls the observer until the world ends or stop is called.
func (w *World) Observe(observer Observer) (stop func()) {
	entry := &observer
	w.observers = append(slices.Clip(w.observers), entry)
	return func() {
		w.observers = slices.DeleteFunc(slices.Clone(w.observers), func(o *Observer) bool { return o == entry })
	}
}

func (w *World) announceBegun(o *Object) {
	for _, observer := range w.observers {
		if observer.Begun != nil && !o.IsEnding() {
			observer.Begun(o)
		}
	}
}

// EachFrame runs f in one phase of every frame until the world ends.
func (w *World) EachFrame(phase Phase, f func(dt float64)) {
	w.phases[phase] = append(w.phases[phase], f)
}

func (w *World) runPhase(phase Phase, dt float64) {
	for _, f := range w.phases[phase] {
		f(dt)
	}
}

// Service returns the world's one T, which create makes on first use.
// It is how a Go package keeps state for each world, such as a spatial index.
func Service[T any](w *World, create func(*World) *T) *T {
	key := reflect.TypeFor[T]()
	service, found := w.services[key].(*T)
	if !found {
		service = create(w)
		w.services[key] = service
	}
	return service
}
