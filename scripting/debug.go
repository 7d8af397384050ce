//go:build !js

package scripting

import (
	"github.com/gamehost/gamehost/internal/debuggee"
	"github.com/gamehost/gamehost/scripting/internal/tracer"
)

// Trace has a debugger follow the scripts of a runtime. Call it between two frames.
func Trace(r *Runtime, debugger debuggee.Debugger) debuggee.Tracer {
	return tracer.New(r.machine, debugger)
}

// CheckExpression returns why a debugger could not evaluate some code anywhere, or nil.
func CheckExpression(code string) error { return tracer.Check(code) }

// BreakLine returns the line at which a breakpoint on a line of a source takes effect, or why it never would.
// For a source that does not compile, that is an *Error.
func BreakLine(source debuggee.Source, line int) (int, error) { return tracer.BreakLine(source, line) }
