package lua51

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/codegen"
	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

func operandName(frame *peek.Frame, operand int) codegen.Name {
	if frame == nil || frame.Fn.IsG {
		return codegen.Name{}
	}
	return codegen.OperandName(frame.Fn.Proto, frame.PC(), operand)
}

// calledAs returns the name by which the caller knew the function of frame.
func calledAs(frame *peek.Frame) codegen.Name {
	caller := frame.Caller
	if caller == nil || caller.Fn.IsG || frame.TailCalls > 0 || !isCalling(caller) {
		return codegen.Name{}
	}
	return operandName(caller, 0)
}

func isCalling(frame *peek.Frame) bool {
	return opcode(frame) == lua.OP_CALL || opcode(frame) == lua.OP_TAILCALL
}

func attempt(action string, value lua.LValue, name codegen.Name) string {
	if name.Kind == "" {
		return fmt.Sprintf("attempt to %s a %s value", action, TypeName(value))
	}
	return fmt.Sprintf("attempt to %s %s '%s' (a %s value)", action, name.Kind, name.Name, TypeName(value))
}

// reword replaces the messages that gopher-lua raises under a Go function with those of PUC Lua.
func (t *thread) reword(value lua.LValue) lua.LValue {
	text, ok := value.(lua.LString)
	if !ok {
		return value
	}
	where := position(t.luaFrame())
	message, ok := strings.CutPrefix(string(text), where)
	if where == "" {
		message = strings.TrimPrefix(message, " ")
	}
	if !ok {
		return value
	}
	return lua.LString(where + rewordMessage(message))
}

func rewordMessage(message string) string {
	if types, ok := strings.CutPrefix(message, "attempt to compare "); ok {
		if left, right, _ := strings.Cut(types, " with "); left == right {
			return "attempt to compare two " + left + " values"
		}
	}
	if rest, ok := strings.CutPrefix(message, "attempt to index a non-table object("); ok {
		kind, _, _ := strings.Cut(rest, ")")
		return "attempt to index a " + kind + " value"
	}
	if operation, ok := strings.CutPrefix(message, "too many recursions in "); ok {
		return "loop in " + operation
	}
	switch message {
	case "registry overflow":
		return stackOverflow
	case "attempt to call a non-function object":
		return "attempt to call a value that is not a function"
	}
	return message
}
