//go:build !js

package peer

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Address names an object in an input: {"Hero", 3, "Body"} is the component Body of the third Hero that was spawned.
// It does not change when an edit, or a later release, makes more objects of other classes. The zero Address is none.
type Address struct {
	_         struct{} `cbor:",toarray"`
	Class     string
	Ordinal   int
	Component string
}

// AddressOf returns the address of an object.
func AddressOf(o *engine.Object) Address {
	if c := o.AsComponent(); c != nil {
		return Address{Class: c.Owner().Class().Name(), Ordinal: c.Owner().Ordinal(), Component: c.Name()}
	}
	return Address{Class: o.Class().Name(), Ordinal: o.Ordinal()}
}

// Find returns the live object at an address, or nil.
func (s *Server) Find(address Address) *engine.Object {
	if address == (Address{}) {
		return nil
	}
	host := Address{Class: address.Class, Ordinal: address.Ordinal}
	// A pool reuses the memory of an actor that has ended, so what was found earlier is checked.
	if o := s.found[host]; o == nil || !o.IsValid() || AddressOf(o) != host {
		s.found = map[Address]*engine.Object{}
		for _, o := range s.engine.ObjectsWhere(func(o *engine.Object) bool { return o.AsComponent() == nil }) {
			s.found[AddressOf(o)] = o
		}
	}
	return partOf(s.found[host], address.Component)
}

// partOf returns a component of an actor or, with no name, the object itself. It may be nil.
func partOf(o *engine.Object, component string) *engine.Object {
	if o == nil || component == "" {
		return o
	}
	if a := o.AsActor(); a != nil && a.Component(component) != nil {
		return &a.Component(component).Object
	}
	return nil
}

// Value is a typed value in an input. It says what it is, so it can be read whatever its class now declares.
type Value struct {
	// Kind is the name of a schema.Kind. A struct is stored as a Map.
	Kind string
	// Numbers has one for a Bool, an Int or a Float, and three for a Vector or a Rotator.
	Numbers     []float64 `cbor:",omitempty"`
	Text        string    `cbor:",omitempty"`
	Ref         *Address  `cbor:",omitempty"`
	Keys, Items []Value   `cbor:",omitempty"`
}

// StoredValue returns a value in the form that an input holds.
func StoredValue(v schema.Value) Value {
	stored := Value{Kind: v.Kind().String()}
	switch v.Kind() {
	case schema.KindBool, schema.KindInt, schema.KindFloat:
		stored.Numbers = []float64{v.Float()}
	case schema.KindVector, schema.KindRotator:
		stored.Numbers = []float64{v.Vector().X, v.Vector().Y, v.Vector().Z}
	case schema.KindRef:
		if o, found := engine.As[*engine.Object](v.Ref()); found {
			stored.Ref = new(AddressOf(o))
		}
	case schema.KindStruct, schema.KindMap:
		stored.Kind = schema.KindMap.String()
		for i := range v.Collection().Len() {
			stored.Keys = append(stored.Keys, StoredValue(v.Collection().KeyAt(i)))
		}
		fallthrough
	case schema.KindList:
		for i := range v.Collection().Len() {
			stored.Items = append(stored.Items, StoredValue(v.Collection().At(i)))
		}
	default:
		stored.Text = v.Text()
	}
	return stored
}

func storedValues(values []schema.Value) []Value {
	stored := make([]Value, len(values))
	for i, v := range values {
		stored[i] = StoredValue(v)
	}
	return stored
}

// ValueOf is the inverse of StoredValue. It leaves out the fields that a struct of the wanted type, which may be nil,
// no longer has. The caller checks the result against that type.
func (s *Server) ValueOf(stored Value, wanted *schema.Type) schema.Value {
	var n [3]float64
	copy(n[:], stored.Numbers)
	switch stored.Kind {
	case "Bool":
		return schema.Bool(n[0] != 0)
	case "Int", "Float":
		return schema.Float(n[0])
	case "String":
		return schema.String(stored.Text)
	case "Vector":
		return schema.Vector(geom.Vector{X: n[0], Y: n[1], Z: n[2]})
	case "Rotator":
		return schema.Rotator(geom.Rotator{Pitch: n[0], Yaw: n[1], Roll: n[2]})
	case "Ref":
		if stored.Ref != nil {
			return engine.ValueOf(s.Find(*stored.Ref))
		}
		return schema.Ref(nil)
	case "List":
		items := make([]schema.Value, len(stored.Items))
		for i, item := range stored.Items {
			of, _ := typeInside(wanted, "")
			items[i] = s.ValueOf(item, of)
		}
		return schema.List(items...)
	case "Map":
		var entries []schema.Entry
		for i, key := range stored.Keys[:min(len(stored.Keys), len(stored.Items))] {
			if of, exists := typeInside(wanted, key.Text); exists {
				entries = append(entries, schema.Entry{Key: s.ValueOf(key, nil), Value: s.ValueOf(stored.Items[i], of)})
			}
		}
		return schema.Map(entries...)
	}
	return schema.Value{}
}

// typeInside returns the type of a struct's field, or of the elements of any other collection.
func typeInside(t *schema.Type, field string) (inside *schema.Type, exists bool) {
	switch {
	case t == nil:
		return nil, true
	case t.Kind != schema.KindStruct:
		return t.Of, true
	}
	if at := slices.IndexFunc(t.Fields, func(f schema.Field) bool { return f.Name == field }); at >= 0 {
		return t.Fields[at].Type, true
	}
	return nil, false
}
