package ability

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/internal/prediction"
	"github.com/gamehost/gamehost/runtime/physics"
	"github.com/gamehost/gamehost/runtime/schema"
)

// standIn is a client's own copy of a replicating actor that predicted code has spawned. It lasts until the server's comes.
type standIn struct {
	actor schema.Value
	cause *request
	at    stamp
}

// get returns nil once the actor has ended.
func (s standIn) get() *engine.Actor {
	a, _ := engine.As[*engine.Actor](s.actor.Ref())
	return a
}

func (p *predictingSystems) noteSpawn(a *engine.Actor) {
	s := p.current
	switch {
	case s == nil || !a.HasAuthority() || !a.Settings().Replicates:
	case s.IsPredicting():
		a.SetProxyRole(engine.NoRole) // so that the rules behind HasAuthority() do not run for it
		c := s.client
		c.standIns = append(c.standIns, standIn{engine.ValueOf(a), s.current, c.stampChange()})
		if s.isTakingBack() {
			a.After(0, engine.Notify(func(a *engine.Actor) { a.End(engine.RemovedFromWorld) }))
		} else if a.ComponentOfClass(physics.ProjectileMovementClass) != nil {
			prediction.Launch(a)
		}
	case s.server != nil && !s.isEnding():
		s.send(clientSpawnedRPC, schema.Int(s.current.key), engine.ValueOf(a))
	}
}

// takeSpawn takes the arguments of ClientSpawned, which runs in the frame in which the server's actor arrives.
func (s *System) takeSpawn(args []schema.Value) {
	c := s.client
	replica, found := engine.As[*engine.Actor](args[1].Ref())
	if c == nil || !found {
		return
	}
	at := slices.IndexFunc(c.standIns, func(s standIn) bool {
		return s.cause.key == args[0].Int() && s.get() != nil && s.get().Class() == replica.Class()
	})
	if at < 0 {
		return
	}
	own := c.standIns[at].get()
	c.standIns = slices.Delete(c.standIns, at, at+1)
	from, to := own.ComponentOfClass(physics.ProjectileMovementClass), replica.ComponentOfClass(physics.ProjectileMovementClass)
	if from != nil && to != nil {
		velocity := slot(physics.ProjectileMovementClass, "Velocity")
		to.Store(velocity, from.Read(velocity))
		prediction.HandOver(own, replica)
	}
	own.End(engine.RemovedFromWorld)
}

func (c *client) endStandIns(ends func(standIn) bool) {
	all := c.standIns
	c.standIns = slices.DeleteFunc(slices.Clone(all), ends)
	for _, s := range all {
		if a := s.get(); a != nil && ends(s) {
			a.End(engine.RemovedFromWorld)
		}
	}
}
