package prediction

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Action is something that a player does between two commands and that the server may refuse, such as using an ability.
type Action struct {
	// Command is the number of the command that it comes before. The server gives that to Timeline.Schedule.
	Command int

	client *client
	send   func()
}

// change is what an action did to the state. A replay does it again before the same command.
type change struct {
	action *Action
	before int
	apply  func()
}

// recording is an Action.Run under way.
type recording struct {
	action *Action
	// seen is the state when its changes were last noted.
	seen *state
}

// NewAction attaches an action to the next command. It returns nil unless this machine predicts the actor.
//
// Send is called just before each call that carries that command. It should make an unreliable call, which then
// shares the command's packet: the server never has the command without the action. Since all of those packets
// may be lost, the caller also sends the action once reliably, and the server takes the copy that comes first.
func (t *Timeline) NewAction(send func()) *Action {
	if t.world == nil || t.actor().LocalRole() != engine.AutonomousProxy {
		return nil
	}
	c := t.predicting()
	a := &Action{Command: c.next, client: c, send: send}
	c.actions = append(c.actions, a)
	return a
}

// Run lets game code change the state on the client: write a field, the Location or the Rotation, or call Change.
// What it does is replayed before the next command, until the server has acknowledged that one.
// It may be called again in a later frame, as when an ability has waited.
func (a *Action) Run(gameCode func()) {
	c := a.client
	if c.client != c {
		gameCode() // the actor is no longer predicted
		return
	}
	c.followReload()
	outer := c.recording
	c.noteWrites()
	c.recording = &recording{a, c.save()}

	e := c.component.Engine()
	var outerRule engine.WriteRule
	outerRule = e.SetWriteRule(func(o *engine.Object, p *schema.Property) (bool, error) {
		if c.IsState(o, p) {
			return true, nil
		}
		if outerRule != nil {
			return outerRule(o, p)
		}
		return false, nil
	})
	defer func() {
		e.SetWriteRule(outerRule)
		c.noteWrites()
		if c.recording = outer; outer != nil {
			outer.seen = c.save()
		}
	}()
	gameCode()
}

// Refuse takes back what the action did to the state, in the next frame's movement.
func (a *Action) Refuse() {
	c := a.client
	c.actions = slices.DeleteFunc(c.actions, func(other *Action) bool { return other == a })
	c.changes = slices.DeleteFunc(c.changes, func(ch change) bool { return ch.action == a })
	c.mustReplay = true
}

// Discard lets game code do all that it may in Action.Run, and leaves the result to the server's state.
// It is for hooks that tidy up after the server has run them, perhaps when the actor is no longer predicted.
func (t *Timeline) Discard(gameCode func()) {
	if action := t.NewAction(func() {}); action != nil {
		defer action.Refuse()
		action.Run(gameCode)
		return
	}
	e, wasDiscarding := t.component.Engine(), t.isDiscarding
	outerRule := e.SetWriteRule(func(o *engine.Object, p *schema.Property) (bool, error) { return t.IsState(o, p), nil })
	t.isDiscarding = true
	defer func() {
		e.SetWriteRule(outerRule)
		t.isDiscarding = wasDiscarding
	}()
	gameCode()
}

// IsState reports whether a property of an object is part of the timeline's state.
func (t *Timeline) IsState(o *engine.Object, p *schema.Property) bool {
	switch {
	case p == nil:
		return false
	case o == &t.actor().Object:
		return p.Index == engine.ActorLocation.Index || p.Index == engine.ActorRotation.Index
	case o == &t.component.Object:
		t.followReload()
		return slices.ContainsFunc(t.fields, func(f Field) bool { return f.Index == p.Index })
	}
	return false
}

// Change makes a change that depends on the state, as an impulse does, so a replay must work it out again.
// It reports false, and does nothing, outside Action.Run and Discard.
func (t *Timeline) Change(apply func()) bool {
	c := t.client
	if c == nil || c.recording == nil {
		return t.isDiscarding
	}
	c.noteWrites()
	apply()
	c.addChange(apply)
	c.recording.seen = c.save()
	return true
}

func (c *client) addChange(apply func()) {
	c.changes = append(c.changes, change{c.recording.action, c.next, apply})
	c.mustReplay = true // replication may overwrite the change before the next command
}

// noteWrites turns what the running action has written into changes.
func (c *client) noteWrites() {
	if c.recording == nil || c.client != c {
		return
	}
	seen, now := c.recording.seen, c.save()
	c.recording.seen = now
	if seen.inWorld.Location != now.inWorld.Location {
		c.addWrite(&c.actor().Object, engine.ActorLocation, schema.Vector(now.inWorld.Location))
	}
	if seen.inWorld.Rotation != now.inWorld.Rotation {
		c.addWrite(&c.actor().Object, engine.ActorRotation, schema.Rotator(now.inWorld.Rotation))
	}
	for i, f := range c.fields {
		if !seen.values[i].Equal(now.values[i]) {
			c.addWrite(&c.component.Object, f.Property, now.values[i])
		}
	}
}

func (c *client) addWrite(o *engine.Object, p *schema.Property, v schema.Value) {
	layout := o.Layout()
	c.addChange(func() {
		// A reload may have moved the property. The server's state then brings the value.
		if o.Layout() == layout {
			_ = o.Write(p, v) // it was read from there
		}
	})
}
