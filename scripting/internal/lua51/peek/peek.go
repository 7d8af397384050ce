// Package peek reaches the few private fields of gopher-lua that a correct Lua needs: call frames, to
// name variables and to resume through pcall, the instruction loop, to count and speed it, and the parts of a table, to free dead keys.
//
// It is the only package that knows their layout. Each view is compared with the real type at start-up,
// so a version of gopher-lua with another layout fails at once instead of corrupting memory.
// A self-test then does the same for the VM's behaviour.
package peek

import (
	"fmt"
	"reflect"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// Frame is a view of one call in progress. Its register numbers index Thread.Registers.
type Frame struct {
	Depth      int            `is:"Idx"`
	Fn         *lua.LFunction `is:"Fn"`
	Caller     *Frame         `is:"Parent"`
	NextPC     int            `is:"Pc"`
	Base       int            `is:"Base"`
	LocalBase  int            `is:"LocalBase"`
	ReturnBase int            `is:"ReturnBase"`
	Args       int            `is:"NArgs"`
	Results    int            `is:"NRet"`
	TailCalls  int            `is:"TailCall"`
}

// Instruction returns the instruction that the frame of a Lua function is running.
func (f *Frame) Instruction() uint32 { return f.Fn.Proto.Code[f.PC()] }

// PC returns the index of that instruction.
func (f *Frame) PC() int { return max(f.NextPC-1, 0) }

// Table is a view of a table. Order lists the keys outside Array, deleted ones too; Position inverts it.
type Table struct {
	Metatable lua.LValue                `is:"Metatable"`
	Array     []lua.LValue              `is:"array"`
	Others    map[lua.LValue]lua.LValue `is:"dict"`
	Strings   map[string]lua.LValue     `is:"strdict"`
	Order     []lua.LValue              `is:"keys"`
	Position  map[lua.LValue]int        `is:"k2i"`
}

// TableOf returns the view of t.
func TableOf(t *lua.LTable) *Table { return (*Table)(unsafe.Pointer(t)) }

type registers struct {
	values []lua.LValue `is:"array"`
	top    int          `is:"top"`
	growBy int          `is:"growBy"`
}

type openUpvalue struct {
	next     *openUpvalue `is:"next"`
	owner    *registers   `is:"reg"`
	register int          `is:"index"`
}

var (
	stateType       = reflect.TypeFor[lua.LState]()
	frameField      = viewField[Frame](stateType, "currentFrame")
	registersField  = viewField[registers](stateType, "reg")
	upvaluesField   = viewField[openUpvalue](stateType, "uvcache")
	stackField      = field(stateType, "stack", reflect.Interface)
	allocatorField  = field(stateType, "alloc", reflect.Pointer)
	loopField       = field(stateType, "mainLoop", reflect.Func)
	hasHandlerField = field(stateType, "hasErrorFunc", reflect.Bool)
	namesField      = field(reflect.TypeFor[lua.FunctionProto](), "stringConstants", reflect.Slice)
)

func init() { checkView(reflect.TypeFor[Table](), reflect.TypeFor[lua.LTable]()) }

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

func checkView(view, actual reflect.Type) {
	for i := range view.NumField() {
		ours := view.Field(i)
		theirs := field(actual, ours.Tag.Get("is"), ours.Type.Kind())
		if theirs.Offset != ours.Offset || ours.Type.Kind() != reflect.Pointer && theirs.Type != ours.Type {
			panic(mismatch(actual, theirs.Name))
		}
	}
}

func mismatch(owner reflect.Type, name string) string {
	return fmt.Sprintf("gamehost needs github.com/yuin/gopher-lua v1.1.2: %v.%s differs in this build", owner, name)
}

func at[T, Owner any](owner *Owner, f *reflect.StructField) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(owner), f.Offset))
}

func read(L *lua.LState, f *reflect.StructField) any {
	return reflect.NewAt(f.Type, unsafe.Pointer(at[byte](L, f))).Elem().Interface()
}

// Boxer turns numbers into values, allocating for many at a time.
type Boxer interface{ LNumber2I(lua.LNumber) lua.LValue }

// BoxerOf returns the one that L uses for the results of arithmetic.
func BoxerOf(L *lua.LState) Boxer { return read(L, &allocatorField).(Boxer) }

// IndexConstants fills the list through which the VM reads the names of globals.
func IndexConstants(proto *lua.FunctionProto) {
	names := make([]string, len(proto.Constants))
	for i, constant := range proto.Constants {
		if name, ok := constant.(lua.LString); ok {
			names[i] = string(name)
		}
	}
	*at[[]string](proto, &namesField) = names
}

// Thread is a view of a Lua thread.
type Thread struct {
	state     *lua.LState
	frame     **Frame
	registers *registers
	stack     interface{ SetSp(int) }
}

// ThreadOf returns the view of L, and stops L from detaching every closure from its locals when an
// error is raised: Unwind detaches the right ones.
func ThreadOf(L *lua.LState) Thread {
	*at[bool](L, &hasHandlerField) = true
	stack := read(L, &stackField)
	return Thread{L, at[*Frame](L, &frameField), *at[*registers](L, &registersField), stack.(interface{ SetSp(int) })}
}

// Frame returns the innermost call, or nil.
func (t *Thread) Frame() *Frame { return *t.frame }

// Depth returns the number of calls in progress.
func (t *Thread) Depth() int {
	if f := t.Frame(); f != nil {
		return f.Depth + 1
	}
	return 0
}

// Registers returns the registers in use. Those not yet written hold Go's nil.
func (t *Thread) Registers() []lua.LValue { return t.registers.values[:t.registers.top] }

// GrowFaster makes the next growth of the registers proportional to their size; the VM's step is fixed.
func (t *Thread) GrowFaster() { t.registers.growBy = len(t.registers.values) }

// Unwind abandons the calls inside frame (all of them for nil) and the registers from top up.
func (t *Thread) Unwind(frame *Frame, top int) {
	link := at[*openUpvalue](t.state, &upvaluesField)
	for *link != nil && (*link).register < top {
		link = &(*link).next
	}
	for open := *link; open != nil; open = open.next {
		(*lua.Upvalue)(unsafe.Pointer(open)).Close()
	}
	*link = nil

	// SetSp loses frames when it has nothing to remove and the depth is a multiple of eight.
	if t.Frame() != frame {
		*t.frame = frame
		t.stack.SetSp(t.Depth())
	}
	if top < t.registers.top {
		clear(t.registers.values[top:t.registers.top])
		t.registers.top = top
	}
}
