package lua51

import lua "github.com/yuin/gopher-lua"

// Shortcuts does the work of a userdata's metamethods without the cost of a call, which is most of what
// reading a property or adding two vectors takes. Each method may decline, with nil or false, and the metamethod
// then runs as usual. So a shortcut never raises an error or calls Lua, and one that declines has changed nothing.
type Shortcuts interface {
	Index(target *lua.LUserData, name string) lua.LValue
	Assign(target *lua.LUserData, name string, value lua.LValue) bool
	// Arithmetic gets an opcode from lua.OP_ADD to OP_POW, and operands that are not both numbers.
	Arithmetic(opcode int, left, right lua.LValue) lua.LValue
}

type noShortcuts struct{}

func (noShortcuts) Index(*lua.LUserData, string) lua.LValue           { return nil }
func (noShortcuts) Assign(*lua.LUserData, string, lua.LValue) bool    { return false }
func (noShortcuts) Arithmetic(int, lua.LValue, lua.LValue) lua.LValue { return nil }

// SetShortcuts takes the embedder's.
func (vm *VM) SetShortcuts(shortcuts Shortcuts) { vm.shortcuts = shortcuts }
