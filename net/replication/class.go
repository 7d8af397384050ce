package replication

import (
	"slices"

	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// class is what the server needs of one engine class, in one generation. Its masks hold property indexes.
type class struct {
	*account
	layout      *schema.Layout
	description string
	// builtIn lists the default components. A client makes those by itself, so it must hear which of them exist.
	builtIn string
	// fields are the replicated properties, but for an actor's Location and Rotation.
	fields []field
	// position gives a property's place in fields.
	position    [schema.MaxProperties]uint8
	byCondition [schema.Custom + 1]schema.Mask
	replicated  schema.Mask
	// initial are those that everyone gets with the object.
	initial schema.Mask
	refs    schema.Mask

	judges, prepares, choosesDormancy bool
	// rationed marks the PlayerStates, of which the graph sends only a few in a frame.
	rationed bool
}

type field struct {
	*schema.Property
	key  string
	bits *uint64
}

// account is what lasts of a class across reloads: its number on the wire, and its counters.
type account struct {
	number     int
	bits       uint64
	properties map[string]*uint64
	// movement is the counter of Location, which takes in Rotation too.
	movement *uint64
}

func (s *Server) classOf(o *engine.Object) *class {
	if known := s.classes[o.Layout()]; known != nil {
		return known
	}
	c := &class{
		account: s.accountOf(o.Class().ID()), layout: o.Layout(),
		judges: o.HasMethod("IsNetRelevantFor"), prepares: o.HasMethod("PreReplication"), choosesDormancy: o.HasMethod("GetNetDormancy"),
	}
	if was := s.described.former[c.layout]; was != nil && was.judges == c.judges && was.prepares == c.prepares && was.choosesDormancy == c.choosesDormancy {
		s.classes[c.layout] = was
		return was
	}
	counters := map[string]*uint64{engine.ActorLocation.Name: c.movement}
	var lineage, keys []string
	for _, p := range c.layout.Properties {
		if p.Replicate == schema.NotReplicated || o.AsActor() != nil && movement.Has(p.Index) {
			continue
		}
		if counters[p.Name] = c.properties[p.Name]; counters[p.Name] == nil {
			counters[p.Name] = new(uint64)
		}
		keys = append(keys, s.described.keyOf(c.layout, p))
		c.add(field{p, keys[len(keys)-1], counters[p.Name]})
	}
	for ancestor := o.Class(); ancestor != nil; ancestor = ancestor.Parent() {
		lineage = append(lineage, ancestor.ID())
	}
	for _, spec := range o.Class().Components() {
		c.builtIn += spec.Name + " " + spec.Class.ID() + "\n"
	}
	c.rationed = !s.config.Generic && slices.Contains(lineage, "PlayerState")
	c.properties, c.description = counters, codec.Describe(lineage, keys, c.layout.RPCs)
	s.classes[c.layout] = c
	return c
}

// descriptions shortens a reload, which describes every class that has a live object. It is empty at other times.
type descriptions struct {
	// former has the classes of the last generation, most of which stay as they are.
	former map[*schema.Layout]*class
	// keys has those of the properties, most of which many classes inherit.
	keys map[*schema.Property]string
}

func (d *descriptions) keyOf(layout *schema.Layout, p *schema.Property) string {
	if d.keys == nil || layout.Property(p.Name) != p { // a hidden property's key hangs on the class
		return codec.FieldKey(layout, p)
	}
	key, known := d.keys[p]
	if !known {
		key = codec.FieldKey(layout, p)
		d.keys[p] = key
	}
	return key
}

func (s *Server) accountOf(id string) *account {
	if s.accounts[id] == nil {
		s.accounts[id] = &account{number: len(s.accounts), movement: new(uint64)}
	}
	return s.accounts[id]
}

func (c *class) add(f field) {
	c.position[f.Index] = uint8(len(c.fields))
	c.fields = append(c.fields, f)
	c.replicated.Add(f.Index)
	c.byCondition[f.Replicate].Add(f.Index)
	if f.Replicate == schema.InitialOnly || f.Replicate == schema.InitialOrOwner {
		c.initial.Add(f.Index)
	}
	if codec.HoldsRefs(f.Type) {
		c.refs.Add(f.Index)
	}
}

func (c *class) field(index int) *field { return &c.fields[c.position[index]] }

func maskOf(properties ...*schema.Property) (mask schema.Mask) {
	for _, p := range properties {
		mask.Add(p.Index)
	}
	return mask
}

var (
	movement = maskOf(engine.ActorLocation, engine.ActorRotation)
	// decisive are the properties of an actor that bear on who may see what.
	decisive = maskOf(engine.ActorHidden, engine.ActorCollisionEnabled, engine.ActorAttachParent, engine.ActorTeam)
)

// locate names an object for the other side. IdOf gives the ID of an actor or a component, or 0.
func locate(target schema.Referent, idOf func(*engine.Object) uint64) (address codec.Address) {
	instance, isObject := target.(engine.Instance)
	if !isObject || instance.Base().HostActor() == nil {
		return address
	}
	o := instance.Base()
	if c := o.AsComponent(); c != nil && c.IsDefault() && c.Net == nil && !c.Settings().Replicates {
		o, address.Component = &c.Owner().Object, c.Name()
	}
	switch a := o.AsActor(); {
	case a == nil || !a.IsPlaced() || a.Net != nil:
	case a.LevelID() != "":
		address.Placed = "#" + a.LevelID()
	case a.GivenName() != "":
		address.Placed = "=" + a.GivenName()
	}
	if address.Placed == "" {
		if address.ID = idOf(o); address.ID == 0 {
			return codec.Address{}
		}
	}
	return address
}

// find undoes locate. ByID returns nil for what this side does not have.
func find(address codec.Address, world *engine.World, byID func(uint64) *engine.Object) schema.Referent {
	var o *engine.Object
	if address.ID != 0 {
		o = byID(address.ID)
	} else if a := findPlaced(address.Placed, world); a != nil {
		o = &a.Object
	}
	if o == nil || !o.IsValid() {
		return nil
	}
	if address.Component == "" {
		return o.Self()
	}
	if a := o.AsActor(); a != nil {
		if c := a.Component(address.Component); c != nil && c.IsDefault() {
			return c.Self()
		}
	}
	return nil
}

func findPlaced(placed string, world *engine.World) *engine.Actor {
	switch {
	case world == nil || placed == "":
		return nil
	case placed[0] == '#':
		return world.LevelActor(placed[1:])
	default:
		return world.PlacedActor(placed[1:])
	}
}

func locateOnServer(target schema.Referent) codec.Address {
	return locate(target, (*engine.Object).Serial)
}
