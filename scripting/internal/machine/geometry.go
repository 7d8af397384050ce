package machine

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/geom"
)

// The kinds that properties hold. The API gives them their members.
var VectorKind, RotatorKind *Kind

func init() { VectorKind, RotatorKind = NewKind("Vector"), NewKind("Rotator") }

// boxed is a userdata and its value in one allocation.
type boxed[T any] struct {
	userdata lua.LUserData
	value    T
}

func (b *boxed[T]) fill(kind *Kind, value T) lua.LValue {
	b.value, b.userdata.Value, b.userdata.Metatable = value, &b.value, kind.meta
	return &b.userdata
}

func box[T any](kind *Kind, value T) lua.LValue { return new(boxed[T]).fill(kind, value) }

func unbox[T any](value lua.LValue) (held T, ok bool) {
	if pointer := heldBy[T](value); pointer != nil {
		return *pointer, true
	}
	return held, false
}

// heldBy returns the *T in a userdata, or nil.
func heldBy[T any](value lua.LValue) *T {
	if userdata, ok := value.(*lua.LUserData); ok {
		pointer, _ := userdata.Value.(*T)
		return pointer
	}
	return nil
}

// Vector makes a Lua value.
func Vector(v geom.Vector) lua.LValue { return box(VectorKind, v) }

// vectorFromSlab is Vector, but allocates a few at a time. Only a few, since one that a script keeps holds on to the rest.
func (m *Machine) vectorFromSlab(v geom.Vector) lua.LValue {
	if m.vectorsUsed%vectorsPerSlab == 0 {
		m.vectors = new([vectorsPerSlab]boxed[geom.Vector])
	}
	b := &m.vectors[m.vectorsUsed%vectorsPerSlab]
	m.vectorsUsed++
	return b.fill(VectorKind, v)
}

const vectorsPerSlab = 8

// Rotator makes a Lua value.
func Rotator(r geom.Rotator) lua.LValue { return box(RotatorKind, r) }

// AsVector returns the Vector that value is.
func AsVector(value lua.LValue) (geom.Vector, bool) { return unbox[geom.Vector](value) }

// AsRotator returns the Rotator that value is.
func AsRotator(value lua.LValue) (geom.Rotator, bool) { return unbox[geom.Rotator](value) }
