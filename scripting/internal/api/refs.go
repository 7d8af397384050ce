package api

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

var actionKind = bind.NewKind[experience.Action]("GameAction")

// refTo reads a value that the stubs call name, or the name of a module that returns one. The load checks it.
func refTo(name string) bind.Type[experience.Ref] {
	return bind.NewType(name+"|string", func(c bind.Call, value lua.LValue) (ref experience.Ref, err error) {
		ref.Where = c.Place().String()
		if module, isName := value.(lua.LString); isName && module != "" {
			ref.Module = gamefiles.DottedName(string(module))
		} else if value.Type() != lua.LTUserData {
			err = bind.Expected(machine.WithArticle(name)+" or the name of a module", value)
		} else {
			ref.Value, err = c.ToGo(value)
		}
		return ref, err
	}, nil)
}
