package replication

import (
	"cmp"
	"slices"

	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/mirror"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// proxy ties an object of the mirror to the engine's.
type proxy struct {
	source *mirror.Object
	// object is nil if it could not be made.
	object *engine.Object
	// refers is set once a Ref of it has pointed at something.
	refers bool
	// stuck is set while a value of it is refused.
	stuck bool
	path  path
}

func (p *proxy) isLive() bool { return p != nil && p.object != nil && !p.object.IsEnding() }

func proxyOf(o *mirror.Object) *proxy {
	p, _ := o.Local.(*proxy)
	return p
}

// notice is an OnRep that is due.
type notice struct {
	object   *engine.Object
	property *schema.Property
	old      schema.Value
}

// present applies one frame's news to the world, in the order that games rely on.
func (c *Client) present(now frame) {
	news := c.mirror
	c.presentArrivals()
	c.sortCalls()
	c.runCalls(now, false)
	for _, a := range c.stuck {
		news.Touch(a)
	}
	c.stuck = emptied(c.stuck)
	c.writeAll(news.Changed, nil)
	c.notify()
	c.runCalls(now, true)
	for _, o := range news.Retired {
		if p := proxyOf(o); p.isLive() {
			p.object.AsComponent().End(engine.Destroyed)
		}
	}
	for _, r := range news.Removed {
		c.remove(r)
	}
	news.EndFrame()
}

// presentArrivals makes the new actors and components, gives them all their values, and only then tells any of them.
func (c *Client) presentArrivals() {
	news := c.mirror
	if len(news.Spawned)+len(news.Updated) == 0 {
		return
	}
	slices.SortStableFunc(news.Spawned, func(a, b *mirror.Actor) int { return cmp.Compare(a.ID, b.ID) })
	fresh := map[*mirror.Object]bool{}
	for _, a := range news.Spawned {
		fresh[&a.Object] = true
		c.spawn(a)
	}
	hosts := slices.Concat(news.Spawned, news.Updated)
	var added []*proxy
	for _, a := range hosts {
		for _, p := range c.matchStructure(a) {
			fresh[p.source], added = true, append(added, p)
		}
	}
	if len(fresh) == 0 {
		return
	}
	for _, a := range news.Spawned {
		if a.LevelID != "" {
			c.overrulePlacedValues(a)
		}
	}
	c.writeAll(hosts, fresh)
	c.notify()
	for _, p := range added {
		if p.isLive() && !p.object.AsComponent().IsDefault() {
			p.object.AsComponent().Register()
		}
	}
	for _, a := range news.Spawned {
		if p := proxyOf(&a.Object); p.isLive() {
			p.object.AsActor().FinishReplica()
		}
	}
	c.reviveRefs(fresh)
}

// overrulePlacedValues has the server's value written over each replicated one that a new placed actor was built with.
// A spawn leaves out the values that are at their defaults, and the game may have set a placed value back to that.
func (c *Client) overrulePlacedValues(a *mirror.Actor) {
	for o := range a.Objects {
		p := proxyOf(o)
		if !p.isLive() || p.object.StartsAlikeEverywhere() {
			continue
		}
		for i, property := range c.bind(o.Class, p.object.Layout()) {
			toAll := property != nil && (property.Replicate == schema.All || property.Replicate == schema.InitialOnly)
			if toAll && p.object.Written().Has(property.Index) {
				o.Dirty.Add(i)
			}
		}
	}
}

func roleOf(a *mirror.Actor) engine.Role {
	if a.Autonomous {
		return engine.AutonomousProxy
	}
	return engine.SimulatedProxy
}

func (c *Client) spawn(source *mirror.Actor) {
	p := &proxy{source: &source.Object}
	source.Local, source.Moved, source.Teleported = p, false, false
	c.copies++
	// An actor that left and came back within one frame must not be there twice.
	if old := source.Replaces; old != nil && !source.IsRemoved && proxyOf(old).isLive() && proxyOf(old).object.AsActor() != nil {
		c.end(proxyOf(old), codec.Irrelevant)
	}
	place, world := source.Pose.Transform(), c.engine.World()
	class, err := c.game.Class(source.Class.Lineage[0])
	if err != nil || world == nil {
		c.warnUnmade(&source.Object, err)
		return
	}
	a, err := world.SpawnReplica(engine.ActorSpec{
		Class: class, Name: source.Name, LevelID: source.LevelID,
		Values: engine.Values{"Location": place.Location, "Rotation": place.Rotation},
	}, roleOf(source))
	if err != nil {
		c.warnUnmade(&source.Object, err)
		return
	}
	if p.object, a.Net = &a.Object, p; source.Placed {
		a.PlaceReplica()
	}
	p.place(place) // again, since construction may have moved it
}

func (c *Client) warnUnmade(o *mirror.Object, err error) {
	if err != nil {
		c.engine.Warn("replica", "the server sent a "+o.Class.Lineage[0]+", which this client cannot make: "+err.Error())
	}
}

// matchStructure gives an actor its role, and returns the components that are new to it.
func (c *Client) matchStructure(source *mirror.Actor) (added []*proxy) {
	host := proxyOf(&source.Object)
	if !host.isLive() {
		return nil
	}
	a := host.object.AsActor()
	a.SetProxyRole(roleOf(source))
	for _, o := range source.Components {
		if o.Local != nil {
			continue
		}
		p := &proxy{source: o}
		o.Local = p
		class, err := c.game.Class(o.Class.Lineage[0])
		var component *engine.Component
		if err == nil {
			component, err = a.ReplicaComponent(engine.ComponentSpec{Name: o.Name, Class: class})
		}
		if c.warnUnmade(o, err); err == nil {
			p.object, component.Net, added = &component.Object, p, append(added, p)
		}
	}
	for _, component := range a.Components() {
		if component.IsProxy() && component.Net == nil { // the server has destroyed its own
			component.End(engine.Destroyed)
		}
	}
	return added
}

// reviveRefs has the Refs that point at new objects written again.
func (c *Client) reviveRefs(fresh map[*mirror.Object]bool) {
	c.mirror.EachActor(func(a *mirror.Actor) {
		for o := range a.Objects {
			if p := proxyOf(o); p == nil || !p.refers || fresh[o] {
				continue
			}
			for i, v := range o.Values {
				codec.EachRef(v, func(target schema.Referent) {
					if address := target.(codec.Address); address.ID == 0 || address.Component != "" || fresh[c.mirror.Find(address.ID)] {
						o.Dirty.Add(i)
						c.mirror.Touch(a)
					}
				})
			}
		}
	})
}

// writeAll writes the dirty values of some actors and their components: of all, or only of those in a set.
func (c *Client) writeAll(actors []*mirror.Actor, only map[*mirror.Object]bool) {
	stuck := len(c.stuck)
	for _, a := range actors {
		c.writeActor(a, only)
	}
	// Owners and parents that trade places make a circle when half of them are written, but not when all are.
	again := slices.Clone(c.stuck[stuck:])
	c.stuck = c.stuck[:stuck]
	for _, a := range again {
		c.writeActor(a, only)
	}
}

func (c *Client) writeActor(a *mirror.Actor, only map[*mirror.Object]bool) {
	host := proxyOf(&a.Object)
	if !host.isLive() {
		return
	}
	wasAttached, stuck := host.object.AsActor().AttachParent() != nil, false
	for o := range a.Objects {
		if p := proxyOf(o); (!o.Dirty.IsEmpty() || o.Dropped != nil) && p.isLive() && (only == nil || only[o]) {
			stuck = !c.writeValues(p) || stuck
		}
	}
	if stuck {
		c.stuck = append(c.stuck, a)
	}
	if only == nil {
		c.follow(host, a, wasAttached)
	}
}

// writeValues reports whether every value was taken.
func (c *Client) writeValues(p *proxy) bool {
	source, o := p.source, p.object
	dirty, properties := source.Dirty, c.bind(source.Class, o.Layout())
	source.Dirty = schema.Mask{}
	for _, field := range source.Dropped {
		if property := findProperty(o.Layout(), &field); property != nil {
			_ = o.Write(property, property.Default()) // a property's own default always fits
		}
	}
	source.Dropped = nil
	for i := range dirty.All() {
		property := properties[i]
		if property == nil {
			continue
		}
		v := codec.Resolve(source.Class.Fields[i].Type, source.Values[i], func(address codec.Address) schema.Referent {
			p.refers = true
			return c.find(address)
		})
		if o.StartsAlikeEverywhere() && !source.Given.Has(i) {
			if !o.Written().Has(property.Index) {
				continue
			}
			v = o.AsComponent().StartingValue(property) // only this machine's construction wrote it
		}
		due := func(n notice) bool { return n.object == o && n.property == property }
		if o.WantsNotice(property) && (!p.stuck || !slices.ContainsFunc(c.notices, due)) {
			c.notices = append(c.notices, notice{o, property, o.Read(property).Clone()})
		}
		if err := o.WriteReplicated(property, v); err != nil && property.Type.Kind == schema.KindRef {
			_ = o.Write(property, schema.Ref(nil)) // nil fits every Ref
			source.Dirty.Add(i)
		} else if err != nil {
			c.log.Debug("a value from the server does not fit", "error", err)
		}
	}
	p.stuck = !source.Dirty.IsEmpty()
	return !p.stuck
}

func (c *Client) notify() {
	due := c.notices
	c.notices = nil
	due = slices.DeleteFunc(due, func(n notice) bool { return n.object.Read(n.property).Equal(n.old) })
	for _, n := range due {
		if !n.object.IsEnding() {
			n.object.NotifyReplicated(n.property, n.old)
		}
	}
	c.notices = emptied(due)
}

func (c *Client) remove(r mirror.Removal) {
	c.copies--
	p := proxyOf(&r.Actor.Object)
	if !p.isLive() {
		return
	}
	if r.Why == codec.Destroyed {
		p.finishGlide()
	}
	if r.Why != codec.TornOff {
		c.end(p, r.Why)
		return
	}
	a := p.object.AsActor()
	p.finishGlide()
	for o := range r.Actor.Objects {
		if part := proxyOf(o); part != nil && part.object != nil {
			part.object.Net, part.object = nil, nil
		}
	}
	a.TakeOver()
}

func (c *Client) end(p *proxy, why codec.Removal) {
	a := p.object.AsActor()
	carried := a.Attached()
	if why == codec.Destroyed {
		a.End(engine.Destroyed)
	} else {
		a.End(engine.RemovedFromWorld)
	}
	for _, child := range carried {
		if left, _ := child.Net.(*proxy); left.isLive() {
			left.land()
		}
	}
}

type bindingKey struct {
	class  *codec.Class
	layout *schema.Layout
}

// bind returns the property that each field goes into, or nil. It goes by name and type,
// so that traffic from before a reload cannot land in another property.
func (c *Client) bind(class *codec.Class, layout *schema.Layout) []*schema.Property {
	key := bindingKey{class, layout}
	properties, known := c.bindings[key]
	if !known {
		if len(c.bindings) >= codec.MaxClasses/16 {
			clear(c.bindings)
		}
		for i := range class.Fields {
			property := findProperty(layout, &class.Fields[i])
			if property != nil && property.Replicate == schema.NotReplicated {
				property = nil
			}
			properties = append(properties, property)
		}
		c.bindings[key] = properties
	}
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

func (c *Client) objectByID(id uint64) *engine.Object {
	if o := c.mirror.Find(id); o != nil && proxyOf(o).isLive() {
		return proxyOf(o).object
	}
	return nil
}

func (c *Client) find(address codec.Address) schema.Referent {
	return find(address, c.engine.World(), c.objectByID)
}

func locateOnClient(target schema.Referent) codec.Address {
	return locate(target, func(o *engine.Object) uint64 {
		if p, _ := o.Net.(*proxy); p != nil {
			return p.source.ID
		}
		return 0
	})
}
