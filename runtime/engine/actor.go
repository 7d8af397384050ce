package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Actor is an object that stands in a world.
type Actor struct {
	Object
	components []*Component
	inClass    link[Actor]
	relations  *relations
	role       Role
	// autonomous marks an actor that its owning client controls.
	autonomous bool
	placed     bool
	tornOff    bool
	// awaitsReplication keeps a proxy from beginning play before it has its first values.
	awaitsReplication bool
}

// relations is what most actors never need.
type relations struct {
	beforeRegister        func(*Component)
	owned, attached       list[Actor]
	inOwner, inParent     link[Actor]
	owner, parent         *Actor
	lifeSpan              *Handle
	pool                  *Pool
	destroyedDefaults     []string
	followingParentsMoves bool
}

var (
	refType      = &schema.Type{Kind: schema.KindRef}
	locationType = &schema.Type{Kind: schema.KindVector, Precision: 0.01}
	rotationType = &schema.Type{Kind: schema.KindRotator, Precision: 0.1}
)

// ActorClass is the base of everything that can be spawned.
var ActorClass = baseClass(ClassSpec{
	Name: "Actor", Parent: ObjectClass, Values: Values{"Replicates": false}, New: func() Instance { return new(Actor) },
	Properties: []schema.Property{
		{Name: "Location", Type: locationType, Replicate: schema.All},
		{Name: "Rotation", Type: rotationType, Replicate: schema.All},
		{Name: "Owner", Type: refType, Replicate: schema.All},
		{Name: "Hidden", Type: &schema.Type{Kind: schema.KindBool}, Replicate: schema.All},
		{Name: "CollisionEnabled", Type: &schema.Type{Kind: schema.KindBool, Default: schema.Bool(true)}, Replicate: schema.All},
		{Name: "Team", Type: &schema.Type{Kind: schema.KindInt}, Replicate: schema.All},
		{Name: "AttachParent", Type: refType, Replicate: schema.All, ReadOnly: "call AttachTo or Detach"},
		{Name: "RelativeLocation", Type: locationType, Replicate: schema.All},
		{Name: "RelativeRotation", Type: rotationType, Replicate: schema.All},
		{Name: "RootComponent", Type: refType},
	},
	RPCs:     []schema.RPC{cueRPC, dataCueRPC},
	Always:   map[string]Method{cueRPC.Name: Func(receiveCue), dataCueRPC.Name: Func(receiveCue)},
	Settings: actorSettings,
})

// The properties of every actor. The relative ones count only while it is attached.
var (
	ActorLocation         = ActorClass.layout.Property("Location")
	ActorRotation         = ActorClass.layout.Property("Rotation")
	ActorOwner            = ActorClass.layout.Property("Owner")
	ActorHidden           = ActorClass.layout.Property("Hidden")
	ActorCollisionEnabled = ActorClass.layout.Property("CollisionEnabled")
	ActorTeam             = ActorClass.layout.Property("Team")
	ActorAttachParent     = ActorClass.layout.Property("AttachParent")
	ActorRelativeLocation = ActorClass.layout.Property("RelativeLocation")
	ActorRelativeRotation = ActorClass.layout.Property("RelativeRotation")
	actorRootComponent    = ActorClass.layout.Property("RootComponent")

	actorPropertyCount = len(ActorClass.layout.Properties)
)

func (a *Actor) actorPart() *Actor { return a }

func (a *Actor) related() *relations {
	if a.relations == nil {
		a.relations = &relations{}
	}
	return a.relations
}

// Location returns where the actor stands in the world.
func (a *Actor) Location() geom.Vector { return a.record.Vector(ActorLocation) }

// Rotation returns which way the actor faces in the world.
func (a *Actor) Rotation() geom.Rotator {
	stored := a.record.Vector(ActorRotation)
	return geom.Rotator{Pitch: stored.X, Yaw: stored.Y, Roll: stored.Z}
}

// Transform returns Location and Rotation.
func (a *Actor) Transform() geom.Transform {
	return geom.Transform{Location: a.Location(), Rotation: a.Rotation()}
}

// SetLocation moves the actor, even a proxy: it is for movement code, prediction included.
func (a *Actor) SetLocation(v geom.Vector) error {
	if a.record.SetVector(ActorLocation, v) {
		return nil
	}
	return a.Write(ActorLocation, schema.Vector(v))
}

// SetRotation turns the actor, even a proxy.
func (a *Actor) SetRotation(r geom.Rotator) error { return a.Write(ActorRotation, schema.Rotator(r)) }

// Hidden reports whether the actor is not to be shown.
func (a *Actor) Hidden() bool { return a.record.Get(ActorHidden).Bool() }

// CollisionEnabled reports whether the actor's colliders count.
func (a *Actor) CollisionEnabled() bool { return a.record.Get(ActorCollisionEnabled).Bool() }

// Team returns the actor's team. Zero is none.
func (a *Actor) Team() int { return a.record.Get(ActorTeam).Int() }

// IsPlaced reports whether the actor came from the level, and was not spawned in play.
func (a *Actor) IsPlaced() bool { return a.placed }

// Owner returns the actor that this one belongs to, or nil.
func (a *Actor) Owner() *Actor {
	if a.relations == nil {
		return nil
	}
	return a.relations.owner
}

