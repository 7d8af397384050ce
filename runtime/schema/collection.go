package schema

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Collection is a Struct, a List or a Map. One that is stored in a record reports every write,
// however deep, as a change of its property. Storing a collection copies it.
//
// Keys are as in Lua: a List's run from 1, a Struct's are its field names. A Map keeps its keys
// sorted, so that every machine walks it in the same order.
type Collection struct {
	kind  Kind
	state attachment
	// property is an index, so that it means nothing once a reload has cut the collection loose.
	property int
	record   *Record
	typ      *Type
	keys     sequence
	items    sequence
	// Script is kept for the scripting layer's handle to this collection.
	Script any
}

type attachment uint8

const (
	free    attachment = iota // a literal, a copy or an RPC argument
	stored                    // part of a record
	removed                   // taken out of a record, so a write would be lost without a word
	frozen                    // shared data that nobody may change
)

var errRemoved = errors.New("this table was removed from its property or replaced, " +
	"so a write to it would be lost; read it from the property again")

var errFrozen = errors.New("this table is read-only; copy the values that you want to change")

// Value returns c as a Value.
func (c *Collection) Value() Value { return Value{kind: c.kind, ref: c} }

// Kind returns KindStruct, KindList or KindMap.
func (c *Collection) Kind() Kind { return c.kind }

// Type returns the declared type, or nil for a collection made by List or Map.
func (c *Collection) Type() *Type { return c.typ }

// Len returns the count of elements, entries or fields.
func (c *Collection) Len() int { return c.items.len() }

// At returns the value at a position, counted from 0.
func (c *Collection) At(i int) Value { return *c.items.at(i) }

// KeyAt returns the key at a position, counted from 0.
func (c *Collection) KeyAt(i int) Value {
	switch c.kind {
	case KindList:
		return Int(i + 1)
	case KindStruct:
		return String(c.typ.Fields[i].Name)
	default:
		return *c.keys.at(i)
	}
}

// Find returns the position of key, or that of the first key after it.
func (c *Collection) Find(key Value) (position int, found bool) {
	switch {
	case c.kind == KindMap:
		return c.keys.search(key)
	case c.kind == KindStruct:
		return c.typ.field(key.Text())
	case key.isNumber() && key.x >= 1 && key.x <= float64(c.Len()) && key.x == math.Trunc(key.x):
		return int(key.x) - 1, true
	default:
		return c.Len(), false
	}
}

// Get returns the value under key, or nil. Only a Struct that lacks the field gives an error.
func (c *Collection) Get(key Value) (Value, error) {
	if at, found := c.Find(key); found {
		return c.At(at), nil
	}
	if c.kind == KindStruct {
		return Value{}, c.typ.errNoField(key)
	}
	return Value{}, nil
}

// Set stores a copy of v under key. A List grows at the key after its last and shrinks when its
// last is set to nil; nil deletes an entry of a Map.
func (c *Collection) Set(key, v Value) error {
	if c.typ == nil || c.state == frozen {
		return errFrozen
	}
	at, found := c.Find(key)
	deleting := v.kind == KindNil
	switch {
	case c.kind == KindStruct && !found:
		return c.typ.errNoField(key)
	case c.kind == KindStruct:
		return c.replace(at, c.typ.Fields[at].Type, v)
	case deleting && !found:
		return nil
	case deleting && (c.kind == KindMap || at == c.Len()-1):
		return c.Remove(at)
	case deleting && c.typ.Of.Kind != KindRef:
		return fmt.Errorf("a List cannot have a gap at [%s]; use table.remove", key)
	case found:
		return c.replace(at, c.typ.Of, v)
	case c.kind == KindMap:
		key, err := c.typ.Key.Check(key)
		if err != nil {
			return fmt.Errorf("in a key: %w", err)
		}
		return c.insert(at, key, v)
	case !key.Equal(Int(at + 1)):
		return fmt.Errorf("a List of %d takes an index from 1 to %d, got %s", at, at+1, key)
	default:
		return c.insert(at, Value{}, v)
	}
}

// Insert puts a copy of v at a position of a List, counted from 0, and moves the rest up.
func (c *Collection) Insert(at int, v Value) error {
	if c.kind != KindList || c.typ == nil {
		return fmt.Errorf("only a List takes an insertion, and this is a %s", c.kind)
	}
	if at < 0 || at > c.Len() {
		return fmt.Errorf("a List of %d takes an index from 1 to %d, got %d", c.Len(), c.Len()+1, at+1)
	}
	return c.insert(at, Value{}, v)
}

