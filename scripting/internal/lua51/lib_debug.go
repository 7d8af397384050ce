package lua51

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

var debugFunctions = []libraryFunction{{"getinfo", debugGetInfo}, {"traceback", debugTraceback}}

// inspected returns the thread that an optional first argument names, and where the other arguments begin.
func inspected(L *lua.LState) (t *thread, first int) {
	if state, ok := L.Get(1).(*lua.LState); ok {
		return threadOf(state), 2
	}
	return threadOf(L), 1
}

func debugTraceback(L *lua.LState) int {
	t, first := inspected(L)
	level := 0
	if t.state == L {
		level = 1
	}
	if _, ok := asNumber(L.Get(first + 1)); ok {
		level = checkInt(L, first+1)
	}
	text := builder{vm: t.vm}
	if L.GetTop() >= first {
		message, ok := asString(L.Get(first))
		if !ok {
			return push(L, L.Get(first))
		}
		text.add(message)
		text.add("\n")
	}
	t.vm.charge(100 + t.Depth())
	text.add(t.traceback(level))
	return push(L, text.value())
}

func debugGetInfo(L *lua.LState) int {
	t, first := inspected(L)
	var frame *peek.Frame
	fn, isFunction := L.Get(first).(*lua.LFunction)
	if !isFunction {
		if _, ok := asNumber(L.Get(first)); !ok {
			argError(L, first, "function or level expected")
		}
		var exists bool
		if frame, exists = t.level(checkInt(L, first)); !exists {
			return push(L, lua.LNil)
		} else if frame != nil {
			fn = frame.Fn
		}
	}
	options := optString(L, first+1, "flnSu")
	if strings.Trim(options, "flnSuL") != "" {
		argError(L, first+1, "invalid option")
	}
	t.vm.charge(100)
	info := L.CreateTable(0, 12)
	if strings.Contains(options, "S") {
		describeSource(info, fn)
	}
	if strings.Contains(options, "l") {
		info.RawSetString("currentline", lua.LNumber(-1))
		if frame != nil && !fn.IsG {
			info.RawSetString("currentline", lua.LNumber(currentLine(frame)))
		}
	}
	if strings.Contains(options, "u") && fn != nil {
		info.RawSetString("nups", lua.LNumber(len(fn.Upvalues)))
	}
	if strings.Contains(options, "n") {
		info.RawSetString("namewhat", lua.LString(""))
		if frame != nil && calledAs(frame).Kind != "" {
			info.RawSetString("namewhat", lua.LString(calledAs(frame).Kind))
			info.RawSetString("name", lua.LString(calledAs(frame).Name))
		}
	}
	// A Go function on the stack may be one that the host never meant scripts to hold.
	if strings.Contains(options, "f") && fn != nil && (isFunction || !fn.IsG) {
		info.RawSetString("func", fn)
	}
	return push(L, info)
}

// describeSource takes nil for a function that a tail call replaced.
func describeSource(info *lua.LTable, fn *lua.LFunction) {
	what, mark, name, first, last := "C", "=", "[C]", -1, -1
	switch {
	case fn == nil:
		what, name = "tail", "(tail call)"
	case !fn.IsG:
		what, mark, name, first, last = "Lua", "@", fn.Proto.SourceName, fn.Proto.LineDefined, fn.Proto.LastLineDefined
		if first == 0 {
			what = "main"
		}
	}
	info.RawSetString("what", lua.LString(what))
	info.RawSetString("source", lua.LString(mark+name))
	info.RawSetString("short_src", lua.LString(name))
	info.RawSetString("linedefined", lua.LNumber(first))
	info.RawSetString("lastlinedefined", lua.LNumber(last))
}
