package schema

import (
	"math"

	"github.com/gamehost/gamehost/internal/transforms"
	"github.com/gamehost/gamehost/runtime/geom"
)

// Owner is told of each change to its Record.
type Owner interface {
	// CheckWrite may refuse a write inside a stored collection.
	CheckWrite(p *Property) error
	// BeforeChange runs while the old value is still there.
	BeforeChange(p *Property)
	AfterChange(p *Property)
}

// Record holds the values of one instance, packed so that an idle actor is small.
// A Property given to its methods may come from the Layout of a parent class.
type Record struct {
	layout   *Layout
	owner    Owner
	numbers  []float64
	pointers []any
	written  Mask
	// row, if set, holds the first two properties in place of numbers.
	row *transforms.Row
}

func storageOf(k Kind) (numbers, pointers int) {
	switch k {
	case KindBool, KindInt, KindFloat:
		return 1, 0
	case KindVector, KindRotator:
		return 3, 0
	case KindRef:
		return 1, 1
	default:
		return 0, 1
	}
}

// Reset gives every property its default, and reuses the record's memory.
func (r *Record) Reset(layout *Layout, owner Owner) {
	r.Release()
	*r = Record{
		layout: layout, owner: owner,
		numbers: append(r.numbers[:0], layout.numbers...), pointers: append(r.pointers[:0], layout.pointers...),
	}
}

// Release cuts the stored collections loose, so that a write through a kept one is an error.
func (r *Record) Release() {
	for _, pointer := range r.pointers {
		Value{ref: pointer}.detach()
	}
}

// Layout returns the layout that the values are stored in.
func (r *Record) Layout() *Layout { return r.layout }

// Row returns what SetRow set.
func (r *Record) Row() *transforms.Row { return r.row }

// SetRow is for the engine, and only for an actor's record. It moves the Location and the Rotation into a row,
// or with nil back into the record.
func (r *Record) SetRow(row *transforms.Row) {
	properties := r.layout.Properties[:transforms.VectorCount]
	var values [transforms.VectorCount][3]float64
	for i, p := range properties {
		values[i] = *r.vectorAt(p)
	}
	r.row = row
	for i, p := range properties {
		*r.vectorAt(p) = values[i]
	}
}

// vectorAt returns where a Vector or a Rotator is stored.
func (r *Record) vectorAt(p *Property) *[3]float64 {
	if r.row != nil && p.Index < transforms.VectorCount {
		return &r.row.Vectors[p.Index]
	}
	return (*[3]float64)(r.numbers[p.number:])
}

// Get returns the value of p. A collection is the stored one, not a copy.
func (r *Record) Get(p *Property) Value {
	switch kind := p.Type.Kind; kind {
	case KindBool, KindInt, KindFloat:
		return Value{kind: kind, x: r.numbers[p.number]}
	case KindVector, KindRotator:
		n := r.vectorAt(p)
		return Value{kind: kind, x: n[0], y: n[1], z: n[2]}
	case KindRef:
		return Value{kind: kind, x: r.numbers[p.number], ref: r.pointers[p.pointer]}
	case KindString, KindEnum:
		return Value{kind: KindString, ref: r.pointers[p.pointer]}
	default:
		if r.pointers[p.pointer] == nil {
			r.store(p, r.layout.Properties[p.Index].initial.Clone())
		}
		return Value{kind: kind, ref: r.pointers[p.pointer]}
	}
}

// Peek is Get, but a collection that was never read is the shared default, which must not be changed.
func (r *Record) Peek(p *Property) Value {
	if p.Type.Kind.IsCollection() && r.pointers[p.pointer] == nil {
		return r.layout.Properties[p.Index].initial
	}
	return r.Get(p)
}

// Vector is Get for a Vector property, at a fraction of the cost. For a Rotator it gives the pitch, the yaw and the roll.
func (r *Record) Vector(p *Property) geom.Vector {
	n := r.vectorAt(p)
	return geom.Vector{X: n[0], Y: n[1], Z: n[2]}
}

