package server

import (
	"github.com/gamehost/gamehost/net/internal/ring"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
)

// slotTable gives each of a connection's views a small number, its slot. A packet lists its records in the
// order of their slots and writes only the gaps between them, so naming an actor takes a bit or two.
type slotTable struct {
	views []*view
	// entities has each view's entity again, so that copying deltas need not read the views.
	entities []*entity
	// entitiesVersion rises with each change to entities.
	entitiesVersion uint64
	matches         slotMatchCache

	// used are the slots that have a view, or had one whose removal is not yet acked.
	used bitset
	// hasDelta are those whose entity has a shared delta in this frame.
	hasDelta bitset
	// needsRecord are those that wait for their spawn, or for a record of their own. They take no deltas.
	needsRecord bitset
	// unranked are those that have joined needsRecord since the backlog was last brought up to date.
	unranked bitset
	// awaitingBaselineAck are those that were sent something which deltas know nothing of: see view.divergedAt.
	// Until that is acked, they are sent a record in place of each delta.
	awaitingBaselineAck bitset

	// Where the search for a free slot starts, for an active actor and for an idle one.
	activeSearchFrom, idleSearchFrom int

	// The views that wait for their spawn, and those that have been sent it.
	pendingSpawns, spawnedActors int
	// removals are to be sent at the end of this frame.
	removals []removal
	// unackedRemovals are slots that cannot be used again yet, since the client may still have their old actors.
	unackedRemovals ring.Queue[sentRemoval]
	lingering       ring.Queue[lingeringView]
}

type removal struct {
	slot int
	why  codec.Removal
}

type sentRemoval struct {
	slot   int
	sentAt frame
}

// An actor that has not changed for idleFrames gets a slot from firstIdleSlot up.
// That keeps the active ones close together, and so the gaps between their records short.
const (
	firstIdleSlot = 128
	idleFrames    = 30
)

// minSlotWords is enough for a small game, with its idle actors.
const minSlotWords = firstIdleSlot/wordSize + 1

func (t *slotTable) takeSlot(isIdle bool) int {
	var slot int
	if isIdle {
		slot = t.used.firstAbsent(max(t.idleSearchFrom, firstIdleSlot))
		t.idleSearchFrom = slot
	} else {
		slot = t.used.firstAbsent(t.activeSearchFrom)
		t.activeSearchFrom = slot
	}
	for slot >= len(t.views) {
		t.addWord()
	}
	t.used.add(slot)
	return slot
}

// addWord makes room for 64 more slots.
func (t *slotTable) addWord() {
	t.views = append(t.views, make([]*view, wordSize)...)
	t.entities = append(t.entities, make([]*entity, wordSize)...)
	sets := []*bitset{&t.used, &t.unranked, &t.hasDelta, &t.needsRecord, &t.awaitingBaselineAck}
	if words := len(t.used); words == cap(t.used) {
		// A frame reads most of them, so they share one allocation and its cache lines.
		size := max(minSlotWords, 2*words)
		shared := make(bitset, len(sets)*size)
		for i, set := range sets {
			*set = append(shared[i*size:i*size:(i+1)*size], *set...)
		}
	}
	for _, set := range sets {
		*set = append(*set, 0)
	}
}

func (t *slotTable) freeSlot(slot int) {
	t.used.remove(slot)
	t.activeSearchFrom = min(t.activeSearchFrom, slot)
	if slot >= firstIdleSlot {
		t.idleSearchFrom = min(t.idleSearchFrom, slot)
	}
}

func (t *slotTable) setEntity(slot int, e *entity) {
	t.entities[slot] = e
	t.entitiesVersion++
}

// entitiesOfWord returns the entities in the 64 slots that one word of a bitset stands for.
func (t *slotTable) entitiesOfWord(word int) *[wordSize]*entity {
	return (*[wordSize]*entity)(t.entities[word*wordSize:])
}

// reclaimSlots frees the slots whose removal the client has acked.
func (c *connection) reclaimSlots() {
	ackedFrame := c.ackedBatchFrame()
	for c.unackedRemovals.Len() > 0 && c.unackedRemovals.Front().sentAt <= ackedFrame {
		c.freeSlot(c.unackedRemovals.Pop().slot)
	}
}
