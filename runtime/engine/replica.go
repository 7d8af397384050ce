package engine

import "github.com/gamehost/gamehost/runtime/schema"

// This file is what a client's net driver builds its copies with. It writes their values with
// Object.Write, and removes them with End.

// SpawnReplica makes a proxy and runs it through PostInitializeComponents.
// The spec's values are for what construction should see, such as the Location.
func (w *World) SpawnReplica(spec ActorSpec, role Role) (*Actor, error) {
	spec = w.completeFromLevel(spec)
	if err := w.checkSpawn(spec); err != nil {
		return nil, err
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
	a.notify(hookPostNetInit, nil)
	a.awaitsReplication = false
	a.beginPlay()
}

// NewReplicaComponent adds a proxy of a component that the server added. Register it once it has its values.
func (a *Actor) NewReplicaComponent(spec ComponentSpec) (*Component, error) {
	c, err := a.NewComponent(spec)
	if err == nil {
		c.proxy = true
		c.forgetPendingChanges()
	}
	return c, err
}

func (o *Object) forgetPendingChanges() {
	for i := range o.engine.changes {
		if c := &o.engine.changes[i]; c.object.object == o && o.isSent(c.property) {
			c.object = weak{}
		}
	}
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
func (a *Actor) SetProxyRole(role Role) { a.role = role }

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
