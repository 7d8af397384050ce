// Package schema describes the declared state of a class: typed properties, RPC signatures,
// the values that they hold, and the record that stores them and reports each change.
package schema

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/gamehost/gamehost/runtime/geom"
)

// Kind is the sort of a Type or of a Value.
type Kind uint8

// The kinds. No Value has KindEnum: an enum's values are strings.
const (
	KindNil Kind = iota
	KindBool
	KindInt
	KindFloat
	KindString
	KindVector
	KindRotator
	KindEnum
	KindRef
	KindStruct
	KindList
	KindMap
)

var kindNames = [...]string{
	"nil", "Bool", "Int", "Float", "String", "Vector", "Rotator", "Enum", "Ref", "Struct", "List", "Map",
}

func (k Kind) String() string { return kindNames[k] }

// IsCollection reports whether values of this kind hold other values.
func (k Kind) IsCollection() bool { return k >= KindStruct }

// Referent is what a Ref points at. Its generation changes when it ends,
// which turns every Ref to it into nil without anyone having to find them.
type Referent interface {
	Generation() uint32
	Name() string
}

// Value is one value of any kind. The zero Value is nil.
type Value struct {
	kind    Kind
	x, y, z float64
	ref     any
}

// Bool makes a Value.
func Bool(b bool) Value {
	if b {
		return Value{kind: KindBool, x: 1}
	}
	return Value{kind: KindBool}
}

// Int makes a Value.
func Int(n int) Value { return Value{kind: KindInt, x: float64(n)} }

// Float makes a Value.
func Float(f float64) Value { return Value{kind: KindFloat, x: f} }

// String makes a Value.
func String(s string) Value { return Value{kind: KindString, ref: s} }

// Vector makes a Value.
func Vector(v geom.Vector) Value { return Value{kind: KindVector, x: v.X, y: v.Y, z: v.Z} }

// Rotator makes a Value.
func Rotator(r geom.Rotator) Value { return Value{kind: KindRotator, x: r.Pitch, y: r.Yaw, z: r.Roll} }

// Ref makes a Value that points at target for as long as target lives. Target may be nil.
func Ref(target Referent) Value {
	if target == nil {
		return Value{kind: KindRef}
	}
	return Value{kind: KindRef, x: float64(target.Generation()), ref: target}
}

// List makes an untyped list, to be stored or passed where a List is declared. It keeps the slice.
func List(items ...Value) Value {
	return Value{kind: KindList, ref: &Collection{kind: KindList, items: sequenceOf(items)}}
}

// Entry is one pair of a Map.
type Entry struct{ Key, Value Value }

// Map makes an untyped map, to be stored or passed where a Map or a Struct is declared.
// Of two entries with one key, the later counts.
func Map(entries ...Entry) Value {
	slices.SortStableFunc(entries, func(a, b Entry) int { return compareKeys(a.Key, b.Key) })
	keys, items := make([]Value, 0, len(entries)), make([]Value, 0, len(entries))
	for i, entry := range entries {
		if i+1 == len(entries) || compareKeys(entry.Key, entries[i+1].Key) != 0 {
			keys, items = append(keys, entry.Key), append(items, entry.Value)
		}
	}
	return Value{kind: KindMap, ref: &Collection{kind: KindMap, keys: sequenceOf(keys), items: sequenceOf(items)}}
}

// Kind returns the sort of v.
func (v Value) Kind() Kind { return v.kind }

// IsNil reports whether v is nil, or a Ref to nothing that lives.
func (v Value) IsNil() bool { return v.kind == KindNil || v.kind == KindRef && v.Ref() == nil }

// Bool returns the content of a Bool.
func (v Value) Bool() bool { return v.x != 0 }

// Int returns the content of an Int.
func (v Value) Int() int { return int(v.x) }

// Float returns the content of an Int or a Float.
func (v Value) Float() float64 { return v.x }

// Text returns the content of a String.
func (v Value) Text() string {
	s, _ := v.ref.(string)
	return s
}

// Vector returns the content of a Vector.
func (v Value) Vector() geom.Vector { return geom.Vector{X: v.x, Y: v.y, Z: v.z} }

// Rotator returns the content of a Rotator.
func (v Value) Rotator() geom.Rotator { return geom.Rotator{Pitch: v.x, Yaw: v.y, Roll: v.z} }

// Ref returns the target of a Ref, or nil when there is none or it has ended.
func (v Value) Ref() Referent {
	if v.kind != KindRef || v.ref == nil {
		return nil
	}
	if target := v.ref.(Referent); target.Generation() == uint32(v.x) {
		return target
	}
	return nil
}

// Collection returns the content of a Struct, a List or a Map, and otherwise nil.
func (v Value) Collection() *Collection {
	c, _ := v.ref.(*Collection)
	return c
}

// Clone returns a deep copy that belongs to no record.
func (v Value) Clone() Value {
	if c := v.Collection(); c != nil {
		items := c.items.copied()
		for i, item := range items {
			items[i] = item.Clone()
		}
		v.ref = &Collection{kind: c.kind, typ: c.typ, keys: sequenceOf(c.keys.copied()), items: sequenceOf(items)}
	}
	return v
}

// Equal compares by content.
func (v Value) Equal(w Value) bool {
	switch {
	case v.kind != w.kind:
		return v.IsNil() && w.IsNil() || v.isNumber() && w.isNumber() && v.x == w.x
	case v.kind == KindRef:
		return v.Ref() == w.Ref()
	case v.kind.IsCollection():
		a, b := v.Collection(), w.Collection()
		return a.keys.equal(&b.keys) && a.items.equal(&b.items)
	default:
		return v == w
	}
}

func (v Value) isNumber() bool { return v.kind == KindInt || v.kind == KindFloat }

// String describes v for an error message.
func (v Value) String() string {
	switch {
	case v.IsNil():
		return "nil"
	case v.kind == KindBool:
		return strconv.FormatBool(v.Bool())
	case v.isNumber():
		return strconv.FormatFloat(v.x, 'g', 14, 64)
	case v.kind == KindString:
		return fmt.Sprintf("%.40q", v.Text())
	case v.kind == KindRef:
		return v.Ref().Name()
	case v.kind.IsCollection():
		return "a table"
	default:
		return fmt.Sprintf("%s(%g, %g, %g)", v.kind, v.x, v.y, v.z)
	}
}
