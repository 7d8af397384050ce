package machine

import (
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

type role uint8

const (
	roleUnknown role = iota // an error, unless the object has gained a component of that name
	roleFree                // a lower-case name
	roleProperty
	roleValue // a method, or a constant of the class
	roleHook  // a method that the engine would call, and that nobody has defined
	roleComputed
	roleEvent
	roleSetting
	roleComponent
)

// member is what a name means on the instances of a class.
type member struct {
	role     role
	outlives bool
	// newer marks a built-in member that gives way to an actor's component of the same name.
	newer    bool
	property *schema.Property
	layout   *schema.Layout
	value    lua.LValue
	// code is what the class itself gives for the name. It differs from value for an RPC, which value routes.
	// An event has it if the class has a method of the same name.
	code    lua.LValue
	binding *Member
}

var (
	unknownMember   = &member{role: roleUnknown}
	freeMember      = &member{role: roleFree}
	eventMember     = &member{role: roleEvent}
	settingMember   = &member{role: roleSetting}
	componentMember = &member{role: roleComponent}
	hookMember      = &member{role: roleHook}
)

func init() {
	hookMember.value = NewFunction(func(L *lua.LState) int {
		if heldBy[object](L.Get(1)) == nil {
			lua51.Raise(L, "call a parent's method with a dot and pass self, as in Hero.Super.BeginPlay(self)")
		}
		return 0
	})
	hookMember.code = hookMember.value
}

func (m *member) describe() string {
	switch m.role {
	case roleProperty:
		return "a property"
	case roleEvent:
		return "an event; listen with Add(owner, f)"
	case roleSetting:
		return "a setting"
	case roleUnknown, roleComponent:
		return "a component"
	case roleComputed:
		return "read-only"
	}
	return "a method or a constant, which belongs to the class"
}

func (m *member) isScriptMethod() bool {
	fn, isFunction := m.code.(*lua.LFunction)
	return isFunction && !fn.IsG
}

// Scripts may make up lower-case names without end.
const maxCachedMembers = 2048

// member flattens the class chain, one name at a time.
func (c *class) member(name string) *member {
	if name == "" {
		return c.knownMember(name)
	}
	if c.recent == nil {
		c.recent = new(recentMembers)
	}
	recent := &c.recent[(len(name)+3*int(name[0])+5*int(name[len(name)-1]))%len(c.recent)]
	if recent.name != name {
		recent.member, recent.name = c.knownMember(name), name
	}
	return recent.member
}

// recentMembers spares most accesses the hashing of a name.
type recentMembers [32]struct {
	name   string
	member *member
}

func (c *class) knownMember(name string) *member {
	found := c.members[name]
	if found == nil {
		found = c.lookUp(name)
		if c.meansNewerBuiltIn(name) {
			marked := *found
			marked.newer = true
			found = &marked
		}
		if c.members == nil {
			c.members = map[string]*member{}
		}
		if len(c.members) < maxCachedMembers {
			c.members[name] = found
		}
	}
	return found
}

func (c *class) lookUp(name string) *member {
	var found *member
	for level := c; level != nil && found == nil; level = level.parent() {
		found = level.declared(name)
	}
	if found != nil && found.code != nil && c.m.HidesNewerBuiltIn(c.Class, name) && !c.scriptDeclaresEventOrRPC(name) {
		return found // the game's method or constant, which has nothing to do with a newer RPC or event
	}
	if rpc := c.Layout().RPC(name); rpc != nil && (found == nil || found.role == roleValue && found.binding == nil) {
		return c.rpcMember(name)
	}
	switch {
	case found != nil && found.role == roleProperty:
		return &member{role: roleProperty, property: c.Layout().Property(name), layout: c.Layout()}
	case found != nil && found.isScriptMethod() && slices.Contains(c.Events(), name):
		return &member{role: roleEvent, code: found.code}
	case found != nil:
		return found
	case c.isHook(name):
		return hookMember
	case isCapitalised(name) || c.declaresState(capitalised(name)) && !c.meansNewerBuiltIn(capitalised(name)):
		return unknownMember
	}
	return freeMember
}

// declared returns what this class itself, and not a parent, makes of a name, or nil.
func (c *class) declared(name string) *member {
	if value := c.own[name]; value != nil {
		return &member{role: roleValue, value: value, code: value}
	}
	if base := c.m.api.Bases[c.Class]; base != nil && base.Members[name] != nil {
		binding := base.Members[name]
		found := &member{role: roleValue, outlives: binding.Outlives, value: binding.Value, code: binding.Value, binding: binding}
		if binding.Get != nil {
			found.role = roleComputed
		}
		return found
	}
	if method := c.OwnMethods()[name]; method != nil && c.module == nil {
		code := c.nativeFunction(name, method)
		return &member{role: roleValue, value: code, code: code}
	}
	return c.declaredState(name)
}

func (c *class) declaredState(name string) *member {
	parent := c.Parent()
	isNew := func(has func(*engine.Class) bool) bool { return has(c.Class) && (parent == nil || !has(parent)) }
	p, rpc := c.Layout().Property(name), c.Layout().RPC(name)
	switch {
	case p != nil && (parent == nil || p.Index >= len(parent.Layout().Properties)):
		return &member{role: roleProperty}
	case rpc != nil && (parent == nil || rpc.Index >= len(parent.Layout().RPCs)):
		return &member{role: roleValue}
	case isNew(func(class *engine.Class) bool { return slices.Contains(class.Events(), name) }):
		return eventMember
	case isNew(func(class *engine.Class) bool { return hasComponent(class, name) }), slices.Contains(c.absent, name):
		return componentMember
	case isNew(func(class *engine.Class) bool { _, has := class.Setting(name); return has }):
		return settingMember
	}
	return nil
}

func hasComponent(class *engine.Class, name string) bool {
	return slices.ContainsFunc(class.Components(), func(spec engine.ComponentSpec) bool { return spec.Name == name })
}

func (c *class) declaresState(name string) bool {
	return c.Layout().Property(name) != nil || slices.Contains(c.Events(), name) || hasComponent(c.Class, name)
}

var noticePrefixes = []string{"OnRep_", "OnChanged_"}

func (c *class) isHook(name string) bool {
	return slices.Contains(c.hookNames(), name) ||
		slices.ContainsFunc(noticePrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func (c *class) hookNames() (names []string) {
	for level := c.Class; level != nil; level = level.Parent() {
		if base := c.m.api.Bases[level]; base != nil {
			names = append(names, base.Hooks...)
		}
	}
	return names
}

func (c *class) memberNames() []string {
	names := slices.Concat(c.Layout().PropertyNames(), c.SettingNames(), c.Events(), c.hookNames())
	for _, rpc := range c.Layout().RPCs {
		names = append(names, rpc.Name)
	}
	for _, spec := range c.Components() {
		names = append(names, spec.Name)
	}
	for level := c; level != nil; level = level.parent() {
		names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(level.own)), maps.Keys(level.OwnMethods()))
		if base := c.m.api.Bases[level.Class]; base != nil {
			names = slices.AppendSeq(names, maps.Keys(base.Members))
		}
	}
	return names
}

// receiver returns the object that a method was called on.
func receiver(L *lua.LState, class *engine.Class, method string) *engine.Object {
	o, err := AsObject(L.Get(1))
	check(L, err)
	if o == nil || !o.IsA(class) {
		lua51.Throw(L, ErrReceiver(class.Name(), method, L.Get(1)))
	}
	return o
}

func (c *class) nativeFunction(name string, method engine.Method) lua.LValue {
	return NewFunction(func(L *lua.LState) int {
		o, args := receiver(L, c.Class, name), make([]any, L.GetTop()-1)
		for i := range args {
			var err error
			if args[i], err = c.m.ToGo(L.Get(i + 2)); err != nil {
				lua51.Raise(L, "bad argument %d to %s: %s", i+1, name, err)
			}
		}
		var result any
		var err error
		c.m.VM.MayBlock(func() { result, err = method.Call(o.Self(), args) })
		check(L, err)
		return push(L, c.m.ToLua(result))
	})
}

func (c *class) rpcMember(name string) *member {
	found := &member{role: roleValue, code: hookMember.code}
	for level := c; level != nil; level = level.parent() {
		if level.Module() == "" && c.m.HidesNewerBuiltIn(c.Class, name) {
			break
		}
		if own := level.declared(name); own != nil && own.code != nil {
			found.code = own.code
			break
		}
	}
	found.value = NewFunction(func(L *lua.LState) int {
		o, args := receiver(L, c.Class, name), make([]schema.Value, L.GetTop()-1)
		for i := range args {
			var err error
			if args[i], err = c.m.ToSchema(L.Get(i + 2)); err != nil {
				lua51.Raise(L, "argument %d of %s: %s", i+1, name, err)
			}
			chargeForCopy(L, args[i])
		}
		rpc := o.Layout().RPC(name)
		if rpc == nil {
			lua51.Raise(L, "%s no longer has the RPC %s", o.Class().Name(), name)
		}
		check(L, o.CallRPC(rpc, args))
		return 0
	})
	return found
}
