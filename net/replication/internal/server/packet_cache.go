package server

import "slices"

// packetCache keeps the packets of the last connection that was sent nothing but shared deltas in this frame.
// Another that takes the same deltas, in the same slots, is sent those very bytes.
type packetCache struct {
	// source is the connection that they were made for, or nil. Its slots do not change while the others are sent their frames.
	source     *connection
	deltaSlots bitset
	// data has the bytes of all the packets, one after another.
	data    []byte
	packets []cachedPacket
	// hits counts the other connections that were sent them, for the statistics.
	hits int32
}

type cachedPacket struct {
	// end is where it ends in packetCache.data.
	end      int
	contents *sentPacket
}

func (p *packetCache) matches(c *connection, deltaSlots bitset) bool {
	if p.source == nil || p.source.epoch != c.epoch || !slices.Equal(p.deltaSlots, deltaSlots) {
		return false
	}
	return c.hasSameEntities(p.source, deltaSlots)
}

func (p *packetCache) startFilling(source *connection, deltaSlots bitset) {
	p.reset()
	p.source = source
	p.deltaSlots = append(p.deltaSlots[:0], deltaSlots...)
}

func (p *packetCache) add(message []byte, contents *sentPacket) {
	p.data = append(p.data, message...)
	p.packets = append(p.packets, cachedPacket{len(p.data), contents})
}

// sendTo sends the packets to another connection, and returns their size in bytes.
func (p *packetCache) sendTo(c *connection) int {
	start := 0
	for _, cached := range p.packets {
		contents := c.packets.newPacket(cached.contents.frame)
		contents.firstSlot = cached.contents.firstSlot
		contents.deltas = append(contents.deltas, cached.contents.deltas...)
		sequence := c.conn.SendUnreliable(p.data[start:cached.end])
		c.packets.add(sequence, contents)
		start = cached.end
	}
	p.hits++
	return len(p.data)
}

// reset adds the hits to the recipients of the deltas, and empties the cache.
func (p *packetCache) reset() {
	if p.hits > 0 {
		for slot := range p.deltaSlots.all() {
			p.source.entities[slot].changes.delta.recipients += p.hits
		}
	}
	p.source = nil
	p.data = p.data[:0]
	p.packets = emptied(p.packets)
	p.hits = 0
}

// slotMatchCache remembers which of a connection's slots are known to hold the same entities as another
// connection's, so that they need not be compared in every frame. It holds until either's slots change.
type slotMatchCache struct {
	otherNumber              uint32
	ownVersion, otherVersion uint64
	same                     bitset
}

// hasSameEntities reports whether two connections have the same entities in some slots.
func (c *connection) hasSameEntities(other *connection, slots bitset) bool {
	cache := &c.matches
	if cache.otherNumber != other.number || cache.ownVersion != c.entitiesVersion || cache.otherVersion != other.entitiesVersion {
		*cache = slotMatchCache{
			otherNumber: other.number, ownVersion: c.entitiesVersion, otherVersion: other.entitiesVersion, same: cache.same[:0],
		}
	}
	for word, wanted := range slots {
		if word == len(cache.same) {
			cache.same = append(cache.same, 0)
		}
		unknown := wanted &^ cache.same[word]
		if unknown == 0 {
			continue
		}
		if !sameEntities(other.entitiesOfWord(word), c.entitiesOfWord(word), unknown) {
			return false
		}
		cache.same[word] |= unknown
	}
	return true
}