// SetVector is Set for a Vector or a Rotator property, which movement writes for each actor in each frame.
// It reports false, and does nothing, unless v is finite.
func (r *Record) SetVector(p *Property, v geom.Vector) bool {
	if !v.IsFinite() {
		return false
	}
	if r.Vector(p) != v {
		p = r.layout.Properties[p.Index]
		r.owner.BeforeChange(p)
		n := r.vectorAt(p)
		n[0], n[1], n[2] = v.X, v.Y, v.Z
		r.owner.AfterChange(p)
	}
	r.written.Add(p.Index)
	return true
}

// Set stores a copy of v, and tells the owner if that changes anything.
func (r *Record) Set(p *Property, v Value) error {
	if (v.kind == KindVector || v.kind == KindRotator) && v.kind == p.Type.Kind && r.SetVector(p, geom.Vector{X: v.x, Y: v.y, Z: v.z}) {
		return nil
	}
	if v.isNumber() && r.setNumber(p, v.x) {
		return nil
	}
	if err := r.assign(p, v); err != nil {
		return err
	}
	r.written.Add(p.Index)
	return nil
}

// setNumber is the short way for a number that a property takes as it is. For any other it reports false.
func (r *Record) setNumber(p *Property, n float64) bool {
	t := p.Type
	fits := t.Kind == KindFloat && !math.IsNaN(n) || t.Kind == KindInt && math.Abs(n) <= MaxInt && n == float64(int64(n))
	if !fits || t.Range != nil && (n < t.Range.Min || n > t.Range.Max) || n == 0 && math.Signbit(n) {
		return false
	}
	if r.numbers[p.number] != n {
		p = r.layout.Properties[p.Index]
		r.owner.BeforeChange(p)
		r.numbers[p.number] = n
		r.owner.AfterChange(p)
	}
	r.written.Add(p.Index)
	return true
}

// Written returns the properties that have been written, and so no longer follow a default.
func (r *Record) Written() Mask { return r.written }

// Overwrite is Set, but a collection takes the new content in place, so that whoever holds it sees the change.
func (r *Record) Overwrite(p *Property, v Value) error {
	if !p.Type.Kind.IsCollection() {
		return r.Set(p, v)
	}
	v, err := p.Type.Coerce(v)
	if err != nil {
		return err
	}
	r.written.Add(p.Index)
	if old := r.Get(p); !old.Equal(v) {
		p = r.layout.Properties[p.Index]
		r.owner.BeforeChange(p)
		old.Collection().overwrite(v.Collection())
		r.owner.AfterChange(p)
	}
	return nil
}

// SetDefault is Set for a value that stands in for the class's default: it leaves a property
// that was written alone, and does not count as a write.
func (r *Record) SetDefault(p *Property, v Value) error {
	if r.written.Has(p.Index) {
		return nil
	}
	return r.assign(p, v)
}

func (r *Record) assign(p *Property, v Value) error {
	v, err := p.Type.Coerce(v)
	if err != nil {
		return err
	}
	if old := r.Get(p); !old.Equal(v) {
		p = r.layout.Properties[p.Index]
		r.owner.BeforeChange(p)
		old.detach()
		r.store(p, v)
		r.owner.AfterChange(p)
	}
	return nil
}

func (r *Record) store(p *Property, v Value) {
	switch p.Type.Kind {
	case KindBool, KindInt, KindFloat:
		r.numbers[p.number] = v.x
	case KindVector, KindRotator:
		n := r.vectorAt(p)
		n[0], n[1], n[2] = v.x, v.y, v.z
	case KindRef:
		r.numbers[p.number], r.pointers[p.pointer] = v.x, v.ref
	default:
		v.attach(r, p.Index)
		r.pointers[p.pointer] = v.ref
	}
}
