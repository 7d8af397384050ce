package engine

import (
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/runtime/schema"
)

// Migration says what Migrate did.
type Migration struct {
	// Objects are those whose class had been redefined, in the order of Engine.Objects.
	Objects []*Object
	// Warnings name each property that lost live values, and the first few of those.
	Warnings []string
}

// Migrating is implemented by a Go instance that carries its own values into its redefined class.
type Migrating interface {
	// BeforeMigrate sees the old layout, and must run no game code.
	BeforeMigrate()
	// AfterMigrate runs when every object has its new layout, before any other game code.
	AfterMigrate()
}

// MigrationError is why the live instances of a class cannot follow an edit.
type MigrationError struct {
	Class   *Class
	message string
}

func (e *MigrationError) Error() string { return e.message }

// CheckMigration reports, as a *MigrationError, why the live objects cannot follow their redefined classes.
// Removed tells which classes are no longer declared.
func (e *Engine) CheckMigration(removed func(*Class) bool) error {
	for _, o := range e.ObjectsWhere(func(o *Object) bool { return o.isOutdated() || removed(o.class) }) {
		switch {
		case o.component != nil && o.component.isDefault && !o.component.owner.keepsDefault(o.component):
		case removed(o.class) && o.mayEndWithClass(): // EndLeftovers takes it
		case removed(o.class):
			return &MigrationError{o.class, fmt.Sprintf("class %s is gone from module %q, but %s is still a live instance of it", o.class.name, o.class.module, o.Name())}
		case !o.shape.hasSameBase(o.class.shape):
			return &MigrationError{o.class, fmt.Sprintf("class %s cannot change its built-in base while %s is a live instance of it", o.class.name, o.Name())}
		}
	}
	return nil
}

// hasSameBase reports whether an instance can move between two definitions: they have one Go type and,
// for subsystems, one scope.
func (s *shape) hasSameBase(other *shape) bool {
	const scope = 2 // Object, Subsystem, and then the scope
	if s.native != other.native {
		return false
	}
	isScoped := len(s.ancestors) > scope && s.ancestors[scope-1] == SubsystemClass
	return !isScoped || len(other.ancestors) > scope && s.ancestors[scope] == other.ancestors[scope]
}

// KeepsBaseUnder reports whether live instances could follow if a script's class were redefined with that parent.
func (c *Class) KeepsBaseUnder(parent *Class) bool { return c.hasSameBase(parent.shape) }

func (o *Object) isOutdated() bool { return o.shape != o.class.shape }

func (a *Actor) keepsDefault(c *Component) bool {
	at := componentIndex(a.class.components, c.name)
	return at >= 0 && a.class.components[at].Class == c.class
}

// Migrate moves every live object to the current definition of its class, between two frames.
// Values are kept by name, and default components are added and removed. Call CheckMigration first.
// The net driver is told of no change that comes from the new definition itself.
func (e *Engine) Migrate() Migration {
	// What is due cannot run now: its handlers may be new code, and the objects still have their old layouts.
	due, layouts := e.changes, map[*Object]*schema.Layout{}
	for _, c := range due {
		if o := c.object.get(); o != nil {
			layouts[o], o.extras.awaitingNotice = o.Layout(), schema.Mask{}
		}
	}
	e.changes = nil
	var m Migration
	var losses lossReport
	for _, o := range e.ObjectsWhere((*Object).isOutdated) {
		if o.component == nil || !o.component.isDefault || o.component.owner.keepsDefault(o.component) {
			m.Objects = append(m.Objects, o)
			o.migrate(&losses)
		}
	}
	m.Warnings = losses.warnings()
	for _, c := range due {
		if o := c.object.get(); o != nil {
			o.carryChange(c, layouts[o])
		}
	}
	// Game code runs only from here on, when every object has its new layout.
	for _, o := range m.Objects {
		if own, ok := o.self.(Migrating); ok && o.IsValid() {
			own.AfterMigrate()
		}
	}
	for _, o := range m.Objects {
		if o.actor != nil && o.IsValid() {
			o.actor.matchDefaultComponents()
		}
	}
	for _, o := range m.Objects {
		if o.IsValid() {
			o.refreshSettings()
		}
	}
	m.Objects = slices.DeleteFunc(m.Objects, (*Object).IsEnding)
	return m
}

