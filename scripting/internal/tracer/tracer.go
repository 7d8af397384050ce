// Package tracer is the Lua's side of a debugger: stepping, stacks, variables and evaluation.
package tracer

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/debuggee"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/lua51/codegen"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

// Tracer stands between a machine's VM and a debugger.
type Tracer struct {
	machine  *machine.Machine
	debugger debuggee.Debugger

	// step is the one under way, which began at stepFrom.
	step     debuggee.Step
	stepFrom lua51.Position
	// shownError is the last error, until another line runs. An error that Go code passes on is reported again
	// by each call that it ends.
	shownError string
}

// New starts to follow a machine.
func New(m *machine.Machine, debugger debuggee.Debugger) *Tracer {
	t := &Tracer{machine: m, debugger: debugger}
	m.VM.SetDebugger(t)
	return t
}

// Remove implements debuggee.Tracer.
func (t *Tracer) Remove() { t.machine.VM.SetDebugger(nil) }

// EndFrame implements debuggee.Tracer.
func (t *Tracer) EndFrame() {
	if t.step != debuggee.Continue && !t.stepFrom.IsWaiting() {
		t.step = debuggee.Continue
	}
}

// Interrupt implements debuggee.Tracer.
func (t *Tracer) Interrupt(f func(debuggee.Stop)) {
	t.machine.VM.Interrupt(func() { f(&stop{tracer: t}) })
}

func sourceOf(fn *lua.LFunction) debuggee.Source {
	return debuggee.Source{Name: fn.Proto.SourceName, Text: codegen.TextOf(fn.Proto)}
}

// WantsLine implements lua51.Debugger.
func (t *Tracer) WantsLine(L *lua.LState, fn *lua.LFunction, line int) bool {
	t.shownError = ""
	return t.endsStep(L) || t.debugger.WantsLine(sourceOf(fn), line) && !isHeadingIn(fn.Proto, line)
}

// AtLine implements lua51.Debugger.
func (t *Tracer) AtLine(L *lua.LState, fn *lua.LFunction, line int) {
	t.debugger.AtLine(&stop{tracer: t, thread: L}, sourceOf(fn), line, t.endsStep(L))
}

// AtError implements lua51.Debugger.
func (t *Tracer) AtError(L *lua.LState, message string, isCaught bool) {
	if message != t.shownError && t.debugger.WantsError(isCaught) {
		t.shownError = message
		t.debugger.AtError(&stop{tracer: t, thread: L}, message, isCaught)
	}
}

// endsStep reports whether the line that L is about to run is where the step under way ends.
func (t *Tracer) endsStep(L *lua.LState) bool {
	switch {
	case t.step == debuggee.Continue:
		return false
	case t.stepFrom.IsWaiting():
		return false // the game goes on meanwhile, and the step ends after the wait
	case t.step == debuggee.StepIn, t.stepFrom.HasEnded():
		return true
	}
	depth := lua51.PositionOf(L).CompareDepth(t.stepFrom)
	return depth < 0 || depth == 0 && t.step == debuggee.StepOver
}
