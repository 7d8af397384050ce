package lua51

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

// GlobalNames returns the names of the globals that have a value.
func (vm *VM) GlobalNames() (names []string) {
	vm.Globals().ForEach(func(key, _ lua.LValue) {
		if name, isName := key.(lua.LString); isName {
			names = append(names, string(name))
		}
	})
	return names
}

// UndefinedArgumentHint ends the error about an argument of the running Go function, if the caller
// wrote a global there that has no value. Otherwise it returns "".
func UndefinedArgumentHint(L *lua.LState, index int) string {
	frame := threadOf(L).Frame()
	if L.Get(index) != lua.LNil || index > L.GetTop() || frame == nil {
		return ""
	}
	name := globalArgument(frame.Caller, index)
	if name == "" || L.GetGlobal(name) != lua.LNil {
		return ""
	}
	return fmt.Sprintf(", because %s is not defined%s", name, suggest.Hint(name, Of(L).GlobalNames()))
}

// globalArgument finds the instruction that last wrote an argument's register before the call that caller is making.
func globalArgument(caller *peek.Frame, index int) string {
	if caller == nil || caller.Fn.IsG || !isCalling(caller) {
		return ""
	}
	const opShift, aShift, aMask, bxMask = 26, 18, 0xff, 1<<18 - 1
	proto := caller.Fn.Proto
	register := caller.Instruction()>>aShift&aMask + uint32(index)
	for pc := caller.PC() - 1; pc >= 0; pc-- {
		word := proto.Code[pc]
		switch op, a := int(word>>opShift), word>>aShift&aMask; {
		case op == lua.OP_GETGLOBAL && a == register:
			return proto.Constants[word&bxMask].String()
		case a <= register:
			return ""
		}
	}
	return ""
}
