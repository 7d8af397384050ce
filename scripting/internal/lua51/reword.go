package lua51

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/codegen"
	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

const doArithmetic = "perform arithmetic on"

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
	switch name.Kind {
	case "":
		return fmt.Sprintf("attempt to %s a %s value", action, TypeName(value))
	case codegen.KindFor:
		return fmt.Sprintf("'for' %s must be a number", name.Name)
	}
	return fmt.Sprintf("attempt to %s %s '%s' (a %s value)", action, name.Kind, name.Name, TypeName(value))
}

// arithmeticError blames one of the operands of frame that are numbered from first.
func arithmeticError(frame *peek.Frame, first int, left, right lua.LValue) string {
	if _, ok := asNumber(left); ok {
		return attempt(doArithmetic, right, operandName(frame, first+1))
	}
	return attempt(doArithmetic, left, operandName(frame, first))
}

// instruction is the one that a frame is running, with access to its operands.
type instruction struct {
	frame     *peek.Frame
	registers []lua.LValue
	op        int
	a, b, c   int
}

func (t *thread) instruction() instruction {
	frame := t.Frame()
	code := frame.Instruction()
	return instruction{frame, t.Registers(), opcode(frame), int(operandA(code)), int(operandB(code)), int(operandC(code))}
}

func (in *instruction) value(operand int) lua.LValue {
	if operand >= constantBit {
		return in.frame.Fn.Proto.Constants[operand-constantBit]
	}
	return in.registers[in.frame.LocalBase+operand]
}

// reword replaces the messages of gopher-lua's VM with those of PUC Lua, which name the variable.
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
	if frame := t.Frame(); frame != nil && !frame.Fn.IsG {
		in := t.instruction()
		message = in.reword(message)
	}
	return lua.LString(where + rewordAnywhere(message))
}

func (in *instruction) reword(message string) string {
	name := operandName(in.frame, 0)
	switch {
	case message == "attempt to call a non-function object":
		return attempt("call", in.value(in.a), name)
	case strings.HasPrefix(message, "cannot perform "):
		return arithmeticError(in.frame, 0, in.value(in.b), in.value(in.c))
	case message == "__unm undefined":
		return attempt(doArithmetic, in.value(in.b), name)
	case strings.HasPrefix(message, "attempt to index a non-table object("):
		// If the types differ, what failed was further along a chain of __index or __newindex.
		object := in.a
		if in.op == lua.OP_GETTABLE {
			object = in.b
		}
		if in.op != lua.OP_GETGLOBAL && strings.HasPrefix(message, "attempt to index a non-table object("+in.value(object).Type().String()) {
			return attempt("index", in.value(object), name)
		}
	}
	return message
}

func rewordAnywhere(message string) string {
	if types, ok := strings.CutPrefix(message, "attempt to compare "); ok {
		if left, right, _ := strings.Cut(types, " with "); left == right {
			return "attempt to compare two " + left + " values"
		}
	}
	if rest, ok := strings.CutPrefix(message, "attempt to index a non-table object("); ok {
		kind, _, _ := strings.Cut(rest, ")")
		return "attempt to index a " + kind + " value"
	}
	if bound, ok := strings.CutPrefix(message, "for statement "); ok {
		return "'for' " + strings.Replace(bound, "init", "initial value", 1)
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
