package tracer

import (
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/debuggee"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

// stop implements debuggee.Stop.
type stop struct {
	tracer *Tracer
	// thread is nil between two frames.
	thread *lua.LState
}

func (s *stop) SetStep(step debuggee.Step) {
	if s.thread == nil {
		s.tracer.step = debuggee.Continue
		return
	}
	s.tracer.step, s.tracer.stepFrom = step, lua51.PositionOf(s.thread)
}

func (s *stop) Frames() (frames []debuggee.Frame) {
	m := s.tracer.machine
	if s.thread == nil {
		c := &call{machine: m}
		return []debuggee.Frame{{Name: "(between frames)", Scopes: c.scopes, Evaluate: c.evaluate}}
	}
	for _, frame := range lua51.Stack(s.thread) {
		c := &call{machine: m, frame: &frame}
		frames = append(frames, debuggee.Frame{
			Name: frame.Name(), Source: sourceOf(frame.Function()), Line: frame.Line(), Scopes: c.scopes, Evaluate: c.evaluate,
		})
	}
	return frames
}

// call is the place from which variables are seen, and at which code is evaluated.
type call struct {
	machine *machine.Machine
	// frame is nil between two frames of the game, where there are only globals.
	frame *lua51.StackFrame
}

func (c *call) scopes() []debuggee.Value {
	globals := debuggee.Value{Name: "Globals", Children: c.globals}
	if c.frame == nil {
		return []debuggee.Value{globals}
	}
	return []debuggee.Value{
		{Name: "Locals", Children: func() []debuggee.Value { return append(c.showVariables(c.frame.Locals()), c.varargs()...) }},
		{Name: "Upvalues", Children: func() []debuggee.Value { return c.showVariables(c.upvalues()) }},
		globals,
	}
}

// upvalues adds to the function's own the rest of its file's locals, which a designer expects to see too.
func (c *call) upvalues() []lua51.Variable {
	variables := c.frame.Upvalues()
	cells := c.machine.Locals(c.frame.Function().Proto.SourceName)
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(cells))) { // so "x#2" hides "x"
		name, _, _ := strings.Cut(key, "#")
		if !slices.ContainsFunc(variables, func(v lua51.Variable) bool { return v.Name == name }) {
			variables = append(variables, lua51.Variable{Name: name, Get: cells[key].Value, Set: cells[key].SetValue})
		}
	}
	slices.SortStableFunc(variables, func(a, b lua51.Variable) int { return strings.Compare(a.Name, b.Name) })
	return variables
}

func (c *call) showVariables(variables []lua51.Variable) (values []debuggee.Value) {
	for _, v := range variables {
		values = append(values, c.showSlot(slot{
			name: v.Name,
			get:  func(*lua.LState) lua.LValue { return v.Get() },
			set:  func(_ *lua.LState, value lua.LValue) { v.Set(value) },
		}))
	}
	return values
}

func (c *call) varargs() []debuggee.Value {
	values := c.frame.Varargs()
	if len(values) == 0 {
		return nil
	}
	return []debuggee.Value{c.showList("...", values)}
}

// globals returns World and the game's own, and then the built-in ones as a group.
func (c *call) globals() []debuggee.Value {
	table := c.machine.VM.Globals()
	var own, builtIn []string
	for _, name := range slices.Sorted(slices.Values(c.machine.VM.GlobalNames())) {
		if name != "World" && c.machine.IsBuiltInGlobal(name) {
			builtIn = append(builtIn, name)
		} else {
			own = append(own, name)
		}
	}
	return append(c.showMembers(table, own), c.showGroup(table, builtIn))
}
