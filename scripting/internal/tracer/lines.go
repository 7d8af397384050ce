package tracer

import (
	"errors"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/debuggee"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/lua51/codegen"
)

// BreakLine returns the first line with code, from the given one on. For the heading of a named function that is
// the first line of its body, since the heading itself runs only when the function is made.
func BreakLine(source debuggee.Source, line int) (int, error) {
	chunk, err := lua51.CompileModule(source.Name, []byte(source.Text), lua51.Limits{})
	if err != nil {
		return 0, fmt.Errorf("the file does not compile: %w", err)
	}
	return breakLineIn(chunk, line)
}

func breakLineIn(chunk *lua51.Chunk, line int) (int, error) {
	holder := chunk.Main()
	for _, f := range chunk.Functions() { // an inner function comes after the one around it
		isInside := f.Proto.LineDefined < line || f.Proto.LineDefined == line && !f.Anonymous
		if isInside && line <= f.Proto.LastLineDefined {
			holder = f.Proto
		}
	}
	found, err := firstLineFrom(holder, line)
	if found > line && isHeadingIn(holder, found) {
		return breakLineIn(chunk, found)
	}
	return found, err
}

// isHeadingIn reports whether a line of a function only makes another, named one. A breakpoint on
// "function Hero:Jump() self.jumps = 1 end" is meant for the calls, and not for the file's top level.
func isHeadingIn(proto *lua.FunctionProto, line int) bool {
	return slices.ContainsFunc(proto.FunctionPrototypes, func(inner *lua.FunctionProto) bool {
		return inner.LineDefined == line && codegen.DefinedAs(inner) != ""
	})
}

func firstLineFrom(proto *lua.FunctionProto, line int) (int, error) {
	later := slices.DeleteFunc(slices.Clone(proto.DbgSourcePositions), func(other int) bool { return other < line })
	if len(later) == 0 {
		return 0, errors.New("there is no code on this line, or after it")
	}
	return slices.Min(later), nil
}
