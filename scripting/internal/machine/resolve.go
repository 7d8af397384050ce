package machine

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/program"
)

// ErrPrivate is wrapped by the error for a server/ module on a client.
var ErrPrivate = errors.New("exists on the server alone")

// IsSkipped reports whether this machine is a client and the module is one that it is never sent.
func (m *Machine) IsSkipped(module string) bool {
	return m.Engine.NetMode() == engine.Client && m.program.Files().IsPrivateModule(module)
}

// ToClass returns the class that value is, or that the module of that name returns. Base may be nil.
func (m *Machine) ToClass(value lua.LValue, base *engine.Class) (*engine.Class, error) {
	if name, isName := value.(lua.LString); isName {
		return m.ClassNamed(string(name), base)
	}
	c := heldBy[class](value)
	switch {
	case c == nil && value == lua.LTrue:
		return nil, errors.New("expected a class, got true; that is what require gives for a module that forgets its return")
	case c == nil:
		return nil, fmt.Errorf("expected a class or the name of a module, got %s", Describe(value))
	case c.removed:
		return nil, fmt.Errorf("the class %s was removed by a reload", c.Name())
	case base != nil:
		return c.Class, c.Require(base)
	}
	return c.Class, nil
}

// ClassNamed returns the class that a module returns. Base may be nil.
func (m *Machine) ClassNamed(name string, base *engine.Class) (*engine.Class, error) {
	loaded, err := m.requireModule(name)
	if err != nil {
		if m.natives[name] != nil {
			return nil, fmt.Errorf("there is no module %q; for the built-in class write %[1]s without quotes", name)
		}
		return nil, err
	}
	switch {
	case heldBy[class](loaded.value) != nil:
		return m.ToClass(loaded.value, base)
	case loaded.value == lua.LTrue && len(loaded.classes) > 0:
		return nil, fmt.Errorf("module %q returns nothing; end %s with \"return %s\"", name, loaded.path, loaded.classes[len(loaded.classes)-1].Name())
	case loaded.value == lua.LTrue:
		return nil, fmt.Errorf("module %q returns nothing, and a class was expected", name)
	}
	return nil, fmt.Errorf("module %q returns %s, and a class was expected", name, Describe(loaded.value))
}

// ClassByID returns the class that engine.Class.ID names, and loads its module if need be.
func (m *Machine) ClassByID(id string) (*engine.Class, error) {
	if native := m.natives[id]; native != nil {
		return native, nil
	}
	colon := strings.LastIndexByte(id, ':')
	if colon < 0 {
		return nil, fmt.Errorf("this program has no built-in class %.100q", id)
	}
	name, className := id[:colon], id[colon+1:]
	load := m.requireModule
	if m.program.Files().Has(name) {
		load = m.load
	}
	loaded, err := load(name)
	if err != nil {
		return nil, err
	}
	if c := loaded.class(className); c != nil {
		return c.Class, nil
	}
	return nil, fmt.Errorf("module %q declares no class %.100q", name, className)
}

// ToValues converts a table of properties and settings by name.
func (m *Machine) ToValues(value lua.LValue) (engine.Values, error) {
	table, ok := m.AsTable(value)
	if !ok {
		return nil, fmt.Errorf("expected a table of values by name, as in { Location = Vector(1, 0, 0) }, got %s", Describe(value))
	}
	values := engine.Values{}
	for key, item := range Pairs(table) {
		name, isName := key.(lua.LString)
		if !isName {
			return nil, fmt.Errorf("each value needs a name, as in Name = value, and %s has none", Describe(item))
		}
		var err error
		if values[string(name)], err = m.ToGo(item); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return values, nil
}

// ReadTableSettings converts anew those of values that are TableSettings of the class. Table is what values was made from.
func (m *Machine) ReadTableSettings(L *lua.LState, of *engine.Class, table lua.LValue, values engine.Values) error {
	given, isTable := table.(*lua.LTable)
	for level := of; level != nil && isTable; level = level.Parent() {
		base := m.api.Bases[level]
		if base == nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(base.TableSettings)) {
			if values[name] == nil || of.Layout().Property(name) != nil {
				continue
			}
			read, err := base.TableSettings[name](L, given.RawGetString(name))
			if err != nil {
				return err
			}
			values[name] = read
		}
	}
	return nil
}

// ResolveValues replaces the module names among values that are given for class-valued settings with
// their classes. On a client it drops those that name a server/ module.
func (m *Machine) ResolveValues(of *engine.Class, values engine.Values) error {
	var named []string
	for name, value := range values {
		if _, isText := value.(string); isText {
			if setting, _ := of.Setting(name); setting.Base != nil {
				named = append(named, name)
			}
		}
	}
	slices.Sort(named)
	for _, name := range named {
		setting, _ := of.Setting(name)
		class, err := m.ClassNamed(values[name].(string), setting.Base)
		switch {
		case errors.Is(err, ErrPrivate):
			delete(values, name)
		case err != nil:
			return err
		default:
			values[name] = class
		}
	}
	return nil
}

// CheckValues resolves values and checks them for an instance of the class. An error has the line of
// the value in the table at place.
func (m *Machine) CheckValues(of *engine.Class, values engine.Values, place program.Place) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		one := engine.Values{name: values[name]}
		err := m.ResolveValues(of, one)
		if err == nil {
			err = of.CheckValues(one)
		}
		if err != nil {
			return place.In(name).Wrap(err)
		}
		delete(values, name)
		maps.Copy(values, one)
	}
	return nil
}

// ErrReceiver is the error for a method that was called on the wrong thing, mostly through a dot for a colon.
func ErrReceiver(owner, method string, got lua.LValue) error {
	return fmt.Errorf("%s is a method of %s, and was called on %s; call it with a colon, as in :%[1]s(...)", method, owner, Describe(got))
}
