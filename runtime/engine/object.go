package engine

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/gamehost/gamehost/runtime/schema"
)

// Instance is the Go value of an object: an Object, or a struct that embeds one as its first field.
type Instance interface {
	schema.Referent
	Base() *Object
}

// Object is what actors, components, subsystems and everything else with a class have in common.
type Object struct {
	// Script is kept for the scripting layer's handle to this object.
	Script any
	// Net is kept for the net driver's state of this object.
	Net any

	record    schema.Record
	class     *Class
	shape     *shape
	settings  *Settings
	self      Instance
	actor     *Actor     // the object itself, if it is an actor
	component *Component // the object itself, if it is a component
	engine    *Engine
	world     *World
	extras    *extras
	tick      *tickEntry
	// dirty holds the replicated properties that changed since the net driver last asked.
	dirty      schema.Mask
	serial     uint64
	generation uint32
	ordinal    uint32

	state        lifeState
	hasBegunPlay bool
	tickDisabled bool
	// proxy marks a client's copy of something that the server owns.
	proxy bool
	// essential keeps Destroy from ending the object.
	essential bool
	// networked is set while the net driver knows the object.
	networked bool
	// isPredicted is set while extras has a clock and a wrapper.
	isPredicted bool
	// hasUnwrittenTags is set while extras.tags is ahead of the Tags setting.
	hasUnwrittenTags bool
}

type lifeState uint8

const (
	stateConstructing lifeState = iota
	stateDeferred
	stateFinishing
	stateLive
	stateEnding
	stateEnded
)

// extras is what most objects never need, kept apart so that an idle actor stays small.
type extras struct {
	name        string
	levelID     string
	outer       weak
	handles     list[Handle]
	events      map[string]*Event
	ownSettings map[string]any
	tags        *tagIndex
	// The object ticks after its prerequisites, and before its dependents.
	prerequisites, dependents list[prerequisite]
	visitedFrame              uint64
	// awaitingNotice holds the properties whose OnChanged_X is already due this frame.
	awaitingNotice schema.Mask
	muted          schema.Mask
	endWithClass   func()
	// clock and wrapCall are those of SetPrediction.
	clock    *Clock
	wrapCall func(call func())
	// checkChange is that of SetChangeCheck.
	checkChange func() error
}

// weak refers to an object until it ends. A pool reuses the memory of an ended actor.
type weak struct {
	object     *Object
	generation uint32
}

func (o *Object) weak() weak { return weak{o, o.generation} }

func (w weak) get() *Object {
	if w.object == nil || w.object.generation != w.generation {
		return nil
	}
	return w.object
}

// ObjectClass is the root of every class. Its own subclasses are made with Engine.NewObject.
var ObjectClass = baseClass(ClassSpec{Name: "Object", New: func() Instance { return new(Object) }, Settings: tickSettings})

func (e *Engine) initObject(instance Instance, class *Class, world *World) *Object {
	o := instance.Base()
	e.serial++
	o.class, o.shape, o.settings, o.self = class, class.shape, &class.settings, instance
	o.engine, o.world, o.serial = e, world, e.serial
	if !class.IsA(ComponentClass) {
		e.made[class.name]++
		o.ordinal = e.made[class.name]
	}
	o.record.Reset(class.layout, (*recordOwner)(o))
	return o
}

// NewObject makes an instance of a class that is neither an actor nor a component, and runs its
// Construct. It ends with owner; the returned handle ends it sooner.
func (e *Engine) NewObject(class *Class, owner *Object, values Values) (Instance, *Handle, error) {
	if class.IsA(ActorClass) || class.IsA(ComponentClass) || class.IsA(SubsystemClass) {
		return nil, nil, fmt.Errorf("%s is not a plain object class", class.name)
	}
	if err := class.CheckValues(values); err != nil {
		return nil, nil, err
	}
	o := e.newLooseObject(class, owner.world)
	o.extra().outer = owner.weak()
	o.notify(hookConstruct, nil)
	o.applyValues(values)
	o.state, o.hasBegunPlay = stateLive, true
	o.refreshTick()
	return o.self, owner.Own(func() { e.endLooseObject(o) }), nil
}

func (e *Engine) newLooseObject(class *Class, world *World) *Object {
	o := e.initObject(class.native.spec.New(), class, world)
	e.loose[o] = struct{}{}
	return o
}

func (e *Engine) endLooseObject(o *Object) {
	delete(e.loose, o)
	o.end()
}

