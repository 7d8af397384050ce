package bind

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

// Object is a live instance of a class, whose Go value is or embeds a T. A nil T is pushed as nil.
func Object[T engine.Instance](class *engine.Class) Type[T] {
	return NewType(class.Name(), func(_ Call, value lua.LValue) (instance T, err error) {
		o, err := machine.AsObject(value)
		if err != nil {
			return instance, err
		}
		if o != nil && o.IsA(class) {
			if instance, ok := engine.As[T](o); ok {
				return instance, nil
			}
		}
		return instance, Expected(machine.WithArticle(class.Name()), value)
	}, toLua)
}

// OrDestroyed makes a destroyed object read as the zero T, where it would be an error.
func (t Type[T]) OrDestroyed() Type[T] {
	read := t.Read
	t.Read = func(c Call, value lua.LValue) (zero T, err error) {
		if machine.IsDestroyed(value) {
			return zero, nil
		}
		return read(c, value)
	}
	return t
}

// The types that many topics use.
var (
	AnyObject = Object[*engine.Object](engine.ObjectClass)
	Actor     = Object[*engine.Actor](engine.ActorClass)
	Component = Object[*engine.Component](engine.ComponentClass)
)

// Subclass is a subclass of base, or the name of a module that returns one. The module is loaded at once.
func Subclass(base *engine.Class) Type[*engine.Class] {
	return NewType(base.Name()+"|string", func(c Call, value lua.LValue) (*engine.Class, error) { return c.ToClass(value, base) }, toLua)
}

// SubclassIfHere is Subclass, but on a client a server/ module reads as nil.
func SubclassIfHere(base *engine.Class) Type[*engine.Class] {
	t := Subclass(base)
	t.Read = func(c Call, value lua.LValue) (*engine.Class, error) { return skipPrivate(c.ToClass(value, base)) }
	return t
}

func skipPrivate(class *engine.Class, err error) (*engine.Class, error) {
	if errors.Is(err, machine.ErrPrivate) {
		return nil, nil
	}
	return class, err
}

// ComponentSpec is a component's class, a module's name, or a class that was called with values.
// It has no Name yet, and on a client no Class if that is in a server/ module.
var ComponentSpec = NewType("Component|ClassWithValues|string", func(c Call, value lua.LValue) (spec engine.ComponentSpec, err error) {
	if held, ok := machine.ConfiguredKind.Open(value); ok {
		configured := held.(*machine.Configured)
		spec = engine.ComponentSpec{Class: configured.Class, Values: configured.Values, AttachTo: configured.AttachTo}
		return spec, spec.Class.Require(engine.ComponentClass)
	}
	if value.Type() == lua.LTTable {
		return spec, fmt.Errorf("%w; give values as in Collider{ Radius = 1 }, or require(\"module\"){ ... }", Expected("a component's class", value))
	}
	spec.Class, err = skipPrivate(c.ToClass(value, engine.ComponentClass))
	return spec, err
}, nil)
