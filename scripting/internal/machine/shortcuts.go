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
	case member.role != roleProperty || member.layout != h.Layout():
		return nil
	case member.property.Type.Kind == schema.KindVector:
		m.VM.Allocate(lua51.UserdataBytes)
		return m.vectors.box(h.Read(member.property).Vector())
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
	if member.role == roleFree {
		h.setField(name, value)
		return true
	}
	if member.role != roleProperty || member.layout != h.Layout() {
		return false
	}
	if n, isNumber := value.(lua.LNumber); isNumber {
		return h.Assign(member.property, schema.Float(float64(n))) == nil
	}
	v := heldBy[geom.Vector](value)
	return v != nil && h.Assign(member.property, schema.Vector(*v)) == nil
}

func (s *shortcuts) Arithmetic(opcode int, left, right lua.LValue) lua.LValue {
	a, b := heldBy[geom.Vector](left), heldBy[geom.Vector](right)
	factor, isNumber := right.(lua.LNumber)
	var result geom.Vector
	switch {
	case a != nil && b != nil && opcode == lua.OP_ADD:
		result = a.Add(*b)
	case a != nil && b != nil && opcode == lua.OP_SUB:
		result = a.Sub(*b)
	case a != nil && isNumber && opcode == lua.OP_MUL:
		result = a.Scale(float64(factor))
	default:
		return nil
	}
	if !result.IsFinite() {
		return nil
	}
	s.VM.Allocate(lua51.UserdataBytes)
	return s.vectors.box(result)
}

// vectorSlab allocates Vectors a few at a time. Only a few, since one that a script keeps holds on to the rest.
type vectorSlab struct{ free []boxed[geom.Vector] }

func (s *vectorSlab) box(v geom.Vector) lua.LValue {
	if len(s.free) == 0 {
		s.free = make([]boxed[geom.Vector], 8)
	}
	b := &s.free[0]
	s.free = s.free[1:]
	return b.fill(VectorKind, v)
}
