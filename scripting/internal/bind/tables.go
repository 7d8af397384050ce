package bind

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

// readAt reads the entry of a table under key, and gives an error that entry's line.
func readAt[T any](c Call, key any, t Type[T], value lua.LValue) (T, error) {
	c = c.in(key)
	read, err := t.Read(c, value)
	if err != nil {
		err = c.locate(err)
	}
	return read, err
}

func containerOf[T any](item Type[T], format string) Slot {
	name := item.Type
	if strings.ContainsAny(name, "| ") && strings.HasPrefix(format, "%s") {
		name = "(" + name + ")"
	}
	return Slot{Type: fmt.Sprintf(format, name), Tables: item.Tables, Asset: item.Asset}
}

// List is a table with the keys 1 to n.
func List[T any](item Type[T]) Type[[]T] {
	return Type[[]T]{
		Slot: containerOf(item, "%s[]"),
		Read: func(c Call, value lua.LValue) (items []T, err error) {
			table, ok := c.AsTable(value)
			if !ok {
				return nil, Expected("a list, in { }", value)
			}
			for key, entry := range machine.Pairs(table) {
				if key.Type() != lua.LTNumber {
					return nil, fmt.Errorf("expected a list, but it has the key %s", machine.Describe(key))
				}
				if items, err = appendItem(c, items, item, key, entry); err != nil {
					return nil, err
				}
			}
			return items, nil
		},
		Push: func(c Call, items []T) lua.LValue {
			lua51.Charge(c.L, len(items))
			table := c.L.CreateTable(len(items), 0)
			for i, value := range items {
				table.RawSetInt(i+1, item.Push(c, value))
			}
			return table
		},
	}
}

func appendItem[T any](c Call, items []T, t Type[T], key, value lua.LValue) ([]T, error) {
	position := len(items) + 1
	if key != lua.LNumber(position) {
		return nil, c.in(position).locate(fmt.Errorf("entry %d is nil; is a name misspelt?", position))
	}
	item, err := readAt(c, position, t, value)
	return append(items, item), err
}

// Pair is one entry of a table with named keys.
type Pair[T any] struct {
	Name  string
	Value T
}

// Pairs is a table with any names as keys, in the order in which they were written.
func Pairs[T any](item Type[T]) Type[[]Pair[T]] {
	return Type[[]Pair[T]]{
		Slot: containerOf(item, "table<string, %s>"),
		Read: func(c Call, value lua.LValue) (pairs []Pair[T], err error) {
			table, ok := c.AsTable(value)
			if !ok {
				return nil, Expected("a table, as in { Name = value }", value)
			}
			for key, entry := range machine.Pairs(table) {
				name, isName := key.(lua.LString)
				if !isName {
					return nil, errNameless(entry)
				}
				read, err := readAt(c, string(name), item, entry)
				if err != nil {
					return nil, err
				}
				pairs = append(pairs, Pair[T]{string(name), read})
			}
			return pairs, nil
		},
	}
}

func errNameless(entry lua.LValue) error {
	return fmt.Errorf("each entry needs a name, as in Name = value, and %s has none", machine.Describe(entry))
}

// Dict is Pairs as a map, which is never nil.
func Dict[T any](item Type[T]) Type[map[string]T] {
	t := Convert(Pairs(item), func(_ Call, pairs []Pair[T]) (map[string]T, error) {
		entries := make(map[string]T, len(pairs))
		for _, pair := range pairs {
			entries[pair.Name] = pair.Value
		}
		return entries, nil
	})
	t.Push = func(c Call, entries map[string]T) lua.LValue {
		converted := make(map[string]any, len(entries))
		for name, value := range entries {
			converted[name] = item.Push(c, value)
		}
		return c.ToLua(converted)
	}
	return t
}

// Part is one thing that a Struct reads into its S.
type Part[S any] struct {
	slot Slot
	role partRole
	read func(c Call, into *S, key, value lua.LValue) error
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
	if !t.MayBeNil {
		t = t.Optional()
	}
	return Required(name, t, doc, at)
}

