package engine

import (
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Placed is implemented by a Go component that must know when its place in the world may have
// changed, or its actor's CollisionEnabled has. It is called only while the component is registered.
type Placed interface{ PlacementChanged() }

// AttachParent returns the actor that this one follows, or nil.
func (a *Actor) AttachParent() *Actor {
	if a.relations == nil {
		return nil
	}
	return a.relations.parent
}

// Attached returns the actors that follow this one.
func (a *Actor) Attached() []*Actor {
	if a.relations == nil {
		return nil
	}
	return a.relations.attached.appendTo(nil)
}

// AttachTo makes the actor follow parent from where it now stands. Nil detaches it.
func (a *Actor) AttachTo(parent *Actor) error {
	if err := (*recordOwner)(&a.Object).CheckWrite(ActorRelativeLocation); err != nil {
		return err
	}
	target := ValueOf(parent)
	if err := a.checkLink(ActorAttachParent, target); err != nil {
		return errorAbout(a, "cannot be attached: %v", err)
	}
	a.Store(ActorAttachParent, nil)
	if target.IsNil() {
		return nil
	}
	a.setRelative(parent.Transform().Relative(a.Transform()))
	return a.Write(ActorAttachParent, target)
}

func (a *Actor) setRelative(t geom.Transform) {
	a.setPair(ActorRelativeLocation, ActorRelativeRotation, t)
}

// setPair writes one of the actor's two transforms without deriving the other from it again.
func (a *Actor) setPair(location, rotation *schema.Property, t geom.Transform) {
	r := a.related()
	r.followingParentsMoves = true
	// A sum of finite transforms that overflows is refused, which leaves the actor where it was.
	_ = a.record.Set(location, schema.Vector(t.Location))
	_ = a.record.Set(rotation, schema.Rotator(t.Rotation))
	r.followingParentsMoves = false
}

func (a *Actor) followParent() {
	if r := a.relations; r != nil && r.parent != nil && !r.followingParentsMoves {
		a.setPair(ActorLocation, ActorRotation, r.parent.Transform().Apply(geom.Transform{
			Location: a.record.Get(ActorRelativeLocation).Vector(), Rotation: a.record.Get(ActorRelativeRotation).Rotator(),
		}))
	}
}

func (a *Actor) moved() {
	if r := a.relations; r != nil {
		// A proxy's relative transform is the server's to set.
		if r.parent != nil && !r.followingParentsMoves && !a.proxy {
			a.setRelative(r.parent.Transform().Relative(a.Transform()))
		}
		for k := r.attached.first; k != nil; k = k.next {
			k.item.followParent()
		}
	}
	if a.networked && !a.settings.ReplicateMovement {
		a.tellDriver(Moved)
	}
	a.placementChanged()
	a.markRowIfQuiet()
}

func (a *Actor) placementChanged() {
	for _, c := range a.components {
		if c.placed != nil && c.registered {
			c.placed.PlacementChanged()
		}
	}
}

// AttachParent returns the component that this one follows, or nil if it follows its actor.
func (c *Component) AttachParent() *Component {
	return RefAs[*Component](&c.Object, componentAttachParent)
}

// AttachTo makes the component's relative transform relative to parent. Nil makes it relative to the actor.
func (c *Component) AttachTo(parent *Component) error {
	if err := (*recordOwner)(&c.Object).CheckWrite(componentRelativeLocation); err != nil {
		return err
	}
	if parent != nil && parent.owner != c.owner {
		return errorAbout(c, "can be attached only to a component of its own actor, and %s belongs to %s", parent.Name(), parent.owner.Name())
	}
	length := 0
	for above := parent; above != nil && length < maxChainLength; above = above.AttachParent() {
		if above == c {
			return errorAbout(c, "cannot be attached to %s, which would make a circle", parent.Name())
		}
		length++
	}
	if parent != nil && length+c.longestChainBelow() > maxChainLength {
		return errorAbout(c, "cannot be attached to %s: the chain would be longer than %d components", parent.Name(), maxChainLength)
	}
	return c.Write(componentAttachParent, ValueOf(parent))
}

// longestChainBelow counts c too. A component does not list those that follow it, so each of the actor's is asked.
func (c *Component) longestChainBelow() int {
	longest := 1
	for _, other := range c.owner.components {
		for length := 1; other != nil && length <= maxChainLength; length++ {
			if other == c {
				longest = max(longest, length)
				break
			}
			other = other.AttachParent()
		}
	}
	return longest
}

// Transform returns where the component stands in the world.
func (c *Component) Transform() geom.Transform {
	t := c.relative()
	// The count of steps holds even against a server that sends a circle.
	for above, steps := c.AttachParent(), 0; above != nil && steps < maxChainLength; above, steps = above.AttachParent(), steps+1 {
		t = above.relative().Apply(t)
	}
	return c.owner.Transform().Apply(t)
}

func (c *Component) relative() geom.Transform {
	return geom.Transform{
		Location: c.record.Get(componentRelativeLocation).Vector(), Rotation: c.record.Get(componentRelativeRotation).Rotator(),
	}
}
