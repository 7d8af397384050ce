package server

import (
	"cmp"
	"slices"

	"github.com/gamehost/gamehost/net/replication/internal/codec"
)

// view is what one connection has of one entity. It exists while the entity is relevant to the connection.
// As long as the client gets every shared delta, nothing reads or writes it.
type view struct {
	// entity is nil once the view is closed. Its memory is used again with its slot.
	entity *entity
	slot   int32
	// spawned is set once the actor has been sent.
	spawned bool
	// mustBeReliable puts the next record in the batch, whatever it holds.
	mustBeReliable bool
	// access is what the viewer may see now, and sentAccess what it could when its last record was made.
	access, sentAccess access

	// baseline is a frame whose state the client is sure to have. A record holds all that has changed since.
	// A reliable record counts at once, since the client applies nothing later before it.
	//
	// staleAt is the last frame in which the view was found to need a record, or was sent one. While
	// staleAt <= baseline the view is in sync: the client lacks at most the deltas that are on their way.
	// Acks of deltas do not move the baseline, since that would touch every view in every frame.
	// Instead markStale moves it, at the moment when the view falls out of sync. For example:
	//
	//	frame  event                                            baseline  staleAt
	//	10     the spawn is sent                                10        10
	//	11-25  deltas are sent                                  10        10
	//	26     that of 20 turns out lost, and a record is sent  19        26
	//	32     the record turns out lost, and another is sent   19        32
	//	36     that record is acked                             32        32
	baseline, staleAt frame

	// The frames of its last record, and of its last reliable one. Shared deltas do not count.
	recordSentAt, reliableSentAt frame
	// divergedAt is the last frame with a change for this viewer that shared deltas know nothing of, or 0.
	//
	// Say the owner's Ammo changes in frame 40, and the record with it is lost. If the client then applied the
	// delta of 41, it would take its copy for that of frame 41, and would drop an older record that came late.
	// So the view takes no delta until its baseline has reached 40: see slotTable.awaitingBaselineAck.
	divergedAt frame
	// waitingSince is the first frame whose changes it still has to be sent. Its priority grows from there.
	waitingSince frame
	// expiresAt is the time at which an actor that is too far away is removed, or 0.
	expiresAt float64
}

// watcher leads from an entity to a connection's view of it.
type watcher struct {
	connection *connection
	// number is the connection's. It is copied here so that a search reads only the list of watchers.
	number uint32
	slot   uint32
}

func (w watcher) view() *view { return w.connection.views[w.slot] }

func (e *entity) findWatcher(c *connection) (at int, found bool) {
	return slices.BinarySearchFunc(e.watchers, c.number, func(w watcher, number uint32) int { return cmp.Compare(w.number, number) })
}

// viewOf returns nil if the entity is not relevant to the connection.
func (c *connection) viewOf(e *entity) *view {
	if at, found := e.findWatcher(c); found {
		return c.views[e.watchers[at].slot]
	}
	return nil
}

func (c *connection) hasSpawned(e *entity) bool {
	v := c.viewOf(e)
	return v != nil && v.spawned
}

// lacksObjects reports whether the client has yet to be sent the actor, or its current components.
func (v *view) lacksObjects() bool { return !v.spawned || v.lacksStructure() }

func (v *view) lacksStructure() bool { return v.entity.structureChangedAt() > v.reliableSentAt }

// openView starts a view. Its actor is sent when the budget allows.
func (c *connection) openView(e *entity) *view {
	now := c.server.frame
	isIdle := e.changes.changedAt == 0 || e.changes.changedAt < now-idleFrames
	slot := c.takeSlot(isIdle)
	if slot >= codec.MaxSlots {
		c.kick("more than %d actors are relevant to the client", codec.MaxSlots)
	}
	if c.views[slot] == nil {
		c.views[slot] = new(view)
	}
	v := c.views[slot]
	*v = view{entity: e, slot: int32(slot), waitingSince: now}
	c.setEntity(slot, e)
	c.pendingSpawns++
	c.needsRecord.add(slot)
	c.unranked.add(slot)
	if e.changes.hasDelta {
		c.hasDelta.add(slot)
	}
	at, _ := e.findWatcher(c)
	e.watchers = slices.Insert(e.watchers, at, watcher{c, c.number, uint32(slot)})
	return v
}

// closeView ends a view. If the client has the actor, it is told at the end of this frame.
func (c *connection) closeView(v *view, why codec.Removal) {
	slot := int(v.slot)
	c.unwatch(v)
	if v.spawned {
		c.spawnedActors--
		c.removals = append(c.removals, removal{slot, why})
	} else {
		c.pendingSpawns--
		c.freeSlot(slot)
	}
	*v = view{}
	c.setEntity(slot, nil)
	c.hasDelta.remove(slot)
	c.needsRecord.remove(slot)
	c.awaitingBaselineAck.remove(slot)
}

// unwatch takes the connection off the list of the view's entity.
func (c *connection) unwatch(v *view) {
	e := v.entity
	at, _ := e.findWatcher(c)
	e.watchers = slices.Delete(e.watchers, at, at+1)
	if !v.spawned {
		return
	}
	e.life.copies--
	if e.life.copies > 0 || e.life.dead {
		return
	}
	// Changes are no longer recorded, so these would go out of date.
	e.changes.movement = nil
	for p := range e.parts {
		if p.history != nil {
			p.history.logs = nil
		}
	}
}

// markStale notes that the client may lack the changes of a frame and of later ones.
// The view then takes no shared deltas until it has been sent a record.
func (c *connection) markStale(v *view, since frame) {
	now := c.server.frame
	if unpublished := v.entity.changes.unpublishedSince; unpublished != 0 {
		since = min(since, unpublished)
	}
	if wasInSync := v.staleAt <= v.baseline; wasInSync {
		// It has every earlier delta whose packet is no longer in flight.
		received := min(c.packets.settledFrame(now), since-1)
		v.baseline = max(v.baseline, received)
	}
	v.staleAt = now
	if slot := int(v.slot); !c.needsRecord.has(slot) {
		c.needsRecord.add(slot)
		c.unranked.add(slot)
		v.waitingSince = since
	}
}

// hasBaselineAck reports whether all that was sent to this view alone has arrived, so that it can take deltas again.
func (c *connection) hasBaselineAck(v *view) bool {
	return v.divergedAt <= v.baseline && !c.awaitsReliableRecord(v)
}
