package api

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

func init() {
	register(84, "Input", "When the action X changes, `OnLocalInput_X(value)` runs at once on the player's machine, and `OnInput_X(value)` runs on the server: "+
		"each on the controller, the pawn and their components, and the first on the HUD too.", declareInput)
}

var (
	inputActionKind = bind.NewKind[*gameplay.InputAction]("InputAction")
	inputConfigKind = bind.NewKind[*gameplay.InputConfig]("InputConfig")
	inputModeType   = bind.Choice(string(gameplay.GameInput), string(gameplay.UIInput))
)

type keyTable struct {
	plain  []string
	scaled engine.Values
	local  bool
	hidden bool
}

var keyTableType = bind.Struct("InputKeys",
	bind.Items(bind.String, "Keys that give their own value.", func(k *keyTable) *[]string { return &k.plain }),
	bind.Field("Local", bind.Bool, "Keeps the action from the server.", func(k *keyTable) *bool { return &k.local }),
	bind.Field("Hidden", bind.Bool, "Leaves the action out of the page's list of keys and its touch controls, as when a widget offers it.",
		func(k *keyTable) *bool { return &k.hidden }),
	bind.Others("Keys with what each adds while it is down.", func(k *keyTable) *engine.Values { return &k.scaled }))

func (k keyTable) action(kind gameplay.ActionKind) (*gameplay.InputAction, error) {
	action := &gameplay.InputAction{Kind: kind, Local: k.local, Hidden: k.hidden}
	for _, key := range k.plain {
		action.Keys = append(action.Keys, gameplay.KeyMapping{Key: key, Scale: geom.Vector{X: 1}})
	}
	for _, key := range slices.Sorted(maps.Keys(k.scaled)) {
		scale, err := kind.Vector(k.scaled[key])
		if err != nil {
			return nil, fmt.Errorf("key %s: %w", key, err)
		}
		action.Keys = append(action.Keys, gameplay.KeyMapping{Key: key, Scale: scale})
	}
	return action, action.Validate()
}

type inputTable struct {
	priority int
	mode     string
	actions  []bind.Pair[*gameplay.InputAction]
}

var inputTableType = bind.Struct("InputConfigTable",
	bind.Field("Actions", bind.Pairs(inputActionKind.Type), "The actions by name.", func(i *inputTable) *[]bind.Pair[*gameplay.InputAction] { return &i.actions }),
	bind.Field("Priority", bind.Int, "A key that several configs map goes to the highest, and among equals to the last added; 0 if left out.",
		func(i *inputTable) *int { return &i.priority }),
	bind.Field("Mode", inputModeType.Or(string(gameplay.GameInput)), "The input mode in which it listens; `Game` if left out.", func(i *inputTable) *string { return &i.mode }))

func (i inputTable) config() (*gameplay.InputConfig, error) {
	config := &gameplay.InputConfig{Priority: i.priority, Mode: gameplay.InputMode(i.mode)}
	for _, pair := range i.actions {
		if !machine.IsIdentifier(pair.Name) {
			return nil, fmt.Errorf("%.60q cannot name an input action: use letters, digits and _", pair.Name)
		}
		action := *pair.Value
		action.Name = pair.Name
		config.Actions = append(config.Actions, action)
	}
	return config, config.Validate()
}

// KeyValue is the state of a key: down or up, an amount, or a stick's Vector.
var KeyValue = bind.NewType("boolean|number|Vector", func(c bind.Call, value lua.LValue) (geom.Vector, error) {
	if v, isVector := machine.AsVector(value); isVector {
		return v, nil
	}
	given, _ := c.ToData(value) // what does not convert is refused as nil
	return gameplay.Axis.Vector(given)
}, nil)

func declareInput(t *bind.Topic) {
	t.Function("InputConfig", "Names actions and maps keys to them, for a PawnData or for `Action.AddInput`. The keys are: "+strings.Join(gameplay.Keys(), ", ")+".",
		bind.TryFn1(inputTableType.Named("config"), inputConfigKind.Type, func(_ bind.Call, i inputTable) (*gameplay.InputConfig, error) { return i.config() })).
		Example(`return InputConfig{ Actions = {
  Jump = Input.Button{ "Space", "GamepadA" },
  Zoom = Input.Axis{ Q = -1, E = 1 },
  Move = Input.Direction{ "GamepadLeftStick", W = Vector(0, -1, 0), S = Vector(0, 1, 0) },
  Aim = Input.Point{ "Cursor" },
} }`)
	inputConfigKind.In(t, "What `InputConfig` returns.")
	inputActionKind.In(t, "What a function of `Input` returns.")
	input := t.Namespace("Input", "The kinds of input action. The values of an action's keys add up.")
	declare := func(name, doc string, kind gameplay.ActionKind) {
		input.Function(name, doc, bind.TryFn1(keyTableType.Named("keys"), inputActionKind.Type,
			func(_ bind.Call, k keyTable) (*gameplay.InputAction, error) { return k.action(kind) }))
	}
	declare("Button", "True or false.", gameplay.Button)
	declare("Axis", "A number from -1 to 1.", gameplay.Axis)
	declare("Direction", "A Vector no longer than 1.", gameplay.Direction)
	declare("Point", "Any Vector, such as the place under the cursor.", gameplay.Point)

	action := bind.String.Named("action")
	controller := bind.Class[*gameplay.Controller](t, gameplay.ControllerClass, "")
	controller.Method("Input", "Sets an action, as a key would: at once for a bot, and in the next frame for a player at this machine.",
		bind.Try2(action, bind.Data.Named("value"), (*gameplay.Controller).Input)).Example(`self:Input("Move", (target.Location - self.Pawn.Location):Normalized())`)
	controller.Method("GetInput", "Returns the value of an action, or nil if it has no such action now.", bind.Fn1(action, bind.Any, (*gameplay.Controller).TypedInputValue))
	bind.Class[*gameplay.Pawn](t, gameplay.PawnClass, "").Method("GetInput", "Returns its controller's value of an action, or nil if there is none on this machine.",
		bind.Fn1(action, bind.Any, func(p *gameplay.Pawn, name string) any {
			if c := p.Controller(); c != nil {
				return c.TypedInputValue(name)
			}
			return nil
		}))
	player := bind.Class[*gameplay.PlayerController](t, gameplay.PlayerControllerClass, "")
	player.Property("InputMode", "Whether its keys drive the game or a menu.")
	player.Method("SetInputMode", "Changes which configs listen, from the player's machine or from the server. The other mode's actions are released.",
		bind.Try1(inputModeType.Named("mode"), func(pc *gameplay.PlayerController, mode string) error {
			return pc.SetInputMode(gameplay.InputMode(mode))
		}))
	player.Method("InputKey", "Reports the state of a key of a player at this machine.",
		bind.Try2(bind.String.Named("key"), KeyValue.Named("value"), (*gameplay.PlayerController).InputKey))
}
