package physics

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/schema"
)

// A client replays at most this many moves: about four seconds of them at 30 frames a second.
const maxPendingMoves = 128

// prediction is the owning client's side of a character.
type prediction struct {
	// pending holds the moves that the server has not acknowledged. The last one's number is next - 1.
	pending []move
	next    int
	// unspent is the time that rounding has left out of the moves so far.
	unspent      float64
	isReconciled bool
}

// PredictsMovement tells a client's net driver to leave the actor's Location and Rotation to this component.
func (c *CharacterMovement) PredictsMovement() bool {
	return c.space != nil && c.Owner().AttachParent() == nil
}

// predict takes this frame's step at once, and sends it.
func (c *CharacterMovement) predict(dt float64) {
	if c.prediction == nil {
		c.prediction = &prediction{next: max(firstMove, c.lastMove+1)}
	}
	p, s := c.prediction, c.stance()
	if !p.isReconciled {
		s = c.reconcile(s)
	}
	m := pack(c.takeIntent(max(0, dt+p.unspent)))
	p.unspent = min(dt+p.unspent-m.seconds(), 1.0/ticksPerSecond)
	if len(p.pending) == maxPendingMoves {
		p.pending = slices.Delete(p.pending, 0, 1)
	}
	c.lastMove = p.next
	p.pending, p.next = append(p.pending, m), p.next+1
	if s, w := c.next(s, m.intent()); c.PredictsMovement() {
		c.setStance(s)
		c.noteBump(w.wall)
	}
	c.sendMoves()
}

// reconcile starts again from what the server last said, and replays the moves that it had not seen by then.
func (c *CharacterMovement) reconcile(s stance) stance {
	p, acked := c.prediction, c.Read(ackedMove).Int()
	p.isReconciled = true
	if acked == 0 {
		return s
	}
	p.next = max(p.next, acked+1)
	p.pending = slices.Delete(p.pending, 0, max(0, len(p.pending)-(p.next-1-acked)))
	s = c.ackedStance()
	for _, m := range p.pending {
		s, _ = c.next(s, m.intent())
	}
	return s
}

func (c *CharacterMovement) ackedStance() stance {
	return stance{c.Read(ackedLocation).Vector(), c.Read(ackedVelocity).Vector(), c.Read(ackedRotation).Rotator()}
}

func (c *CharacterMovement) sendMoves() {
	// The role may arrive before the controller that makes the pawn this client's own.
	if viewer := c.Owner().OwningViewer(); viewer == nil || !viewer.IsLocal() {
		return
	}
	p := c.prediction
	newest := p.pending[max(0, len(p.pending)-movesPerCall):]
	moves := make([]schema.Value, len(newest))
	for i, m := range newest {
		moves[i] = schema.Int(int(m))
	}
	if err := c.CallRPC(serverMove, []schema.Value{schema.Int(p.next - len(newest)), schema.List(moves...)}); err != nil {
		c.Engine().Report(&c.Object, serverMove.Name, err)
	}
}
