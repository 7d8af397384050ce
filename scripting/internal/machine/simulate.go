package machine

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// A client runs a predicted method again after each correction, and only the declared state is put back before that.
// So the method may change nothing else. The engine guards the properties, and this file guards what is Lua's.

// predictedMethod is a Function that runs under that guard.
type predictedMethod struct {
	Function
	name string
}

// predictedRun is a call of one. It is a lua51.WriteRecorder.
type predictedRun struct {
	m    *Machine
	name string
	// made holds the tables and the upvalues that the call has made, and so may change.
	made map[any]bool
}

// methodOf returns what the engine calls for a class's function.
func (m *Machine) methodOf(c *class, name string, fn *lua.LFunction) engine.Method {
	for level := c.Class; level != nil; level = level.Parent() {
		if base := m.api.Bases[level]; base != nil && base.PredictedHook == name {
			return predictedMethod{m.Function(fn), name}
		}
	}
	return m.Function(fn)
}

func (f predictedMethod) Call(self engine.Instance, args []any) (any, error) {
	m := f.m
	run := &predictedRun{m: m, name: f.name, made: map[any]bool{}}
	converted := make([]any, len(args))
	for i, arg := range args {
		value := m.ToLua(arg)
		converted[i] = value
		run.Made(value)
	}
	outer, outerRecorder := m.predicting, m.VM.RecordWrites(run)
	m.predicting = run
	defer func() {
		m.predicting = outer
		m.VM.RecordWrites(outerRecorder)
	}()
	return f.Function.Call(self, converted)
}

// IsPredicting reports whether the running script may change nothing but its declared state.
func (m *Machine) IsPredicting() bool { return m.predicting != nil && len(m.modules.running) == 0 }

// RefuseInPrediction raises the error for what a predicted method tried to do. Call it only while IsPredicting.
func (m *Machine) RefuseInPrediction(L *lua.LState, what string) {
	lua51.Raise(L, "%s cannot %s: a client runs it again after each correction, so it may change only the properties that its class "+
		"declares, and its actor's Location and Rotation. Declare a property, or do this in Tick, OnHit or an OnChanged_ method",
		m.predicting.name, what)
}

// GiveToPrediction lets the predicted method change a table that a binding has just made for it.
func (m *Machine) GiveToPrediction(value lua.LValue) { m.predicting.Made(value) }

func (r *predictedRun) Made(value lua.LValue) {
	switch made := value.(type) {
	case *lua.LTable:
		r.made[made] = true
	case *lua.LFunction:
		for _, upvalue := range made.Upvalues {
			// An open one is a local of a function that is still running.
			if upvalue != nil && !upvalue.IsClosed() {
				r.made[upvalue] = true
			}
		}
	}
}

func (r *predictedRun) refuse(what string) { r.m.RefuseInPrediction(r.m.VM.State(), what) }

func (r *predictedRun) BeforeStore(table *lua.LTable, key lua.LValue) {
	name, isNamed := key.(lua.LString)
	switch {
	case r.made[table]:
	case table == r.m.VM.Globals() && isNamed:
		r.refuse(fmt.Sprintf("assign the global %.60q", string(name)))
	default:
		r.refuse("change a table that was made outside it")
	}
}

func (r *predictedRun) BeforeSetMetatable(table *lua.LTable) { r.BeforeStore(table, lua.LNil) }

func (r *predictedRun) BeforeAssign(upvalue *lua.Upvalue) {
	if !r.made[upvalue] {
		r.refuse("assign a local that is declared outside it")
	}
}