// Required is a named field that must be there.
func Required[S, T any](name string, t Type[T], doc string, at func(*S) *T) Part[S] {
	t.Name, t.Doc = name, doc
	return Part[S]{t.Slot, namedPart, func(c Call, into *S, _, value lua.LValue) (err error) {
		if value == lua.LNil && !t.MayBeNil {
			return c.locate(fmt.Errorf("the field %s is missing", name))
		}
		*at(into), err = readAt(c, name, t, value)
		return err
	}}
}

// Items takes the entries that have no name, as in Type.Enum{ "Red", "Blue" }.
func Items[S, T any](t Type[T], doc string, at func(*S) *[]T) Part[S] {
	t.Name, t.Doc = "[integer]", doc
	return Part[S]{t.Slot, itemsPart, func(c Call, into *S, key, value lua.LValue) (err error) {
		*at(into), err = appendItem(c, *at(into), t, key, value)
		return err
	}}
}

// Others takes the named entries that no Field does, as a placed actor's values are. Check them with Machine.CheckValues.
func Others[S any](doc string, at func(*S) *engine.Values) Part[S] {
	return Part[S]{Slot{Name: "[string]", Type: "any", Doc: doc}, othersPart, func(c Call, into *S, key, value lua.LValue) (err error) {
		if *at(into) == nil {
			*at(into) = engine.Values{}
		}
		(*at(into))[key.String()], err = readAt(c, key.String(), Any, value)
		return err
	}}
}

// At remembers where the table was written.
func At[S any](at func(*S) *Place) Part[S] {
	return Part[S]{role: placePart, read: func(c Call, into *S, _, _ lua.LValue) error {
		*at(into) = c.Place()
		return nil
	}}
}

// Struct is a table of named fields, which the stubs call name. A field that it does not know is an
// error, with a suggestion; every error has the line of its field.
func Struct[S any](name string, parts ...Part[S]) Type[S] {
	slot, fill := structReader(name, parts)
	return Type[S]{Slot: slot, Read: func(c Call, value lua.LValue) (s S, err error) {
		err = fill(c, &s, value, false)
		return s, err
	}}
}

// Overrides returns what reads a table of those parts over an S, in which a field that is left out stays as it is.
func Overrides[S any](parts ...Part[S]) func(c Call, into *S, value lua.LValue) error {
	_, fill := structReader("", parts)
	return func(c Call, into *S, value lua.LValue) error { return fill(c, into, value, true) }
}

func structReader[S any](name string, parts []Part[S]) (Slot, func(c Call, into *S, value lua.LValue, onlyGiven bool) error) {
	doc, names := &Table{Name: name}, []string(nil)
	t := Slot{Type: name, Tables: []*Table{doc}}
	var byRole [placePart + 1]*Part[S]
	for i, part := range parts {
		if byRole[part.role] = &parts[i]; part.role != placePart {
			doc.Fields, t.Tables = append(doc.Fields, part.slot), append(t.Tables, part.slot.Tables...)
		}
		if part.role == namedPart {
			names = append(names, part.slot.Name)
		}
	}
	readUnlisted := func(c Call, into *S, key, value lua.LValue) error {
		switch name, isName := key.(lua.LString); {
		case !isName && byRole[itemsPart] != nil:
			return byRole[itemsPart].read(c, into, key, value)
		case !isName:
			return c.locate(errNameless(value))
		case slices.Contains(names, string(name)):
			return nil
		case byRole[othersPart] != nil:
			return byRole[othersPart].read(c, into, key, value)
		}
		return c.errUnknownField(key.String(), names)
	}
	return t, func(c Call, into *S, value lua.LValue, onlyGiven bool) error {
		table, ok := c.AsTable(value)
		if !ok {
			return Expected("a table", value)
		}
		for key, entry := range machine.Pairs(table) {
			if err := readUnlisted(c, into, key, entry); err != nil {
				return err
			}
		}
		for _, part := range parts {
			given := table.RawGetString(part.slot.Name)
			if part.role != namedPart && part.role != placePart || onlyGiven && given == lua.LNil {
				continue
			}
			if err := part.read(c, into, nil, given); err != nil {
				return err
			}
		}
		return nil
	}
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
