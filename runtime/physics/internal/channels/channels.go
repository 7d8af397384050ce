// Package channels says which colliders block, overlap or ignore each other.
package channels

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
)

// The limits and the default of the names.
const (
	Default = "Default"
	Max     = 63
	// unnamedChannel stands for every name that no collider of the world has used.
	unnamedChannel Set = 1 << Max
	All                = ^Set(0)
)

// The responses.
const (
	Block   = "Block"
	Overlap = "Overlap"
	Ignore  = "Ignore"
)

// Set has a bit for each channel of a world.
type Set uint64

// Profile is what a collider is, and how it responds to the others. Of two responses, the weaker counts.
type Profile struct {
	Channel Set
	// Heeds holds the channels that it blocks or overlaps.
	Blocks, Heeds Set
}

// IsBlockedBy reports whether both say Block.
func (p *Profile) IsBlockedBy(q *Profile) bool {
	return p.Blocks&q.Channel != 0 && q.Blocks&p.Channel != 0
}

// Meets reports whether neither says Ignore.
func (p *Profile) Meets(q *Profile) bool { return p.Heeds&q.Channel != 0 && q.Heeds&p.Channel != 0 }

// Overlaps reports whether the two meet and do not block.
func (p *Profile) Overlaps(q *Profile) bool { return p.Meets(q) && !p.IsBlockedBy(q) }

// Respond sets the response to some channels.
func (p *Profile) Respond(to Set, response string) {
	p.Blocks, p.Heeds = p.Blocks&^to, p.Heeds&^to
	if response != Ignore {
		p.Heeds |= to
	}
	if response == Block {
		p.Blocks |= to
	}
}

// Registry numbers the names that a world uses, and counts its colliders, so that one that can meet nothing need not look.
type Registry struct {
	names     []string
	colliders [Max + 1]int32
	inUse     Set
	// triggers counts the colliders that overlap some channel.
	triggers int32
}

// Find returns the channel of a name, without declaring it.
func (c *Registry) Find(name string) Set {
	if at := slices.Index(c.names, cmp.Or(name, Default)); at >= 0 {
		return 1 << at
	}
	return unnamedChannel
}

// Declare returns the channel of a name, which may be new.
func (c *Registry) Declare(name string) (Set, error) {
	if found := c.Find(name); found != unnamedChannel {
		return found, nil
	}
	if len(c.names) == Max {
		return unnamedChannel, fmt.Errorf("the collision channel %q is one too many: a world has at most %d", name, Max)
	}
	c.names = append(c.names, cmp.Or(name, Default))
	return 1 << (len(c.names) - 1), nil
}

// Count notes that colliders of a profile have come or gone.
func (c *Registry) Count(p Profile, change int32) {
	if p.Heeds == 0 {
		return
	}
	count := &c.colliders[bits.TrailingZeros64(uint64(p.Channel))]
	c.inUse |= p.Channel
	if *count += change; *count == 0 {
		c.inUse &^= p.Channel
	}
	if p.Heeds != p.Blocks {
		c.triggers += change
	}
}

// MayBlock reports whether the world has a collider that p blocks.
func (c *Registry) MayBlock(p *Profile) bool { return p.Blocks&c.inUse != 0 }

// MayOverlap reports whether the world may have a collider that p overlaps.
func (c *Registry) MayOverlap(p *Profile) bool { return c.triggers > 0 && p.Heeds&c.inUse != 0 }

// HasTriggers reports whether any collider overlaps some channel.
func (c *Registry) HasTriggers() bool { return c.triggers > 0 }
