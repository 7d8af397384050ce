package machine

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/released"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/program"
)

// A built-in name that is newer than a game gives way to the game's own use of it.
// See "New names" in docs/architecture.md.

// hasNewerBuiltIn reports whether a built-in base has a member of that name, and gained it after its first release.
func (c *class) hasNewerBuiltIn(name string) (newer bool) {
	for level := c; level != nil; level = level.parent() {
		base := c.m.api.Bases[level.Class]
		if level.Module() == "" && (level.declared(name) != nil || base != nil && slices.Contains(base.Hooks, name)) {
			newer = released.IsNewerMember(level.Name(), name)
		}
	}
	return newer
}

// isDeclaredByScript reports whether the class, or a parent that a script declares, gives a name a meaning.
func (c *class) isDeclaredByScript(name string) bool {
	for level := c; level.Module() != ""; level = level.parent() {
		if level.declared(name) != nil || slices.Contains(level.spec.Events, name) {
			return true
		}
	}
	return false
}

func (c *class) scriptDeclaresEventOrRPC(name string) bool {
	for level := c; level.Module() != ""; level = level.parent() {
		if slices.Contains(level.spec.Events, name) || slices.ContainsFunc(level.spec.RPCs, func(rpc schema.RPC) bool { return rpc.Name == name }) {
			return true
		}
	}
	return false
}

// meansNewerBuiltIn reports whether a name means a newer built-in member on the instances of the class.
func (c *class) meansNewerBuiltIn(name string) bool {
	return c.hasNewerBuiltIn(name) && !c.isDeclaredByScript(name)
}

// isFreeForConstant reports whether the property or the setting of that name is a newer built-in one.
func (c *class) isFreeForConstant(name string) bool {
	for level := c; level.Module() != ""; level = level.parent() {
		if level.declaredState(name) != nil {
			return false
		}
	}
	return c.hasNewerBuiltIn(name)
}

// HasNewerBuiltIn reports whether a built-in base of a class gained a member of that name after its first release.
func (m *Machine) HasNewerBuiltIn(of *engine.Class, name string) bool {
	return m.classOf(of).hasNewerBuiltIn(name)
}

// HidesNewerBuiltIn reports whether a script's class has its own member in the place of a newer built-in one.
func (m *Machine) HidesNewerBuiltIn(of *engine.Class, name string) bool {
	c := m.classOf(of)
	return c.hasNewerBuiltIn(name) && c.isDeclaredByScript(name)
}

// newerGlobals are the API's globals and classes that came after the first release.
func (m *Machine) newerGlobals() []Global {
	globals := slices.Clone(m.api.Globals)
	for _, native := range m.api.Classes {
		globals = append(globals, Global{native.Name(), m.ClassValue(native)})
	}
	return slices.DeleteFunc(globals, func(global Global) bool { return !released.IsNewerGlobal(global.Name) })
}

// newStandardGlobals makes the globals of scripts/std, in which the newer names are always the built-in ones.
func (m *Machine) newStandardGlobals() *lua.LTable {
	L := m.VM.State()
	globals, meta := L.NewTable(), L.NewTable()
	for _, global := range m.newerGlobals() {
		globals.RawSetString(global.Name, global.Value)
	}
	meta.RawSetString("__index", m.VM.Globals())
	meta.RawSetString("__newindex", m.VM.Globals())
	globals.Metatable = meta
	return globals
}

// offerNewerGlobals takes away each newer global that the game assigns itself, so that `Log = Log or {}` makes
// the game's own table, and gives it the others. It returns what undoes that.
func (m *Machine) offerNewerGlobals() (undo func()) {
	globals := m.VM.Globals()
	var before []Global
	for _, global := range m.newerGlobals() {
		now, wanted := globals.RawGetString(global.Name), global.Value
		if program.AssignsGlobal(m.program, global.Name) {
			wanted = lua.LNil
		}
		if now == lua.LNil || now == global.Value {
			before = append(before, Global{global.Name, now})
			globals.RawSetString(global.Name, wanted)
		}
	}
	return func() {
		for _, global := range before {
			globals.RawSetString(global.Name, global.Value)
		}
	}
}
