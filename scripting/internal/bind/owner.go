package bind

import (
	"fmt"
	"reflect"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

// Owner takes the declarations of the methods and fields of a class or a kind, whose receiver is an S.
type Owner[S any] struct {
	section *Section
	members map[string]*machine.Member
	// receive raises an error for the wrong receiver. It reports false when the call is to do nothing.
	receive func(Call, lua.LValue) (S, bool)
}

func addMember(section *Section, members map[string]*machine.Member, entry *Entry) *Entry {
	if members[entry.Name] != nil {
		panic(fmt.Sprintf("bind: %s.%s is declared twice", section.Name, entry.Name))
	}
	entry.member = &machine.Member{}
	members[entry.Name] = entry.member
	return section.add(entry)
}

// Method declares a method.
func (o *Owner[S]) Method(name, doc string, body Body[S]) *Entry {
	entry := addMember(o.section, o.members, &Entry{Role: MethodEntry, Name: name, Doc: doc})
	entry.member.Value = machine.NewFunction(body.function(entry, 2, o.receive))
	return entry
}

// Field declares a read-only field from a body that takes no argument, such as Fn0.
func (o *Owner[S]) Field(name, doc string, get Body[S]) *Entry {
	entry := addMember(o.section, o.members, &Entry{Role: FieldEntry, Name: name, Doc: doc, Results: get.results, ReadOnly: true})
	entry.member.Get = func(L *lua.LState, value lua.LValue) lua.LValue {
		c := newCall(L, entry)
		self, _ := o.receive(c, value)
		get.run(c, self, 0)
		result := L.Get(-1)
		L.Pop(1)
		return result
	}
	return entry
}

// Function declares a global function.
func (t *Topic) Function(name, doc string, body Body[Call]) *Entry {
	entry := t.section(Globals, "", "").add(&Entry{Role: FunctionEntry, Name: name, Doc: doc})
	t.api.addGlobal(name, machine.NewFunction(body.function(entry, 1, func(c Call, _ lua.LValue) (Call, bool) { return c, true })))
	return entry
}

func (a *API) addGlobal(name string, value lua.LValue) {
	if a.global(name) != nil {
		panic(fmt.Sprintf("bind: the global %s is declared twice", name))
	}
	a.Installed.Globals = append(a.Installed.Globals, machine.Global{Name: name, Value: value})
}

func (a *API) global(name string) lua.LValue {
	for _, global := range a.Installed.Globals {
		if global.Name == name {
			return global.Value
		}
	}
	return nil
}

// Namespace is a global that holds functions, such as Action. A misspelt one is an error with a suggestion.
type Namespace struct {
	section *Section
	value   *lua.LUserData
}

// Namespace declares a namespace, or with an empty doc adds to one that another topic declares.
func (t *Topic) Namespace(name, doc string) Namespace {
	if t.api.global(name) == nil {
		kind := machine.NewKind(name)
		t.api.addGlobal(name, kind.New(kind))
	}
	return Namespace{t.section(NamespaceSection, name, doc), t.api.global(name).(*lua.LUserData)}
}

// Function declares a function of the namespace.
func (n Namespace) Function(name, doc string, body Body[Call]) *Entry {
	entry := addMember(n.section, n.value.Value.(*machine.Kind).Members, &Entry{Role: FunctionEntry, Name: name, Doc: doc})
	entry.member.Value = machine.NewFunction(body.function(entry, 1, func(c Call, first lua.LValue) (Call, bool) {
		if first == lua.LValue(n.value) {
			lua51.Raise(c.L, "write %s with a dot, not a colon", entry.title())
		}
		return c, true
	}))
	return entry
}

// Constant declares a value of the namespace. Machines share it, so no script must be able to change it.
func (n Namespace) Constant(name, doc string, t Slotted, value lua.LValue) *Entry {
	entry := addMember(n.section, n.value.Value.(*machine.Kind).Members, &Entry{Role: FieldEntry, Name: name, Doc: doc, Results: []Slot{t.slot()}})
	entry.member.Value = value
	return entry
}

// Value returns the Lua function of a method, or of a namespace's function.
func (e *Entry) Value() lua.LValue { return e.member.Value }

// Base takes the declarations of a Go class.
type Base[S any] struct {
	Owner[S]
	base *machine.Base
}

// Class makes a Go class a global, or with an empty doc adds to one that another topic declares.
// S is the Go type of its instances, or one that it embeds.
func Class[S engine.Instance](t *Topic, class *engine.Class, doc string) *Base[S] {
	installed := &t.api.Installed
	if installed.Bases == nil {
		installed.Bases = map[*engine.Class]*machine.Base{}
	}
	if installed.Bases[class] == nil {
		installed.Bases[class] = &machine.Base{Members: map[string]*machine.Member{}}
		installed.Classes = append(installed.Classes, class)
	}
	b := &Base[S]{base: installed.Bases[class]}
	b.section, b.members = t.section(ClassSection, class.Name(), doc), b.base.Members
	b.section.Class = class
	b.receive = func(c Call, value lua.LValue) (self S, proceed bool) {
		if c.entry.member.Outlives && machine.IsDestroyed(value) {
			return self, false
		}
		o, err := machine.AsObject(value)
		if c.Check(err); o != nil && o.IsA(class) {
			self, proceed = engine.As[S](o)
		}
		if !proceed {
			c.Check(machine.ErrReceiver(class.Name(), c.entry.Name, value))
		}
		return self, true
	}
	return b
}

// LastingField is Field for one that a destroyed object has too. Get is given the handle.
func (b *Base[S]) LastingField(name, doc string, t Slotted, get func(handle lua.LValue) lua.LValue) *Entry {
	entry := addMember(b.section, b.members, &Entry{Role: FieldEntry, Name: name, Doc: doc, Results: []Slot{t.slot()}, ReadOnly: true})
	entry.member.Outlives = true
	entry.member.Get = func(_ *lua.LState, handle lua.LValue) lua.LValue { return get(handle) }
	return entry
}

// Hook documents a method that the engine calls if a script defines it. Calling it through Super is
// then always safe: that runs the class's Go method of that name, or nothing.
func (b *Base[S]) Hook(name, doc string, params ...Slotted) *Entry {
	b.base.Hooks = append(b.base.Hooks, name)
	return b.section.add(&Entry{Role: HookEntry, Name: name, Doc: doc, Params: slots(params)})
}

// Property documents a property of the class. Its type comes from the class, unless one is given.
func (b *Base[S]) Property(name, doc string, narrower ...Slotted) *Entry {
	p := b.section.Class.Layout().Property(name)
	b.mustHave(p != nil, name)
	return b.section.add(&Entry{
		Role: FieldEntry, Name: name, Doc: doc, ReadOnly: p.ReadOnly != "", Note: noteOnProperty(p),
		Results: append(slots(narrower), slotOfSchema(p.Type))[:1],
	})
}

// Setting documents a setting of the class. Its type comes from its default, unless one is given.
func (b *Base[S]) Setting(name, doc string, narrower ...Slotted) *Entry {
	setting, found := b.section.Class.Setting(name)
	b.mustHave(found, name)
	initial := b.section.Class.SettingValue(name)
	return b.section.add(&Entry{
		Role: SettingEntry, Name: name, Doc: doc, Note: noteOnDefault(initial),
		Results: append(slots(narrower), slotOfSetting(setting, initial))[:1],
	})
}

// TableSetting documents a setting of a class, and has t read it from the table that a script gives.
func TableSetting[S, T any](b *Base[S], name, doc string, t Type[T]) *Entry {
	entry := b.Setting(name, doc, t)
	if b.base.TableSettings == nil {
		b.base.TableSettings = map[string]func(*lua.LState, lua.LValue) (any, error){}
	}
	b.base.TableSettings[name] = func(L *lua.LState, value lua.LValue) (any, error) { return readAt(newCall(L, entry), name, t, value) }
	return entry
}

// Event documents an event of the class.
func (b *Base[S]) Event(name, doc string, params ...Slotted) *Entry {
	b.mustHave(slices.Contains(b.section.Class.Events(), name), name)
	return b.section.add(&Entry{Role: EventEntry, Name: name, Doc: doc, Params: slots(params)})
}

func (b *Base[S]) mustHave(has bool, name string) {
	if !has {
		panic(fmt.Sprintf("bind: the class %s does not declare %s", b.section.Name, name))
	}
}

// Kind is a Go type that scripts hold in a userdata. It is a Type too, through its field.
type Kind[T any] struct {
	Type[T]
	kind *machine.Kind
	// current finds the T that a singleton stands for.
	current func(Call) (T, error)
	inWorld bool
}

// NewKind makes a kind, for a package-level variable. ToLua wraps any T in it, and a nil T is nil.
// Two values are equal when their Ts are.
func NewKind[T any](name string) *Kind[T] {
	kind := machine.NewKind(name)
	kind.Holds = func(value any) bool { _, ok := value.(T); return ok }
	kind.SetMetamethod("__eq", func(L *lua.LState) int {
		a, _ := kind.Open(L.Get(1))
		b, _ := kind.Open(L.Get(2))
		L.Push(lua.LBool(reflect.ValueOf(a).Comparable() && a == b))
		return 1
	})
	read := func(_ Call, value lua.LValue) (held T, err error) {
		opened, ok := kind.Open(value)
		if !ok {
			return held, Expected(machine.WithArticle(name), value)
		}
		return opened.(T), nil
	}
	return AdoptKind(kind, NewType(name, read, func(_ Call, value T) lua.LValue {
		if r := reflect.ValueOf(value); !r.IsValid() || r.Kind() == reflect.Pointer && r.IsNil() {
			return lua.LNil
		}
		return kind.New(value)
	}))
}

// AdoptKind makes a Kind of one that package machine makes values of.
func AdoptKind[T any](kind *machine.Kind, t Type[T]) *Kind[T] { return &Kind[T]{Type: t, kind: kind} }

// NewSingleton makes a kind with one value, a global of its name, that stands for whatever current returns.
func NewSingleton[T any](name string, current func(Call) (T, error)) *Kind[T] {
	return &Kind[T]{Type: Type[T]{Slot: Slot{Type: name}}, kind: machine.NewKind(name), current: current}
}

// InWorld keeps the top level of a module from using the kind's members.
func (k *Kind[T]) InWorld() *Kind[T] {
	k.inWorld = true
	return k
}

// Open returns the T in a value of this kind.
func (k *Kind[T]) Open(value lua.LValue) (held T, ok bool) {
	opened, _ := k.kind.Open(value)
	held, ok = opened.(T)
	return held, ok
}

// Value takes the declarations of a kind.
type Value[S any] struct {
	Owner[S]
	kind *machine.Kind
}

// In declares the kind in a topic, or with an empty doc adds to one that another topic declares.
func (k *Kind[T]) In(t *Topic, doc string) *Value[T] {
	role, name := ValueSection, k.kind.Name
	if k.current != nil {
		role = SingletonSection
	}
	if installed := &t.api.Installed; !slices.Contains(installed.Kinds, k.kind) {
		if installed.Kinds = append(installed.Kinds, k.kind); k.current != nil {
			t.api.addGlobal(name, k.kind.New(nil))
		}
	}
	return &Value[T]{Owner[T]{t.section(role, name, doc), k.kind.Members, k.receive}, k.kind}
}

func (k *Kind[T]) receive(c Call, value lua.LValue) (self T, proceed bool) {
	if _, ok := k.kind.Open(value); !ok {
		c.Check(machine.ErrReceiver(k.kind.Name, c.entry.Name, value))
	}
	if k.inWorld {
		c.Check(c.CheckInPlay())
	}
	var err error
	if k.current != nil {
		self, err = k.current(c)
	} else {
		self, err = k.Read(c, value)
	}
	c.Check(err)
	return self, true
}

// Operator declares "add", "sub", "mul", "div", "unm", "eq", "call" or "tostring". The receiver is the left operand; of "mul", either.
func (v *Value[S]) Operator(event, doc string, body Body[S]) *Entry {
	entry := v.section.add(&Entry{Role: OperatorEntry, Name: event, Doc: doc})
	v.kind.SetMetamethod("__"+event, body.function(entry, 2, func(c Call, left lua.LValue) (S, bool) {
		switch _, isOwn := v.kind.Open(left); {
		case isOwn:
		case event == "mul":
			right := c.L.Get(2)
			c.L.Replace(2, left)
			left = right
		default:
			lua51.Raise(c.L, "%s cannot stand to the left of %s here", machine.Describe(left), machine.WithArticle(v.kind.Name))
		}
		return v.receive(c, left)
	}))
	return entry
}

// Concat declares "..", in place of the usual one that goes through tostring. Either operand may be the one of this kind.
func (v *Value[S]) Concat(doc, operandType string, join func(c Call, left, right lua.LValue) (S, error)) *Entry {
	entry := v.section.add(&Entry{Role: OperatorEntry, Name: "concat", Doc: doc, Params: []Slot{{Type: operandType}}, Results: []Slot{{Type: v.kind.Name}}})
	v.kind.SetMetamethod("__concat", func(L *lua.LState) int {
		c := newCall(L, entry)
		c.VM.CountEngineCall()
		joined, err := join(c, L.Get(1), L.Get(2))
		c.Check(err)
		L.Push(v.kind.New(joined))
		return 1
	})
	return entry
}
