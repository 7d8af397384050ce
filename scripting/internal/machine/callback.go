package machine

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/engine"
)

// Function is a Lua function as an engine.Method. It gets self first, unless self is nil.
type Function struct {
	m  *Machine
	fn *lua.LFunction
}

// Function wraps fn.
func (m *Machine) Function(fn *lua.LFunction) Function { return Function{m, fn} }

// Lua returns the function that f wraps.
func (f Function) Lua() *lua.LFunction { return f.fn }

// Call runs the function, and converts its first result by ToGo. One that does not convert stays a lua.LValue.
func (f Function) Call(self engine.Instance, args []any) (any, error) {
	m := f.m
	var few [8]lua.LValue
	values := few[:0]
	var o *engine.Object
	if self != nil {
		o = self.Base()
		values = append(values, m.ObjectValue(o))
	}
	for _, arg := range args {
		values = append(values, m.ToLua(arg))
	}
	var result lua.LValue
	err := m.runCallback(f.fn, m.subjectOf(o, args), func() (err error) {
		result, err = m.VM.Call1(f.fn, values...)
		return err
	})
	if err != nil {
		return nil, err
	}
	if result == lua.LNil {
		return nil, nil
	}
	if converted, err := m.ToGo(result); err == nil {
		return converted, nil
	}
	return result, nil
}

// named is a callback that was given by name. Unlike engine.Named it finds what the API adds, such as Destroy.
type named struct {
	m    *Machine
	name string
}

func (n named) Call(self engine.Instance, args []any) (any, error) {
	fn, err := n.m.FunctionOf(self.Base(), n)
	if err != nil {
		return nil, err
	}
	return n.m.Function(fn).Call(self, args)
}

// ToCallback converts a function, or the name of a method. The owner must have that method, unless it is nil.
func (m *Machine) ToCallback(owner *engine.Object, value lua.LValue) (engine.Method, error) {
	m.VM.Allocate(callbackBytes)
	switch v := value.(type) {
	case *lua.LFunction:
		return m.Function(v), nil
	case lua.LString:
		callback := named{m, string(v)}
		if owner == nil {
			return callback, nil
		}
		_, err := m.FunctionOf(owner, callback)
		return callback, err
	case *lua.LNilType:
		return nil, errors.New(`expected a function or a method's name, got nil; pass "Name" or the function itself, without calling it`)
	}
	return nil, fmt.Errorf("expected a function or a method's name, got %s", Describe(value))
}

// FunctionOf returns the Lua function that a callback from ToCallback stands for now.
func (m *Machine) FunctionOf(owner *engine.Object, callback engine.Method) (*lua.LFunction, error) {
	if f, isFunction := callback.(Function); isFunction {
		return f.fn, nil
	}
	n, isNamed := callback.(named)
	if !isNamed {
		return nil, errors.New("the callback is not a script's")
	}
	c := m.classOf(owner.Class())
	if member := c.member(n.name); member.role == roleValue {
		if fn, isFunction := member.value.(*lua.LFunction); isFunction {
			return fn, nil
		}
	}
	return nil, fmt.Errorf("%s has no method %.60q%s", c.Name(), n.name, suggest.Hint(n.name, c.memberNames()))
}

// Event is an event as a script holds it.
type Event struct {
	*engine.Event
	// source is nil for an event that belongs to no object.
	source *object
	// name is the source's name for it, once a script has read it from there.
	name string
}

// EventKind holds an *Event. The API gives it its members.
var EventKind = NewKind("Event")

// EventValue returns the Lua value of an event. Source is the object that it belongs to, and may be nil.
func (m *Machine) EventValue(event *engine.Event, source *engine.Object) lua.LValue {
	if event == nil {
		return lua.LNil
	}
	value, known := event.Script.(lua.LValue)
	if !known {
		held := &Event{Event: event}
		if source != nil {
			held.source = m.handleOf(source)
		}
		value = EventKind.New(held)
		event.Script = value
	}
	return value
}

// CheckSource returns an error if the event's object has been destroyed.
func (e *Event) CheckSource() error {
	if e.source != nil && !e.source.isValid() {
		return e.source.errDestroyed()
	}
	return nil
}
