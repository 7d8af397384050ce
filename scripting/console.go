package scripting

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

var (
	consoleFormat = machine.Format{Entries: 300, Wraps: true}
	fieldFormat   = machine.Format{Entries: 30}
)

// Console runs what was typed at a prompt, between two frames, and returns the text of each value that it gives.
// That of a table has its contents. IsIncomplete tells from the error whether more lines could finish the input.
func (r *Runtime) Console(input string) ([]string, error) { return r.ConsoleOn(nil, input) }

// ConsoleOn is Console for an input in which self is an object, unless that is nil.
func (r *Runtime) ConsoleOn(self *engine.Object, input string) ([]string, error) {
	prompt := prompt{vm: r.machine.VM, text: consoleText}
	if self != nil {
		prompt.self = r.machine.ObjectValue(self)
	}
	return prompt.eval(input)
}

func consoleText(L *lua.LState, value lua.LValue) string {
	table, isTable := value.(*lua.LTable)
	if isTable {
		if meta, hasMeta := table.Metatable.(*lua.LTable); hasMeta && meta.RawGetString("__tostring") != lua.LNil {
			return lua51.ToString(L, value)
		}
	}
	if isTable || lua51.AsCollection(value) != nil {
		return consoleFormat.Text(value)
	}
	return lua51.ToString(L, value)
}

// Fields returns the lower-case fields that scripts have given an object, each as its name and a short text.
// It runs no script.
func (r *Runtime) Fields(o *engine.Object) [][2]string { return fieldFormat.Fields(o) }
