package server

import (
	"slices"

	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// class is what the server needs to know of one engine class, in one generation of scripts.
// Its masks hold the indexes of properties.
type class struct {
	*classEntry
	layout *schema.Layout
	// description is what a client is sent of the class.
	description string
	// defaultComponents lists the names and classes of those. A client makes them by itself, so when a reload
	// changes the list, the client must be told which of them the server's actor really has.
	defaultComponents string

	// fields are the replicated properties. An actor's Location and Rotation are not among them: they travel as its pose.
	fields []field
	// fieldIndex turns the index of a property into one of fields.
	fieldIndex  [schema.MaxProperties]uint8
	replicated  schema.Mask
	byCondition [schema.Custom + 1]schema.Mask
	// initial are InitialOnly and InitialOrOwner, which every client gets with the spawn.
	initial schema.Mask
	// withRefs are those whose values can refer to other objects.
	withRefs schema.Mask

	hooks hooks
	// throttled is set for PlayerStates. See playerStatesPerFrame.
	throttled bool
	// isGameState is set for the actor that a client needs first, with its controller.
	isGameState bool
}

// hooks says which of the methods that the server calls a class has.
type hooks struct{ isNetRelevantFor, preReplication, getNetDormancy bool }

// field is a replicated property.
type field struct {
	*schema.Property
	// key is its whole description. A field keeps its value and its history across a reload only if this stays the same.
	key      string
	bitsSent *uint64
}

// classEntry is what lasts of a class across reloads: its number on the wire, and its counters.
type classEntry struct {
	number           int
	bitsSent         uint64
	propertyBitsSent map[string]*uint64
	// movementBitsSent counts poses. The statistics show it as Location.
	movementBitsSent *uint64
}

type classTable struct {
	byLayout map[*schema.Layout]*class
	entries  map[string]*classEntry

	// A reload describes every class that has a live object, in one frame. These two caches make that quicker,
	// and are nil at other times. Most classes stay as they were, and most properties are inherited by many.
	beforeReload map[*schema.Layout]*class
	fieldKeys    map[*schema.Property]string
}

func newClassTable() classTable {
	return classTable{byLayout: map[*schema.Layout]*class{}, entries: map[string]*classEntry{}}
}

// reloadClasses gives every entity the classes of the new generation.
func (s *Server) reloadClasses() {
	t := &s.classes
	t.beforeReload = t.byLayout
	t.byLayout = make(map[*schema.Layout]*class, len(t.beforeReload))
	t.fieldKeys = map[*schema.Property]string{}
	defer func() { t.beforeReload, t.fieldKeys = nil, nil }()

	world := s.engine.World()
	if world == nil {
		return
	}
	for _, a := range world.Actors(engine.ActorClass) {
		if e := entityOf(a); e != nil {
			for p := range e.parts {
				s.updateClass(p)
			}
			s.reviewLater(e)
		}
	}
}

func (s *Server) classOf(o *engine.Object) *class {
	t, layout := &s.classes, o.Layout()
	if c := t.byLayout[layout]; c != nil {
		return c
	}
	c := t.beforeReload[layout]
	if c == nil || c.hooks != hooksOf(o) {
		c = s.newClass(o)
	}
	t.byLayout[layout] = c
	return c
}

func hooksOf(o *engine.Object) hooks {
	return hooks{
		isNetRelevantFor: o.HasMethod("IsNetRelevantFor"),
		preReplication:   o.HasMethod("PreReplication"),
		getNetDormancy:   o.HasMethod("GetNetDormancy"),
	}
}

func (s *Server) newClass(o *engine.Object) *class {
	c := &class{classEntry: s.classes.entryOf(o.Class().ID()), layout: o.Layout(), hooks: hooksOf(o)}

	// The counters of properties that a reload has removed are left behind.
	counters := map[string]*uint64{engine.ActorLocation.Name: c.movementBitsSent}
	var keys []string
	for _, p := range c.layout.Properties {
		isPose := o.AsActor() != nil && poseProperties.Has(p.Index)
		if p.Replicate == schema.NotReplicated || isPose {
			continue
		}
		counter := c.propertyBitsSent[p.Name]
		if counter == nil {
			counter = new(uint64)
		}
		counters[p.Name] = counter
		key := s.classes.fieldKey(c.layout, p)
		keys = append(keys, key)
		c.addField(field{p, key, counter})
	}
	c.propertyBitsSent = counters

	var lineage []string
	for ancestor := o.Class(); ancestor != nil; ancestor = ancestor.Parent() {
		lineage = append(lineage, ancestor.ID())
	}
	for _, spec := range o.Class().Components() {
		c.defaultComponents += spec.Name + " " + spec.Class.ID() + "\n"
	}
	c.throttled = !s.config.Generic && slices.Contains(lineage, "PlayerState")
	c.isGameState = slices.Contains(lineage, "GameState")
	c.description = codec.Describe(lineage, keys, c.layout.RPCs)
	return c
}

func (t *classTable) fieldKey(layout *schema.Layout, p *schema.Property) string {
	// The key of a property that a subclass hides depends on the class, so it is not cached.
	isHidden := layout.Property(p.Name) != p
	if t.fieldKeys == nil || isHidden {
		return codec.FieldKey(layout, p)
	}
	key, found := t.fieldKeys[p]
	if !found {
		key = codec.FieldKey(layout, p)
		t.fieldKeys[p] = key
	}
	return key
}

func (t *classTable) entryOf(id string) *classEntry {
	if t.entries[id] == nil {
		t.entries[id] = &classEntry{number: len(t.entries), movementBitsSent: new(uint64)}
	}
	return t.entries[id]
}

func (c *class) addField(f field) {
	c.fieldIndex[f.Index] = uint8(len(c.fields))
	c.fields = append(c.fields, f)
	c.replicated.Add(f.Index)
	c.byCondition[f.Replicate].Add(f.Index)
	if f.Replicate == schema.InitialOnly || f.Replicate == schema.InitialOrOwner {
		c.initial.Add(f.Index)
	}
	if codec.HoldsRefs(f.Type) {
		c.withRefs.Add(f.Index)
	}
}

// fieldOf returns the field of the property with an index, and where it is in fields.
func (c *class) fieldOf(property int) (f *field, at int) {
	at = int(c.fieldIndex[property])
	return &c.fields[at], at
}

func maskOf(properties ...*schema.Property) (mask schema.Mask) {
	for _, p := range properties {
		mask.Add(p.Index)
	}
	return mask
}

var (
	poseProperties = maskOf(engine.ActorLocation, engine.ActorRotation)
	// relevancyProperties are those of an actor that affect who may see it, or see some of its fields.
	relevancyProperties = maskOf(engine.ActorHidden, engine.ActorCollisionEnabled, engine.ActorAttachParent, engine.ActorTeam)
)
