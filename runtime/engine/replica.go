package engine

import "github.com/gamehost/gamehost/runtime/schema"

// This file is what a client's net driver builds its copies with. It writes their values with
// WriteReplicated, and removes them with End.

// SpawnReplica makes a proxy and runs it through PostInitializeComponents.
// The spec's values are for what construction should see, such as the Location.
func (w *World) SpawnReplica(spec ActorSpec, role Role) (*Actor, error) {
	spec = w.completeFromLevel(spec)
	if err := w.checkSpawn(spec); err != nil {
		return nil, err
	}
	if own := w.LevelActor(spec.LevelID); own != nil && own.role == NoRole {
		own.End(RemovedFromWorld) // it has begun to replicate
	}
	a := w.makeActor(spec.Class.native.spec.New(), spec, role)
	a.awaitsReplication = true
	a.construct(spec.Values, nil)
	if a.state == stateDeferred {
		a.initialize()
	}
	return a, nil
}

// FinishReplica follows a proxy's first values and their notifications with PostNetInit,
// and with BeginPlay if the world has begun.
func (a *Actor) FinishReplica() {
	a.notifyPlacedValues()
	a.notify(hookPostNetInit, nil)
	a.awaitsReplication = false
	a.beginPlay()
}

// PlaceReplica marks a proxy as one of the level's actors. If this machine had built that actor by
// itself, because it did not replicate then, the proxy replaces it.
func (a *Actor) PlaceReplica() {
	a.placed = true
	if name := a.GivenName(); name != "" {
		if own := a.world.PlacedActor(name); own != nil && own.role == NoRole {
			own.End(RemovedFromWorld)
		}
		a.world.placed[name] = a.weak()
	}
}

// ReplicaComponent returns the proxy of a component that the server replicates: the default
// component of that name and class, or else a new one, to be registered once it has its values.
func (a *Actor) ReplicaComponent(spec ComponentSpec) (c *Component, err error) {
	if c = a.Component(spec.Name); c != nil && (c.class != spec.Class || c.Net != nil || !c.isDefault) {
		c.End(Destroyed)
		c = nil
	}
	if c == nil {
		if c, err = a.NewComponent(spec); err != nil {
			return nil, err
		}
	}
	c.proxy = true
	c.forgetPendingChanges()
	return c, nil
}

// IsProxy reports whether the object is a client's copy of something that the server owns.
func (o *Object) IsProxy() bool { return o.proxy }

// IsTornOff reports whether the actor has been left to the clients, or on a client, to this one.
func (a *Actor) IsTornOff() bool { return a.tornOff }

// GivenName returns the name that the object was made with, or "" if Name makes one up.
func (o *Object) GivenName() string {
	if o.extras == nil {
		return ""
	}
	return o.extras.name
}

func (o *Object) forgetPendingChanges() {
	for i := range o.engine.changes {
		if c := &o.engine.changes[i]; c.object.object == o && o.isSent(c.property) {
			c.object = weak{}
		}
	}
}

// WriteReplicated is Write for a value from the server. A script that holds a collection sees it change.
func (o *Object) WriteReplicated(p *schema.Property, v schema.Value) error {
	if err := o.checkLink(p, v); err != nil {
		return err
	}
	return o.record.Overwrite(p, v)
}

// NotifyReplicated runs OnRep_X and then OnChanged_X for a value that the server changed.
func (o *Object) NotifyReplicated(p *schema.Property, old schema.Value) {
	o.Call("OnRep_"+p.Name, old)
	if o.shape.onChanged.Has(p.Index) {
		o.Call("OnChanged_"+p.Name, old)
	}
}

// WantsNotice reports whether NotifyReplicated would run anything for p, so that the driver
// need not keep the old value otherwise.
func (o *Object) WantsNotice(p *schema.Property) bool {
	return o.shape.onChanged.Has(p.Index) || o.shape.onRep.Has(p.Index)
}

// SetProxyRole changes a proxy between SimulatedProxy and AutonomousProxy.
func (a *Actor) SetProxyRole(role Role) {
	a.role = role
	a.unmarkQuietRow()
}

// TakeOver makes a torn-off proxy this machine's own, and runs its TornOff.
func (a *Actor) TakeOver() {
	a.role, a.proxy, a.tornOff = Authority, false, true
	for _, c := range a.components {
		c.proxy = false
	}
	if a.hasBegunPlay {
		a.startLifeSpan()
	}
	a.Call("TornOff")
}
