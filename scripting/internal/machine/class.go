package machine

import (
	"errors"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/program"
)

// class is one machine's view of a class, whether Go or a script declares it.
type class struct {
	userdata lua.LUserData
	*engine.Class
	m *Machine
	definition
	// addedInPlay names the fields that no module gave the class, which a reload therefore keeps.
	addedInPlay map[string]bool
	// members caches member.
	members map[string]*member
	// recent is nil until a member is used, since a game uses few of the built-in classes.
	recent *recentMembers
}

// definition is what a script has said of a class. A reload replaces it. It is empty for a Go class.
type definition struct {
	module *module
	spec   engine.ClassSpec
	place  program.Place
	// inherited is the parent's layout when the class was defined, to tell when the parent is defined anew.
	inherited *schema.Layout
	// own holds the functions and constants that were assigned to the class.
	own map[string]lua.LValue
	// absent names the components that exist on the server alone.
	absent  []string
	removed bool
}

var classMeta *lua.LTable

func init() {
	classMeta = newMetatable("Class", classIndex, classNewIndex)
	classMeta.RawSetString("__call", NewFunction(classCall))
	classMeta.RawSetString("__tostring", NewFunction(func(L *lua.LState) int {
		return push(L, lua.LString(heldBy[class](L.Get(1)).Name()))
	}))
}

func (m *Machine) classOf(of *engine.Class) *class {
	c := m.classes[of]
	if c == nil {
		c = &class{Class: of, m: m}
		c.userdata.Value, c.userdata.Metatable = c, classMeta
		m.classes[of] = c
	}
	return c
}

// ClassValue returns the Lua value of a class, which may be nil.
func (m *Machine) ClassValue(of *engine.Class) lua.LValue {
	if of == nil {
		return lua.LNil
	}
	return &m.classOf(of).userdata
}

func (c *class) parent() *class {
	if c.Parent() == nil {
		return nil
	}
	return c.m.classOf(c.Parent())
}

// classIndex gives the code of a method without routing it, and the default of a property or a setting.
func classIndex(L *lua.LState) int {
	c, name := heldBy[class](L.Get(1)), L.CheckString(2)
	m, member := c.m, c.member(name)
	switch {
	case name == "Super":
		return push(L, m.ClassValue(c.Parent()))
	case member.role == roleValue, member.role == roleHook:
		return push(L, member.code)
	case member.role == roleEvent:
		return push(L, c.eventOnClass(name, member))
	case member.role == roleProperty:
		return push(L, m.copyOf(member.property.Default()))
	case member.role == roleSetting:
		return push(L, m.ToLua(c.SettingValue(name)))
	case name == "Name":
		return push(L, lua.LString(c.Name()))
	case member.role == roleFree:
		return push(L, lua.LNil)
	case member.role == roleUnknown:
		lua51.Raise(L, "the class %s has no method %q%s", c.Name(), name, suggest.Hint(name, append(c.memberNames(), "Super")))
	}
	return c.raiseNotOnClass(L, name)
}

func (c *class) raiseNotOnClass(L *lua.LState, name string) int {
	lua51.Raise(L, "%s belongs to each %s, not to the class; write self.%[1]s", name, c.Name())
	return 0
}

func classNewIndex(L *lua.LState) int {
	c, name, value := heldBy[class](L.Get(1)), L.CheckString(2), L.Get(3)
	check(L, c.checkAssignment(name, value))
	if c.m.IsPredicting() {
		c.m.RefuseInPrediction(L, "assign "+c.Name()+"."+name)
	}
	if value.Type() == lua.LTFunction && len(c.m.modules.running) > 0 {
		check(L, c.checkMethodName(L, name))
	}
	if role := c.lookUp(name).role; value.Type() != lua.LTFunction && len(c.m.modules.running) > 0 && (role == roleProperty || role == roleSetting) {
		c.m.warn(L, "%s.%s is a constant of the class, and hides the built-in %[2]s; to set that one, give it in the table of Class(...)", c.Name(), name)
	}
	c.set(name, value)
	return 0
}

func (c *class) checkAssignment(name string, value lua.LValue) error {
	_, isSetting := c.Setting(name)
	_, isFunction := value.(*lua.LFunction)
	switch {
	case c.module == nil:
		return fmt.Errorf("%s is built in and cannot be changed; extend it with Class(\"My%[1]s\", %[1]s)", c.Name())
	case name == "Super":
		return errors.New("Super is the class's parent, and cannot be assigned")
	case !isFunction && (isSetting || c.Layout().Property(name) != nil) && !c.isFreeForConstant(name):
		return fmt.Errorf("%s.%s cannot be assigned on the class: give its default in the table of Class(...), or write it on an object", c.Name(), name)
	}
	if declared := c.declaredState(name); declared != nil && (declared.role != roleValue || !isFunction) {
		return fmt.Errorf("%s declares %s already, so it needs another name here", c.Name(), name)
	}
	return nil
}