// carryChange keeps an OnChanged_X due, if the property is still there with its type.
func (o *Object) carryChange(c change, old *schema.Layout) {
	for _, p := range o.Layout().Properties {
		from := old.Predecessor(p, o.Layout())
		if from != nil && from.Index == c.property.Index && from.Type.String() == p.Type.String() && !o.extra().awaitingNotice.Has(p.Index) {
			o.extras.awaitingNotice.Add(p.Index)
			o.engine.changes = append(o.engine.changes, change{c.object, p, c.old})
		}
	}
}

func (o *Object) migrate(losses *lossReport) {
	if own, ok := o.self.(Migrating); ok {
		own.BeforeMigrate()
	}
	old, unsent := o.record.Layout(), o.dirty
	o.shape, o.dirty = o.class.shape, schema.Mask{}
	o.unmarkQuietRow()
	if !unsent.IsEmpty() {
		for _, p := range o.shape.layout.Properties {
			if from := old.Predecessor(p, o.shape.layout); from != nil && unsent.Has(from.Index) {
				o.dirty.Add(p.Index)
			}
		}
	}
	o.record.MigrateReporting(o.shape.layout, func(loss schema.Loss) { losses.add(o, old, loss) })
	if o.extras != nil {
		o.migrateExtras(old)
	}
	if c := o.component; c != nil && c.isDefault {
		c.retakeSpec()
	} else if c != nil {
		c.takeSpec(ComponentSpec{Values: c.values})
	}
	if c := o.component; c != nil {
		for _, p := range o.shape.layout.Properties {
			c.propertyChanged(p)
		}
	}
}

func (o *Object) migrateExtras(old *schema.Layout) {
	x := o.extras
	muted := x.muted
	x.muted = schema.Mask{}
	for _, p := range o.shape.layout.Properties {
		if from := old.Predecessor(p, o.shape.layout); from != nil && muted.Has(from.Index) {
			x.muted.Add(p.Index)
		}
	}
	for name, event := range x.events {
		if !slices.Contains(o.shape.events, name) {
			event.Clear()
			delete(x.events, name)
		}
	}
}

// retakeSpec makes the unwritten values of a default component follow its actor's class.
func (c *Component) retakeSpec() {
	spec := c.owner.class.components[componentIndex(c.owner.class.components, c.name)]
	for name := range c.values {
		if _, kept := spec.Values[name]; kept {
			continue
		}
		if p := c.shape.layout.Property(name); p != nil {
			_ = c.record.SetDefault(p, p.Default()) // a property's own default always fits
		} else {
			delete(c.extra().ownSettings, name)
		}
	}
	c.takeSpec(spec)
}

func (a *Actor) matchDefaultComponents() {
	for _, c := range a.components {
		if c.isDefault && !a.keepsDefault(c) {
			c.End(RemovedFromWorld)
		}
	}
	var added []*Component
	for _, spec := range a.shape.components {
		if a.Component(spec.Name) == nil && !slices.Contains(a.droppedDefaults(), spec.Name) && !a.IsEnding() {
			added = append(added, a.makeDefaultComponent(spec.Class.native.spec.New(), spec))
		}
	}
	for _, c := range a.components {
		if slices.Contains(added, c) {
			c.construct(a.shape.components[componentIndex(a.shape.components, c.name)])
		} else if c.isDefault {
			c.retakeSpec()
			c.refreshSettings()
		}
	}
	for _, c := range added {
		c.Register()
	}
}

// droppedDefaults names the default components that the game destroyed, which a reload must not bring back.
func (a *Actor) droppedDefaults() []string {
	if a.relations == nil {
		return nil
	}
	return a.relations.destroyedDefaults
}
