package lua51

import (
	"errors"
	"fmt"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// Error is a script's failure to compile or to run.
type Error struct {
	File      string // "" when no script was running
	Line      int    // 0 when it concerns the whole file
	Message   string // without the file and line
	Traceback string // "stack traceback:" and a line for each call; "" for a compile error
	// Limit tells that this call used up the instructions, time or memory of its budget.
	Limit bool
	// Incomplete tells that the source ended too early, so more text could make it compile.
	Incomplete bool
	// Value is what the script raised, as pcall would return it; nil for a compile error.
	Value lua.LValue
}

// Error returns "file:line: message".
func (e *Error) Error() string {
	switch {
	case e.File == "":
		return e.Message
	case e.Line == 0:
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// StackTrace returns the Traceback.
func (e *Error) StackTrace() string { return e.Traceback }

// thrown is the panic that carries a Lua error.
type thrown struct {
	value     lua.LValue
	traceback string // of the place where it first happened, if that is no longer on the stack
	fromVM    bool   // raised through gopher-lua, so its words may need replacing
}

func throwTop(L *lua.LState) { panic(&thrown{value: pop(L), fromVM: true}) }

func throw(value lua.LValue) { panic(&thrown{value: value}) }

// Raise raises an error at the line of the script that called the running Go function. It does not return.
func Raise(L *lua.LState, format string, args ...any) {
	throw(lua.LString(position(threadOf(L).luaFrame()) + fmt.Sprintf(format, args...)))
}

// Throw raises err in the script. An *Error keeps its place, value and traceback; any other error is
// raised as by Raise. It does not return.
func Throw(L *lua.LState, err error) {
	Of(L).stopIfRunaway(err)
	var failure *Error
	if !errors.As(err, &failure) || failure.Error() != err.Error() || failure.File == "" && failure.Value == nil {
		Raise(L, "%s", err)
	}
	value := failure.Value
	if value == nil {
		value = lua.LString(failure.Error())
	}
	panic(&thrown{value: value, traceback: failure.Traceback})
}

// explain turns what was recovered into a Lua error. The frames that failed must still be on t.
func (t *thread) explain(caught any) *thrown {
	const cost = 100 // of a panic, in instructions
	t.vm.fuel -= cost
	if failure, ok := caught.(*thrown); ok {
		if failure.fromVM {
			failure.value, failure.fromVM = t.reword(failure.value), false
		}
		return failure
	}
	where := position(t.luaFrame())
	return &thrown{
		value:     lua.LString(fmt.Sprintf("%sinternal error: %v", where, caught)),
		traceback: t.traceback(0) + "\nGo " + string(debug.Stack()),
	}
}

const stackOverflow = "stack overflow"

var placePrefix = regexp.MustCompile(`^(\[string ".*?"\]|[^\n:]+):(\d+): `)

// report describes a failure for the host. startWork is the VM's work when the failed call began.
func (t *thread) report(failure *thrown, startWork int64) *Error {
	vm := t.vm
	err := &Error{Value: failure.value, Traceback: failure.traceback}
	if err.Traceback == "" {
		err.Traceback = t.traceback(0)
	}
	// A short callback that happened to be running when its caller's budget ran out is not to blame.
	err.Limit = vm.budget.exceeded != "" && (vm.work()-startWork)*2 >= vm.work()-vm.budget.startWork
	if frame := t.luaFrame(); frame != nil {
		err.File, err.Line = frame.Fn.Proto.SourceName, currentLine(frame)
	}
	err.Message = vm.describeErrorValue(failure.value)
	if m := placePrefix.FindStringSubmatch(err.Message); m != nil && (strings.HasSuffix(m[1], ".lua") || t.isRunningFile(m[1])) {
		// Each coroutine.wrap that an error passes adds its place, which in a recursion is the same one.
		for err.File = m[1]; strings.HasPrefix(err.Message, m[0]); {
			err.Message = err.Message[len(m[0]):]
		}
		err.Line, _ = strconv.Atoi(m[2])
	}
	t.showError(err.Error(), false)
	return err
}

func (t *thread) isRunningFile(name string) bool {
	for frame := t.Frame(); frame != nil; frame = frame.Caller {
		if !frame.Fn.IsG && frame.Fn.Proto.SourceName == name {
			return true
		}
	}
	return false
}

func (vm *VM) describeErrorValue(value lua.LValue) string {
	if text, ok := asString(value); ok {
		return text
	}
	// A __tostring that raises its own object would otherwise be asked again without end.
	if method := metafield(vm.main.state, value, "__tostring"); method != lua.LNil && !vm.describing {
		vm.describing = true
		result, err := vm.Call1(method, value)
		vm.describing = false
		if text, ok := asString(result); ok && err == nil {
			return text
		}
	}
	return fmt.Sprintf("(error object is a %s value)", TypeName(value))
}
