package bind

import (
	"errors"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// Body is the parameters, the results and the code of a function whose receiver is an S.
type Body[S any] struct {
	params, results []Slot
	// run finds its first argument at the stack index first.
	run func(c Call, self S, first int) int
}

// UnlessProduction makes a function with no results return at once in production, before it reads an argument.
func (b Body[S]) UnlessProduction() Body[S] {
	run := b.run
	b.run = func(c Call, self S, first int) int {
		if c.Engine.IsProduction() {
			return 0
		}
		return run(c, self, first)
	}
	return b
}

// Param is a Type with a name.
type Param[T any] struct {
	Slot
	read func(c Call, number int) T
}

// Named makes a parameter of the type.
func (t Type[T]) Named(name string) Param[T] {
	t.Name = name
	return Param[T]{t.Slot, func(c Call, number int) T {
		value, err := t.Read(c, lua51.Arg(c.L, c.index))
		if err != nil {
			c.badArgument(number, name, err)
		}
		return value
	}}
}

func (c Call) badArgument(number int, name string, err error) {
	if placed, ok := errors.AsType[*lua51.Error](err); ok && placed.File != "" {
		lua51.Throw(c.L, err)
	}
	lua51.Raise(c.L, "bad argument %d (%s) to %s: %s%s", number, name, c.entry.title(), err, lua51.UndefinedArgumentHint(c.L, c.index))
}

// Rest is a last parameter that takes all the remaining arguments.
func Rest[T any](t Type[T]) Param[[]T] {
	one := t.Named("...")
	return Param[[]T]{one.Slot, func(c Call, number int) (values []T) {
		for ; c.index <= c.L.GetTop(); c.index, number = c.index+1, number+1 {
			values = append(values, one.read(c, number))
		}
		return values
	}}
}

// Context is a parameter that takes no argument: it hands a method the Call.
var Context = Param[Call]{read: func(c Call, _ int) Call { return c }}

// argument reads the parameter that it was made for.
type argument[T any] struct {
	read   func(Call, int) T
	offset int
}

func addParam[S, T any](b *Body[S], p Param[T]) argument[T] {
	a := argument[T]{p.read, len(b.params)}
	if p.Name != "" {
		b.params = append(b.params, p.Slot)
	}
	return a
}

func (a argument[T]) get(c Call, first int) T {
	c.index = first + a.offset
	return a.read(c, a.offset+1)
}

func (t *Type[T]) results() []Slot {
	if t.Push == nil {
		return t.several
	}
	return []Slot{t.Slot}
}

func (t *Type[T]) give(c Call, value T, err error) int {
	switch {
	case err != nil:
		lua51.Throw(c.L, err)
	case t.Push != nil:
		c.L.Push(t.Push(c, value))
		return 1
	case t.spread != nil:
		return t.spread(c, value)
	}
	return 0
}

// Results is the result type of a function that returns several values, each converted by ToLua.
func Results(results ...Slotted) Type[[]any] {
	return Type[[]any]{several: slots(results), spread: func(c Call, values []any) int {
		for _, value := range values {
			c.L.Push(c.ToLua(value))
		}
		return len(values)
	}}
}

type nothing struct{}

var noResult Type[nothing]

func (b Body[S]) function(entry *Entry, first int, receiver func(Call, lua.LValue) (S, bool)) lua.LGFunction {
	entry.Params, entry.Results = b.params, b.results
	return func(L *lua.LState) int {
		c := newCall(L, entry)
		c.VM.CountEngineCall()
		self, proceed := receiver(c, lua51.Arg(L, 1))
		if !proceed {
			return 0
		}
		if c.IsPredicting() {
			return b.runPredicted(c, self, first)
		}
		return b.run(c, self, first)
	}
}
