package peek

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// boxed is the layout of a Go interface value.
type boxed struct {
	kind   unsafe.Pointer
	number *float64
}

var numberKind = func() unsafe.Pointer {
	var number lua.LValue = lua.LNumber(0)
	return (*boxed)(unsafe.Pointer(&number)).kind
}()

// slabSize is small, since a number that a script keeps holds on to its whole slab.
const slabSize = 32

// Boxer turns numbers into values. Go would allocate for each one; this allocates for many at a time.
type Boxer struct {
	slab *[slabSize]float64
	used uint
}

// Box returns lua.LNumber(n).
func (b *Boxer) Box(n float64) lua.LValue {
	if b.used%slabSize == 0 {
		b.slab = new([slabSize]float64)
	}
	slot := &b.slab[b.used%slabSize]
	b.used++
	*slot = n
	return NumberAt(slot)
}

// NumberAt returns a lua.LNumber that lives at an address. It changes if what is there does.
func NumberAt(slot *float64) lua.LValue {
	return *(*lua.LValue)(unsafe.Pointer(&boxed{numberKind, slot}))
}
