package client

import (
	"slices"

	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/mirror"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// writeActors writes the dirty values of some actors and their components to the engine's objects.
// If only is not nil, it writes just the objects in that set, and moves nothing.
func (c *Client) writeActors(actors []*mirror.Actor, only objectSet) {
	before := len(c.unapplied)
	for _, a := range actors {
		c.writeActor(a, only)
	}
	// Say A owned B, and now B owns A. The engine refuses the first of the two writes, since it makes a circle.
	// After the second there is none, so one more try succeeds.
	refused := slices.Clone(c.unapplied[before:])
	c.unapplied = c.unapplied[:before]
	for _, a := range refused {
		c.writeActor(a, only)
	}
}

func (c *Client) writeActor(a *mirror.Actor, only objectSet) {
	host := proxyOf(&a.Object)
	if !host.isLive() {
		return
	}
	wasAttached := host.object.AsActor().AttachParent() != nil
	hasUnapplied := false
	for o := range a.Objects {
		p := proxyOf(o)
		hasChanged := !o.Dirty.IsEmpty() || o.Dropped != nil
		if hasChanged && p.isLive() && (only == nil || only[o]) {
			c.writeObject(p)
			hasUnapplied = hasUnapplied || p.hasUnapplied
		}
	}
	if hasUnapplied {
		c.unapplied = append(c.unapplied, a)
	}
	if only == nil {
		c.applyPose(host, a, wasAttached)
	}
}

// writeObject writes an object's dirty fields. A Ref that the engine refuses stays dirty.
func (c *Client) writeObject(p *proxy) {
	source, o := p.source, p.object
	dirty := source.Dirty
	source.Dirty = schema.Mask{}
	properties := c.bind(source.Class, o.Layout())
	for _, field := range source.Dropped {
		if property := findProperty(o.Layout(), &field); property != nil {
			_ = o.Write(property, property.Default()) // A property's own default always fits.
		}
	}
	source.Dropped = nil
	refsChanged := false
	for at := range dirty.All() {
		if properties[at] != nil {
			c.writeField(p, at, properties[at])
			refsChanged = refsChanged || codec.HoldsRefs(properties[at].Type)
		}
	}
	if refsChanged {
		c.referrers.update(p)
	}
	p.hasUnapplied = !source.Dirty.IsEmpty()
}

func (c *Client) writeField(p *proxy, at int, property *schema.Property) {
	source, o := p.source, p.object
	value := codec.Resolve(source.Class.Fields[at].Type, source.Values[at], c.resolve)
	// For such a component the server leaves out the values that its actor's class gives it, so the mirror's default is wrong.
	if o.StartsAlikeEverywhere() && !source.Given.Has(at) {
		if !o.Written().Has(property.Index) {
			return
		}
		value = o.AsComponent().StartingValue(property) // Only this machine's construction has written it.
	}
	if o.WantsNotice(property) && !(p.hasUnapplied && c.hasRepNotify(o, property)) {
		c.repNotifies = append(c.repNotifies, repNotify{o, property, o.Read(property).Clone()})
	}
	err := o.WriteReplicated(property, value)
	switch {
	case err == nil:
	case property.Type.Kind == schema.KindRef:
		_ = o.Write(property, schema.Ref(nil)) // Nil fits every Ref.
		source.Dirty.Add(at)
	default:
		c.log.Debug("a value from the server does not fit", "error", err)
	}
}

// overrulePlacedValues is for a new actor that was built with values from the level. The game may since have set one of
// those back to its default, and a spawn leaves out defaults. So each replicated one is written over with the mirror's.
func (c *Client) overrulePlacedValues(a *mirror.Actor) {
	for o := range a.Objects {
		p := proxyOf(o)
		if !p.isLive() || p.object.StartsAlikeEverywhere() {
			continue
		}
		for at, property := range c.bind(o.Class, p.object.Layout()) {
			isPublic := property != nil && (property.Replicate == schema.All || property.Replicate == schema.InitialOnly)
			if isPublic && p.object.Written().Has(property.Index) {
				o.Dirty.Add(at)
			}
		}
	}
}

// repNotify is a call of OnRep_X that is due, unless the value turns out to be the same as before.
type repNotify struct {
	object   *engine.Object
	property *schema.Property
	old      schema.Value
}

func (c *Client) hasRepNotify(o *engine.Object, property *schema.Property) bool {
	return slices.ContainsFunc(c.repNotifies, func(n repNotify) bool { return n.object == o && n.property == property })
}

func (c *Client) runRepNotifies() {
	due := c.repNotifies
	c.repNotifies = nil
	due = slices.DeleteFunc(due, func(n repNotify) bool { return n.object.Read(n.property).Equal(n.old) })
	for _, n := range due {
		if !n.object.IsEnding() {
			n.object.NotifyReplicated(n.property, n.old)
		}
	}
	c.repNotifies = emptied(due)
}

type bindingKey struct {
	class  *codec.Class
	layout *schema.Layout
}

// maxBindings bounds the cache of bind, which a server could fill by describing classes again and again.
const maxBindings = codec.MaxClasses / 16

// bind returns, for each field of the server's class, the property of this machine's that it goes into, or nil.
// It matches by name and type, so that traffic from before a reload cannot land in another property.
func (c *Client) bind(class *codec.Class, layout *schema.Layout) []*schema.Property {
	key := bindingKey{class, layout}
	if properties, found := c.bindings[key]; found {
		return properties
	}
	if len(c.bindings) >= maxBindings {
		clear(c.bindings)
	}
	properties := make([]*schema.Property, len(class.Fields))
	for at := range class.Fields {
		if p := findProperty(layout, &class.Fields[at]); p != nil && p.Replicate != schema.NotReplicated {
			properties[at] = p
		}
	}
	c.bindings[key] = properties
	return properties
}

func findProperty(layout *schema.Layout, field *codec.Field) *schema.Property {
	for _, p := range layout.Properties {
		if p.Name == field.Name && codec.Depth(layout, p) == field.Depth && p.Type.String() == field.Type.String() {
			return p
		}
	}
	return nil
}
