package schema

import (
	"fmt"
	"slices"
	"strings"
)

// Loss is one live value that did not fit its edited type.
type Loss struct {
	Property *Property
	// Path leads from the property to the value, as in `[3].Rarity`. It is empty for the property's whole value.
	Path string
	// Now is what took the value's place: a default, or the nearest number in range.
	// It is the zero Value for an element that was taken out of a List or a Map.
	Was, Now Value
}

// String says what became of the value, as in `Bag[3].Rarity was "Epic" and is now "Common"`.
func (l Loss) String() string {
	if l.Now.kind == KindNil {
		return fmt.Sprintf("%s%s was %s and is removed", l.Property.Name, l.Path, preview(l.Was))
	}
	return fmt.Sprintf("%s%s was %s and is now %s", l.Property.Name, l.Path, preview(l.Was), preview(l.Now))
}

// preview shows a collection's first few entries, as in `{ Count = 2, Id = "axe" }`, and any other value as it is.
func preview(v Value) string {
	const maxEntries = 3
	c := v.Collection()
	if c == nil {
		return v.String()
	}
	if c.Len() == 0 {
		return "{}"
	}
	var entries []string
	for i := range min(c.Len(), maxEntries) {
		item := c.At(i)
		switch c.kind {
		case KindStruct:
			entries = append(entries, c.KeyAt(i).Text()+" = "+item.String())
		case KindMap:
			entries = append(entries, "["+c.KeyAt(i).String()+"] = "+item.String())
		default:
			entries = append(entries, item.String())
		}
	}
	if c.Len() > maxEntries {
		entries = append(entries, "...")
	}
	return "{ " + strings.Join(entries, ", ") + " }"
}

// Migrate is MigrateReporting, and returns only the properties that lost something.
func (r *Record) Migrate(to *Layout) (reset []*Property) {
	r.MigrateReporting(to, func(loss Loss) { reset = append(reset, loss.Property) })
	return slices.Compact(reset)
}

// MigrateReporting moves the values into an edited layout without telling the owner. A property that was
// never written follows its new default. Lost is told of each value that does not fit its new type.
// The collection around such a value is kept, and is still the one that scripts hold.
func (r *Record) MigrateReporting(to *Layout, lost func(Loss)) {
	old := *r
	*r = Record{layout: to, owner: old.owner, numbers: slices.Clone(to.numbers), pointers: slices.Clone(to.pointers)}
	carried := make([]Value, len(to.Properties))
	var taken Mask
	for _, p := range to.Properties {
		from := old.layout.Predecessor(p, to)
		if from == nil {
			continue
		}
		live := old.Get(from)
		if !old.written.Has(from.Index) && (live.Collection() == nil || !live.Equal(p.initial)) {
			continue
		}
		if taken.Has(from.Index) { // by its old name and through RenamedFrom, two properties can follow one
			live = live.Clone()
		}
		taken.Add(from.Index)
		carried[p.Index] = live
	}
	old.Release()
	for i, live := range carried {
		if live.kind == KindNil {
			continue
		}
		p := to.Properties[i]
		f := refitter{property: p, lost: lost}
		v, fits := f.refit(live, p.Type)
		if !fits {
			f.lose(live, p.initial)
			continue
		}
		r.store(p, v)
		if old.written.Has(old.layout.Predecessor(p, to).Index) {
			r.written.Add(i)
		}
	}
	if old.row != nil {
		r.SetRow(old.row)
	}
}

// refitter makes the live value of one property fit an edited type.
type refitter struct {
	property *Property
	lost     func(Loss)
	// path has a step for each collection around the value at hand.
	path []pathStep
}

type pathStep struct {
	key     Value
	isField bool
}

func (f *refitter) lose(was, now Value) {
	path := ""
	for _, step := range f.path {
		if step.isField {
			path += "." + step.key.Text()
		} else {
			path += "[" + step.key.String() + "]"
		}
	}
	f.lost(Loss{Property: f.property, Path: path, Was: was, Now: now})
}

// refit changes a collection in place. If nothing of the value fits, the caller replaces it and reports the loss.
func (f *refitter) refit(v Value, t *Type) (fitted Value, fits bool) {
	c := v.Collection()
	switch {
	case c == nil:
		fitted, err := t.Coerce(v)
		if err == nil && !fitted.Equal(v) {
			f.lose(v, fitted) // it was clamped
		}
		return fitted, err == nil
	case c.kind != t.Kind:
		return Value{}, false
	case c.kind == KindStruct:
		f.refitFields(c, t)
	default:
		f.refitElements(c, t)
	}
	c.typ = t
	return v, true
}

// refitFields gives a field that is new, or that does not fit, its default.
func (f *refitter) refitFields(c *Collection, t *Type) {
	items := make([]Value, len(t.Fields))
	for i, field := range t.Fields {
		at, existed := c.typ.field(field.Name)
		if !existed {
			items[i] = field.Type.New()
			continue
		}
		f.path = append(f.path, pathStep{key: String(field.Name), isField: true})
		v, fits := f.refit(c.At(at), field.Type)
		if !fits {
			v = field.Type.New()
			f.lose(c.At(at), v)
		}
		items[i] = v
		f.path = f.path[:len(f.path)-1]
	}
	c.items = sequenceOf(items)
}

// refitElements takes out the elements that do not fit, and those past the MaxLength.
func (f *refitter) refitElements(c *Collection, t *Type) {
	var keys, items []Value
	for i, item := range c.items.all {
		key := c.KeyAt(i)
		f.path = append(f.path, pathStep{key: key})
		v, fits := item, len(items) < t.Limit()
		if fits && c.kind == KindMap {
			_, err := t.Key.Check(key)
			fits = err == nil
		}
		if fits {
			v, fits = f.refit(item, t.Of)
		}
		if fits {
			keys = append(keys, key)
			items = append(items, v)
		} else {
			f.lose(item, Value{})
		}
		f.path = f.path[:len(f.path)-1]
	}
	c.items = sequenceOf(items)
	if c.kind == KindMap {
		c.keys = sequenceOf(keys)
	}
}
