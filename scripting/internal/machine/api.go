package machine

import (
	"fmt"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// API is all that scripts may call. Every machine of a process shares it, so no script can change any part of it.
type API struct {
	Globals []Global
	// Classes become globals.
	Classes []*engine.Class
	Bases   map[*engine.Class]*Base
	// Kinds are tried in order for a Go value that ToLua does not know.
	Kinds []*Kind
}

// Global is one global variable.
type Global struct {
	Name  string
	Value lua.LValue
}

// Base is what the API adds to a Go class.
type Base struct {
	Members map[string]*Member
	// Hooks are the methods that the engine calls if a script defines them.
	Hooks []string
	// PredictedHook is the one of them, if any, that clients replay.
	PredictedHook string
	// TableSettings read the settings whose tables ToGo would spoil, since it loses the order of named keys.
	TableSettings map[string]func(L *lua.LState, value lua.LValue) (any, error)
}

// Member is a method, a constant or a computed field.
type Member struct {
	Value lua.LValue
	Get   func(L *lua.LState, self lua.LValue) lua.LValue
	// Outlives lets the member be read from a destroyed object.
	Outlives bool
}

// Kind is a type of userdata with a fixed set of members.
type Kind struct {
	Name    string
	Members map[string]*Member
	// Holds tells which Go values ToLua wraps as this kind. It may be nil.
	Holds func(value any) bool

	meta *lua.LTable
}

// NewKind returns a kind without members.
func NewKind(name string) *Kind {
	k := &Kind{Name: name, Members: map[string]*Member{}}
	k.meta = newMetatable(name, k.index, k.newIndex)
	k.meta.RawSetInt(kindSlot, &lua.LUserData{Value: k, Metatable: lua.LNil})
	k.SetMetamethod("__tostring", func(L *lua.LState) int { return push(L, lua.LString(name)) })
	return k
}

// kindSlot is where a kind's metatable, which no script can reach, holds the kind.
const kindSlot = 1

// kindOf returns the kind of a userdata, or nil if it has none.
func kindOf(userdata *lua.LUserData) *Kind {
	if meta, ok := userdata.Metatable.(*lua.LTable); ok {
		if holder, ok := meta.RawGetInt(kindSlot).(*lua.LUserData); ok && holder.Metatable == lua.LNil {
			kind, _ := holder.Value.(*Kind)
			return kind
		}
	}
	return nil
}

// New wraps a Go value.
func (k *Kind) New(value any) *lua.LUserData { return &lua.LUserData{Value: value, Metatable: k.meta} }

// Open returns the Go value in a userdata of this kind.
func (k *Kind) Open(value lua.LValue) (any, bool) {
	if userdata, ok := value.(*lua.LUserData); ok && userdata.Metatable == k.meta {
		return userdata.Value, true
	}
	return nil, false
}

// SetMetamethod defines an operator, such as "__add". Call it only while the API is being declared.
func (k *Kind) SetMetamethod(event string, f lua.LGFunction) {
	k.meta.RawSetString(event, NewFunction(f))
}

func (k *Kind) member(L *lua.LState) *Member {
	name, _ := L.Get(2).(lua.LString)
	member := k.Members[string(name)]
	if member == nil {
		lua51.Raise(L, "%s has no member %s%s", k.Name, Describe(L.Get(2)), k.hint(string(name)))
	}
	return member
}

func (k *Kind) hint(name string) string {
	if capital := capitalised(name); k.Members[capital] != nil {
		return fmt.Sprintf("; did you mean %q?", capital)
	}
	return suggest.Hint(name, slices.Collect(maps.Keys(k.Members)))
}

func (k *Kind) index(L *lua.LState) int {
	member := k.member(L)
	if member.Get != nil {
		return push(L, member.Get(L, L.Get(1)))
	}
	return push(L, member.Value)
}

func (k *Kind) newIndex(L *lua.LState) int {
	if k.member(L); k == VectorKind || k == RotatorKind {
		lua51.Raise(L, "a %s never changes; make a new one with %[1]s(...) and assign that", k.Name)
	}
	lua51.Raise(L, "%s.%s is read-only", k.Name, L.Get(2))
	return 0
}

// NewFunction makes a Lua function that any number of machines may share.
func NewFunction(f lua.LGFunction) *lua.LFunction { return &lua.LFunction{IsG: true, GFunction: f} }

// newMetatable makes a metatable that scripts cannot reach, with a ".." that goes through tostring.
func newMetatable(name string, index, newIndex lua.LGFunction) *lua.LTable {
	meta := new(lua.LState).CreateTable(0, 1)
	meta.RawSetString("__metatable", lua.LString(name))
	meta.RawSetString("__index", NewFunction(index))
	meta.RawSetString("__newindex", NewFunction(newIndex))
	meta.RawSetString("__concat", NewFunction(concatAsText))
	return meta
}

func concatAsText(L *lua.LState) int {
	for i := 1; i <= 2; i++ {
		if operand := L.Get(i); !lua.LVCanConvToString(operand) && operand.Type() != lua.LTUserData {
			lua51.Raise(L, "attempt to concatenate a %s value", lua51.TypeName(operand))
		}
	}
	text := lua51.ToString(L, L.Get(1)) + lua51.ToString(L, L.Get(2))
	if limit := lua51.Of(L).Limits().StringBytes; len(text) > limit {
		lua51.Raise(L, "string too long: over the limit of %d bytes", limit)
	}
	return push(L, lua.LString(text))
}

func push(L *lua.LState, value lua.LValue) int {
	L.Push(value)
	return 1
}

func isCapitalised(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }

func capitalised(name string) string {
	if name == "" || name[0] < 'a' || name[0] > 'z' {
		return name
	}
	return string(name[0]-'a'+'A') + name[1:]
}

// Describe names a value for an error message, as in `expected a number, got "ten"`.
func Describe(value lua.LValue) string {
	switch v := value.(type) {
	case lua.LString:
		return fmt.Sprintf("%.60q", string(v))
	case lua.LNumber:
		return lua51.FormatNumber(float64(v))
	case *lua.LNilType, lua.LBool:
		return v.String()
	case *lua.LUserData:
		switch held := v.Value.(type) {
		case *object:
			return held.name()
		case *class:
			return "the class " + held.Name()
		case *collection:
		default:
			if meta, ok := v.Metatable.(*lua.LTable); ok {
				if name, ok := meta.RawGetString("__metatable").(lua.LString); ok {
					return WithArticle(string(name))
				}
			}
		}
	}
	return "a " + lua51.TypeName(value)
}

// WithArticle returns "a Pawn" or "an Actor".
func WithArticle(noun string) string {
	if noun != "" && slices.Contains([]byte("AEIOaeio"), noun[0]) {
		return "an " + noun
	}
	return "a " + noun
}