// end releases all that the object owns, and makes every reference to it stale.
func (o *Object) end() {
	o.state = stateEnded
	o.generation++
	o.refreshTick()
	o.record.Release()
	if x := o.extras; x != nil {
		for x.handles.last != nil {
			x.handles.last.item.Cancel()
		}
		for _, event := range x.events {
			event.Clear()
		}
		x.removePrerequisites()
	}
}

func (o *Object) extra() *extras {
	if o.extras == nil {
		o.extras = &extras{}
	}
	return o.extras
}

// Base returns the Object of an Instance.
func (o *Object) Base() *Object { return o }

// Self returns the whole Go value that o is the base of.
func (o *Object) Self() Instance { return o.self }

// Class returns the object's class.
func (o *Object) Class() *Class { return o.class }

// Engine returns the engine that the object lives in.
func (o *Object) Engine() *Engine { return o.engine }

// World returns the object's world; for one that outlives worlds, the current one.
func (o *Object) World() *World {
	if o.world == nil {
		return o.engine.world
	}
	return o.world
}

// Serial rises with each object that the engine makes, so it gives spawn order.
func (o *Object) Serial() uint64 { return o.serial }

// Ordinal counts the objects that the engine has made of classes with this one's name, from 1. Unlike Serial,
// it stays the same when an edit or a later release makes more objects of other classes. A component has none.
func (o *Object) Ordinal() int { return int(o.ordinal) }

// Generation changes when the object ends.
func (o *Object) Generation() uint32 { return o.generation }

// IsValid reports whether the object has not ended. It is still true inside EndPlay and Destroyed.
func (o *Object) IsValid() bool { return o.state != stateEnded }

// IsEnding reports whether the object has ended, or is about to.
func (o *Object) IsEnding() bool { return o.state >= stateEnding }

// HasBegunPlay reports whether BeginPlay has started and EndPlay has not.
func (o *Object) HasBegunPlay() bool { return o.hasBegunPlay }

// MarkEssential makes Destroy an error: the framework relies on the object for as long as its world lasts.
func (o *Object) MarkEssential() { o.essential = true }

func (o *Object) checkDestroy() error {
	switch {
	case o.IsEnding():
		return nil
	case o.proxy:
		return errorAbout(o, "is a proxy on this machine, so only the server can destroy it")
	case o.essential:
		return errorAbout(o, "lasts as long as its world; to end a match call EndMatch, or travel")
	}
	return nil
}

// IsA reports whether the object's class is base or a subclass of it.
func (o *Object) IsA(base *Class) bool { return o.class.IsA(base) }

// Name returns the given name, or else the class's with a number.
func (o *Object) Name() string {
	if o.component != nil {
		return o.component.name
	}
	if o.extras != nil && o.extras.name != "" {
		return o.extras.name
	}
	return o.class.name + "_" + strconv.FormatUint(o.serial, 10)
}

// SetName names a plain object. Actors and components are named by their specs.
func (o *Object) SetName(name string) {
	if o.HostActor() == nil {
		o.extra().name = name
	}
}

// AsActor returns the object as an actor, or nil if it is not one.
func (o *Object) AsActor() *Actor { return o.actor }

// AsComponent returns the object as a component, or nil if it is not one.
func (o *Object) AsComponent() *Component { return o.component }

// HostActor returns the object if it is an actor, its owner if it is a component, and otherwise nil.
func (o *Object) HostActor() *Actor {
	if o.component != nil {
		return o.component.owner
	}
	return o.actor
}

// Outer returns the owner that NewObject was given for this object, or nil.
func (o *Object) Outer() *Object {
	if o.extras == nil {
		return nil
	}
	return o.extras.outer.get()
}

// As returns the T that value is, or embeds. Value may be any part of an instance, or nil.
func As[T Instance](value any) (found T, ok bool) {
	instance, isInstance := value.(Instance)
	if !isInstance || reflect.ValueOf(instance).IsNil() {
		return found, false
	}
	o := instance.Base()
	if found, ok = o.self.(T); ok {
		return found, true
	}
	if found, ok = any(o.actor).(T); ok {
		return found, o.actor != nil
	}
	if found, ok = any(o.component).(T); ok {
		return found, o.component != nil
	}
	if found, ok = any(o).(T); ok {
		return found, true
	}
	for part := reflect.ValueOf(o.self).Elem().Field(0); part.Kind() == reflect.Struct; part = part.Field(0) {
		if !part.CanInterface() {
			continue // an unexported struct between two classes
		}
		if found, ok = part.Addr().Interface().(T); ok {
			return found, true
		}
	}
	return found, false
}

func errorAbout(instance Instance, format string, args ...any) error {
	return fmt.Errorf("%s %s", instance.Name(), fmt.Sprintf(format, args...))
}
