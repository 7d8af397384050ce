package tracer

import (
	"errors"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/debuggee"
	"github.com/gamehost/gamehost/internal/tape"
	"github.com/gamehost/gamehost/internal/termtext"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

const chunkName = "debugger"

func (c *call) evaluate(code string) (debuggee.Value, error) {
	results, err := c.run(code)
	switch {
	case err != nil || len(results) == 0:
		return debuggee.Value{}, err
	case len(results) > 1:
		return c.showList("", results), nil
	}
	return c.showSlot(slot{get: func(*lua.LState) lua.LValue { return results[0] }}), nil
}

func (c *call) assign(s slot, code string) error {
	results, err := c.run(code)
	if err != nil {
		return err
	}
	if len(results) == 0 {
		return errors.New(`that gives no value; write an expression, such as 5, "text" or nil`)
	}
	return c.offTape(s.name+" = "+code, func(L *lua.LState) { s.set(L, results[0]) })
}

// run runs an expression, or else statements, and returns their results.
func (c *call) run(code string) (results []lua.LValue, err error) {
	vm := c.machine.VM
	chunk, err := compile(code, vm.Limits())
	if err != nil {
		return nil, err
	}
	change := code
	if onlyReads(chunk.Main()) {
		change = ""
	}
	env := c.newEnvironment()
	defer env.detach()
	err = c.offTape(change, func(L *lua.LState) {
		fn := vm.Load(chunk)
		fn.Env = env.table(L)
		L.Push(fn)
		for _, value := range env.varargs {
			L.Push(value)
		}
		L.Call(len(env.varargs), lua.MultRet)
		for i := range L.GetTop() {
			results = append(results, L.Get(i+1))
		}
	})
	return results, err
}

// offTape runs f, which a replay will not. If f may change the game, change says how, and the recording notes it.
func (c *call) offTape(change string, f func(*lua.LState)) error {
	if t := c.machine.Engine.Tape(); t != nil && change != "" {
		outer := t.Enter(tape.Spot{Place: debuggee.TapePlace})
		t.Note(debuggee.TapePlace, termtext.Shorten(change, maxTextLength))
		t.Enter(outer)
	}
	return plainError(c.inspect(f))
}

// inspect runs f as a protected call. What f asks of the outside, or prints, is left out of the recording.
func (c *call) inspect(f func(*lua.LState)) error {
	if t := c.machine.Engine.Tape(); t != nil {
		defer t.Enter(t.Enter(tape.Spot{}))
	}
	return c.machine.VM.Inspect(f)
}

func compile(code string, limits lua51.Limits) (*lua51.Chunk, error) {
	chunk, asExpression := lua51.Compile(chunkName, []byte("return "+code), limits)
	if asExpression == nil {
		return chunk, nil
	}
	// The space keeps a leading # from being taken for a shebang.
	chunk, asStatements := lua51.Compile(chunkName, []byte(" "+code), limits)
	if failure, _ := errors.AsType[*lua51.Error](asExpression); asStatements != nil && failure.Incomplete {
		return nil, plainError(asExpression)
	}
	return chunk, plainError(asStatements)
}

// Check returns why code could not be evaluated anywhere, or nil.
func Check(code string) error {
	_, err := compile(code, lua51.Limits{})
	return err
}

// onlyReads reports whether a function has neither a call nor an assignment.
func onlyReads(proto *lua.FunctionProto) bool {
	const opcodeShift = 26
	return !slices.ContainsFunc(proto.Code, func(instruction uint32) bool {
		switch int(instruction >> opcodeShift) {
		case lua.OP_CALL, lua.OP_TAILCALL, lua.OP_TFORLOOP, lua.OP_SETGLOBAL, lua.OP_SETTABLE, lua.OP_SETTABLEKS:
			return true
		}
		return false
	})
}

// plainError leaves out the place, since that is where the game is stopped and not where the mistake is.
func plainError(err error) error {
	failure, isScript := errors.AsType[*lua51.Error](err)
	if !isScript || strings.Count(failure.Traceback, chunkName+":") > 0 && failure.File != chunkName {
		return err // it happened in a function of the game that the code called
	}
	return errors.New(failure.Message)
}

// environment gives evaluated code a call's variables, as if they were globals.
type environment struct {
	variables map[string]lua51.Variable
	varargs   []lua.LValue
	globals   *lua.LTable
}

func (c *call) newEnvironment() *environment {
	env := &environment{variables: map[string]lua51.Variable{}, globals: c.machine.VM.Globals()}
	if c.frame != nil {
		env.varargs, env.globals = c.frame.Varargs(), c.frame.Function().Env
		for _, v := range slices.Concat(c.upvalues(), c.frame.Locals()) {
			env.variables[v.Name] = v
		}
	}
	return env
}

func (env *environment) table(L *lua.LState) *lua.LTable {
	find := func(key lua.LValue) (lua51.Variable, bool) {
		name, _ := key.(lua.LString)
		v, found := env.variables[string(name)]
		return v, found
	}
	index := func(L *lua.LState) int {
		if v, found := find(L.Get(2)); found {
			L.Push(v.Get())
		} else {
			L.Push(lua51.Index(L, env.globals, L.Get(2)))
		}
		return 1
	}
	newIndex := func(L *lua.LState) int {
		if v, found := find(L.Get(2)); found {
			v.Set(L.Get(3))
		} else {
			lua51.SetIndex(L, env.globals, L.Get(2), L.Get(3))
		}
		return 0
	}
	table := L.CreateTable(0, 0)
	table.Metatable = L.SetFuncs(L.CreateTable(0, 2), map[string]lua.LGFunction{"__index": index, "__newindex": newIndex})
	return table
}

// detach replaces the variables with copies. A function that the code gave to a timer outlives the call,
// whose registers will then hold something else.
func (env *environment) detach() {
	for name, v := range env.variables {
		value := v.Get()
		env.variables[name] = lua51.Variable{Get: func() lua.LValue { return value }, Set: func(to lua.LValue) { value = to }}
	}
}
