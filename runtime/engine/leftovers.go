package engine

import (
	"maps"
	"slices"
)

// A reload is refused while the server has an instance of a class that the edit removes. The server cannot count
// what clients have, so there such instances end instead. So do those that belong to a local player's screen
// on any machine, or a listen server could not make the edits that a dedicated one can.

// EndWithClass lets a reload remove the object's class, and call end to end the object. An actor's components go with it.
func (o *Object) EndWithClass(end func()) { o.extra().endWithClass = end }

func (o *Object) mayEndWithClass() bool {
	if host := o.HostActor(); host != nil {
		o = &host.Object
	}
	return o.engine.netMode == Client || o.IsA(LocalPlayerSubsystemClass) || o.extras != nil && o.extras.endWithClass != nil
}

// MarkRemoved records that a reload has removed the class.
func (c *Class) MarkRemoved() { c.removed = true }

// IsRemoved reports whether a reload has removed the class. Go code that keeps a class asks before it makes an instance.
func (c *Class) IsRemoved() bool { return c.removed }

// EndLeftovers follows Migrate, and ends the instances of the classes that are no longer declared.
func (e *Engine) EndLeftovers(removed func(*Class) bool) {
	for _, o := range e.ObjectsWhere(func(o *Object) bool { return removed(o.class) && !o.IsA(SubsystemClass) }) {
		switch {
		case o.IsEnding():
		case o.extras != nil && o.extras.endWithClass != nil:
			o.extras.endWithClass()
		case o.actor != nil:
			o.actor.End(RemovedFromWorld)
		case o.component != nil:
			o.component.End(RemovedFromWorld)
		default:
			e.endLooseObject(o)
		}
	}
	for _, collection := range slices.Backward(e.subsystemCollections()) {
		collection.endWhere(func(w *wantedSubsystem) bool { return removed(w.class) })
	}
	if e.world != nil {
		e.world.forgetUnusedClasses()
	}
}

// forgetUnusedClasses keeps a world from holding every class that an edit has ever renamed or deleted.
func (w *World) forgetUnusedClasses() {
	maps.DeleteFunc(w.actors, func(_ *Class, actors *list[Actor]) bool { return actors.first == nil })
	w.classes = slices.DeleteFunc(w.classes, func(c *Class) bool { return w.actors[c] == nil })
}
