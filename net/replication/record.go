package replication

import (
	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/runtime/schema"
)

// fieldWriter numbers fields through an actor and then its components, and writes the gaps between them.
type fieldWriter struct {
	*codec.Encoder
	offset, next int
}

func (w *fieldWriter) begin(at int, how uint64, bits int) {
	w.Small(w.offset + at - w.next)
	w.Bits(how, bits)
	w.next = w.offset + at + 1
}

func (w *fieldWriter) value(at int, f *field, v schema.Value) {
	w.begin(at, codec.FieldValue, 1)
	w.Value(f.Type, v)
}

func (w *fieldWriter) nextPart(p *part) { w.offset += len(p.class.fields) }

// ownRecord builds the record that brings one view to the latest state, from whatever it may hold.
type ownRecord struct {
	fieldWriter
	view *view
	now  frame
	// reliable is set if the record must not be lost, or be overtaken by a later one.
	reliable bool
	// runsScripts is set for a client that has the classes, and so the values that they set.
	runsScripts bool
}

func (r *ownRecord) writeFields() {
	r.Reset()
	v := r.view
	for p := range v.entity.parts {
		if p.isNewTo(v) {
			r.writeFirstValues(p)
		} else if p.past != nil || !v.rights.equal(v.granted) {
			r.writeChanges(p)
		}
		r.nextPart(p)
	}
	v.granted = v.rights
}

func (p *part) isNewTo(v *view) bool {
	return v.reliableAt == 0 || p.past != nil && p.past.addedAt > v.reliableAt
}

// active leaves out what PreReplication has switched off.
func (p *part) active(mask schema.Mask) schema.Mask {
	muted := p.muted().And(mask)
	if !muted.IsEmpty() {
		p.history().muted = p.history().muted.Or(muted)
	}
	return mask.Without(muted)
}

func (r *ownRecord) writeFirstValues(p *part) {
	for index := range p.active(r.view.rights.allowed(p).Or(p.class.initial)).All() {
		f, before := p.class.field(index), r.Len()
		v := r.current(p, f)
		needed := !isDefault(f, v)
		if r.runsScripts && p.object.StartsAlikeEverywhere() {
			needed = p.object.Written().Has(index)
		}
		if needed {
			r.value(int(p.class.position[index]), f, v)
			*f.bits += uint64(r.Len() - before)
		}
	}
}

func isDefault(f *field, v schema.Value) bool {
	if f.Type.Kind.IsCollection() {
		return v.Equal(codec.Detach(f.Default(), locateOnServer))
	}
	return v.Equal(f.Default())
}

// current gives a collection as it was last collected, which is what later patches apply to.
func (r *ownRecord) current(p *part, f *field) schema.Value {
	if !f.Type.Kind.IsCollection() {
		return p.read(f)
	}
	at := int(p.class.position[f.Index])
	if p.log(at) == nil {
		p.setLog(at, &changeLog{value: codec.Detach(p.read(f), locateOnServer), since: r.now})
	}
	return p.log(at).value
}

func (r *ownRecord) writeChanges(p *part) {
	v, class := r.view, p.class
	allowed, before := v.rights.allowed(p), v.granted.allowed(p)
	lost, gained := before.Without(allowed).Without(class.initial), allowed.Without(before)
	// An InitialOnly property changes only when a reload gives it a new meaning.
	sendable := p.active(allowed.Or(class.byCondition[schema.InitialOnly]))
	for index := range sendable.Or(lost).All() {
		f, at, start := class.field(index), int(class.position[index]), r.Len()
		var changedAt frame
		if p.past != nil {
			changedAt = p.past.changedAt[at]
		}
		switch {
		case lost.Has(index):
			r.begin(at, codec.FieldDefault, 2)
			r.reliable, changedAt = true, r.now
		case gained.Has(index):
			r.value(at, f, r.current(p, f))
			r.reliable, changedAt = true, r.now
		case f.Type.Kind.IsCollection() && changedAt > v.reliableAt:
			r.writeCollection(p, f, at)
		case !f.Type.Kind.IsCollection() && changedAt > v.known:
			r.value(at, f, p.read(f))
		default:
			continue
		}
		if *f.bits += uint64(r.Len() - start); f.Replicate != schema.All {
			v.privateAt = max(v.privateAt, changedAt)
		}
	}
}

func (r *ownRecord) writeCollection(p *part, f *field, at int) {
	r.reliable = true
	whole := r.current(p, f)
	patches := p.log(at).after(r.view.reliableAt)
	if patches == nil {
		r.value(at, f, whole)
		return
	}
	r.begin(at, codec.FieldPatches, 2)
	r.Small(len(patches) - 1)
	for _, patch := range patches {
		r.Append(patch.Block)
	}
}

