package lua51

import (
	"fmt"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/codegen"
	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

// Where returns the place in the script that called the running Go function, or "", 0 if there is none.
func Where(L *lua.LState) (file string, line int) {
	if frame := threadOf(L).luaFrame(); frame != nil {
		return frame.Fn.Proto.SourceName, currentLine(frame)
	}
	return "", 0
}

// RaiseInCaller is Raise at the line that called the running Lua function, as error(message, 2) is.
func RaiseInCaller(L *lua.LState, message string) {
	failure := &Error{Message: message}
	if frame := threadOf(L).luaFrame(); frame != nil && frame.Caller != nil && !frame.Caller.Fn.IsG {
		failure.File, failure.Line = frame.Caller.Fn.Proto.SourceName, currentLine(frame.Caller)
	}
	Throw(L, failure)
}

// luaFrame returns the innermost call of a Lua function, or nil.
func (t *thread) luaFrame() *peek.Frame {
	frame := t.Frame()
	for frame != nil && frame.Fn.IsG {
		frame = frame.Caller
	}
	return frame
}

func currentLine(frame *peek.Frame) int { return frame.Fn.Proto.DbgSourcePositions[frame.PC()] }

// position returns "file:line: " for the frame of a Lua function, and "" for any other.
func position(frame *peek.Frame) string {
	if frame == nil || frame.Fn.IsG {
		return ""
	}
	return frame.Fn.Proto.SourceName + ":" + strconv.Itoa(currentLine(frame)) + ": "
}

// level returns the call n levels out from the running function. A level that a tail call replaced
// exists but has no frame.
func (t *thread) level(n int) (frame *peek.Frame, exists bool) {
	for frame = t.Frame(); frame != nil && n >= 0; frame = frame.Caller {
		if n == 0 {
			return frame, true
		}
		if n -= 1 + frame.TailCalls; n < 0 {
			return nil, true
		}
	}
	return nil, false
}

func (t *thread) traceback(level int) string {
	const head, tail = 12, 10
	var frames []*peek.Frame
	for frame := t.Frame(); frame != nil; frame = frame.Caller {
		if level > 0 {
			level -= 1 + frame.TailCalls
		} else {
			frames = append(frames, frame)
		}
	}
	var text strings.Builder
	text.WriteString("stack traceback:")
	for i, frame := range frames {
		switch {
		case i < head || i >= len(frames)-tail:
			text.WriteString("\n\t" + describeFrame(frame))
		case i == head:
			text.WriteString("\n\t...")
		}
	}
	return text.String()
}

func describeFrame(frame *peek.Frame) string {
	name, proto := calledAs(frame).Name, frame.Fn.Proto
	var text string
	switch {
	case frame.Fn.IsG && name == "":
		text = "[C]: ?"
	case frame.Fn.IsG:
		text = fmt.Sprintf("[C]: in function '%s'", name)
	case proto.LineDefined == 0:
		text = position(frame) + "in main chunk"
	case name != "":
		text = fmt.Sprintf("%sin function '%s'", position(frame), name)
	case codegen.DefinedAs(proto) != "":
		text = fmt.Sprintf("%sin function '%s'", position(frame), codegen.DefinedAs(proto))
	default:
		text = fmt.Sprintf("%sin function <%s:%d>", position(frame), proto.SourceName, proto.LineDefined)
	}
	if frame.TailCalls > 0 {
		text += "\n\t(tail call): ?"
	}
	return text
}
