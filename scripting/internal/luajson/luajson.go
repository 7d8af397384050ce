// Package luajson turns Lua values into JSON and back. docs/http.md says how each kind of value is treated.
package luajson

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/machine"
)

const (
	// MaxBytes is the size of the largest text.
	MaxBytes = 4 << 20
	// maxDepth is how deep lists and objects may nest.
	maxDepth = 64
	// maxExact is the size up to which a Lua number holds every integer.
	maxExact = 1 << 53
	// instructionsPerValue is what a script is charged for each value, about what a loop in Lua would cost.
	instructionsPerValue = 20
)

// Null is Json.Null.
var Null lua.LValue = machine.NewKind("Json.Null").New(nil)

// An empty table is an object if its metatable has this field. It is the mark that Lua's JSON libraries use.
const typeField, objectType = "__jsontype", lua.LString("object")

// NewObject returns an empty table that is encoded as {}.
func NewObject(m *machine.Machine) *lua.LTable {
	object := m.ToLua(map[string]any{}).(*lua.LTable)
	object.Metatable = m.ToLua(map[string]any{typeField: objectType})
	return object
}

func isMarkedAsObject(table *lua.LTable) bool {
	meta, hasMeta := table.Metatable.(*lua.LTable)
	return hasMeta && meta.RawGetString(typeField) == objectType
}