func (r *ownRecord) motion() (record codec.Record) {
	v := r.view
	t := v.entity.track
	if v.spawned && (t == nil || t.movedAt <= v.known) {
		return record
	}
	record.SetWhole(v.entity.pose())
	if v.spawned && t.teleportedAt > v.known {
		record.Motion, record.TeleportAge = codec.Teleport, int(r.now-t.teleportedAt)
	}
	return record
}

// A record of more bits than this goes reliably, so that an unreliable one always fits a packet.
const maxUnreliableRecord = 900 * 8

// sendRecord gives a view its spawn, or a record of its own, and returns how many bits that took.
func (c *connection) sendRecord(v *view) (bits int) {
	s, e, slot := c.server, v.entity, int(v.slot)
	out := &s.out
	newRole := v.rights.meets(schema.AutonomousOnly) != v.granted.meets(schema.AutonomousOnly)
	r := ownRecord{fieldWriter: fieldWriter{Encoder: &s.encoder}, view: v, now: s.frame, runsScripts: !c.request.DeclinesScripts}
	r.writeFields()
	record, fields := r.motion(), r.Block()
	reshaped := e.reshapedAt() > v.reliableAt
	if v.spawned && (newRole || v.mustBeReliable) {
		v.privateAt = s.frame
	}
	if r.reliable || !v.spawned || newRole || reshaped || v.mustBeReliable || fields.Len > maxUnreliableRecord {
		for p := range e.parts {
			c.describe(&out.batch, p.class)
		}
		before := out.batch.Len()
		c.writeHeading(v, reshaped)
		record.Write(&out.batch, fields)
		bits = out.batch.Len() - before
		v.known, v.reliableAt, v.mustBeReliable = s.frame, s.frame, false
	} else {
		if v.reliableAt > c.stream.confirmed(s.frame) {
			record.Age = int(s.frame - v.reliableAt)
		}
		bits = out.addRecord(slot, &record, fields)
	}
	if e.class.bits += uint64(bits); record.Motion != codec.Still {
		*e.class.movement += uint64(record.MotionBits())
	}
	v.missed, v.sentAt = s.frame, s.frame
	c.behind.remove(slot)
	if out.stepping.remove(slot); v.privateAt > 0 {
		c.apart.add(slot)
	}
	return bits
}

// canRejoin reports whether all that was sent to a view alone has arrived, so that it can take steps again.
func (c *connection) canRejoin(v *view) bool {
	return v.privateAt <= v.known && v.reliableAt <= c.stream.confirmed(c.server.frame)
}

// writeHeading writes what comes before a reliable record.
func (c *connection) writeHeading(v *view, reshaped bool) {
	w, e := &c.server.out.batch, v.entity
	withStructure := reshaped || !v.spawned
	autonomous := v.rights.meets(schema.AutonomousOnly)
	if v.spawned {
		w.Bits(codec.ItemUpdate, codec.ItemBits)
		w.Uint(uint64(v.slot))
		w.Bool(autonomous)
		w.Bool(reshaped)
	} else {
		w.Bits(codec.ItemSpawn, codec.ItemBits)
		w.Uint(uint64(v.slot))
		w.Uint(e.id)
		w.Bool(autonomous)
		w.Bool(e.actor().IsPlaced())
		name, levelID := e.object.GivenName(), e.actor().LevelID()
		if !c.request.DeclinesScripts {
			levelID = e.actor().PlacementID() // only the scripts give it a meaning
		}
		if w.Bool(name != "" || levelID != ""); name != "" || levelID != "" {
			w.Text(name)
			w.Text(levelID)
		}
		v.spawned, c.spawnedAt = true, c.server.frame
		e.copies, c.copies, c.entering = e.copies+1, c.copies+1, c.entering-1
	}
	if !withStructure {
		return
	}
	w.Small(e.class.number)
	w.Small(len(e.components))
	for _, p := range e.components {
		w.Uint(p.id)
		w.Text(p.object.Name())
		w.Small(p.class.number)
		w.Bool(p.isNewTo(v))
	}
}

func (c *connection) describe(w *bitio.Writer, class *class) {
	if c.described[class.number] != class.description {
		c.described[class.number] = class.description
		w.Bits(codec.ItemClass, codec.ItemBits)
		w.Small(class.number)
		w.Text(class.description)
	}
}
