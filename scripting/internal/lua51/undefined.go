package lua51

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/scripting/internal/lua51/codegen"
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

// callHint ends the error about a call of something that is no function. It names a value of the API, and
// points from a missing field, such as math.clamp, to the built-in global of that name.
func (vm *VM) callHint(value lua.LValue, name codegen.Name) string {
	if kind, isNamed := metafield(vm.main.state, value, "__metatable").(lua.LString); isNamed && value.Type() == lua.LTUserData {
		return fmt.Sprintf("; this %s is not a function, and takes no options", kind)
	}
	if value != lua.LNil || name.Name == "" {
		return ""
	}
	global := strings.ToUpper(name.Name[:1]) + name.Name[1:]
	if fn, isFunction := vm.Globals().RawGetString(global).(*lua.LFunction); isFunction && fn.IsG && global != name.Name {
		return fmt.Sprintf("; did you mean the global %s?", global)
	}
	return ""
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
