package machine

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// shortcuts is the lua51.Shortcuts of a machine: the accesses that a Tick makes most, when they cannot fail.
type shortcuts Machine

func (s *shortcuts) Index(target *lua.LUserData, name string) lua.LValue {
	m := (*Machine)(s)
	switch held := target.Value.(type) {
	case *geom.Vector:
		switch name {
		case "X":
			return m.Number(held.X)
		case "Y":
			return m.Number(held.Y)
		case "Z":
			return m.Number(held.Z)
		}
	case *object:
		return held.tryGet(name)
	case *geom.Rotator:
		switch name {
		case "Pitch":
			return m.Number(held.Pitch)
		case "Yaw":
			return m.Number(held.Yaw)
		case "Roll":
			return m.Number(held.Roll)
		}
	}
	if kind := kindOf(target); kind != nil {
		if member := kind.Members[name]; member != nil && member.Get == nil {
			return member.Value
		}
	}
	return nil
}

func (h *object) isUsable() bool { return h.isValid() && h.class.m.CheckInPlay() == nil }

func (h *object) tryGet(name string) lua.LValue {
	if !h.isUsable() {
		return nil
	}
	if h.fields != nil && !isCapitalised(name) {
		if value, found := h.fields[name]; found {
			return value
		}
	}
	switch m, member := h.class.m, h.class.member(name); {
	case member.newer && h.component(name) != nil:
		return nil
	case member.role == roleValue:
		return member.value
	case member.role == roleFree:
		return lua.LNil
	case member.role == roleComponent:
		return m.ObjectValue(h.component(name))
	case member.role != roleProperty || member.layout != h.Layout():
		return nil
	case member.property.Type.Kind == schema.KindVector:
		m.VM.Allocate(lua51.UserdataBytes)
		return m.vectorFromSlab(h.Read(member.property).Vector())
	default:
		return m.fromSchema(h.Read(member.property))
	}
}

func (s *shortcuts) Assign(target *lua.LUserData, name string, value lua.LValue) bool {
	h, isObject := target.Value.(*object)
	if !isObject || !h.isUsable() {
		return false
	}
	member := h.class.member(name)
	if member.role == roleFree && s.predicting == nil {
		h.setField(name, value)
		return true
	}
	if member.role != roleProperty || member.layout != h.Layout() {
		return false
	}
	if n, isNumber := value.(lua.LNumber); isNumber {
		return h.Assign(member.property, schema.Float(float64(n))) == nil
	}
	if v := heldBy[geom.Vector](value); v != nil {
		return h.Assign(member.property, schema.Vector(*v)) == nil
	}
	if r := heldBy[geom.Rotator](value); r != nil {
		return h.Assign(member.property, schema.Rotator(*r)) == nil
	}
	b, isBool := value.(lua.LBool)
	return isBool && h.Assign(member.property, schema.Bool(bool(b))) == nil
}

func (s *shortcuts) Arithmetic(opcode int, left, right lua.LValue) lua.LValue {
	if _, isNumber := left.(lua.LNumber); isNumber && opcode == lua.OP_MUL {
		left, right = right, left
	}
	a, b := heldBy[geom.Vector](left), heldBy[geom.Vector](right)
	n, isNumber := right.(lua.LNumber)
	var result geom.Vector
	switch {
	case a == nil:
		return nil
	case b != nil && opcode == lua.OP_ADD:
		result = a.Add(*b)
	case b != nil && opcode == lua.OP_SUB:
		result = a.Sub(*b)
	case isNumber && opcode == lua.OP_MUL:
		result = a.Scale(float64(n))
	case isNumber && opcode == lua.OP_DIV:
		result = geom.Vector{X: a.X / float64(n), Y: a.Y / float64(n), Z: a.Z / float64(n)}
	default:
		return nil
	}
	if !result.IsFinite() {
		return nil
	}
	s.VM.Allocate(lua51.UserdataBytes)
	return (*Machine)(s).vectorFromSlab(result)
}
