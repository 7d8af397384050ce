package codec

import (
	"strconv"

	"github.com/gamehost/gamehost/runtime/schema"
)

// A detached value belongs to no machine: each Ref in it points at an Address, and each Struct
// is a List of its fields. It is never changed, so it can be shared.

// Address names an object on every machine. The zero Address is nothing.
type Address struct {
	// ID is the server's serial number of an actor, or of a component that replicates.
	ID uint64
	// Placed, when ID is 0, names an actor that each machine builds from the level:
	// "#" and its LevelID, or "=" and its name.
	Placed string
	// Component, if not empty, names a default component of that actor that does not replicate.
	Component string
}

// Generation makes an Address a schema.Referent that never ends.
func (Address) Generation() uint32 { return 0 }

// Name describes the address.
func (a Address) Name() string { return a.Placed + "#" + strconv.FormatUint(a.ID, 10) + a.Component }

// Value returns a detached Ref.
func (a Address) Value() schema.Value {
	if a == (Address{}) {
		return schema.Ref(nil)
	}
	return schema.Ref(a)
}

func addressOf(v schema.Value, locate func(schema.Referent) Address) Address {
	switch target := v.Ref().(type) {
	case nil:
		return Address{}
	case Address:
		return target
	default:
		return locate(target)
	}
}

func (e *Encoder) address(a Address) {
	e.Bool(a != Address{})
	if a == (Address{}) {
		return
	}
	e.Uint(a.ID)
	if a.ID == 0 {
		e.Text(a.Placed)
	}
	e.Bool(a.Component != "")
	if a.Component != "" {
		e.Text(a.Component)
	}
}

func (d *Decoder) address() (a Address) {
	if !d.Bool() {
		return a
	}
	a.ID = d.Uint()
	if a.ID == 0 {
		a.Placed = d.Text(MaxName)
	}
	if d.Bool() {
		a.Component = d.Text(MaxName)
	}
	return a
}

// Detach copies a live value.
func Detach(v schema.Value, locate func(schema.Referent) Address) schema.Value {
	c := v.Collection()
	switch {
	case v.Kind() == schema.KindRef:
		return addressOf(v, locate).Value()
	case c == nil:
		return v
	case c.Kind() == schema.KindMap:
		entries := make([]schema.Entry, c.Len())
		for i := range entries {
			entries[i] = schema.Entry{Key: c.KeyAt(i), Value: Detach(c.At(i), locate)}
		}
		return schema.Map(entries...)
	default:
		items := make([]schema.Value, c.Len())
		for i := range items {
			items[i] = Detach(c.At(i), locate)
		}
		return schema.List(items...)
	}
}

// Resolve turns a detached value into one that an object can store. Find returns nil for what is not there.
func Resolve(t *schema.Type, v schema.Value, find func(Address) schema.Referent) schema.Value {
	c := v.Collection()
	switch {
	case t.Kind == schema.KindRef && !v.IsNil():
		return schema.Ref(find(v.Ref().(Address)))
	case c == nil:
		return v
	case t.Kind == schema.KindList:
		items := make([]schema.Value, c.Len())
		for i := range items {
			items[i] = Resolve(t.Of, c.At(i), find)
		}
		return schema.List(items...)
	}
	entries := make([]schema.Entry, c.Len())
	for i := range entries {
		entries[i] = schema.Entry{Key: c.KeyAt(i), Value: Resolve(elementType(t, i), c.At(i), find)}
		if t.Kind == schema.KindStruct {
			entries[i].Key = schema.String(t.Fields[i].Name)
		}
	}
	return schema.Map(entries...)
}

// EachRef visits every Ref in a value that points at something.
func EachRef(v schema.Value, visit func(schema.Referent)) {
	if target := v.Ref(); target != nil {
		visit(target)
	} else if c := v.Collection(); c != nil {
		for i := range c.Len() {
			EachRef(c.At(i), visit)
		}
	}
}

// HoldsRefs reports whether a value of the type can have a Ref in it.
func HoldsRefs(t *schema.Type) bool {
	for _, field := range t.Fields {
		if HoldsRefs(field.Type) {
			return true
		}
	}
	return t.Kind == schema.KindRef || t.Of != nil && HoldsRefs(t.Of)
}

// ValueSize is about how many bytes of memory one value takes.
const ValueSize = 48

// Weight is about how many bytes of memory a detached value takes, besides its own ValueSize.
func Weight(v schema.Value) int {
	weight := len(v.Text())
	if a, isRef := v.Ref().(Address); isRef {
		weight += ValueSize + len(a.Placed) + len(a.Component)
	} else if c := v.Collection(); c != nil {
		weight += 2 * ValueSize
		for i := range c.Len() {
			weight += ValueSize + Weight(c.At(i))
			if c.Kind() == schema.KindMap {
				weight += ValueSize + Weight(c.KeyAt(i))
			}
		}
	}
	return weight
}
