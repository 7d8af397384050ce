package gameplay

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
)

// InputMode says whether a player's keys drive the game or a menu.
type InputMode string

// The input modes.
const (
	GameInput InputMode = "Game"
	UIInput   InputMode = "UI"
)

// ActionKind is the sort of value that an input action has.
type ActionKind uint8

// The kinds of action.
const (
	// Button is true or false.
	Button ActionKind = iota
	// Axis is a number from -1 to 1.
	Axis
	// Direction is a vector no longer than 1.
	Direction
	// Point is any vector, such as a place to aim at.
	Point
)

const maxActionName = 64

// InputConfig names a set of actions and maps keys to them.
type InputConfig struct {
	// Priority decides which config gets a key that several map. Among equals the last added wins.
	Priority int
	// Mode is the input mode in which the config listens.
	Mode    InputMode
	Actions []InputAction
}

// InputAction is something that a player can do.
type InputAction struct {
	Name string
	Kind ActionKind
	Keys []KeyMapping
	// Local keeps the action from being sent to the server.
	Local bool
	// Hidden leaves the action out of the page's list of keys and its touch controls.
	Hidden bool
}

// FindAction returns the action with a name from the first config that has one, or nil.
func FindAction(configs []*InputConfig, name string) *InputAction {
	for _, config := range configs {
		for i := range config.Actions {
			if config.Actions[i].Name == name {
				return &config.Actions[i]
			}
		}
	}
	return nil
}

// KeyMapping adds a key's value to an action. A button's or an axis's value is the X of a vector.
type KeyMapping struct {
	Key string
	// Scale is what a key that has one value adds when it is fully down. A stick or the cursor adds its own vector.
	Scale geom.Vector
}

var vectorKeys = []string{"Cursor", "GamepadLeftStick", "GamepadRightStick"}

var keyNames = func() []string {
	names := slices.Concat(strings.Split("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", ""), vectorKeys, strings.Fields(`
		Space Enter Escape Tab Backspace Shift Control Alt Up Down Left Right
		MouseLeft MouseRight MouseMiddle MouseWheel
		GamepadA GamepadB GamepadX GamepadY GamepadLeftBumper GamepadRightBumper GamepadLeftTrigger GamepadRightTrigger
		GamepadBack GamepadStart GamepadLeftThumb GamepadRightThumb GamepadUp GamepadDown GamepadLeft GamepadRight`))
	for n := 1; n <= 12; n++ {
		names = append(names, "F"+strconv.Itoa(n))
	}
	return names
}()

// Keys returns the names of the keys, mouse buttons and gamepad controls.
func Keys() []string { return slices.Clone(keyNames) }

func checkKey(key string) error {
	if !slices.Contains(keyNames, key) {
		return fmt.Errorf("there is no key %.40q%s", key, suggest.Hint(key, keyNames))
	}
	return nil
}

// Validate reports the first thing wrong with the config.
func (c *InputConfig) Validate() error {
	if c.Mode != GameInput && c.Mode != UIInput {
		return fmt.Errorf(`the Mode of an InputConfig is "Game" or "UI", got %q`, c.Mode)
	}
	for _, action := range c.Actions {
		if action.Name == "" || len(action.Name) > maxActionName {
			return fmt.Errorf("the name of an input action has from 1 to %d characters, got %.80q", maxActionName, action.Name)
		}
		if err := action.Validate(); err != nil {
			return fmt.Errorf("action %s: %w", action.Name, err)
		}
	}
	return nil
}

// Validate reports the first key that does not exist.
func (a *InputAction) Validate() error {
	for _, mapping := range a.Keys {
		if err := checkKey(mapping.Key); err != nil {
			return err
		}
	}
	return nil
}

// limit brings a value, which may come from a client, into the action's range.
func (a *InputAction) limit(v geom.Vector) geom.Vector {
	switch {
	case a.Kind == Button && v.X >= 0.5:
		return geom.Vector{X: 1}
	case a.Kind == Button:
		return geom.Vector{}
	case a.Kind == Axis:
		return geom.Vector{X: max(-1, min(1, v.X))}
	case a.Kind == Direction && v.LengthSquared() > 1:
		return v.Normalized()
	default:
		return v
	}
}

// typed returns a value as a script sees it.
func (a *InputAction) typed(v geom.Vector) any {
	switch a.Kind {
	case Button:
		return v.X != 0
	case Axis:
		return v.X
	default:
		return v
	}
}

// Vector converts a value of this kind, as a script gives it. False is the resting value of every kind.
func (k ActionKind) Vector(value any) (geom.Vector, error) {
	vector := k == Direction || k == Point
	switch v := value.(type) {
	case bool:
		if !v {
			return geom.Vector{}, nil
		} else if !vector {
			return geom.Vector{X: 1}, nil
		}
	case int:
		return k.Vector(float64(v))
	case float64:
		if scaled := (geom.Vector{X: v}); !vector && scaled.IsFinite() {
			return scaled, nil
		}
	case geom.Vector:
		if vector && v.IsFinite() {
			return v, nil
		}
	}
	wanted := [...]string{"true or false", "a number", "a Vector", "a Vector"}[k]
	return geom.Vector{}, fmt.Errorf("expected %s, got %s", wanted, engine.ValueOf(value))
}
