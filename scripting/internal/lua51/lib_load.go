package lua51

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func baseLoadString(L *lua.LState) int {
	text := checkString(L, 1)
	return loadText(L, text, optString(L, 2, text))
}

func baseLoad(L *lua.LState) int {
	vm, name, reader := Of(L), optString(L, 2, "=(load)"), checkFunction(L, 1)
	text := builder{vm: vm}
	for len(text.text) <= vm.limits.SourceBytes {
		value, err := vm.Call1(reader)
		if failure, ok := err.(*Error); ok { //nolint:errorlint // Call1 never wraps it
			return push(L, lua.LNil, failure.Value)
		}
		piece, ok := asString(value)
		if !ok && !isNil(value) {
			return push(L, lua.LNil, lua.LString(position(threadOf(L).luaFrame())+"reader function must return a string"))
		}
		if piece == "" {
			break
		}
		text.add(piece)
	}
	return loadText(L, string(text.text), name)
}

func loadText(L *lua.LState, text, name string) int {
	const costPerByte = 8
	vm := Of(L)
	name = chunkName(name)
	var chunk *Chunk
	err := checkSourceSize(name, len(text), vm.limits)
	if err == nil {
		vm.charge(costPerByte * (len(text) + 16))
		chunk, err = compileText(name, text, false)
	}
	if err != nil {
		return push(L, lua.LNil, lua.LString(err.Error()))
	}
	vm.noteLoaded(chunk)
	return push(L, L.NewFunctionFromProto(chunk.proto))
}

// chunkName turns the name given to load into the one that messages show.
func chunkName(name string) string {
	const maxName, maxExcerpt = 255, 43
	if strings.HasPrefix(name, "=") || strings.HasPrefix(name, "@") {
		return strings.Clone(name[1:min(len(name), maxName)])
	}
	excerpt := name[:min(len(name), maxExcerpt)]
	if end := strings.IndexAny(excerpt, "\r\n"); end >= 0 {
		excerpt = excerpt[:end]
	}
	if excerpt != name {
		excerpt += "..."
	}
	return `[string "` + excerpt + `"]`
}

// functionOrLevel returns the function that the first argument is, or is the stack level of.
func functionOrLevel(L *lua.LState, level func() int) *lua.LFunction {
	if fn, ok := L.Get(1).(*lua.LFunction); ok {
		return fn
	}
	n := level()
	if n < 0 {
		argError(L, 1, "level must be non-negative")
	}
	frame, exists := threadOf(L).level(n)
	if !exists {
		argError(L, 1, "invalid level")
	}
	if frame == nil {
		fail(L, "no function environment for tail call at level %d", n)
	}
	return frame.Fn
}

func baseGetFenv(L *lua.LState) int {
	if fn := functionOrLevel(L, func() int { return optInt(L, 1, 1) }); !fn.IsG {
		return push(L, fn.Env)
	}
	return push(L, L.Env)
}

func baseSetFenv(L *lua.LState) int {
	env := checkTable(L, 2)
	fn := functionOrLevel(L, func() int { return checkInt(L, 1) })
	if level, ok := asNumber(L.Get(1)); ok && level == 0 {
		L.Env = env
		return 0
	}
	if fn.IsG {
		fail(L, "'setfenv' cannot change environment of given object")
	}
	fn.Env = env
	return push(L, fn)
}
