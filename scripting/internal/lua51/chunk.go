package lua51

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/textfile"
)

// Chunk is a compiled file. It never changes, so any number of VMs may share it.
type Chunk struct {
	proto     *lua.FunctionProto
	locals    []Local
	functions []Function
	// mentionsMode is set if the source has "__mode" anywhere, and so may make a weak table.
	mentionsMode bool
}

// Local is a file-level local of a module.
type Local struct {
	// Key identifies it across edits: its name, with "#2", "#3"... when the file declares the name again.
	Key  string
	Name string
	Line int
}

// Function is a function written in a chunk.
type Function struct {
	// Key identifies it across edits: the Key of the function around it, a slash, and its own name
	// ("Hero:BeginPlay", "helper", with "#2" for a repeat) or, if it has none, "#" and its position among
	// the anonymous functions there. So "Hero:BeginPlay/#1" is the first callback in that method.
	Key string
	// Siblings counts the functions there with the same name, or the anonymous ones, itself included.
	// If that count changed in an edit, equal keys may not mean the same function.
	Siblings  int
	Anonymous bool
	// Source is its text from the parameter list to "end".
	Source string
	Proto  *lua.FunctionProto
}

// Cells holds a module's file-level locals by Local.Key.
type Cells map[string]*lua.Upvalue

// Compile compiles a file as an editor saved it. name is its slash path. An error is an *Error.
// It may be called from any goroutine.
func Compile(name string, source []byte, limits Limits) (*Chunk, error) {
	return compileFile(name, source, limits, false)
}

// CompileModule is Compile for a file that is run once and may be reloaded: its file-level locals live
// in cells (see VM.LoadModule).
func CompileModule(name string, source []byte, limits Limits) (*Chunk, error) {
	return compileFile(name, source, limits, true)
}

func compileFile(name string, source []byte, limits Limits, module bool) (*Chunk, error) {
	if err := checkSourceSize(name, len(source), limits.or(DefaultLimits())); err != nil {
		return nil, err
	}
	text, err := textfile.Decode(source)
	if err != nil {
		return nil, &Error{File: name, Line: 1, Message: err.Error()}
	}
	if strings.HasPrefix(text, "#") {
		text = "--" + text // a shebang
	}
	return compileText(name, text, module)
}

func checkSourceSize(name string, size int, limits Limits) error {
	if size > limits.SourceBytes {
		return &Error{File: name, Line: 1, Message: fmt.Sprintf("source too large: over the limit of %s", formatBytes(int64(limits.SourceBytes)))}
	}
	return nil
}

// Name returns the name that the chunk was compiled under.
func (c *Chunk) Name() string { return c.proto.SourceName }

// Main returns the prototype of the chunk's top level.
func (c *Chunk) Main() *lua.FunctionProto { return c.proto }

// Locals returns a module's file-level locals in the order of their declarations.
func (c *Chunk) Locals() []Local { return c.locals }

// Functions returns the functions written in the chunk, in the order in which they begin.
func (c *Chunk) Functions() []Function { return c.functions }

// Load returns the chunk's main function, not yet called.
func (vm *VM) Load(chunk *Chunk) *lua.LFunction {
	fn, _ := vm.LoadModule(chunk, nil)
	return fn
}

// LoadModule returns a module's main function, not yet called, and the cells of its file-level locals.
// It takes the cells with matching keys from previous, which it does not change, so closures of an earlier
// version share them. Calling the function assigns each cell as its declaration runs: to keep or
// restore a live value, read it before the call and set it afterwards.
func (vm *VM) LoadModule(chunk *Chunk, previous Cells) (*lua.LFunction, Cells) {
	vm.noteLoaded(chunk)
	fn := vm.main.state.NewFunctionFromProto(chunk.proto)
	fn.Env = vm.Globals()
	cells := make(Cells, len(chunk.locals))
	for i, local := range chunk.locals {
		cell := previous[local.Key]
		if cell == nil {
			cell = &lua.Upvalue{}
			cell.SetValue(lua.LNil)
		}
		fn.Upvalues[i], cells[local.Key] = cell, cell
	}
	return fn, cells
}
