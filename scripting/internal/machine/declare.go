package machine

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/program"
)

// Declaration is what a script passes to Class.
type Declaration struct {
	Spec         engine.ClassSpec
	ServerScript string
	Place        program.Place
}

// DeclareClass makes a class of the module that is loading, or redefines the one that it declared before a reload.
func (m *Machine) DeclareClass(d Declaration) (*engine.Class, error) {
	author, spec := m.modules.current(), d.Spec
	switch {
	case author == nil:
		return nil, errors.New("a class can be declared only while its module loads, not later in a function")
	case !IsIdentifier(spec.Name):
		return nil, fmt.Errorf("%.60q cannot name a class: use letters, digits and _", spec.Name)
	case author.class(spec.Name) != nil:
		return nil, fmt.Errorf("this module declares two classes named %s", spec.Name)
	}
	spec.Module = author.name
	absent := dropSkippedComponents(&spec)
	if err := m.checkClassValues(spec, d.Place); err != nil {
		return nil, err
	}
	c, err := m.define(m.redeclared(author, spec), definition{module: author, spec: spec, place: d.Place, own: map[string]lua.LValue{}, absent: absent})
	if err != nil {
		return nil, err
	}
	if err := m.checkPrivacy(c); err != nil {
		return nil, err
	}
	author.classes = append(author.classes, c)
	if d.ServerScript != "" && m.Engine.NetMode() != engine.Client {
		m.change.serverScripts = append(m.change.serverScripts, serverScript{c, d.ServerScript, d.Place.In("ServerScript")})
	}
	return c.Class, nil
}

// IsIdentifier reports whether name could follow a dot in Lua.
func IsIdentifier(name string) bool {
	return name != "" && (name[0] < '0' || name[0] > '9') && !strings.ContainsFunc(name, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	})
}

func dropSkippedComponents(spec *engine.ClassSpec) (absent []string) {
	spec.Components = slices.DeleteFunc(spec.Components, func(component engine.ComponentSpec) bool {
		if component.Class == nil {
			absent = append(absent, component.Name)
		}
		return component.Class == nil
	})
	for i := range spec.Components {
		if slices.Contains(absent, spec.Components[i].AttachTo) {
			spec.Components[i].AttachTo = ""
		}
	}
	return absent
}

var classSections = []string{"Properties", "RPCs", "Events", "Components", "ServerScript"}

// checkClassValues finds what the engine would refuse too, but knows the line.
func (m *Machine) checkClassValues(spec engine.ClassSpec, place program.Place) error {
	parent := spec.Parent
	for _, name := range slices.Sorted(maps.Keys(spec.Values)) {
		if _, isSetting := parent.Setting(name); isSetting || parent.Layout().Property(name) != nil {
			continue
		}
		hint := suggest.Hint(name, slices.Concat(parent.Layout().PropertyNames(), parent.SettingNames(), classSections))
		if _, isFunction := spec.Values[name].(Function); isFunction {
			hint = fmt.Sprintf("; write a method after the class, as function %s:%s()", spec.Name, name)
		} else if hint == "" {
			hint = "; declare a new property under Properties"
		}
		return place.In(name).Errorf("class %s: %q is neither a setting nor an inherited property%s", spec.Name, name, hint)
	}
	return m.CheckValues(parent, spec.Values, place)
}

// define gives c, or a new class if c is nil, a definition.
func (m *Machine) define(c *class, d definition) (*class, error) {
	d.inherited = d.spec.Parent.Layout()
	if c == nil {
		made, err := engine.NewClass(d.spec)
		if err != nil {
			return nil, err
		}
		c = m.classOf(made)
		m.change.onUndo(func() { delete(m.classes, made) })
	} else {
		undo, err := c.Redefine(d.spec)
		if err != nil {
			return nil, err
		}
		m.change.onUndo(undo)
	}
	old := c.definition
	m.change.onUndo(func() { c.setDefinition(old) })
	c.setDefinition(d)
	m.change.touch(c)
	return c, nil
}

func (c *class) setDefinition(d definition) {
	subclasses := c.m.modules.subclasses
	if from, to := c.spec.Parent, d.spec.Parent; from != to {
		subclasses[from] = slices.DeleteFunc(subclasses[from], func(other *class) bool { return other == c })
		if len(subclasses[from]) == 0 {
			delete(subclasses, from)
		}
		if to != nil {
			subclasses[to] = append(subclasses[to], c)
		}
	}
	c.definition = d
}

func (m *Machine) isPrivate(c *class) bool {
	return c.module != nil && m.program.Files().IsPrivate(c.module.path)
}

func (m *Machine) checkPrivacy(c *class) error {
	if m.isPrivate(c) && c.Settings().Replicates {
		return fmt.Errorf("class %s replicates, so clients need its file, and nothing under server/ is sent to them; "+
			"move it out, and keep its private methods in a ServerScript", c.Name())
	}
	if m.isPrivate(c) && c.SettingValue("Predicted") == true {
		return fmt.Errorf("class %s is Predicted, so clients need its file, and nothing under server/ is sent to them; "+
			"move it out, and keep its private methods in a ServerScript", c.Name())
	}
	if !m.isPrivate(c) && m.isPrivate(c.parent()) {
		return fmt.Errorf("class %s is sent to clients, but its parent %s is under server/ and is not; move one of them", c.Name(), c.Parent().Name())
	}
	return nil
}

