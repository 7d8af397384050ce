package mirror

import (
	"cmp"
	"slices"

	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/runtime/schema"
)

type record struct {
	codec.Record
	stamp  codec.Stamp
	fields bitio.Reader
}

// fits reports whether the actor has the state that the record builds on.
func (rec *record) fits(a *Actor) bool {
	return rec.Age == 0 || rec.stamp.Frame-codec.Frame(rec.Age) <= a.Stamp.Frame
}

// ReadState takes the calls and records of an unreliable message. After an error the mirror is of no more use.
func (m *Mirror) ReadState(stamp codec.Stamp, r *bitio.Reader) error {
	m.allowance = Allowance(r.Left())
	for r.Bool() {
		m.readCall(r, false)
	}
	rec := record{stamp: stamp}
	for index := 0; r.More(); index++ {
		index += r.Small(codec.MaxSlots - index)
		rec.fields = rec.Read(r)
		if r.Err() != nil {
			break
		}
		var s slot
		if index < len(m.slots) {
			s = m.slots[index]
		}
		switch {
		case stamp.Frame <= s.emptiedAt, s.actor != nil && stamp.Frame <= s.actor.Stamp.Frame:
			// It is out of date.
		case s.actor != nil && rec.fits(s.actor):
			m.apply(r, s.actor, &rec)
			m.applyEarly(r, index)
		default:
			m.keepEarly(index, s.actor, rec)
		}
	}
	return r.Err()
}

// keepEarly holds a record until the state that it builds on has come. The actor is nil if its spawn has not.
func (m *Mirror) keepEarly(index int, a *Actor, rec record) {
	if kept := m.early.add(index, rec); !kept {
		m.early = earlyRecords{}
		m.NeedsResync = true
	} else if a != nil && rec.Motion == codec.Near {
		a.MovingAt = max(a.MovingAt, rec.stamp.Time)
		m.MarkChanged(a)
	}
}

// apply reports an error through r.
func (m *Mirror) apply(r *bitio.Reader, a *Actor, rec *record) {
	if rec.Motion != codec.Still {
		rec.Move(&a.Pose)
		a.Moved = true
		a.SkippedFrames = rec.Motion == codec.Whole
		a.Teleported = a.Teleported || rec.Motion == codec.Teleport && rec.stamp.Frame-codec.Frame(rec.TeleportAge) > a.Stamp.Frame
	}
	a.Stamp = rec.stamp
	m.MarkChanged(a)
	if rec.fields.Left() > 0 {
		d := codec.Decoder{Reader: rec.fields, Allowance: m.allowance, OnText: m.onText}
		m.readFields(&d, a)
		m.allowance = d.Allowance
		r.Fail(d.Err())
	}
}

// readFields numbers the fields through the actor and then each of its components.
func (m *Mirror) readFields(d *codec.Decoder, a *Actor) {
	o, rest := &a.Object, a.Components
	for at := 0; d.Left() > 0; at++ {
		at += d.Small(1 << 30)
		for at >= len(o.Values) {
			if len(rest) == 0 {
				d.Failf("a record has a field that actor %d lacks", a.ID)
				return
			}
			at -= len(o.Values)
			o, rest = rest[0], rest[1:]
		}
		v := readField(d, &o.Class.Fields[at], o.Values[at])
		if d.Err() == nil {
			m.charge(&d.Reader, codec.Weight(v)-codec.Weight(o.Values[at]))
			o.Values[at] = v
			o.Dirty.Add(at)
			o.Given.Add(at)
		}
	}
}

func readField(d *codec.Decoder, field *codec.Field, v schema.Value) schema.Value {
	switch {
	case !d.Bool():
		return d.Value(field.Type)
	case !d.Bool():
		return field.Default
	case !field.Type.Kind.IsCollection():
		d.Failf("field %s cannot be patched", field.Name)
	}
	for n := d.Small(baseAllowance); n >= 0 && d.Err() == nil; n-- {
		v = d.Patch(field.Type, v)
	}
	return v
}

// earlyRecords are those that came before the state that they build on. The server counts them as delivered.
type earlyRecords struct {
	bySlot map[int][]record
	size   int
}

const (
	maxEarlyBytes   = 16 << 20
	maxEarlyPerSlot = 512
)

func (rec *record) size() int { return 160 + rec.fields.Left()/8 }

func (e *earlyRecords) add(index int, rec record) (kept bool) {
	held := e.bySlot[index]
	e.size += rec.size()
	if e.size > maxEarlyBytes || len(held) == maxEarlyPerSlot {
		return false
	}
	if e.bySlot == nil {
		e.bySlot = map[int][]record{}
	}
	rec.fields = rec.fields.Clone()
	at, _ := slices.BinarySearchFunc(held, rec.stamp.Frame, func(r record, f codec.Frame) int { return cmp.Compare(r.stamp.Frame, f) })
	e.bySlot[index] = slices.Insert(held, at, rec)
	return true
}

func (e *earlyRecords) take(index int) []record {
	held := e.bySlot[index]
	delete(e.bySlot, index)
	for i := range held {
		e.size -= held[i].size()
	}
	return held
}

func (m *Mirror) applyEarly(r *bitio.Reader, index int) {
	if m.early.size == 0 {
		return
	}
	a, held := m.slots[index].actor, m.early.take(index)
	for i := range held {
		if rec := &held[i]; rec.stamp.Frame > a.Stamp.Frame && rec.fits(a) && r.Err() == nil {
			m.apply(r, a, rec)
		}
	}
	held = slices.DeleteFunc(held, func(rec record) bool { return rec.stamp.Frame <= a.Stamp.Frame })
	if len(held) > 0 {
		m.early.bySlot[index] = held
		for i := range held {
			m.early.size += held[i].size()
		}
	}
}
