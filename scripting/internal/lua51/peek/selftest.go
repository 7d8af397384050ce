package peek

import (
	"errors"
	"fmt"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// A version of gopher-lua can keep its fields and use them differently, which no look at their types would show.
func init() {
	if err := selfTest(); err != nil {
		panic(fmt.Sprintf("gamehost needs github.com/yuin/gopher-lua v1.1.2: in this build, %v", err))
	}
}

func selfTest() (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("the virtual machine fails its self-test: %v", failure)
		}
	}()
	L := lua.NewState(lua.Options{SkipOpenLibs: true, CallStackSize: 8, RegistrySize: 128})
	defer L.Close()
	if BoxerOf(L).LNumber2I(0.5) != lua.LNumber(0.5) {
		return errors.New("numbers are boxed differently")
	}
	return errors.Join(testTable(L), testCall(L))
}

func testTable(L *lua.LState) error {
	table, name := L.NewTable(), lua.LString("name")
	table.RawSet(lua.LNumber(1), lua.LTrue)
	table.RawSet(name, lua.LTrue)
	table.RawSet(lua.LFalse, lua.LTrue)
	view := TableOf(table)
	if len(view.Array) != 1 || view.Strings["name"] != lua.LTrue || view.Others[lua.LFalse] != lua.LTrue {
		return errors.New("a table keeps its values elsewhere")
	}
	table.RawSet(name, lua.LNil)
	if !slices.Equal(view.Order, []lua.LValue{name, lua.LFalse}) || view.Position[lua.LFalse] != 1 {
		return errors.New("a table orders its keys differently")
	}
	return nil
}

// sampleFunction is this Lua, in the encoding that the code generator writes:
//
//	local n = 40 + 2
//	local f = function() return n end
//	local zero = -0
//	inspect()
//	return n
func sampleFunction() *lua.FunctionProto {
	const constant = 256 // marks an operand as the index of a constant
	abc := func(op, a, b, c int) uint32 { return uint32(op<<26 | a<<18 | c<<9 | b) }
	proto := &lua.FunctionProto{
		Code: []uint32{
			abc(lua.OP_ADD, 0, constant+1, constant+2),
			abc(lua.OP_CLOSURE, 1, 0, 0),
			abc(lua.OP_MOVE, 0, 0, 0), // names the closure's upvalue, and is not run
			abc(lua.OP_UNM, 2, constant+3, 0),
			abc(lua.OP_GETGLOBAL, 3, 0, 0),
			abc(lua.OP_CALL, 3, 1, 1),
			abc(lua.OP_RETURN, 0, 2, 0),
		},
		Constants:          []lua.LValue{lua.LString("inspect"), lua.LNumber(40), lua.LNumber(2), lua.LNumber(0)},
		FunctionPrototypes: []*lua.FunctionProto{{NumUpvalues: 1}},
		NumUsedRegisters:   4,
		DbgSourcePositions: make([]int, 7),
	}
	IndexConstants(proto)
	return proto
}

// testCall runs the sample through a loop of our own, as the host runs every script.
func testCall(L *lua.LState) (err error) {
	thread, executed := ThreadOf(L), 0
	thread.ReplaceLoop(func(_ *lua.LState, base *Frame) {
		for ended := false; !ended; executed++ {
			frame := thread.Frame()
			frame.NextPC++
			ended = thread.Execute(frame.Instruction(), base)
		}
	})
	L.SetGlobal("inspect", L.NewFunction(func(*lua.LState) int {
		err = inspectCaller(&thread)
		return 0
	}))
	L.Push(L.NewFunctionFromProto(sampleFunction()))
	L.Call(0, 1)
	if executed != 6 || L.Get(-1) != lua.LNumber(42) {
		return errors.New("instructions run differently")
	}
	return err
}

func inspectCaller(thread *Thread) error {
	caller := thread.Frame().Caller
	if thread.Depth() != 2 || caller.Instruction()>>26 != uint32(lua.OP_CALL) || thread.Register(caller.LocalBase) != lua.LNumber(42) {
		return errors.New("call frames are kept differently")
	}
	if zero, _ := thread.Register(caller.LocalBase + 2).(lua.LNumber); !math.Signbit(float64(zero)) {
		return errors.New("negating zero loses the sign") // as in v1.1.0
	}
	func() {
		defer func() { _ = recover() }() // RaiseError always panics
		thread.state.RaiseError("a test")
	}()
	if open := *at[*openUpvalue](thread.state, &upvaluesField); open == nil || open.register != caller.LocalBase {
		return errors.New("an error detaches closures from their locals")
	}
	return nil
}
