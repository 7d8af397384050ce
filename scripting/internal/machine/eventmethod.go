package machine

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// A class may have a method and an event of one name. On an object the name is the event, and calling
// that calls the method. On a class it is the method, which does nothing if nobody has defined it.

func init() {
	// The call goes through Lua and not Go, so that the method may wait.
	chunk, err := lua51.Compile("event", []byte("return function(event, ...) return event.__method(...) end"), lua51.Limits{})
	if err != nil {
		panic(err)
	}
	EventKind.meta.RawSetString("__call", &lua.LFunction{Proto: chunk.Functions()[0].Proto})
	EventKind.Members["__method"] = &Member{Get: methodOfEvent}
}

func (h *object) event(name string) lua.LValue {
	value := h.class.m.EventValue(h.Event(name), h.Object)
	if held := heldBy[Event](value); held != nil {
		held.name = name
	}
	return value
}

func methodOfEvent(L *lua.LState, event lua.LValue) lua.LValue {
	if e := heldBy[Event](event); e.source != nil && e.name != "" {
		if method := e.source.class.member(e.name).code; method != nil {
			return method
		}
	}
	lua51.RaiseInCaller(L, "an event cannot be called; use its Broadcast(...), or listen with its Add(owner, f)")
	return lua.LNil
}

func (c *class) eventOnClass(name string, event *member) lua.LValue {
	if event.code != nil {
		return event.code
	}
	refuse := func(L *lua.LState) int { return c.raiseNotOnClass(L, name) }
	meta := newMetatable("Event", refuse, refuse)
	meta.RawSetString("__call", NewFunction(func(L *lua.LState) int {
		L.Remove(1)
		return hookMember.code.(*lua.LFunction).GFunction(L)
	}))
	return &lua.LUserData{Metatable: meta}
}