// TopOwner returns the actor at the top of the owner chain, which is this one if it has no Owner.
func (a *Actor) TopOwner() *Actor {
	for a.Owner() != nil {
		a = a.Owner()
	}
	return a
}

// Owned returns the actors whose Owner this is.
func (a *Actor) Owned() []*Actor {
	if a.relations == nil {
		return nil
	}
	return a.relations.owned.appendTo(nil)
}

// Components returns the actor's components in the order in which they were made. Do not change the slice.
func (a *Actor) Components() []*Component { return a.components }

// Component returns the component of that name, or nil.
func (a *Actor) Component(name string) *Component {
	at := slices.IndexFunc(a.components, func(c *Component) bool { return c.name == name })
	if at < 0 {
		return nil
	}
	return a.components[at]
}

// ComponentOfClass returns the first component of a class or of a subclass of it, or nil.
func (a *Actor) ComponentOfClass(class *Class) *Component {
	at := slices.IndexFunc(a.components, func(c *Component) bool { return c.class.IsA(class) })
	if at < 0 {
		return nil
	}
	return a.components[at]
}

// Chains of owners or of attachments stop here, so that walking one is always cheap.
const maxChainLength = 64

// checkLink keeps the Ref properties that the engine walks free of circles and of the wrong kind of object.
func (o *Object) checkLink(p *schema.Property, v schema.Value) error {
	if o.actor == nil || p.Index >= actorPropertyCount || v.Ref() == nil {
		return nil
	}
	target := v.Ref().(Instance).Base()
	if p.Index == actorRootComponent.Index {
		if target.component == nil || target.component.owner != o.actor {
			return fmt.Errorf("expected one of its own components, got %s", target.Name())
		}
		return nil
	}
	next, below := (*Actor).Owner, (*Actor).Owned
	if p.Index == ActorAttachParent.Index {
		next, below = (*Actor).AttachParent, (*Actor).Attached
	} else if p.Index != ActorOwner.Index {
		return nil
	}
	if target.actor == nil {
		return fmt.Errorf("expected an actor, got %s", target.Name())
	}
	length := 0
	for above := target.actor; above != nil; above = next(above) {
		if above == o.actor {
			return fmt.Errorf("%s leads back to %s, which would make a circle", target.Name(), o.Name())
		}
		length++
	}
	if length+longestChain(o.actor, below) > maxChainLength {
		return errors.New("the chain would be longer than 64 actors")
	}
	return nil
}

// longestChain counts the members of the longest chain that leads down from top, with top itself.
func longestChain[T any](top T, below func(T) []T) int {
	longest := 0
	for _, child := range below(top) {
		longest = max(longest, longestChain(child, below))
	}
	return longest + 1
}

func (a *Actor) beforeOwnChange(p *schema.Property) {
	r := a.relations
	switch {
	case r == nil:
	case p.Index == ActorOwner.Index && r.owner != nil:
		r.owner.relations.owned.remove(&r.inOwner)
		r.owner = nil
	case p.Index == ActorAttachParent.Index && r.parent != nil:
		r.parent.relations.attached.remove(&r.inParent)
		r.parent = nil
	}
}

func (a *Actor) afterOwnChange(p *schema.Property) {
	switch p.Index {
	case ActorLocation.Index, ActorRotation.Index:
		a.moved()
	case ActorCollisionEnabled.Index:
		a.placementChanged()
	case ActorRelativeLocation.Index, ActorRelativeRotation.Index:
		a.followParent()
	case ActorAttachParent.Index:
		if parent := RefAs[*Actor](&a.Object, ActorAttachParent); parent != nil {
			a.related().parent = parent
			parent.related().attached.push(&a.relations.inParent, a)
			a.unmarkQuietRow()
			parent.unmarkQuietRow()
			a.followParent()
		}
	case ActorOwner.Index:
		if owner := RefAs[*Actor](&a.Object, ActorOwner); owner != nil {
			a.related().owner = owner
			owner.related().owned.push(&a.relations.inOwner, a)
		}
		a.ownerChainChanged()
	}
}

func (a *Actor) ownerChainChanged() {
	a.tellDriver(OwnerChanged)
	if a.relations != nil {
		for k := a.relations.owned.first; k != nil; k = k.next {
			k.item.ownerChainChanged()
		}
	}
}

// cutRelations leaves what the actor owned or carried in the world, by itself.
func (a *Actor) cutRelations() {
	r := a.relations
	if r == nil {
		return
	}
	for r.owned.first != nil {
		r.owned.first.item.Store(ActorOwner, nil)
	}
	for r.attached.first != nil {
		r.attached.first.item.Store(ActorAttachParent, nil)
	}
	a.beforeOwnChange(ActorOwner)
	a.beforeOwnChange(ActorAttachParent)
}

func (a *Actor) startLifeSpan() {
	if a.relations != nil && a.relations.lifeSpan != nil {
		a.relations.lifeSpan.Cancel()
	}
	if span := a.settings.LifeSpan; span > 0 && a.checkDestroy() == nil {
		a.related().lifeSpan = a.After(span, Notify(func(a *Actor) { a.End(Destroyed) }))
	}
}
