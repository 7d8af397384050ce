// Package prediction lets a player's machine move its own pawn at once, while the server has the last word.
//
// In each frame the client runs a numbered command, saves the state after it, and sends it. The server runs the
// same command, and acknowledges it with its own state. If the two states differ, the client takes the server's
// and replays its later commands. "Prediction" in docs/architecture.md has an example.
package prediction

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	// CommandsPerCall is how many of the newest commands each call repeats, so that a few lost packets in a row lose none.
	CommandsPerCall = 6
	// TicksPerSecond is the unit of a command's length. The usual frame rates divide it.
	TicksPerSecond = 7200
	// MaxTicks is the longest command: a tenth of a second.
	MaxTicks = TicksPerSecond / 10

	// firstCommand leaves 0 for "no state yet" and 1 for the state before any command.
	firstCommand = 2
)

// Command is a player's input for one frame.
type Command struct {
	Number int
	Ticks  int
	// Input means something to the Mover alone.
	Input any
	// IsIdle says that the player asked for nothing.
	IsIdle bool
}

// Seconds returns how long the command lasts.
func (c Command) Seconds() float64 { return float64(c.Ticks) / TicksPerSecond }

// Pass says why a command runs.
type Pass uint8

// The passes.
const (
	OnServer Pass = iota
	// Predicted is the first time on the client, and Replayed any later time.
	Predicted
	Replayed
)

// Mover is the component that a timeline drives.
type Mover interface {
	// Fields returns the component's properties that are part of the state, beside the actor's Location and Rotation.
	Fields() []Field
	// TakeCommand gathers a client's input, rounded as the server will read it.
	TakeCommand(ticks int) Command
	// Encode returns a command as ServerMove carries it. Decode takes any value of that type, and leaves out the Number.
	Encode(command Command) schema.Value
	Decode(v schema.Value) Command
	Run(command Command, pass Pass)
	// RunAlone moves by the input that the authority knows: for a bot, a local player, or a client that is silent.
	RunAlone(seconds float64)
	// Carry moves the actor to where its base has taken it, unless something is in the way.
	Carry(to geom.Transform)
	// Merge returns next, with any press of a dropped command that a player would miss.
	Merge(dropped, next Command) Command
}

// Timeline is the commands of one movement component. It plays the client's part or the server's, by the actor's role.
type Timeline struct {
	component *engine.Component
	slots     *Slots
	mover     Mover
	// world is nil while the component does not move.
	world *timelines

	base   base
	client *client
	server *server
	// lastNumber outlasts a client, so that no number is used twice.
	lastNumber int
	// isDiscarding is set inside Discard.
	isDiscarding bool

	// fields and fingerprint are those of layout, which a reload replaces.
	layout      *schema.Layout
	fields      []Field
	fingerprint float64
}

// timelines is what a world knows of them.
type timelines struct {
	byActor map[*engine.Actor]*Timeline
	// predicting holds those of this machine's own players.
	predicting []*Timeline
}

func timelinesOf(w *engine.World) *timelines {
	return engine.Service(w, func(*engine.World) *timelines { return &timelines{byActor: map[*engine.Actor]*Timeline{}} })
}

// Of returns the timeline of an actor's movement component, or nil if it has none that moves.
func Of(a *engine.Actor) *Timeline { return timelinesOf(a.World()).byActor[a] }

// Init ties the timeline to its component. It may be called again.
func (t *Timeline) Init(component *engine.Component, slots *Slots, mover Mover) {
	t.component, t.slots, t.mover = component, slots, mover
}

// Start is called when the component begins to move, and Stop when it ends.
func (t *Timeline) Start() {
	t.world = timelinesOf(t.component.World())
	t.world.byActor[t.actor()] = t
}

// Stop forgets every command and action.
func (t *Timeline) Stop() {
	if t.world == nil {
		return
	}
	t.stopPredicting()
	if t.world.byActor[t.actor()] == t {
		delete(t.world.byActor, t.actor())
	}
	t.world = nil
	t.SetBase(nil)
	t.stopServing()
}

func (t *Timeline) actor() *engine.Actor { return t.component.Owner() }

func (t *Timeline) isServing() bool {
	return t.actor().HasAuthority() && t.actor().RemoteRole() == engine.AutonomousProxy
}

// Update moves the actor for one frame. A simulated proxy is left to the net driver.
func (t *Timeline) Update(dt float64) {
	role := t.actor().LocalRole()
	if role != engine.AutonomousProxy {
		t.stopPredicting()
	}
	if !t.isServing() {
		t.stopServing()
	}
	t.FollowBase()
	switch {
	case role == engine.AutonomousProxy:
		t.predicting().update(dt)
	case t.isServing():
		t.serving().update(dt)
	case role == engine.Authority:
		t.mover.RunAlone(dt)
	}
}

func (t *Timeline) predicting() *client {
	if t.client == nil {
		t.client = &client{Timeline: t, next: max(firstCommand, t.lastNumber+1)}
		t.world.predicting = append(t.world.predicting, t)
	}
	return t.client
}

func (t *Timeline) stopPredicting() {
	if t.client != nil {
		t.client = nil
		t.world.predicting = slices.DeleteFunc(slices.Clone(t.world.predicting), func(other *Timeline) bool { return other == t })
	}
}

// PlacesActor reports whether the timeline decides where the actor is. It does not while the actor follows a parent.
func (t *Timeline) PlacesActor() bool { return t.world != nil && t.actor().AttachParent() == nil }
