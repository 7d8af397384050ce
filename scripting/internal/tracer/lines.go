package tracer

import (
	"errors"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/debuggee"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// BreakLine returns the first line with code, from the given one on. For the heading of a named function that is
// the first line of its body, since the heading itself runs only when the function is made.
func BreakLine(source debuggee.Source, line int) (int, error) {
	chunk, err := lua51.CompileModule(source.Name, []byte(source.Text), lua51.Limits{})
	if err != nil {
		return 0, fmt.Errorf("the file does not compile: %w", err)
	}
	holder := chunk.Main()
	for _, f := range chunk.Functions() { // an inner function comes after the one around it
		isInside := f.Proto.LineDefined < line || f.Proto.LineDefined == line && !f.Anonymous
		if isInside && line <= f.Proto.LastLineDefined {
			holder = f.Proto
		}
	}
	return firstLineFrom(holder, line)
}

func firstLineFrom(proto *lua.FunctionProto, line int) (int, error) {
	later := slices.DeleteFunc(slices.Clone(proto.DbgSourcePositions), func(other int) bool { return other < line })
	if len(later) == 0 {
		return 0, errors.New("there is no code on this line, or after it")
	}
	return slices.Min(later), nil
}
