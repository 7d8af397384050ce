package prediction

import (
	"math"
	"slices"

	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	// A client replays at most this many commands: about four seconds of them at 30 frames a second.
	maxPending = 128
	// States that differ by no more than roundingError are the same.
	roundingError = 1e-10
	// A difference up to leastCorrection is put right but not counted: two kinds of processor may round differently.
	leastCorrection = 1e-4
)

// client is the side of the machine whose player controls the actor.
type client struct {
	*Timeline
	// pending holds the commands that the server has not acknowledged, the oldest first.
	pending []savedCommand
	next    int
	// unspent is the time that rounding has left out of the commands so far.
	unspent float64

	// acked is the server's state after the command ackedNumber. It is nil if there is none to start from.
	acked       *state
	ackedNumber int
	// isSettled says that the saved states follow from a command that the server has run, so they should prove true.
	isSettled bool
	// mustReplay is set when the saved states are known to be wrong.
	mustReplay bool
	// savedLayout is the layout that the saved states were read from.
	savedLayout *schema.Layout

	// changes holds what actions did before commands that are not acknowledged yet, the oldest first.
	changes []change
	// actions holds those that are still being sent.
	actions []*Action
	// recording is nil except inside Action.Run.
	recording *recording

	smoothing smoothing
	report    report
}

type savedCommand struct {
	Command
	// after is the state that the command led to.
	after *state
}

func (c *client) update(dt float64) {
	c.smoothing.fade(dt)
	c.reconcile()

	wanted := max(0, dt+c.unspent)
	command := c.mover.TakeCommand(int(min(MaxTicks, math.Round(wanted*TicksPerSecond))))
	c.unspent = min(dt+c.unspent-command.Seconds(), 1.0/TicksPerSecond)
	if c.tellFollower(command.Seconds()); c.client != c {
		return // game code has taken the component away
	}
	command.Number, c.lastNumber = c.next, c.next
	c.next++
	if !c.isHeld() {
		c.mover.Run(command, Predicted)
	}
	if c.client != c {
		return // game code has taken the component away
	}
	if len(c.pending) == maxPending {
		c.forgetThrough(c.pending[0].Number)
	}
	c.pending = append(c.pending, savedCommand{command, c.save()})
	c.send()
}

// isHeld reports whether commands move nothing on the server: its component is off, or the actor is attached,
// perhaps to a parent that this client has not been sent.
func (c *client) isHeld() bool { return !c.PlacesActor() || c.component.Read(c.slots.held).Bool() }

// reconcile compares what the server last said with what was predicted, and replays if they differ.
func (c *client) reconcile() {
	if c.followReload(); c.savedLayout != c.layout {
		c.savedLayout, c.acked, c.isSettled = c.layout, nil, false
	}
	number, actual := c.published()
	if actual == nil {
		c.acked, c.isSettled = nil, false
		c.forgetThrough(number)
		return
	}
	predicted := c.predictedAfter(number)
	if predicted == nil || c.difference(predicted, actual, roundingError) != "" {
		c.mustReplay = true
	}
	if predicted != nil && c.isSettled && !c.isHeld() {
		c.countCorrection(c.difference(predicted, actual, leastCorrection))
	}
	c.acked, c.ackedNumber = actual, number
	c.isSettled = number >= firstCommand && !c.isHeld()
	c.next = max(c.next, number+1)
	c.forgetThrough(number)

	// Replication, or a script, may have written to the state since the last command.
	if c.mustReplay || c.difference(c.latest(), c.save(), roundingError) != "" {
		c.replay()
	}
}

// predictedAfter returns the state that this machine had after a command, or nil if it does not know.
func (c *client) predictedAfter(number int) *state {
	if c.acked == nil {
		return nil
	}
	if number == c.ackedNumber {
		return c.acked
	}
	if at := slices.IndexFunc(c.pending, func(saved savedCommand) bool { return saved.Number == number }); at >= 0 {
		return c.pending[at].after
	}
	return nil
}

func (c *client) latest() *state {
	if len(c.pending) == 0 {
		return c.acked
	}
	return c.pending[len(c.pending)-1].after
}

func (c *client) forgetThrough(number int) {
	c.pending = slices.DeleteFunc(c.pending, func(saved savedCommand) bool { return saved.Number <= number })
	c.changes = slices.DeleteFunc(c.changes, func(ch change) bool { return ch.before <= number })
}

// replay starts again from the server's state. Each command finds the values that the server will have for it:
// the acknowledged ones, and then the changes that were predicted up to that command.
func (c *client) replay() {
	c.mustReplay = false
	before := c.actor().Transform()
	c.restore(c.acked)
	changes := c.changes
	for i := range c.pending {
		saved := &c.pending[i]
		for ; len(changes) > 0 && changes[0].before <= saved.Number; changes = changes[1:] {
			changes[0].apply()
		}
		if !c.isHeld() {
			c.mover.Run(saved.Command, Replayed)
		}
		saved.after = c.save()
	}
	for _, ch := range changes {
		ch.apply()
	}
	c.smoothing.add(before, c.actor().Transform())
}

func (c *client) send() {
	// The role may arrive before the controller that makes the pawn this client's own.
	if viewer := c.actor().OwningViewer(); viewer == nil || !viewer.IsLocal() {
		return
	}
	newest := c.pending[max(0, len(c.pending)-CommandsPerCall):]
	first := newest[0].Number
	c.actions = slices.DeleteFunc(c.actions, func(a *Action) bool { return a.Command < first })
	for _, a := range slices.Clone(c.actions) {
		a.send()
	}
	encoded := make([]schema.Value, len(newest))
	for i, saved := range newest {
		encoded[i] = c.mover.Encode(saved.Command)
	}
	c.call(c.slots.move, schema.Int(first), schema.List(encoded...))
	c.reportCorrections()
}

func (t *Timeline) call(rpc *schema.RPC, args ...schema.Value) {
	if err := t.component.CallRPC(rpc, args); err != nil {
		t.component.Engine().Report(&t.component.Object, rpc.Name, err)
	}
}
