package peek

import (
	"errors"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// selfTest checks what lua51 relies on in gopher-lua's behaviour. view is ThreadOf, except in a test.
func selfTest(view func(*lua.LState) Thread) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("the virtual machine fails its self-test: %v", failure)
		}
	}()
	if new(Boxer).Box(0.5) != lua.LNumber(0.5) {
		return errors.New("numbers are boxed differently")
	}
	L := newState(0)
	thread := view(L)
	return errors.Join(testTable(L), testCall(L, &thread), testUpvalue(L, &thread))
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

// testCall has LState.Call hand over a call of "function(first, ...)" with three arguments, several times.
func testCall(L *lua.LState, thread *Thread) (err error) {
	fn := L.NewFunctionFromProto(&lua.FunctionProto{NumParameters: 1, IsVarArg: lua.VarArgIsVarArg, NumUsedRegisters: 2})
	thread.OnCall(func(frame *Frame) {
		thread.SetFrame(frame)
		varargs := thread.Registers()[frame.Base+2 : frame.LocalBase]
		if frame.Fn != fn || frame.Args != 3 || L.Get(1) != lua.LNumber(1) || !slices.Equal(varargs, []lua.LValue{lua.LNumber(2), lua.LNumber(3)}) {
			err = errors.New("call frames are kept differently")
		}
		thread.SetFrame(frame.Caller)
	})
	for range 3 {
		for _, value := range []lua.LValue{fn, lua.LNumber(1), lua.LNumber(2), lua.LNumber(3)} {
			L.Push(value)
		}
		L.Call(3, 0)
	}
	return err
}

func testUpvalue(L *lua.LState, thread *Thread) error {
	L.Push(lua.LFalse)
	captured := thread.Capture(thread.Top() - 1)
	captured.SetValue(lua.LTrue)
	wasOpen := L.Get(-1) == lua.LTrue
	thread.Unwind(nil, 0)
	if !wasOpen || captured.Value() != lua.LTrue {
		return errors.New("upvalues are kept differently")
	}
	return nil
}
