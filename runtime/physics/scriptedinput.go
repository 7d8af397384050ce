package physics

import (
	"fmt"
	"math"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/internal/prediction"
	"github.com/gamehost/gamehost/runtime/physics/internal/vectors"
	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	inputsSetting = "Inputs"
	// With more actions than this, a call's commands might not fit one packet.
	maxInputs = 8
	// A value is sent in this many steps to the unit.
	inputSteps = 1000
)

// inputCommandType is a command of a PredictedMovement as it crosses the network: its length, and a value for each of the Inputs.
var inputCommandType = &schema.Type{Kind: schema.KindStruct, Fields: []schema.Field{
	{Name: "Ticks", Type: &schema.Type{Kind: schema.KindInt, Range: &schema.Range{Max: prediction.MaxTicks}}},
	{Name: "Values", Type: &schema.Type{Kind: schema.KindList, MaxLength: maxInputs, Of: &schema.Type{Kind: schema.KindVector, Precision: 1.0 / inputSteps}}},
}}

// inputs is what a PredictedMovement knows of its input actions.
type inputs struct {
	// kinds outlasts a controller, so that a car which has lost its driver rolls on.
	kinds map[string]gameplay.ActionKind
	// tapped holds the buttons that were pressed since the last command, and may be up again already.
	tapped []string
}

func checkInputs(value any) (any, error) {
	list, err := (&schema.Type{Kind: schema.KindList, Of: nameType("")}).Check(engine.ValueOf(value))
	if err != nil {
		return nil, err
	}
	names := make([]string, list.Collection().Len())
	if len(names) > maxInputs {
		return nil, fmt.Errorf("a move carries at most %d input actions, got %d", maxInputs, len(names))
	}
	for i := range names {
		names[i] = list.Collection().At(i).Text()
	}
	return names, nil
}

func (m *PredictedMovement) inputNames() []string { return m.Setting(inputsSetting).([]string) }

// ReceiveInput is for the pawn's controller. It catches a press that is over within one frame.
func (m *PredictedMovement) ReceiveInput(action string, value any) {
	if value == true && !slices.Contains(m.inputs.tapped, action) {
		m.inputs.tapped = append(m.inputs.tapped, action)
	}
}

// sampleInputs returns the value of each of the Inputs, rounded as the network would.
func (m *PredictedMovement) sampleInputs() []geom.Vector {
	names, controller := m.inputNames(), m.controller()
	values := make([]geom.Vector, len(names))
	if controller == nil {
		return values
	}
	round := func(x float64) float64 { return math.Round(x*inputSteps) / inputSteps }
	for i, name := range names {
		v := vectors.Limited(controller.InputValue(name), maxMagnitude)
		values[i] = geom.Vector{X: round(v.X), Y: round(v.Y), Z: round(v.Z)}
		if slices.Contains(m.inputs.tapped, name) {
			values[i].X = 1
		}
	}
	return values
}

// typedInputs returns values as Simulate is given them. It holds each to its action's range, whatever a client sent.
// It reports false while the kind of an action is not known.
func (m *PredictedMovement) typedInputs(values []geom.Vector) (input map[string]any, isKnown bool) {
	m.learnKinds()
	names := m.inputNames()
	input = make(map[string]any, len(names))
	for i, name := range names {
		var v geom.Vector
		if len(values) == len(names) { // else the command is from the other side of a reload
			v = vectors.Limited(values[i], maxMagnitude)
		}
		kind, found := m.inputs.kinds[name]
		switch {
		case !found:
			if controller := m.controller(); controller != nil && len(controller.InputConfigs()) > 0 {
				m.warnOfAction(inputsSetting, name)
			}
			return nil, false
		case kind == gameplay.Button:
			input[name] = v.X >= 0.5
		case kind == gameplay.Axis:
			input[name] = max(-1, min(1, v.X))
		case kind == gameplay.Direction:
			input[name] = vectors.Limited(v, 1)
		default:
			input[name] = v
		}
	}
	return input, true
}

func (m *PredictedMovement) learnKinds() {
	var configs []*gameplay.InputConfig
	if controller := m.controller(); controller != nil {
		configs = controller.InputConfigs()
	} else if m.pawn != nil && m.pawn.PawnData() != nil && m.pawn.PawnData().InputConfig != nil {
		configs = append(configs, m.pawn.PawnData().InputConfig)
	}
	if m.inputs.kinds == nil {
		m.inputs.kinds = map[string]gameplay.ActionKind{}
	}
	for _, name := range m.inputNames() {
		if action := gameplay.FindAction(configs, name); action != nil {
			m.inputs.kinds[name] = action.Kind
		}
	}
}

func inputCommand(ticks int, values []geom.Vector) prediction.Command {
	asksForSomething := slices.ContainsFunc(values, func(v geom.Vector) bool { return v != geom.Vector{} })
	return prediction.Command{Ticks: ticks, Input: values, IsIdle: !asksForSomething}
}

func (m scriptedMover) TakeCommand(ticks int) prediction.Command {
	return inputCommand(ticks, m.sampleInputs())
}

func (scriptedMover) Encode(command prediction.Command) schema.Value {
	var values []schema.Value
	for _, v := range command.Input.([]geom.Vector) {
		values = append(values, schema.Vector(v))
	}
	return schema.Map(
		schema.Entry{Key: schema.String("Ticks"), Value: schema.Int(command.Ticks)},
		schema.Entry{Key: schema.String("Values"), Value: schema.List(values...)})
}

func (scriptedMover) Decode(v schema.Value) prediction.Command {
	ticks, list := v.Collection().At(0).Int(), v.Collection().At(1).Collection()
	values := make([]geom.Vector, list.Len())
	for i := range values {
		values[i] = list.At(i).Vector()
	}
	return inputCommand(ticks, values)
}

// Merge keeps the buttons that were down.
func (m scriptedMover) Merge(dropped, next prediction.Command) prediction.Command {
	names, lost, kept := m.inputNames(), dropped.Input.([]geom.Vector), next.Input.([]geom.Vector)
	for i := range min(len(names), len(lost), len(kept)) {
		if kind, found := m.inputs.kinds[names[i]]; found && kind == gameplay.Button {
			kept[i].X = max(kept[i].X, lost[i].X)
		}
	}
	return next
}
