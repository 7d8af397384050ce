package server

import (
	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
)

// A record with more bits of fields than this goes reliably, so that an unreliable one always fits a packet.
const maxUnreliableRecordBits = 900 * 8

// sendRecord puts a view's spawn, or a record of its own, in the outbox. It returns how many bits that took.
func (c *connection) sendRecord(v *view) (written int) {
	s, e, slot := c.server, v.entity, int(v.slot)
	roleChanged := v.access.isAutonomous() != v.sentAccess.isAutonomous()
	builder := recordBuilder{fieldWriter: fieldWriter{Encoder: &s.encoder}, view: v, now: s.frame, runsScripts: !c.request.DeclinesScripts}
	fields := builder.encodeFields()
	record := builder.motion()
	v.sentAccess = v.access
	if v.spawned && (roleChanged || v.mustBeReliable) {
		v.divergedAt = s.frame
	}

	if builder.needsReliable || v.lacksObjects() || roleChanged || v.mustBeReliable || fields.Len > maxUnreliableRecordBits {
		written = c.writeReliableRecord(v, &record, fields)
	} else {
		if c.awaitsReliableRecord(v) {
			// It may overtake the reliable record that it builds on. The age makes the client wait for that.
			record.Age = int(s.frame - v.reliableSentAt)
		}
		written = s.out.addRecord(slot, &record, fields)
	}
	e.class.bitsSent += uint64(written)
	if record.Motion != codec.Still {
		*e.class.movementBitsSent += uint64(record.MotionBits())
	}

	v.staleAt = s.frame
	v.recordSentAt = s.frame
	c.needsRecord.remove(slot)
	s.out.deltaSlots.remove(slot)
	if v.divergedAt > 0 {
		c.awaitingBaselineAck.add(slot)
	}
	return written
}

// writeReliableRecord adds a Spawn or an Update to the batch, after any classes that the client lacks for it.
func (c *connection) writeReliableRecord(v *view, record *codec.Record, fields bitio.Block) (written int) {
	w, now := &c.server.out.batch, c.server.frame
	for p := range v.entity.parts {
		c.writeClassOnce(w, p.class)
	}
	start := w.Len()
	if v.spawned {
		writeUpdateHeader(w, v)
	} else {
		c.writeSpawnHeader(w, v)
		v.spawned = true
		v.entity.life.copies++
		c.spawnedActors++
		c.pendingSpawns--
		c.lastSpawnAt = now
	}
	record.Write(w, fields)
	v.baseline = now
	v.reliableSentAt = now
	v.mustBeReliable = false
	return w.Len() - start
}

func (c *connection) writeClassOnce(w *bitio.Writer, class *class) {
	if c.sentClasses[class.number] != class.description {
		c.sentClasses[class.number] = class.description
		w.Bits(codec.ItemClass, codec.ItemBits)
		w.Small(class.number)
		w.Text(class.description)
	}
}

func (c *connection) writeSpawnHeader(w *bitio.Writer, v *view) {
	a := v.entity.actor()
	w.Bits(codec.ItemSpawn, codec.ItemBits)
	w.Uint(uint64(v.slot))
	w.Uint(v.entity.id)
	w.Bool(v.access.isAutonomous())
	w.Bool(a.IsPlaced())

	name, levelID := a.GivenName(), a.LevelID()
	if !c.request.DeclinesScripts {
		levelID = a.PlacementID() // This also covers actors that a script placed, which only the scripts can look up.
	}
	isNamed := name != "" || levelID != ""
	w.Bool(isNamed)
	if isNamed {
		w.Text(name)
		w.Text(levelID)
	}
	writeStructure(w, v)
}

func writeUpdateHeader(w *bitio.Writer, v *view) {
	w.Bits(codec.ItemUpdate, codec.ItemBits)
	w.Uint(uint64(v.slot))
	w.Bool(v.access.isAutonomous())
	w.Bool(v.lacksStructure())
	if v.lacksStructure() {
		writeStructure(w, v)
	}
}

func writeStructure(w *bitio.Writer, v *view) {
	e := v.entity
	w.Small(e.class.number)
	w.Small(len(e.components))
	for _, p := range e.components {
		w.Uint(p.id)
		w.Text(p.object.Name())
		w.Small(p.class.number)
		w.Bool(p.isNewTo(v))
	}
}

func (p *part) isNewTo(v *view) bool {
	return v.reliableSentAt == 0 || p.history != nil && p.history.addedAt > v.reliableSentAt
}
