// Package scripting runs a game's Lua: the sandbox, the bindings, modules and hot reload.
package scripting

import (
	"errors"
	"fmt"
	"io"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// Limits bounds what a script may use. A field left at zero takes its default.
type Limits = lua51.Limits

// Unlimited switches off Limits.Instructions, Limits.Time or Limits.Memory.
const Unlimited = lua51.Unlimited

// DefaultLimits returns limits far above honest use.
func DefaultLimits() Limits { return lua51.DefaultLimits() }

// Error is a script's failure to compile or to run, with its file, line and traceback.
type Error = lua51.Error

// ModuleFiles is where require finds modules.
type ModuleFiles interface {
	// ModulePath returns the path of a module's file, or an error that says why there is none.
	ModulePath(name string) (string, error)
	// Read returns the bytes of the file at such a path.
	Read(path string) ([]byte, bool)
}

// PlainOptions configures a Plain. Every field is optional.
type PlainOptions struct {
	Modules ModuleFiles
	Limits  Limits
	// Seed seeds math.random.
	Seed int64
	// Output receives what print writes.
	Output io.Writer
}

// Plain is the sandbox without a game: Lua and its library alone.
type Plain struct {
	vm      *lua51.VM
	modules ModuleFiles
}

// NewPlain returns a fresh sandbox.
func NewPlain(options PlainOptions) *Plain {
	p := &Plain{modules: options.Modules}
	config := lua51.Options{Limits: options.Limits, Seed: options.Seed}
	if options.Output != nil {
		config.Print = func(line string) { _, _ = io.WriteString(options.Output, line+"\n") }
	}
	if options.Modules != nil {
		config.Require = p.require
	}
	p.vm = lua51.New(config)
	return p
}

// Run runs a file, as one call within the limits. The arguments become its "..." and the table arg.
// An error is an *Error.
func (p *Plain) Run(name string, source []byte, args ...string) error {
	chunk, err := lua51.CompileModule(name, source, p.vm.Limits())
	if err != nil {
		return err
	}
	table, values := p.vm.State().CreateTable(len(args), 0), make([]lua.LValue, len(args))
	table.RawSetInt(0, lua.LString(name))
	for i, arg := range args {
		values[i] = lua.LString(arg)
		table.Append(values[i])
	}
	p.vm.Globals().RawSetString("arg", table)
	return p.vm.Run(p.vm.Load(chunk), values...)
}

// Eval runs what was typed at a prompt, as an expression if it is one, and returns its values as text.
// An error is an *Error; if IsIncomplete holds for it, call again with the next line added.
func (p *Plain) Eval(input string) ([]string, error) {
	return prompt{vm: p.vm, text: lua51.ToString}.eval(input)
}

// prompt runs what a person types.
type prompt struct {
	vm *lua51.VM
	// self, unless it is nil, is the value of that name in the input.
	self lua.LValue
	text func(*lua.LState, lua.LValue) string
}

func (p prompt) eval(input string) ([]string, error) {
	chunk, err := p.compile(input)
	if err != nil {
		return nil, err
	}
	var texts []string
	err = p.vm.Run(p.vm.State().NewFunction(func(L *lua.LState) int {
		L.Push(p.vm.Load(chunk))
		if p.self != nil {
			L.Push(p.self)
		}
		L.Call(L.GetTop()-1, lua.MultRet)
		for i := 1; i <= L.GetTop(); i++ {
			texts = append(texts, p.text(L, L.Get(i)))
		}
		return 0
	}))
	return texts, err
}

func (p prompt) compile(input string) (*lua51.Chunk, error) {
	const name = "stdin"
	start := " " // this keeps a leading # from being taken for a shebang
	if p.self != nil {
		start = "local self = ...; "
	}
	chunk, asExpression := lua51.Compile(name, []byte(start+"return "+strings.TrimPrefix(input, "=")), p.vm.Limits())
	if asExpression == nil {
		return chunk, nil
	}
	chunk, asStatement := lua51.Compile(name, []byte(start+input), p.vm.Limits())
	if asStatement != nil && IsIncomplete(asExpression) {
		return nil, asExpression
	}
	return chunk, asStatement
}

// IsIncomplete reports whether err means that the source ended too early, rather than that it is wrong.
func IsIncomplete(err error) bool {
	var failure *Error
	return errors.As(err, &failure) && failure.Incomplete
}

// Close releases the sandbox.
func (p *Plain) Close() { p.vm.Close() }

func (p *Plain) require(L *lua.LState, name string) lua.LValue {
	// Both spellings are one module, unless a script has put one of its own under the name with slashes.
	if p.vm.Loaded().RawGetString(name) == lua.LNil {
		name = gamefiles.DottedName(name)
	}
	return p.vm.RequireOnce(L, name, func() lua.LValue {
		chunk, err := p.compileModule(name)
		if err != nil {
			lua51.Throw(L, err)
		}
		return p.vm.Load(chunk)
	})
}

func (p *Plain) compileModule(name string) (*lua51.Chunk, error) {
	path, err := p.modules.ModulePath(name)
	if err != nil {
		return nil, err
	}
	source, ok := p.modules.Read(path)
	if !ok {
		return nil, fmt.Errorf("module %q: cannot read %s", name, path)
	}
	return lua51.CompileModule(path, source, p.vm.Limits())
}
