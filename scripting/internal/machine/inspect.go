package machine

import (
	"cmp"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/program"
)

// This file tells tools what the loaded modules have declared. Nothing in it runs a script.

// Classes returns the built-in classes and those of the loaded modules, by ID.
func (m *Machine) Classes() (classes []*engine.Class) {
	for of, c := range m.classes {
		if !c.removed {
			classes = append(classes, of)
		}
	}
	slices.SortFunc(classes, func(a, b *engine.Class) int { return cmp.Compare(a.ID(), b.ID()) })
	return classes
}

// AsClass returns the class that value is, or nil.
func AsClass(value lua.LValue) *engine.Class {
	if c := heldBy[class](value); c != nil {
		return c.Class
	}
	return nil
}

// PlaceOf returns where a script declares a class. For a Go class that is nowhere.
func (m *Machine) PlaceOf(of *engine.Class) program.Place { return m.classOf(of).place }

// Allows reports whether a script may read a name from any instance of a class.
func (m *Machine) Allows(of *engine.Class, name string) bool {
	return m.classOf(of).member(name).role != roleUnknown
}

// MemberNames returns what a class and its parents declare.
func (m *Machine) MemberNames(of *engine.Class) []string { return m.classOf(of).memberNames() }

// Result returns what the file at path returned, or nil if it has not loaded.
func (m *Machine) Result(path string) lua.LValue {
	if mod := m.modules.loaded[path]; mod != nil {
		return mod.value
	}
	return nil
}

// Locals returns the file-level locals of the file at path, or nil if it has not loaded.
func (m *Machine) Locals(path string) lua51.Cells {
	if mod := m.modules.loaded[path]; mod != nil {
		return mod.Cells
	}
	return nil
}
