package physics

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	// The server waits this many seconds for late moves. Then it moves the character by the input actions that it knows.
	maxWait = 0.25
	// Of the moves that are ahead of the server's clock, this many seconds' worth wait their turn, and the rest are dropped.
	maxLead = 0.07
	// More moves than this between two frames are dropped too, however short.
	maxQueuedMoves = 64
	// A character at rest has its moves acknowledged only this often, in seconds.
	restingAckInterval = 0.25
)

// remoteMoves is the server's side of a character that a client controls.
//
// A move says how long it lasts, but is paid for with time that has passed on the server.
// So a client can choose how its time is cut up, and never how much of it there is.
type remoteMoves struct {
	// viewer is whose moves these are.
	viewer engine.Viewer
	// queue holds the moves that wait. The last one's number is received.
	queue    []move
	received int
	// credit is the server time that no move has used yet.
	credit float64
	// leads is set while the client's moves drive the character.
	leads bool
	// active is set by a move that asked for something, since the last acknowledgement.
	active  bool
	ackedAt float64
}

func (c *CharacterMovement) remoteMoves() *remoteMoves {
	if viewer := c.Owner().OwningViewer(); c.remote == nil || c.remote.viewer != viewer {
		c.remote = &remoteMoves{viewer: viewer, received: firstMove - 1, active: true}
	}
	return c.remote
}

// forgetRemote makes sure that the next owner is not sent the last one's state.
func (c *CharacterMovement) forgetRemote() {
	if c.remote != nil {
		c.remote = nil
		c.Store(ackedMove, 0)
	}
}

func (c *CharacterMovement) receiveMoves(args []any) (any, error) {
	if len(args) != 2 || engine.ValueOf(args[1]).Collection() == nil || c.Owner().RemoteRole() != engine.AutonomousProxy {
		return nil, nil
	}
	r, first, moves := c.remoteMoves(), engine.ValueOf(args[0]).Int(), engine.ValueOf(args[1]).Collection()
	for i := range moves.Len() {
		if number := first + i; number > r.received {
			if len(r.queue) == maxQueuedMoves {
				r.dropOldest()
			}
			r.queue, r.received, r.leads = append(r.queue, move(moves.At(i).Int())), number, true
		}
	}
	if c.space == nil { // it does not move here, and the client must learn that
		r.queue, r.active = r.queue[:0], true
		c.acknowledge()
	}
	return nil, nil
}

// dropOldest keeps a jump, which a player would miss more than a few centimetres.
func (r *remoteMoves) dropOldest() {
	r.queue[1] |= r.queue[0] & jumpBit
	r.queue, r.active = slices.Delete(r.queue, 0, 1), true
}

func (r *remoteMoves) lead() (seconds float64) {
	for _, m := range r.queue {
		seconds += m.seconds()
	}
	return seconds
}

// serve runs the moves that a frame's time pays for.
func (c *CharacterMovement) serve(dt float64) {
	r := c.remoteMoves()
	r.credit += dt
	if r.leads {
		c.jumpPressed = false // the moves bring it
		c.performQueued(r)
	}
	if r.credit > maxWait+dt {
		r.leads = false
	}
	if r.leads || c.space == nil {
		return
	}
	in := c.takeIntent(dt)
	for r.credit > 0 && c.space != nil {
		in.seconds = min(dt, r.credit)
		if r.credit -= in.seconds; in.seconds > 1e-9 {
			c.perform(in)
		}
	}
}

func (c *CharacterMovement) performQueued(r *remoteMoves) {
	asked := limited(c.asked, 1)
	c.asked = geom.Vector{}
	// The half tick is for rounding, and is owed in the next frame.
	for len(r.queue) > 0 && r.queue[0].seconds() <= r.credit+0.5/ticksPerSecond && c.space != nil {
		in := r.queue[0].intent()
		r.queue, r.credit = slices.Delete(r.queue, 0, 1), r.credit-in.seconds
		if in.direction == (geom.Vector{}) {
			in.direction = asked
		}
		in.jump, c.jumpAsked = in.jump || c.jumpAsked, false
		r.active = r.active || in.jump || in.direction != geom.Vector{}
		c.perform(in)
	}
	for len(r.queue) > 1 && r.lead() > maxLead {
		r.dropOldest()
	}
}

// acknowledge publishes the stance late in the frame, so that it holds what game code has done: a teleport, say.
func (c *CharacterMovement) acknowledge() {
	if !c.Owner().HasAuthority() || c.Owner().RemoteRole() != engine.AutonomousProxy {
		return
	}
	r, s, now := c.remoteMoves(), c.stance(), c.Engine().Time()
	if c.space == nil {
		s.velocity = geom.Vector{}
	}
	if !r.active && s == c.ackedStance() && now-r.ackedAt < restingAckInterval {
		return
	}
	r.active, r.ackedAt = false, now
	// Values that were read from properties fit.
	_ = c.Write(ackedMove, schema.Int(r.received-len(r.queue)))
	_ = c.Write(ackedLocation, schema.Vector(s.location))
	_ = c.Write(ackedVelocity, schema.Vector(s.velocity))
	_ = c.Write(ackedRotation, schema.Rotator(s.rotation))
}
