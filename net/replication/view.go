package replication

import (
	"cmp"
	"slices"

	"github.com/gamehost/gamehost/net/internal/ring"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
)

// view is one connection's knowledge of one entity. While the client takes every step, nothing touches it.
type view struct {
	// entity is nil in a slot that is free, or waiting to be.
	entity *entity
	slot   int32
	// spawned is set once the actor has been sent.
	spawned, mustBeReliable bool
	// rights are what the viewer may see; granted, what it could when the last record was made.
	rights, granted rights

	// The client holds the state of frame known, or will before it reads anything later. That is
	// kept up only while missed, the last frame that it may lack for another reason than a step in flight, is later.
	known, missed frame
	// The last record of its own, the last reliable one, and the last change that steps do not account for.
	sentAt, reliableAt, privateAt frame
	waitingSince                  frame
	// leavesAt is when an actor that is too far is removed, or 0.
	leavesAt float64
}

type watcher struct {
	connection   *connection
	number, slot uint32
}

func (w watcher) view() *view { return w.connection.views[w.slot] }

// slots numbers a connection's views densely, so that a record names its actor in a bit or two.
type slots struct {
	views []*view
	// entities repeats each view's, to keep the loop that copies steps short.
	entities []*entity
	// edits counts the changes to entities.
	edits    uint64
	likeness likeness
	used     bitset
	// lively have a step in this frame. Behind need a record of their own, and take no step until it is sent.
	// Apart were sent something that steps do not build on, and take none until that has arrived.
	lively, behind, apart bitset
	// No slot is free from 0 up to lowFree, nor from firstIdleSlot up to idleFree.
	lowFree, idleFree int

	entering, copies int
	removals         []removal
	// cooling are slots whose removal the client may not have yet.
	cooling   ring.Queue[coolingSlot]
	lingering ring.Queue[lingerer]
}

type removal struct {
	slot int
	why  codec.Removal
}

type coolingSlot struct {
	slot      int
	removedAt frame
}

type lingerer struct {
	view     *view
	leavesAt float64
}

// Actors that have not changed lately start here, which keeps the gaps between the others short.
const (
	firstIdleSlot = 128
	idleFrames    = 30
)

func (e *entity) watcherAt(c *connection) (at int, found bool) {
	return slices.BinarySearchFunc(e.watchers, c.number, func(w watcher, number uint32) int { return cmp.Compare(w.number, number) })
}

func (c *connection) viewOf(e *entity) *view {
	if at, found := e.watcherAt(c); found {
		return c.views[e.watchers[at].slot]
	}
	return nil
}

func (s *slots) takeSlot(idle bool) int {
	free := &s.lowFree
	if idle {
		s.idleFree, free = max(s.idleFree, firstIdleSlot), &s.idleFree
	}
	slot := s.used.firstAbsent(*free)
	*free = slot
	for slot >= len(s.views) {
		s.views, s.entities = append(s.views, make([]*view, 64)...), append(s.entities, make([]*entity, 64)...)
		s.used, s.lively, s.behind, s.apart = append(s.used, 0), append(s.lively, 0), append(s.behind, 0), append(s.apart, 0)
	}
	s.used.add(slot)
	return slot
}

func (s *slots) freeSlot(slot int) {
	s.used.remove(slot)
	if s.lowFree = min(s.lowFree, slot); slot >= firstIdleSlot {
		s.idleFree = min(s.idleFree, slot)
	}
}

func (c *connection) reclaimSlots() {
	for confirmed := c.stream.confirmed(c.server.frame); c.cooling.Len() > 0 && c.cooling.Front().removedAt <= confirmed; {
		c.freeSlot(c.cooling.Pop().slot)
	}
}

// open starts a view, whose actor is sent when the budget allows.
func (c *connection) open(e *entity) *view {
	now := c.server.frame
	slot := c.takeSlot(e.changedAt == 0 || e.changedAt < now-idleFrames)
	if slot >= codec.MaxSlots {
		c.expel("more than %d actors are relevant to the client", codec.MaxSlots)
	}
	if c.views[slot] == nil {
		c.views[slot] = new(view)
	}
	v := c.views[slot]
	*v = view{entity: e, slot: int32(slot), waitingSince: now}
	c.entities[slot] = e
	c.edits++
	c.behind.add(slot)
	if c.entering++; e.lively {
		c.lively.add(slot)
	}
	at, _ := e.watcherAt(c)
	e.watchers = slices.Insert(e.watchers, at, watcher{c, c.number, uint32(slot)})
	return v
}

// drop ends a view. The client is told at the end of this frame.
func (c *connection) drop(v *view, why codec.Removal) {
	slot := int(v.slot)
	v.unwatch(c)
	if v.spawned {
		c.copies--
		c.removals = append(c.removals, removal{slot, why})
	} else {
		c.entering--
		c.freeSlot(slot)
	}
	*v, c.entities[slot] = view{}, nil
	c.edits++
	c.lively.remove(slot)
	c.behind.remove(slot)
	c.apart.remove(slot)
}

func (v *view) unwatch(c *connection) {
	e := v.entity
	at, _ := e.watcherAt(c)
	if e.watchers = slices.Delete(e.watchers, at, at+1); !v.spawned {
		return
	}
	if e.copies--; e.copies == 0 && !e.dead {
		e.track = nil
		for p := range e.parts {
			if p.past != nil {
				p.past.logs = nil
			}
		}
	}
}

// miss notes that the client may lack the changes from a frame on, so that it is sent the latest state.
func (c *connection) miss(v *view, from frame) {
	if unsent := v.entity.unsentSince; unsent != 0 {
		from = min(from, unsent)
	}
	if v.missed <= v.known {
		v.known = max(v.known, min(c.deliveries.settled(c.server.frame), from-1))
	}
	v.missed = c.server.frame
	if slot := int(v.slot); !c.behind.has(slot) {
		c.behind.add(slot)
		v.waitingSince = from
	}
}