func (c *class) set(name string, value lua.LValue) {
	m, own, old := c.m, c.own, c.own[name]
	assign(own, name, value)
	if m.change == nil {
		c.changedInPlay(name, old, value)
		return
	}
	c.warnIfSharedIsReplaced(name, old, value)
	m.change.onUndo(func() { assign(own, name, old) })
	m.change.touch(c)
	// A module that adds to another's class and that class are rebuilt together, or what it added would outlast it.
	if author := m.modules.current(); author != nil && author != c.module {
		m.depend(c.module, author.path)
		m.depend(author, c.module.path)
	}
}

func assign(own map[string]lua.LValue, name string, value lua.LValue) {
	if own[name] = value; value == nil || value == lua.LNil {
		delete(own, name)
	}
}

func (c *class) changedInPlay(name string, old, value lua.LValue) {
	if old == nil {
		if c.addedInPlay == nil {
			c.addedInPlay = map[string]bool{}
		}
		c.addedInPlay[name] = true
	}
	// Counting in a field of the class is common, and need not cost the engine's tables of methods.
	if value.Type() == lua.LTFunction || old != nil && old.Type() == lua.LTFunction {
		c.m.refreshClasses([]*class{c})
	} else {
		c.forgetMember(name)
	}
}

func (c *class) forgetMember(name string) {
	delete(c.members, name)
	if c.recent != nil { // A script may write a field of its class in every frame, so the memory is kept.
		clear(c.recent[:])
	}
	for _, other := range c.m.modules.subclasses[c.Class] {
		other.forgetMember(name)
	}
}

// forgetMembers drops what c and its subclasses have looked up.
func (c *class) forgetMembers() {
	c.members, c.recent = nil, nil
	for _, other := range c.m.modules.subclasses[c.Class] {
		other.forgetMembers()
	}
}

// refreshClasses hands the engine the methods of the classes and of their subclasses, parents first.
func (m *Machine) refreshClasses(changed []*class) {
	depth := func(c *class) (n int) {
		for above := c.Class; above != nil; above = above.Parent() {
			n++
		}
		return n
	}
	done := make(map[*class]bool, len(changed))
	var refresh func(c *class)
	refresh = func(c *class) {
		if done[c] {
			return
		}
		methods := make(map[string]engine.Method, len(c.own))
		for name, value := range c.own {
			if fn, isFunction := value.(*lua.LFunction); isFunction {
				methods[name] = m.methodOf(c, name, fn)
			}
		}
		c.SetMethods(methods)
		c.members = nil
		c.recent = nil
		done[c] = true
		for _, subclass := range m.modules.subclasses[c.Class] {
			refresh(subclass)
		}
	}
	for _, c := range slices.SortedStableFunc(slices.Values(changed), func(a, b *class) int { return depth(a) - depth(b) }) {
		refresh(c)
	}
}

// Configured is a class that was called with values, as in Collider{ Radius = 0.5 }.
type Configured struct {
	Class    *engine.Class
	Values   engine.Values
	AttachTo string
	Place    program.Place
}

// ConfiguredKind holds a *Configured.
var ConfiguredKind = NewKind("ClassWithValues")

func classCall(L *lua.LState) int {
	c := heldBy[class](L.Get(1))
	if L.Get(2).Type() != lua.LTTable {
		lua51.Raise(L, "calling a class only gives it values, as in %s{ ... }; an actor is made by World:SpawnActor(%[1]s)", c.Name())
	}
	return push(L, ConfiguredKind.New(c.m.Configure(L, &Configured{Class: c.Class}, L.Get(2))))
}

// Configure returns a copy of base with the values of a table on top of its own. It raises its errors in the script.
func (m *Machine) Configure(L *lua.LState, base *Configured, table lua.LValue) *Configured {
	configured := &Configured{Class: base.Class, AttachTo: base.AttachTo, Place: m.Where(L)}
	var err error
	configured.Values, err = m.ToValues(table)
	check(L, err)
	check(L, m.ReadTableSettings(L, base.Class, table, configured.Values))
	if target, given := configured.Values["AttachTo"]; given && base.Class.IsA(engine.ComponentClass) {
		if configured.AttachTo, given = target.(string); !given {
			lua51.Throw(L, configured.Place.In("AttachTo").Errorf("AttachTo takes the name of another component of the class"))
		}
		delete(configured.Values, "AttachTo")
	}
	check(L, m.CheckValues(base.Class, configured.Values, configured.Place))
	for name, value := range base.Values {
		if _, given := configured.Values[name]; !given {
			configured.Values[name] = value
		}
	}
	return configured
}
