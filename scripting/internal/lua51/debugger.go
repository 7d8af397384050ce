package lua51

import (
	lua "github.com/yuin/gopher-lua"
)

// Debugger follows a VM's scripts. AtLine and AtError may do all that a LineHook may.
type Debugger interface {
	// WantsLine is asked before each new line, and must not call into the VM. AtLine follows if it reports true.
	WantsLine(L *lua.LState, fn *lua.LFunction, line int) bool
	AtLine(L *lua.LState, fn *lua.LFunction, line int)
	// AtError is called while the calls that failed are still on L. An error is caught if a pcall is about to return it.
	AtError(L *lua.LState, message string, isCaught bool)
}

// SetDebugger sets the debugger, or with nil removes it. It takes the place of the line hook. No call may be running.
func (vm *VM) SetDebugger(d Debugger) {
	vm.debugger = d
	if d == nil {
		vm.SetLineHook(nil)
	} else {
		vm.SetLineHook(d.AtLine)
	}
}

// Try is Run for a caller that expects an error. To a debugger that is a caught one.
func (vm *VM) Try(fn lua.LValue) error {
	vm.expectedErrors++
	defer func() { vm.expectedErrors-- }()
	return vm.Run(fn)
}

func (t *thread) showError(message string, isCaught bool) {
	if vm := t.vm; vm.debugger != nil && !vm.inLineHook && t.luaFrame() != nil {
		vm.running.aside(func() { vm.debugger.AtError(t.state, message, isCaught || vm.expectedErrors > 0) })
	}
}

func (t *thread) showCaughtError(value lua.LValue) {
	if t.vm.debugger == nil {
		return
	}
	message, isText := asString(value)
	if !isText {
		message = "(error object is a " + TypeName(value) + " value)"
	}
	t.showError(message, true)
}
