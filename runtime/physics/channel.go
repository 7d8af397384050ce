package physics

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
)

const (
	defaultChannel = "Default"
	maxChannels    = 63
	// unnamedChannel stands for every name that no collider of the world has used.
	unnamedChannel channelSet = 1 << maxChannels
	allChannels               = ^channelSet(0)
)

const (
	blockResponse   = "Block"
	overlapResponse = "Overlap"
	ignoreResponse  = "Ignore"
)

// channelSet has a bit for each channel of a world.
type channelSet uint64

// profile is what a collider is, and how it responds to the others. Of two responses, the weaker counts.
type profile struct {
	channel channelSet
	// heeds holds the channels that it blocks or overlaps.
	blocks, heeds channelSet
}

func (p *profile) isBlockedBy(q *profile) bool {
	return p.blocks&q.channel != 0 && q.blocks&p.channel != 0
}

func (p *profile) meets(q *profile) bool { return p.heeds&q.channel != 0 && q.heeds&p.channel != 0 }

func (p *profile) overlaps(q *profile) bool { return p.meets(q) && !p.isBlockedBy(q) }

func (p *profile) respond(to channelSet, response string) {
	p.blocks, p.heeds = p.blocks&^to, p.heeds&^to
	if response != ignoreResponse {
		p.heeds |= to
	}
	if response == blockResponse {
		p.blocks |= to
	}
}

// channels numbers the names that a world uses, and counts its colliders, so that one that can meet nothing need not look.
type channels struct {
	names     []string
	colliders [maxChannels + 1]int32
	inUse     channelSet
	// triggers counts the colliders that overlap some channel.
	triggers int32
}

func (c *channels) find(name string) channelSet {
	if at := slices.Index(c.names, cmp.Or(name, defaultChannel)); at >= 0 {
		return 1 << at
	}
	return unnamedChannel
}

func (c *channels) declare(name string) (channelSet, error) {
	if found := c.find(name); found != unnamedChannel {
		return found, nil
	}
	if len(c.names) == maxChannels {
		return unnamedChannel, fmt.Errorf("the collision channel %q is one too many: a world has at most %d", name, maxChannels)
	}
	c.names = append(c.names, cmp.Or(name, defaultChannel))
	return 1 << (len(c.names) - 1), nil
}

func (c *channels) count(p profile, change int32) {
	if p.heeds == 0 {
		return
	}
	count := &c.colliders[bits.TrailingZeros64(uint64(p.channel))]
	c.inUse |= p.channel
	if *count += change; *count == 0 {
		c.inUse &^= p.channel
	}
	if p.heeds != p.blocks {
		c.triggers += change
	}
}

func (c *channels) mayBlock(p *profile) bool { return p.blocks&c.inUse != 0 }

func (c *channels) mayOverlap(p *profile) bool { return c.triggers > 0 && p.heeds&c.inUse != 0 }
