package client

import (
	"cmp"
	"slices"

	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/net/replication/internal/mirror"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// proxy ties an object of the mirror to the engine's. Each of the two points back at it.
type proxy struct {
	source *mirror.Object
	// object is nil if it could not be made, and once it is torn off.
	object *engine.Object
	// actor is source, or the actor that source is a component of.
	actor *mirror.Actor
	// refTargets are the keys under which it is listed in the referrerIndex.
	refTargets []uint64
	// hasUnapplied is set while the engine refuses one of its values.
	hasUnapplied bool
	motion       motion
}

// isLive may be called on nil.
func (p *proxy) isLive() bool { return p != nil && p.object != nil && !p.object.IsEnding() }

func proxyOf(o *mirror.Object) *proxy {
	p, _ := o.Local.(*proxy)
	return p
}

// applyFrame applies what the mirror has read of one frame to the world, in the order that docs/replication.md promises.
func (c *Client) applyFrame(now frame) {
	news := c.mirror
	c.applyNewObjects()

	slices.SortStableFunc(news.Calls, func(a, b mirror.Call) int { return cmp.Compare(a.Order, b.Order) })
	c.runCalls(now, false)

	for _, a := range c.unapplied {
		news.MarkChanged(a)
	}
	c.unapplied = emptied(c.unapplied)
	c.writeActors(news.Changed, nil)
	c.runRepNotifies()

	c.runCalls(now, true)

	for _, o := range news.RemovedComponents {
		c.referrers.remove(proxyOf(o))
		if p := proxyOf(o); p.isLive() {
			p.object.AsComponent().End(engine.Destroyed)
		}
	}
	for _, r := range news.Removed {
		c.removeActor(r)
	}
	news.EndFrame()
}

type objectSet map[*mirror.Object]bool

// applyNewObjects makes the frame's new actors and components. All of them have their values before any runs a hook.
func (c *Client) applyNewObjects() {
	news := c.mirror
	if len(news.Spawned)+len(news.Updated) == 0 {
		return
	}
	// IDs give the order in which the server spawned them.
	slices.SortStableFunc(news.Spawned, func(a, b *mirror.Actor) int { return cmp.Compare(a.ID, b.ID) })
	isNew := objectSet{}
	for _, a := range news.Spawned {
		isNew[&a.Object] = true
		c.spawnActor(a)
	}
	actors := slices.Concat(news.Spawned, news.Updated)
	var newComponents []*proxy
	for _, a := range actors {
		for _, p := range c.applyStructure(a) {
			isNew[p.source] = true
			newComponents = append(newComponents, p)
		}
	}
	if len(isNew) == 0 {
		return
	}

	for _, a := range news.Spawned {
		if a.LevelID != "" {
			c.overrulePlacedValues(a)
		}
	}
	c.writeActors(actors, isNew)
	c.runRepNotifies()

	for _, p := range newComponents {
		if p.isLive() && !p.object.AsComponent().IsDefault() {
			p.object.AsComponent().Register()
		}
	}
	for _, a := range news.Spawned {
		if p := proxyOf(&a.Object); p.isLive() {
			p.object.AsActor().FinishReplica()
		}
	}
	c.markRefsTo(isNew)
}

func roleOf(a *mirror.Actor) engine.Role {
	if a.Autonomous {
		return engine.AutonomousProxy
	}
	return engine.SimulatedProxy
}

func (c *Client) spawnActor(source *mirror.Actor) {
	p := &proxy{source: &source.Object, actor: source}
	source.Local = p
	source.Moved, source.Teleported = false, false
	c.actorCount++
	// An actor that left and came back within one frame must not be there twice.
	if source.Replaces != nil && !source.IsRemoved {
		if old := proxyOf(source.Replaces); old.isLive() && old.object.AsActor() != nil {
			endActor(old, codec.Irrelevant)
		}
	}

	transform, world := source.Pose.Transform(), c.engine.World()
	class, err := c.game.Class(source.Class.Lineage[0])
	if err != nil {
		c.warnCannotMake(&source.Object, err)
		return
	}
	if world == nil {
		return
	}
	a, err := world.SpawnReplica(engine.ActorSpec{
		Class: class, Name: source.Name, LevelID: source.LevelID,
		Values: engine.Values{"Location": transform.Location, "Rotation": transform.Rotation},
	}, roleOf(source))
	if err != nil {
		c.warnCannotMake(&source.Object, err)
		return
	}
	p.object = &a.Object
	a.Net = p
	if source.Placed {
		a.PlaceReplica()
	}
	p.snapTo(transform) // Its construction may have moved it.
}

func (c *Client) warnCannotMake(o *mirror.Object, err error) {
	c.engine.Warn("replica", "the server sent a "+o.Class.Lineage[0]+", which this client cannot make: "+err.Error())
}

// applyStructure gives an actor its role and its components, and returns those that are new.
func (c *Client) applyStructure(source *mirror.Actor) (added []*proxy) {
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
		p := &proxy{source: o, actor: source}
		o.Local = p
		if err := c.makeComponent(a, p); err != nil {
			c.warnCannotMake(o, err)
			continue
		}
		added = append(added, p)
	}
	for _, component := range a.Components() {
		// This machine has built it as a default component, but the server has destroyed its own.
		if component.IsProxy() && component.Net == nil {
			component.End(engine.Destroyed)
		}
	}
	return added
}

func (c *Client) makeComponent(a *engine.Actor, p *proxy) error {
	class, err := c.game.Class(p.source.Class.Lineage[0])
	if err != nil {
		return err
	}
	component, err := a.ReplicaComponent(engine.ComponentSpec{Name: p.source.Name, Class: class})
	if err != nil {
		return err
	}
	p.object = &component.Object
	component.Net = p
	return nil
}

func (c *Client) removeActor(r mirror.Removal) {
	c.actorCount--
	for o := range r.Actor.Objects {
		c.referrers.remove(proxyOf(o))
	}
	p := proxyOf(&r.Actor.Object)
	if !p.isLive() {
		return
	}
	if r.Why == codec.Destroyed || r.Why == codec.TornOff {
		p.finishInterpolation()
	}
	if r.Why != codec.TornOff {
		endActor(p, r.Why)
		return
	}
	a := p.object.AsActor()
	for o := range r.Actor.Objects {
		if part := proxyOf(o); part != nil && part.object != nil {
			part.object.Net = nil
			part.object = nil
		}
	}
	a.TakeOver()
}

func endActor(p *proxy, why codec.Removal) {
	a := p.object.AsActor()
	children := a.Attached()
	if why == codec.Destroyed {
		a.End(engine.Destroyed)
	} else {
		a.End(engine.RemovedFromWorld)
	}
	for _, child := range children {
		if childProxy, _ := child.Net.(*proxy); childProxy.isLive() {
			childProxy.snapAfterDetach()
		}
	}
}

func (c *Client) objectByID(id uint64) *engine.Object {
	if o := c.mirror.Find(id); o != nil && proxyOf(o).isLive() {
		return proxyOf(o).object
	}
	return nil
}

func (c *Client) resolve(address codec.Address) schema.Referent {
	return endpoint.Resolve(address, c.engine.World(), c.objectByID)
}

func addressOf(target schema.Referent) codec.Address {
	return endpoint.AddressOf(target, func(o *engine.Object) uint64 {
		if p, _ := o.Net.(*proxy); p != nil {
			return p.source.ID
		}
		return 0
	})
}
