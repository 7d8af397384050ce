package bind

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

// Go compiles a generic function again for each type that it is used with, and every player downloads those copies.
// So the generic functions here only check the types, and leave the work to plain ones.

// Part is one thing that a Struct reads into its S.
type Part[S any] struct{ *part }

type part struct {
	slot Slot
	role partRole
	// read is given a pointer to the struct as into.
	read func(c Call, into any, key, value lua.LValue) error
}

type partRole uint8

const (
	namedPart partRole = iota
	itemsPart
	othersPart
	placePart
)

// Field is a named field that may be left out. It then keeps its zero value, or takes that of the type's Or.
func Field[S, T any](name string, t Type[T], doc string, at func(*S) *T) Part[S] {
	return Part[S]{optionalField(name, &t.Slot, doc, storeAt(t.Read, at))}
}

// Required is a named field that must be there.
func Required[S, T any](name string, t Type[T], doc string, at func(*S) *T) Part[S] {
	return Part[S]{requiredField(name, &t.Slot, doc, storeAt(t.Read, at))}
}

// store reads a value, and puts it in its field of the struct that into points to.
type store func(c Call, into any, value lua.LValue) error

func storeAt[S, T any](read func(Call, lua.LValue) (T, error), at func(*S) *T) store {
	return func(c Call, into any, value lua.LValue) (err error) {
		*at(into.(*S)), err = read(c, value)
		return err
	}
}

func optionalField(name string, slot *Slot, doc string, put store) *part {
	if slot.MayBeNil {
		return requiredField(name, slot, doc, put)
	}
	slot.MayBeNil = true
	return requiredField(name, slot, doc, func(c Call, into any, value lua.LValue) error {
		if value == lua.LNil {
			return nil
		}
		return put(c, into, value)
	})
}

func requiredField(name string, slot *Slot, doc string, put store) *part {
	p := &part{slot: *slot, role: namedPart}
	p.slot.Name, p.slot.Doc = name, doc
	p.read = func(c Call, into any, _, value lua.LValue) error {
		if value == lua.LNil && !p.slot.MayBeNil {
			return c.locate(fmt.Errorf("the field %s is missing", name))
		}
		c = c.in(name)
		if err := put(c, into, value); err != nil {
			return c.locate(err)
		}
		return nil
	}
	return p
}

// Items takes the entries that have no name, as in Type.Enum{ "Red", "Blue" }.
func Items[S, T any](t Type[T], doc string, at func(*S) *[]T) Part[S] {
	t.Name, t.Doc = "[integer]", doc
	return Part[S]{&part{t.Slot, itemsPart, func(c Call, into any, key, value lua.LValue) (err error) {
		items := at(into.(*S))
		*items, err = appendItem(c, *items, t, key, value)
		return err
	}}}
}

// Others takes the named entries that no Field does, as a placed actor's values are. Check them with Machine.CheckValues.
func Others[S any](doc string, at func(*S) *engine.Values) Part[S] {
	return Part[S]{&part{Slot{Name: "[string]", Type: "any", Doc: doc}, othersPart, func(c Call, into any, key, value lua.LValue) (err error) {
		values := at(into.(*S))
		if *values == nil {
			*values = engine.Values{}
		}
		(*values)[key.String()], err = readAt(c, key.String(), Any, value)
		return err
	}}}
}

// At remembers where the table was written.
func At[S any](at func(*S) *Place) Part[S] {
	return Part[S]{&part{role: placePart, read: func(c Call, into any, _, _ lua.LValue) error {
		*at(into.(*S)) = c.Place()
		return nil
	}}}
}

// Struct is a table of named fields, which the stubs call name. A field that it does not know is an
// error, with a suggestion; every error has the line of its field.
func Struct[S any](name string, parts ...Part[S]) Type[S] {
	r := newStructReader(name)
	for _, p := range parts {
		r.add(p.part)
	}
	return Type[S]{Slot: r.slot, Read: func(c Call, value lua.LValue) (s S, err error) {
		err = r.read(c, &s, value)
		return s, err
	}}
}

// Overrides returns what reads a table of those parts over an S, in which a field that is left out stays as it is.
func Overrides[S any](parts ...Part[S]) func(c Call, into *S, value lua.LValue) error {
	r := newStructReader("")
	r.skipsMissing = true
	for _, p := range parts {
		r.add(p.part)
	}
	return func(c Call, into *S, value lua.LValue) error { return r.read(c, into, value) }
}

type structReader struct {
	slot         Slot
	skipsMissing bool
	// listed holds the named fields and the place, in the order in which they are read.
	listed        []*part
	names         []string
	items, others *part
}

func newStructReader(name string) *structReader {
	return &structReader{slot: Slot{Type: name, Tables: []*Table{{Name: name}}}}
}

func (r *structReader) add(p *part) {
	switch p.role {
	case placePart:
		r.listed = append(r.listed, p)
		return
	case namedPart:
		r.listed = append(r.listed, p)
		r.names = append(r.names, p.slot.Name)
	case itemsPart:
		r.items = p
	case othersPart:
		r.others = p
	}
	doc := r.slot.Tables[0]
	doc.Fields = append(doc.Fields, p.slot)
	r.slot.Tables = append(r.slot.Tables, p.slot.Tables...)
}

func (r *structReader) read(c Call, into any, value lua.LValue) error {
	table, ok := c.AsTable(value)
	if !ok {
		return Expected("a table", value)
	}
	for key, entry := range machine.Pairs(table) {
		if err := r.readUnlisted(c, into, key, entry); err != nil {
			return err
		}
	}
	for _, p := range r.listed {
		given := table.RawGetString(p.slot.Name)
		if r.skipsMissing && given == lua.LNil {
			continue
		}
		if err := p.read(c, into, nil, given); err != nil {
			return err
		}
	}
	return nil
}

func (r *structReader) readUnlisted(c Call, into any, key, value lua.LValue) error {
	switch name, isName := key.(lua.LString); {
	case !isName && r.items != nil:
		return r.items.read(c, into, key, value)
	case !isName:
		return c.locate(errNameless(value))
	case slices.Contains(r.names, string(name)):
		return nil
	case r.others != nil:
		return r.others.read(c, into, key, value)
	}
	return c.errUnknownField(key.String(), r.names)
}

func (c Call) errUnknownField(name string, known []string) error {
	hint := suggest.Hint(name, known)
	if hint == "" {
		hint = "; it has " + strings.Join(known, ", ")
	}
	owner := "this table"
	if c.reading == nil && c.entry != nil {
		owner = c.entry.title()
	}
	return c.Place().In(name).Errorf("%s has no field %.60q%s", owner, name, hint)
}
