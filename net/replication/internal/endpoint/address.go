package endpoint

import (
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// AddressOf names an object in a way that the other side can look up. It returns the zero Address for
// one that the other side cannot have. IdOf gives the ID of a replicated actor or component, or 0.
func AddressOf(target schema.Referent, idOf func(*engine.Object) uint64) codec.Address {
	instance, isObject := target.(engine.Instance)
	if !isObject || instance.Base().HostActor() == nil {
		return codec.Address{}
	}
	var address codec.Address
	o := instance.Base()
	// Each machine builds its own default components, so one that does not replicate goes by its actor and its name.
	if c := o.AsComponent(); c != nil && c.IsDefault() && c.Net == nil && !c.Settings().Replicates {
		address.Component = c.Name()
		o = &c.Owner().Object
	}
	address.Placed = placedName(o.AsActor())
	if address.Placed != "" {
		return address
	}
	address.ID = idOf(o)
	if address.ID == 0 {
		return codec.Address{}
	}
	return address
}

// placedName names an actor that does not replicate because each machine builds it from the level. For others it is "".
func placedName(a *engine.Actor) string {
	switch {
	case a == nil || !a.IsPlaced() || a.Net != nil:
		return ""
	case a.LevelID() != "":
		return "#" + a.LevelID()
	case a.GivenName() != "":
		return "=" + a.GivenName()
	default:
		return ""
	}
}

// Resolve finds the object at an address, or returns nil. ByID returns nil for an ID that this side does not have.
func Resolve(address codec.Address, world *engine.World, byID func(uint64) *engine.Object) schema.Referent {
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

func findPlaced(name string, world *engine.World) *engine.Actor {
	switch {
	case world == nil || name == "":
		return nil
	case name[0] == '#':
		return world.LevelActor(name[1:])
	default:
		return world.PlacedActor(name[1:])
	}
}