// serverScript is a class's ServerScript that has yet to load.
type serverScript struct {
	class *class
	name  string
	place program.Place
}

// loadServerScript runs the module, which either requires the class and adds to it or returns a table of methods.
func (m *Machine) loadServerScript(script serverScript) error {
	c := script.class
	loaded, err := m.requireModule(script.name)
	if err != nil {
		return script.place.Wrap(err)
	}
	if !m.program.Files().IsPrivate(loaded.path) {
		return script.place.Errorf("the ServerScript %q is not in a folder named server, so it would be sent to every client", script.name)
	}
	loaded.isServerScript = true
	m.depend(c.module, loaded.path)
	if methods, isTable := loaded.value.(*lua.LTable); isTable {
		for key, value := range Pairs(methods) {
			if err := c.checkAssignment(key.String(), value); err != nil {
				return program.PlaceAt(m.program, loaded.path, 0).Wrap(err)
			}
			c.set(key.String(), value)
		}
	}
	return nil
}

// warnIfSharedIsReplaced catches a server's file that defines a method which the class's shared file has too.
// Nothing is lost if the shared one is empty, or if the new one holds it in a local, to call it.
func (c *class) warnIfSharedIsReplaced(name string, old, value lua.LValue) {
	shared, _ := old.(*lua.LFunction)
	private, _ := value.(*lua.LFunction)
	if shared == nil || private == nil || shared.IsG || private.IsG {
		return
	}
	m := c.m
	if files := m.program.Files(); files.IsPrivate(shared.Proto.SourceName) || !files.IsPrivate(private.Proto.SourceName) {
		return
	}
	isEmpty := len(shared.Proto.Code) == 1 // the return at its end
	isKept := slices.ContainsFunc(private.Upvalues, func(local *lua.Upvalue) bool { return local.Value() == old })
	if isEmpty || isKept {
		return
	}
	warning := program.PlaceAt(m.program, private.Proto.SourceName, private.Proto.LineDefined).Errorf(
		"%s:%s replaces the method at %s, which the server will no longer run; to run both, "+
			"write `local shared = %[1]s.%[2]s` above this one and call shared(self)", c.Name(), name, placeOf(shared.Proto))
	m.change.warnings = append(m.change.warnings, warning.Error())
}

// checkMethodName looks for a hook that was misspelt, which would otherwise never be called.
// What can only be a mistake is an error, and what is probably one is a warning.
func (c *class) checkMethodName(L *lua.LState, name string) error {
	for _, prefix := range noticePrefixes {
		if len(name) > len(prefix) && strings.EqualFold(name[:len(prefix)], prefix) {
			return c.checkNoticeName(L, name, prefix)
		}
	}
	for level := c.Class; level != nil; level = level.Parent() {
		base := c.m.api.Bases[level]
		if base == nil {
			continue
		}
		for _, hook := range base.Hooks {
			switch {
			case !resembles(name, hook) || c.lookUp(name).role > roleFree:
			case isCapitalised(name) && strings.EqualFold(name, hook) && !c.hasNewerBuiltIn(hook):
				return fmt.Errorf("%s:%s would never be called; did you mean %q?", c.Name(), name, hook)
			default:
				c.m.warn(L, "%s:%s is not a hook, so the engine will not call it; did you mean %q?", c.Name(), name, hook)
			}
		}
	}
	return nil
}

func (c *class) checkNoticeName(L *lua.LState, name, prefix string) error {
	property := name[len(prefix):]
	p := c.Layout().Property(property)
	switch {
	case !strings.HasPrefix(name, prefix):
		return fmt.Errorf("%s:%s would never be called; did you mean %q?", c.Name(), name, prefix+property)
	case p != nil && prefix == "OnRep_" && p.Replicate == schema.NotReplicated:
		c.m.warn(L, "%s:%s is never called, because %s does not replicate; give it Replicate = \"All\", or use OnChanged_%[3]s", c.Name(), name, property)
	case p == nil:
		for _, other := range c.Layout().Properties {
			isNear := strings.EqualFold(property, other.Name) || len(property) > 3 && oneEditApart(property, other.Name)
			if isNear && !c.meansNewerBuiltIn(other.Name) {
				return fmt.Errorf("%s has no property %q, so %s would never be called; did you mean %q?", c.Name(), property, name, prefix+other.Name)
			}
		}
		c.m.warn(L, "%s has no property %q, so %s is never called", c.Name(), property, name)
	}
	return nil
}

// resembles is far stricter than a suggestion: Kick is an honest name, though it is one letter from Tick.
func resembles(name, hook string) bool {
	const shortestWithTypos = 7
	return name != hook && (strings.EqualFold(name, hook) || len(hook) >= shortestWithTypos && oneEditApart(name, hook))
}

// oneEditApart reports whether one letter was added, dropped or replaced, or two were swapped.
func oneEditApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b)) == 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}

func (m *Machine) warn(L *lua.LState, format string, args ...any) {
	m.change.warnings = append(m.change.warnings, m.Where(L).Errorf(format, args...).Error())
}