// Remove takes out the element or entry at a position, counted from 0, and moves the rest down.
func (c *Collection) Remove(at int) error {
	if c.kind == KindStruct || at < 0 || at >= c.Len() {
		return fmt.Errorf("the %s has nothing to remove at %d", c.kind, at+1)
	}
	return c.edit(func() {
		c.At(at).detach()
		c.items.remove(at)
		if c.kind == KindMap {
			c.keys.remove(at)
		}
	})
}

// Reorder moves the element of a List at position from[i] to position i, for every i at once.
func (c *Collection) Reorder(from []int) error {
	if c.kind != KindList || len(from) != c.Len() {
		return errors.New("only a List can be sorted, and its length must not change meanwhile")
	}
	if slices.IsSorted(from) {
		return nil
	}
	return c.edit(func() {
		old := c.items.copied()
		for i, source := range from {
			*c.items.at(i) = old[source]
		}
	})
}

func (c *Collection) insert(at int, key, v Value) error {
	if c.Len() >= c.typ.Limit() {
		return c.typ.errFull()
	}
	v, err := c.typ.Of.Coerce(v)
	if err != nil {
		return err
	}
	return c.edit(func() {
		v.attach(c.record, c.property)
		c.items.insert(at, v)
		if c.kind == KindMap {
			c.keys.insert(at, key)
		}
	})
}

func (c *Collection) replace(at int, t *Type, v Value) error {
	if same := v.Collection(); same != nil && same == c.At(at).Collection() {
		return nil
	}
	v, err := t.Coerce(v)
	if err != nil {
		return err
	}
	return c.edit(func() {
		c.At(at).detach()
		v.attach(c.record, c.property)
		*c.items.at(at) = v
	})
}

// overwrite takes the content of a free collection of the same type. An inner collection stays
// if its key does, unless a List has changed its length, which may have moved it.
func (c *Collection) overwrite(with *Collection) {
	for i, item := range c.items.all {
		at, found := i, c.Len() == with.Len()
		if c.kind == KindMap {
			at, found = with.Find(*c.keys.at(i))
		}
		if inner := item.Collection(); inner != nil && found {
			inner.overwrite(with.At(at).Collection())
			*with.items.at(at) = item
		} else {
			item.detach()
		}
	}
	c.keys, c.items = with.keys, with.items
	for _, item := range c.items.all {
		if inner := item.Collection(); inner != nil && inner.state != stored {
			item.attach(c.record, c.property)
		}
	}
}

func (c *Collection) edit(change func()) error {
	switch c.state {
	case removed:
		return errRemoved
	case frozen:
		return errFrozen
	case free:
		change()
		return nil
	}
	r := c.record
	p := r.layout.Properties[c.property]
	if err := r.owner.CheckWrite(p); err != nil {
		return err
	}
	r.owner.BeforeChange(p)
	change()
	r.written.Add(p.Index)
	r.owner.AfterChange(p)
	return nil
}

func (v Value) attach(r *Record, property int) {
	if c := v.Collection(); c != nil && r != nil {
		c.state, c.record, c.property = stored, r, property
		for _, item := range c.items.all {
			item.attach(r, property)
		}
	}
}

// Freeze makes a collection that belongs to no record read-only, all the way down, and returns it.
func (v Value) Freeze() Value {
	if c := v.Collection(); c != nil && c.state == free {
		c.state = frozen
		for _, item := range c.items.all {
			item.Freeze()
		}
	}
	return v
}

func (v Value) detach() {
	if c := v.Collection(); c != nil && c.state == stored {
		c.state, c.record = removed, nil
		for _, item := range c.items.all {
			item.detach()
		}
	}
}

// compareKeys puts numbers before strings, and everything else, which no Map admits, last.
func compareKeys(a, b Value) int {
	if a.kind == KindString && b.kind == KindString {
		return strings.Compare(a.Text(), b.Text())
	}
	rank := func(v Value) Kind {
		switch {
		case v.isNumber():
			return 0
		case v.kind == KindString:
			return 1
		default:
			return 2 + v.kind
		}
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.x, b.x), strings.Compare(a.Text(), b.Text()))
}
