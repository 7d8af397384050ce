//go:build !js

package scripting

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/scripting/internal/api"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

// declareMachine declares what a spec can do with a server and with a client alike.
func declareMachine[M RigMachine](m *bind.Value[M]) {
	lines := bind.List(bind.String)
	m.Method("Eval", "Runs `f` on this machine between two frames. Arguments and results are copies of plain data, and `f` may use no local from outside itself. "+
		"Its error is raised in the test.", bind.TryFn3(bind.Context, bind.Function.Named("f"), bind.Rest(bind.Data), bind.Results(bind.Any.Named("...")),
		func(on M, c bind.Call, f machine.Function, args []any) (results []any, err error) {
			c.VM.WithOwnBudget(func() { results, err = eval(on.Scripts(), f.Lua(), args) })
			return results, err
		}))
	m.Method("Output", "Returns the lines that it has printed since the last call.", bind.Fn0(lines, M.Output))
	m.Method("Errors", "Returns the errors that it has logged since the last call. A failed load or reload counts.", bind.Fn0(lines, M.Errors))
	m.Method("Warnings", "Returns the warnings that it has logged since the last call.", bind.Fn0(lines, M.Warnings))
	declareDebugOutput(m)
	m.Method("Input", "Sets an input action of its first local player.", bind.Try2(bind.String.Named("action"), bind.Data.Named("value"),
		func(on M, action string, value any) error {
			return withPlayer(on.Scripts(), func(pc *gameplay.PlayerController) error { return pc.Input(action, value) })
		}))
	m.Method("Key", "Presses, moves or releases a key of its first local player.", bind.Try2(bind.String.Named("key"), api.KeyValue.Named("value"),
		func(on M, key string, value geom.Vector) error {
			return withPlayer(on.Scripts(), func(pc *gameplay.PlayerController) error { return pc.InputKey(key, value) })
		}))
}

func withPlayer(r *Runtime, f func(*gameplay.PlayerController) error) error {
	if r == nil || r.machine.Engine.World() == nil {
		return errNoScripts
	}
	if local := gameplay.GameOf(r.machine.Engine.World()).LocalControllers(); len(local) > 0 {
		return f(local[0])
	}
	return errors.New("this machine has no local player; give the input to a client")
}

func eval(r *Runtime, f *lua.LFunction, args []any) ([]any, error) {
	switch {
	case r == nil:
		return nil, errNoScripts
	case f.IsG:
		return nil, errors.New("the function given to Eval must be written in Lua")
	case len(f.Upvalues) > 0:
		return nil, fmt.Errorf("the function given to Eval runs on another machine, so it cannot use the local %q; pass it as an argument", f.Proto.DbgUpvalues[0])
	}
	m := r.machine
	values := make([]lua.LValue, len(args))
	for i, arg := range args {
		values[i] = m.ToLua(arg)
	}
	values, err := m.VM.Call(m.VM.State().NewFunctionFromProto(f.Proto), values...)
	if err != nil {
		return nil, fromOtherMachine(err)
	}
	results := make([]any, len(values))
	for i, value := range values {
		if results[i], err = m.ToData(value); err != nil {
			return nil, fmt.Errorf("result %d of Eval: %w", i+1, err)
		}
	}
	return results, nil
}

// fromOtherMachine leaves behind the Lua value in an error, and the limit that was another machine's.
func fromOtherMachine(err error) error {
	failure, isScript := errors.AsType[*lua51.Error](err)
	if !isScript || failure.Error() != err.Error() {
		return errors.New(err.Error())
	}
	return &lua51.Error{File: failure.File, Line: failure.Line, Message: failure.Message, Traceback: failure.Traceback}
}
