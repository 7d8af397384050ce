package gameplay

import (
	"errors"
	"iter"
	"maps"
	"slices"

	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Events past this many in one frame are refused.
const maxInputEvents = 256

// keyState is a local player's side of input: what the devices say, before it is mapped to actions.
type keyState struct {
	queue []inputEvent
	down  map[string]geom.Vector
	// direct holds the actions that were set by name, and so have no key to follow.
	direct map[string]geom.Vector
	// inMenu says whether a menu took the input when the keys were last mapped.
	inMenu bool
}

// inputTaker is a component of a HUD that can take the input from the game, as an open menu does.
type inputTaker interface {
	InputReceiver
	TakesInput() (takes bool, exceptAction string)
}

func (pc *PlayerController) inputTaker() inputTaker {
	if hud := pc.HUD(); hud != nil {
		for _, part := range hud.Components() {
			if taker, ok := part.Self().(inputTaker); ok {
				return taker
			}
		}
	}
	return nil
}

func (pc *PlayerController) menuTakesInput() (takes bool, exceptAction string) {
	if taker := pc.inputTaker(); taker != nil {
		return taker.TakesInput()
	}
	return false, ""
}

// ActiveActions yields the actions that a local player's keys work now, each with its config. They are those of
// the InputMode or, while a menu is open, those of the UI mode and the one that closes the menu.
func (pc *PlayerController) ActiveActions() iter.Seq2[*InputConfig, *InputAction] {
	return func(yield func(*InputConfig, *InputAction) bool) {
		mode := pc.InputMode()
		inMenu, toggle := pc.menuTakesInput()
		if inMenu {
			mode = UIInput
		}
		for _, config := range pc.InputConfigs() {
			for i := range config.Actions {
				action := &config.Actions[i]
				if (config.Mode == mode || action.Name == toggle) && !yield(config, action) {
					return
				}
			}
		}
	}
}

// releaseKeysForMenu lets go of every key when a menu has opened or closed, so that none acts on both sides.
func (pc *PlayerController) releaseKeysForMenu() {
	k := &pc.keys
	if inMenu, _ := pc.menuTakesInput(); inMenu != k.inMenu {
		k.inMenu = inMenu
		maps.DeleteFunc(k.down, func(key string, _ geom.Vector) bool { return key != "Cursor" })
		clear(k.direct)
		pc.mapKeys()
	}
}

type inputEvent struct {
	name     string
	value    geom.Vector
	isAction bool
}

func (k *keyState) push(event inputEvent) error {
	// Only the last of a run of movements counts, but each press and release does.
	if last := len(k.queue) - 1; last >= 0 && event.value != (geom.Vector{}) && k.queue[last].value != (geom.Vector{}) &&
		k.queue[last].name == event.name && k.queue[last].isAction == event.isAction {
		k.queue[last] = event
		return nil
	}
	if len(k.queue) == maxInputEvents {
		return errors.New("too many input events in one frame")
	}
	k.queue = append(k.queue, event)
	return nil
}

// InputKey reports the state of a key, a mouse button or a gamepad control of a local player.
// A key that has one value gives it as X. It takes effect in the input phase of the next frame.
func (pc *PlayerController) InputKey(key string, value geom.Vector) error {
	switch err := checkKey(key); {
	case err != nil:
		return err
	case !pc.IsLocal():
		return errors.New("input is given on the machine where the player sits")
	case !value.IsFinite():
		return errors.New("the value of a key must be finite")
	}
	return pc.keys.push(inputEvent{name: key, value: value})
}

// InputMode returns whether the player's keys drive the game or a menu.
func (pc *PlayerController) InputMode() InputMode {
	return InputMode(pc.Read(controllerInputMode).Text())
}

// SetInputMode changes the input mode, from the player's own machine or from the server.
// Actions of the other mode are released.
func (pc *PlayerController) SetInputMode(mode InputMode) error {
	if err := pc.Write(controllerInputMode, schema.String(string(mode))); err != nil {
		return err
	}
	if !pc.IsLocal() {
		pc.send(clientInputModeRPC, schema.String(string(mode)))
	}
	return nil
}

func (g *Game) runInput() {
	for _, pc := range g.LocalControllers() {
		k := &pc.keys
		if k.down == nil {
			k.down, k.direct = map[string]geom.Vector{}, map[string]geom.Vector{}
		}
		events := k.queue
		k.queue = nil
		pc.releaseKeysForMenu()
		for _, event := range events {
			into := k.down
			if event.isAction {
				into = k.direct
			}
			if into[event.name] = event.value; event.value == (geom.Vector{}) {
				delete(into, event.name)
			}
			pc.mapKeys()
			pc.releaseKeysForMenu()
		}
		if len(events) == 0 && len(k.down)+len(k.direct)+len(pc.input.held) > 0 {
			pc.mapKeys() // the mode, the pawn or a feature may have changed under a held key
		}
	}
}

// mapKeys gives each key to the first config that maps it, and sets every action to what its keys add up to.
func (pc *PlayerController) mapKeys() {
	var values []heldAction
	taken := map[string]*InputConfig{}
	for config, action := range pc.ActiveActions() {
		at := (&inputState{held: values}).index(action.Name)
		if at < 0 {
			at, values = len(values), append(values, heldAction{action, pc.keys.direct[action.Name]})
		}
		for _, mapping := range action.Keys {
			if holder := taken[mapping.Key]; holder == nil || holder == config {
				taken[mapping.Key] = config
				values[at].value = values[at].value.Add(mapping.valueOf(pc.keys.down[mapping.Key]))
			}
		}
	}
	for _, h := range slices.Clone(pc.input.held) {
		if (&inputState{held: values}).index(h.action.Name) < 0 {
			pc.setAction(h.action, geom.Vector{})
		}
	}
	for _, v := range values {
		pc.setAction(v.action, v.value)
	}
}

func (m KeyMapping) valueOf(key geom.Vector) geom.Vector {
	if slices.Contains(vectorKeys, m.Key) {
		return key
	}
	return m.Scale.Scale(key.X)
}
