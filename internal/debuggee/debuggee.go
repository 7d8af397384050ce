// Package debuggee is the boundary between a machine's Lua and a debugger. The Lua's side is
// scripting/internal/tracer, and the debugger's is host/internal/debugger.
// Every method and function here is called on the machine's own goroutine.
package debuggee

// TapePlace is where a recording notes each piece of code that a debugger ran, and that may have changed the match.
const TapePlace = "debugger"

// Source is one version of a file. After a reload, a waiting task may still run an earlier one.
type Source struct {
	// Name is the file's path in the game, such as scripts/hero.lua.
	Name string
	Text string
}

// Debugger decides where a machine stops. The machine is stopped for as long as AtLine or AtError takes.
type Debugger interface {
	// WantsLine is asked before each line, so it must be quick.
	WantsLine(source Source, line int) bool
	// AtLine is called before a line that is wanted, or at which a step ends.
	AtLine(stop Stop, source Source, line int, endsStep bool)
	// WantsError is asked for each error. One is caught if a pcall is about to return it.
	WantsError(isCaught bool) bool
	AtError(stop Stop, message string, isCaught bool)
}

// Tracer is a Debugger's hold on one machine's Lua. Its methods are called between two frames.
type Tracer interface {
	// EndFrame calls off a step whose callback has returned. A step in a task that waits goes on.
	EndFrame()
	// Interrupt gives f a Stop that is in no script.
	Interrupt(f func(Stop))
	// Remove leaves the scripts to run at full speed again.
	Remove()
}

// Stop is a machine that stands still. It, and the Values that come from it, are good until the machine goes on.
type Stop interface {
	// Frames returns the calls in progress, innermost first. There is always at least one.
	Frames() []Frame
	// SetStep says where to stop next.
	SetStep(Step)
}

// Step is a way to go on from a stop.
type Step int

// The steps. Continue runs on to the next breakpoint.
const (
	Continue Step = iota
	StepIn
	StepOver
	StepOut
)

// Frame is one call in progress. Its Source is empty in a stop between two frames of the game.
type Frame struct {
	Name   string
	Source Source
	Line   int
	// Scopes returns the groups of variables that the call can see.
	Scopes func() []Value
	// Evaluate runs an expression or some statements as if they were written at the call's line.
	Evaluate func(code string) (Value, error)
}

// Value is a variable, a result, or a group of variables.
type Value struct {
	Name, Type string
	// Text is one short line, in which a string has quotes. Printed is what print would show.
	Text, Printed string
	IsTrue        bool
	// Children is nil for a value that has no parts.
	Children func() []Value
	// Set assigns the result of an expression, and returns the new value. It is nil for what cannot be assigned.
	Set func(code string) (Value, error)
}
