//go:build !js

package machine

import (
	"maps"
	"slices"
	"sync"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// This file tells a debugger which names are worth showing. Nothing in it runs a script.

// MembersOf returns the names that hold data in an object, a class or a value such as a Vector.
// The own ones are the game's, and an actor's components.
func (m *Machine) MembersOf(value lua.LValue) (own, builtIn []string) {
	if h := heldBy[object](value); h != nil && h.isValid() {
		return h.dataNames()
	}
	if c := heldBy[class](value); c != nil {
		return slices.Sorted(maps.Keys(c.own)), nil
	}
	for _, kind := range slices.Concat(m.api.Kinds, []*Kind{VectorKind, RotatorKind}) {
		if _, isOfKind := kind.Open(value); isOfKind {
			return nil, computedNames(kind.Members)
		}
	}
	return nil, nil
}

func (h *object) dataNames() (own, builtIn []string) {
	native := h.Class()
	for native.Module() != "" {
		native = native.Parent()
	}
	for _, name := range h.Layout().PropertyNames() {
		if p := h.Layout().Property(name); p.Index < len(native.Layout().Properties) {
			builtIn = append(builtIn, name)
		} else {
			own = append(own, name)
		}
	}
	own = append(own, slices.Sorted(maps.Keys(h.fields))...)
	if a := h.AsActor(); a != nil {
		for _, c := range a.Components() {
			own = append(own, c.Name())
		}
	}
	builtIn = slices.Concat(builtIn, h.Class().SettingNames(), h.class.m.computedNamesOf(native))
	builtIn = slices.DeleteFunc(builtIn, func(name string) bool { return slices.Contains(own, name) })
	slices.Sort(builtIn)
	return own, slices.Compact(builtIn)
}

func (m *Machine) computedNamesOf(of *engine.Class) (names []string) {
	for level := of; level != nil; level = level.Parent() {
		if base := m.api.Bases[level]; base != nil {
			names = append(names, computedNames(base.Members)...)
		}
	}
	return names
}

func computedNames(members map[string]*Member) (names []string) {
	for name, member := range members {
		if member.Get != nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

var libraryGlobals = sync.OnceValue(func() []string { return lua51.New(lua51.Options{}).GlobalNames() })

// IsBuiltInGlobal reports whether a name is one of Lua's library or of the API.
func (m *Machine) IsBuiltInGlobal(name string) bool {
	return slices.Contains(libraryGlobals(), name) ||
		slices.ContainsFunc(m.Natives(), func(native *engine.Class) bool { return native.Name() == name }) ||
		slices.ContainsFunc(m.api.Globals, func(global Global) bool { return global.Name == name })
}
