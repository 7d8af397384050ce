package gameplay

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// InputReceiver is implemented by a Go component of a pawn that takes the pawn's input, as abilities do.
// It is called on the player's own machine and on the server: once, where they are the same.
type InputReceiver interface {
	ReceiveInput(action string, value any)
}

// inputState holds the actions that are not at rest, in the order in which they left it.
type inputState struct {
	held []heldAction
	// leaving is the pawn that is being told of their release.
	leaving *Pawn
}

type heldAction struct {
	action *InputAction
	value  geom.Vector
}

// AddInputConfig adds a config for every controller, until remove is called.
func (g *Game) AddInputConfig(config *InputConfig) (remove func()) {
	own := *config // a copy, so that adding one config twice can be undone once
	g.inputs = append(slices.Clip(g.inputs), &own)
	return func() {
		g.inputs = slices.DeleteFunc(slices.Clone(g.inputs), func(c *InputConfig) bool { return c == &own })
	}
}

// InputConfigs returns the configs that the controller listens to, the one with first call on a key first.
func (c *Controller) InputConfigs() []*InputConfig {
	var configs []*InputConfig
	if pawn := c.Pawn(); pawn != nil && pawn.data != nil && pawn.data.InputConfig != nil {
		configs = append(configs, pawn.data.InputConfig)
	}
	if g := GameOf(c.World()); g != nil {
		configs = append(configs, g.inputs...)
	}
	slices.Reverse(configs)
	slices.SortStableFunc(configs, func(a, b *InputConfig) int { return b.Priority - a.Priority })
	return configs
}

func (c *Controller) errNoAction(name string) error {
	var names []string
	for _, config := range c.InputConfigs() {
		for _, action := range config.Actions {
			names = append(names, action.Name)
		}
	}
	if len(names) == 0 {
		return fmt.Errorf("%s has no input action %.80q: it has no pawn whose PawnData has an InputConfig, and no feature adds one", c.Name(), name)
	}
	return fmt.Errorf("there is no input action %.80q%s", name, suggest.Hint(name, names))
}

// Input sets an action's value, as a key would. It is how a bot plays, and how a test does.
// A player's input takes effect in the input phase of the next frame, and a bot's at once.
func (c *Controller) Input(name string, value any) error {
	if !c.IsLocalController() {
		return errors.New("input is given on the machine where the player sits")
	}
	action := FindAction(c.InputConfigs(), name)
	if action == nil {
		return c.errNoAction(name)
	}
	v, err := action.Kind.Vector(value)
	if err != nil {
		return fmt.Errorf("input action %s: %w", name, err)
	}
	if pc, isPlayer := engine.As[*PlayerController](c); isPlayer {
		return pc.keys.push(inputEvent{name: name, value: v, isAction: true})
	}
	c.setAction(action, v)
	return nil
}

// InputValue returns an action's current value as a vector; a button's or an axis's is its X.
func (c *Controller) InputValue(name string) geom.Vector {
	if at := c.input.index(name); at >= 0 {
		return c.input.held[at].value
	}
	return geom.Vector{}
}

// TypedInputValue returns an action's current value as a script sees it, or nil if the controller has no such action now.
func (c *Controller) TypedInputValue(name string) any {
	if action := FindAction(c.InputConfigs(), name); action != nil {
		return action.typed(c.InputValue(name))
	}
	return nil
}

func (s *inputState) index(name string) int {
	return slices.IndexFunc(s.held, func(h heldAction) bool { return h.action.Name == name })
}

// takeRemoteInput ignores an action that is unknown here: it may have lost a race with a change of pawn.
func (c *Controller) takeRemoteInput(name string, value geom.Vector) {
	if at := c.input.index(name); at >= 0 && value == (geom.Vector{}) {
		c.setAction(c.input.held[at].action, value)
	} else if action := FindAction(c.InputConfigs(), name); action != nil && !action.Local {
		c.setAction(action, value)
	}
}

func (c *Controller) releaseInput() {
	for _, h := range slices.Clone(c.input.held) {
		c.setAction(h.action, geom.Vector{})
	}
}

func (c *Controller) setAction(action *InputAction, value geom.Vector) {
	value = action.limit(value)
	if value == c.InputValue(action.Name) || c.IsEnding() {
		return
	}
	switch at := c.input.index(action.Name); {
	case at < 0:
		c.input.held = append(c.input.held, heldAction{action, value})
	case value == geom.Vector{}:
		c.input.held = slices.Delete(c.input.held, at, at+1)
	default:
		c.input.held[at] = heldAction{action, value}
	}
	pc, isPlayer := engine.As[*PlayerController](c)
	if isPlayer && !c.HasAuthority() && !action.Local {
		pc.send(serverInputRPC, schema.String(action.Name), schema.Vector(value))
	}
	typed := action.typed(value)
	if isPlayer && pc.IsLocal() {
		c.deliver("OnLocalInput_"+action.Name, typed)
		if hud := pc.HUD(); hud != nil {
			hud.Call("OnLocalInput_"+action.Name, typed)
		}
		if taker := pc.inputTaker(); taker != nil {
			taker.ReceiveInput(action.Name, typed)
		}
	}
	if c.HasAuthority() && !action.Local {
		c.deliver("OnInput_"+action.Name, typed)
	}
	if pawn := c.Pawn(); pawn != nil {
		pawn.receiveInput(action.Name, typed)
	}
}

// releaseInputOf tells a pawn that the controller leaves that every held action is over.
// The controller still holds them, for its next pawn.
func (c *Controller) releaseInputOf(pawn *Pawn) {
	if c.input.leaving == pawn {
		return
	}
	c.input.leaving = pawn
	defer func() { c.input.leaving = nil }()
	_, isPlayer := c.Self().(engine.Viewer)
	for _, h := range slices.Clone(c.input.held) {
		if pawn.IsEnding() {
			return
		}
		atRest := h.action.typed(geom.Vector{})
		if isPlayer && c.IsLocalController() {
			deliverTo(&pawn.Actor, "OnLocalInput_"+h.action.Name, atRest)
		}
		if c.HasAuthority() && !h.action.Local {
			deliverTo(&pawn.Actor, "OnInput_"+h.action.Name, atRest)
		}
		pawn.receiveInput(h.action.Name, atRest)
	}
}

func (p *Pawn) receiveInput(action string, value any) {
	for _, part := range p.Components() {
		if receiver, ok := part.Self().(InputReceiver); ok && part.IsRegistered() {
			receiver.ReceiveInput(action, value)
		}
	}
}

// deliver calls a method on the controller, its components, its pawn and the pawn's components.
func (c *Controller) deliver(method string, value any) {
	pawn := c.Pawn()
	deliverTo(&c.Actor, method, value)
	if pawn != nil {
		deliverTo(&pawn.Actor, method, value)
	}
}

func deliverTo(a *engine.Actor, method string, value any) {
	a.Call(method, value)
	for _, part := range a.Components() {
		if part.IsRegistered() {
			part.Call(method, value)
		}
	}
}
