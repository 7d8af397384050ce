package server

import (
	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/runtime/schema"
)

// fieldWriter writes the fields of a record. They are numbered through the actor and on through its
// components, and each starts with how many were skipped since the one before.
type fieldWriter struct {
	*codec.Encoder
	// partStart is the number of the current part's first field. next is the number that skips none.
	partStart, next int
}

func (w *fieldWriter) startField(at int) {
	number := w.partStart + at
	w.Small(number - w.next)
	w.next = number + 1
}

func (w *fieldWriter) writeValue(at int, f *field, v schema.Value) {
	w.startField(at)
	w.Bits(codec.FieldValue, 1)
	w.Value(f.Type, v)
}

func (w *fieldWriter) writeDefault(at int) {
	w.startField(at)
	w.Bits(codec.FieldDefault, 2)
}

func (w *fieldWriter) writePatches(at int, patches []patch) {
	w.startField(at)
	w.Bits(codec.FieldPatches, 2)
	w.Small(len(patches) - 1)
	for _, p := range patches {
		w.Append(p.Block)
	}
}

func (w *fieldWriter) endPart(p *part) { w.partStart += len(p.class.fields) }

// recordBuilder makes the record that brings one view to the latest state, from its baseline or from any later frame.
type recordBuilder struct {
	fieldWriter
	view *view
	now  frame
	// runsScripts is set for a client that has the classes, and so knows the values that they set.
	runsScripts bool
	// needsReliable is set once the record holds something that must not be lost, or be overtaken by a later record.
	needsReliable bool
}

// encodeFields returns bits that are good until the server's encoder is next used.
func (b *recordBuilder) encodeFields() bitio.Block {
	b.Reset()
	v := b.view
	for p := range v.entity.parts {
		if p.isNewTo(v) {
			b.writeInitialValues(p)
		} else if !v.access.equal(v.sentAccess) || p.hasChangesFor(v) {
			b.writeChanges(p)
		}
		b.endPart(p)
	}
	return b.Block()
}

// hasChangesFor reports whether a view may lack the value of any field. For most actors that have only moved, it does not.
func (p *part) hasChangesFor(v *view) bool {
	if p.history == nil {
		return false
	}
	for at, changedAt := range p.history.changedAt {
		if changedAt > v.baseline || changedAt > v.reliableSentAt && p.class.fields[at].Type.Kind.IsCollection() {
			return true
		}
	}
	return false
}

// skipInactive leaves out the properties that PreReplication has switched off, and remembers that it did.
func (p *part) skipInactive(properties schema.Mask) schema.Mask {
	inactive := p.inactiveProperties().And(properties)
	if !inactive.IsEmpty() {
		h := p.ensureHistory()
		h.skipped = h.skipped.Or(inactive)
	}
	return properties.Without(inactive)
}

// writeInitialValues writes those that differ from what the client's new object starts with.
func (b *recordBuilder) writeInitialValues(p *part) {
	visible := b.view.access.visibleProperties(p).Or(p.class.initial)
	for property := range p.skipInactive(visible).All() {
		f, at := p.class.fieldOf(property)
		value := b.currentValue(p, f, at)
		var differs bool
		if b.runsScripts && p.object.StartsAlikeEverywhere() {
			differs = p.object.Written().Has(property)
		} else {
			differs = !isDefault(f, value)
		}
		if differs {
			start := b.Len()
			b.writeValue(at, f, value)
			*f.bitsSent += uint64(b.Len() - start)
		}
	}
}

func isDefault(f *field, v schema.Value) bool {
	if f.Type.Kind.IsCollection() {
		return v.Equal(codec.Detach(f.Default(), addressOf))
	}
	return v.Equal(f.Default())
}

// currentValue gives a collection as it was last collected, since later patches apply to that.
// It starts the collection's log if there is none.
func (b *recordBuilder) currentValue(p *part, f *field, at int) schema.Value {
	if !f.Type.Kind.IsCollection() {
		return p.read(f)
	}
	if p.log(at) == nil {
		p.setLog(at, &patchLog{value: codec.Detach(p.read(f), addressOf), since: b.now})
	}
	return p.log(at).value
}

// writeChanges writes the fields that have changed, and those that the viewer has gained or lost the right to see.
func (b *recordBuilder) writeChanges(p *part) {
	v, class := b.view, p.class
	visible, wasVisible := v.access.visibleProperties(p), v.sentAccess.visibleProperties(p)
	hidden := wasVisible.Without(visible).Without(class.initial)
	revealed := visible.Without(wasVisible)
	// An InitialOnly property counts as changed only when a reload has declared it anew.
	sendable := p.skipInactive(visible.Or(class.byCondition[schema.InitialOnly]))

	for property := range sendable.Or(hidden).All() {
		f, at := class.fieldOf(property)
		isCollection := f.Type.Kind.IsCollection()
		changedAt := p.fieldChangedAt(at)
		start := b.Len()
		switch {
		case hidden.Has(property):
			b.writeDefault(at)
			b.needsReliable = true
			changedAt = b.now
		case revealed.Has(property):
			b.writeValue(at, f, b.currentValue(p, f, at))
			b.needsReliable = true
			changedAt = b.now
		case isCollection && changedAt > v.reliableSentAt:
			b.writeCollection(p, f, at)
			b.needsReliable = true
		case !isCollection && changedAt > v.baseline:
			b.writeValue(at, f, p.read(f))
		default:
			continue
		}
		*f.bitsSent += uint64(b.Len() - start)
		if f.Replicate != schema.All {
			v.divergedAt = max(v.divergedAt, changedAt)
		}
	}
}

// writeCollection writes the patches that the client lacks, or the whole collection if the log no longer has them.
func (b *recordBuilder) writeCollection(p *part, f *field, at int) {
	whole := b.currentValue(p, f, at)
	if patches := p.log(at).after(b.view.reliableSentAt); patches != nil {
		b.writePatches(at, patches)
	} else {
		b.writeValue(at, f, whole)
	}
}

// motion returns a record with the whole pose, if the client may lack it.
func (b *recordBuilder) motion() (record codec.Record) {
	v := b.view
	m := v.entity.changes.movement
	if v.spawned && (m == nil || m.movedAt <= v.baseline) {
		return record
	}
	record.SetWhole(v.entity.pose())
	if v.spawned && m.teleportedAt > v.baseline {
		record.Motion = codec.Teleport
		record.TeleportAge = int(b.now - m.teleportedAt)
	}
	return record
}
