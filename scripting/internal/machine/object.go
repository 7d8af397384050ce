package machine

import (
	"errors"
	"fmt"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// object is a script's handle to one life of an engine.Object. It is made when a script first meets the object.
type object struct {
	userdata lua.LUserData
	*engine.Object
	class *class
	// fields holds the lower-case names.
	fields     map[string]lua.LValue
	serial     uint64
	generation uint32
}

var objectMeta *lua.LTable

func init() {
	objectMeta = newMetatable("Object", objectIndex, objectNewIndex)
	objectMeta.RawSetString("__tostring", NewFunction(func(L *lua.LState) int {
		return push(L, lua.LString(heldBy[object](L.Get(1)).name()))
	}))
}

func (m *Machine) handleOf(o *engine.Object) *object {
	h, known := o.Script.(*object)
	if !known {
		h = &object{Object: o, class: m.classOf(o.Class()), serial: o.Serial(), generation: o.Generation()}
		h.userdata.Value, h.userdata.Metatable = h, objectMeta
		if !o.IsValid() {
			h.generation--
		}
		o.Script = h
		inPlay, _ := InstanceBytes(o.Class()) // a script that makes an object gets its handle
		m.VM.Allocate(inPlay)
	}
	return h
}

// ObjectValue returns the handle of an object, which may be nil.
func (m *Machine) ObjectValue(o *engine.Object) lua.LValue {
	if o == nil {
		return lua.LNil
	}
	return &m.handleOf(o).userdata
}

// AsObject returns the object that value is a handle to, or nil if it is no handle.
// It is an error if the object has been destroyed, or if a module is loading.
func AsObject(value lua.LValue) (*engine.Object, error) {
	h := heldBy[object](value)
	switch {
	case h == nil:
		return nil, nil
	case !h.isValid():
		return nil, h.errDestroyed()
	}
	return h.Object, h.class.m.CheckInPlay()
}

// IsDestroyed reports whether value is a handle to an object that has ended.
func IsDestroyed(value lua.LValue) bool {
	h := heldBy[object](value)
	return h != nil && !h.isValid()
}

var errTopLevel = errors.New("a module's top level cannot touch the world, since it runs again at each reload; " +
	"move this into a method, such as BeginPlay")

// CheckInPlay returns an error while the top level of a module runs.
func (m *Machine) CheckInPlay() error {
	if len(m.modules.running) > 0 {
		return errTopLevel
	}
	return nil
}

func (h *object) isValid() bool { return h.Generation() == h.generation }

func (h *object) name() string {
	if h.Serial() == h.serial {
		return h.Name()
	}
	return h.class.Name() + "_" + strconv.FormatUint(h.serial, 10) // a pool has given its memory to another
}

func (h *object) errDestroyed() error {
	return fmt.Errorf("%s has been destroyed; ask IsValid(...) before using an object that may be gone", h.name())
}

// access returns the operands of an __index or a __newindex.
func access(L *lua.LState) (*object, string) {
	h := heldBy[object](L.Get(1))
	name, isString := L.Get(2).(lua.LString)
	if !isString {
		lua51.Raise(L, "the fields of %s have names, got %s", h.name(), Describe(L.Get(2)))
	}
	return h, string(name)
}

func (h *object) checkUsable(L *lua.LState) {
	if !h.isValid() {
		lua51.Throw(L, h.errDestroyed())
	}
	check(L, h.class.m.CheckInPlay())
}

func objectIndex(L *lua.LState) int {
	h, name := access(L)
	return push(L, h.get(L, name))
}

func (h *object) get(L *lua.LState, name string) lua.LValue {
	m := h.class.m
	if h.fields != nil && !isCapitalised(name) {
		if value, found := h.fields[name]; found {
			h.checkUsable(L)
			return value
		}
	}
	member := h.class.member(name)
	if !member.outlives {
		h.checkUsable(L)
	}
	if member.newer && h.component(name) != nil {
		member = componentMember
	}
	switch member.role {
	case roleProperty:
		return m.fromSchema(h.Read(h.property(L, member)))
	case roleValue, roleHook:
		return member.value
	case roleComputed:
		return member.binding.Get(L, &h.userdata)
	case roleEvent:
		return h.event(name)
	case roleSetting:
		if list, isList := h.Setting(name).([]string); isList {
			return m.fromSchema(engine.ValueOf(list))
		}
		return m.ToLua(h.Setting(name))
	case roleComponent:
		return m.ObjectValue(h.component(name))
	case roleFree:
		return lua.LNil
	}
	component := h.component(name)
	if component == nil {
		h.raiseUnknown(L, name)
	}
	return m.ObjectValue(component)
}

func (h *object) component(name string) *engine.Object {
	if a := h.AsActor(); a != nil {
		if c := a.Component(name); c != nil {
			return &c.Object
		}
	}
	return nil
}

// property allows for a component that a reload removes: it ends in its old layout.
func (h *object) property(L *lua.LState, member *member) *schema.Property {
	if h.Layout() == member.layout {
		return member.property
	}
	p := h.Layout().Property(member.property.Name)
	if p == nil {
		h.raiseUnknown(L, member.property.Name)
	}
	return p
}

func objectNewIndex(L *lua.LState) int {
	h, name := access(L)
	h.checkUsable(L)
	m, member, value := h.class.m, h.class.member(name), L.Get(3)
	switch {
	case member.role == roleProperty:
		v, err := m.ToSchema(value)
		if err != nil {
			lua51.Raise(L, "%s.%s: %s", h.class.Name(), name, err)
		}
		chargeForCopy(L, v)
		check(L, h.Assign(h.property(L, member), v))
	case m.IsPredicting() && member.role != roleUnknown:
		m.RefuseInPrediction(L, "assign "+h.class.Name()+"."+name)
	case member.role == roleFree, member.role == roleValue && !isCapitalised(name):
		h.setField(name, value)
	case member.role == roleSetting:
		h.setSetting(L, name, value)
	case member.role == roleUnknown && h.component(name) == nil:
		h.raiseUnknown(L, name)
	default:
		lua51.Raise(L, "%s.%s cannot be assigned: it is %s", h.class.Name(), name, member.describe())
	}
	return 0
}

func (h *object) setField(name string, value lua.LValue) {
	switch {
	case value == lua.LNil:
		delete(h.fields, name)
	case h.fields == nil:
		h.fields = map[string]lua.LValue{name: value}
	default:
		h.fields[name] = value
	}
}

func (h *object) setSetting(L *lua.LState, name string, value lua.LValue) {
	m := h.class.m
	converted, err := m.ToGo(value)
	check(L, err)
	values := engine.Values{name: converted}
	check(L, m.ResolveValues(h.Class(), values))
	if resolved, kept := values[name]; kept {
		check(L, h.SetSetting(name, resolved))
	}
}

func (h *object) raiseUnknown(L *lua.LState, name string) {
	class := h.class.Name()
	if name == "Super" {
		lua51.Raise(L, "an object has no Super; write %s.Super.Method(self), with the class that the method is in", class)
	}
	if !isCapitalised(name) {
		lua51.Raise(L, "%s has no field %q; did you mean %q?", class, name, capitalised(name))
	}
	names := h.class.memberNames()
	if a := h.AsActor(); a != nil {
		for _, c := range a.Components() {
			names = append(names, c.Name())
		}
	}
	noun, hint := "property", suggest.Hint(name, names)
	if hint == "" {
		noun, hint = "property or method", "; declare it in the class, or give it a lower-case name"
	} else if role := h.class.member(suggest.Nearest(name, names)).role; role == roleValue || role == roleHook {
		noun = "method"
	}
	lua51.Raise(L, "%s has no %s %q%s", class, noun, name, hint)
}

// Has reports whether reading a name from the object finds something that was declared, defined or set.
func (m *Machine) Has(o *engine.Object, name string) bool {
	h := m.handleOf(o)
	member := h.class.member(name)
	if member.newer {
		return h.component(name) != nil // a game asks in order to tell its own classes apart
	}
	switch member.role {
	case roleFree:
		return h.fields[name] != nil
	case roleUnknown, roleComponent:
		return h.component(name) != nil
	case roleHook:
		return false
	}
	return true
}
