package bind

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/machine"
	"github.com/gamehost/gamehost/scripting/internal/program"
)

// Place is where something was written. Its Errorf and Wrap make errors that start with "file:line".
type Place = program.Place

// Call is one call of a binding.
type Call struct {
	*machine.Machine
	L *lua.LState

	entry *Entry
	// reading is where in a table the value that is being read lies.
	reading *step
	// index is the stack index of the argument that is being read.
	index int
}

// step is one key on the way into a table. The first may have a place in place of a key.
type step struct {
	outer *step
	key   any
	place *Place
}

func (c Call) in(key any) Call {
	c.reading = &step{outer: c.reading, key: key}
	return c
}

// Place returns where the script made the call or, while a table is read, where it wrote the entry.
func (c Call) Place() Place {
	place, keys := c.path()
	return place.In(keys...)
}

func (c Call) path() (start Place, keys []any) {
	s := c.reading
	for ; s != nil && s.place == nil; s = s.outer {
		keys = append(keys, s.key)
	}
	if slices.Reverse(keys); s != nil {
		return *s.place, keys
	}
	return c.Where(c.L), keys
}

// Check raises err, if it is not nil, in the script.
func (c Call) Check(err error) {
	if err != nil {
		lua51.Throw(c.L, err)
	}
}

// World returns the current world. It is an error at a module's top level, and when there is none.
func (c Call) World() (*engine.World, error) {
	if err := c.CheckInPlay(); err != nil {
		return nil, err
	}
	if w := c.Engine.World(); w != nil {
		return w, nil
	}
	return nil, errors.New("there is no world at this moment")
}

// locate gives an error in a table the line and the name of its entry, unless it has a place already.
func (c Call) locate(err error) error {
	if placed, ok := errors.AsType[*lua51.Error](err); ok && placed.File != "" {
		return err
	}
	var name strings.Builder
	start, keys := c.path()
	for _, key := range keys {
		if position, isPosition := key.(int); isPosition {
			fmt.Fprintf(&name, "[%d]", position)
		} else {
			fmt.Fprintf(&name, ".%s", key)
		}
	}
	if name.Len() == 0 {
		return start.Wrap(err)
	}
	return start.In(keys...).Errorf("%s: %s", strings.TrimPrefix(name.String(), "."), err)
}

// Read converts a value outside any call: what a module returned, for instance. Errors are given place.
func Read[T any](m *machine.Machine, t Type[T], value lua.LValue, place Place) (T, error) {
	read, err := t.Read(Call{Machine: m, L: m.VM.State(), reading: &step{place: &place}}, value)
	return read, place.Wrap(err)
}

func newCall(L *lua.LState, entry *Entry) Call {
	return Call{Machine: machine.Of(L), L: L, entry: entry}
}
