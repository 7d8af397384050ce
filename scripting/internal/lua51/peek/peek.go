// Package peek reaches the private parts of gopher-lua that lua51's own loop works on: a thread's registers
// and frames, upvalues, and the inside of a table.
//
// It is the only package that knows their layout. Each view is compared with the real type at start-up,
// so a version of gopher-lua with another layout fails at once instead of corrupting memory.
// A self-test then does the same for its behaviour.
package peek

import (
	"fmt"
	"reflect"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// Table is a view of a table.
type Table struct {
	Metatable lua.LValue                `is:"Metatable"`
	Array     []lua.LValue              `is:"array"`
	Others    map[lua.LValue]lua.LValue `is:"dict"`
	Strings   map[string]lua.LValue     `is:"strdict"`
	// Order lists the keys outside Array, deleted ones too. Tables may share it, so never write to it in place.
	Order []lua.LValue `is:"keys"`
	// Position is the inverse of Order. A table that a script made has none until it needs one.
	Position map[lua.LValue]int `is:"k2i"`
}

// TableOf returns the view of t.
func TableOf(t *lua.LTable) *Table { return (*Table)(unsafe.Pointer(t)) }

var (
	stateType      = reflect.TypeFor[lua.LState]()
	frameField     = viewField[Frame](stateType, "currentFrame")
	registersField = viewField[registers](stateType, "reg")
	stackField     = field(stateType, "stack", reflect.Interface)
	loopField      = field(stateType, "mainLoop", reflect.Func)
)

func init() {
	checkView(reflect.TypeFor[Table](), reflect.TypeFor[lua.LTable]())
	checkView(reflect.TypeFor[upvalue](), reflect.TypeFor[lua.Upvalue]())
	checkView(reflect.TypeFor[frameStack](), stackOf(newState(0)).Type().Elem())

	// A version of gopher-lua can keep its fields and use them differently, which no look at their types would show.
	if err := selfTest(ThreadOf); err != nil {
		panic(fmt.Sprintf("gamehost needs github.com/yuin/gopher-lua v1.1.2: in this build, %v", err))
	}
}

func field(owner reflect.Type, name string, kind reflect.Kind) reflect.StructField {
	f, ok := owner.FieldByName(name)
	if !ok || f.Type.Kind() != kind {
		panic(mismatch(owner, name))
	}
	return f
}

func viewField[View any](owner reflect.Type, name string) reflect.StructField {
	f := field(owner, name, reflect.Pointer)
	checkView(reflect.TypeFor[View](), f.Type.Elem())
	return f
}

// checkView compares each field that has an "is" tag with the field of that name.
func checkView(view, actual reflect.Type) {
	for ours := range view.Fields() {
		name, isShared := ours.Tag.Lookup("is")
		if !isShared {
			continue
		}
		theirs := field(actual, name, ours.Type.Kind())
		if theirs.Offset != ours.Offset || ours.Type.Kind() != reflect.Pointer && theirs.Type != ours.Type {
			panic(mismatch(actual, name))
		}
	}
}

func mismatch(owner reflect.Type, name string) string {
	return fmt.Sprintf("gamehost needs github.com/yuin/gopher-lua v1.1.2: %v.%s differs in this build", owner, name)
}

func at[T any](L *lua.LState, f *reflect.StructField) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(L), f.Offset))
}

// stackOf returns the pointer that the state's stack field holds.
func stackOf(L *lua.LState) reflect.Value {
	return reflect.ValueOf(L).Elem().FieldByIndex(stackField.Index).Elem()
}
