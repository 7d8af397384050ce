package api

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/luajson"
)

func declareJSON(t *bind.Topic) {
	json := t.Namespace("Json", "Turns values into JSON and back, on the server and on clients.")
	json.Function("Encode", "Returns a value as JSON, with the keys of each table in order. An empty table is `[]`. What JSON cannot hold is an error.",
		bind.TryFn1(bind.Lua.Named("value"), bind.String, func(c bind.Call, value lua.LValue) (string, error) { return luajson.Encode(c.L, value) })).
		Example(`print(Json.Encode{ name = "Ann", items = { "sword" } }) -- {"items":["sword"],"name":"Ann"}`)
	json.Function("Decode", "Returns the value of a JSON text, or nil and the problem. A field that is null is left out, and an integer past 2^53 is a string.",
		bind.Fn1(bind.String.Named("text"), bind.Results(bind.Lua.Named("value"), bind.String.Optional().Named("problem")), func(c bind.Call, text string) []any {
			value, err := luajson.Decode(c.L, text)
			if err != nil {
				return []any{nil, err.Error()}
			}
			return []any{value}
		}))
	json.Function("Object", "Returns a new table that is encoded as `{}` while it is empty.",
		bind.Fn0(bind.Lua.As("table"), func(c bind.Call) lua.LValue { return luajson.NewObject(c.Machine) }))
	json.Constant("Null", "Is encoded as `null`. `Decode` gives it for a null that is not a field, so that a list has no gaps.", bind.Lua.As("userdata"), luajson.Null)
}
