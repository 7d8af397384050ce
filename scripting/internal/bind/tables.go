package bind

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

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
