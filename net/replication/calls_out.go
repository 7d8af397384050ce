package replication

import (
	"cmp"
	"slices"

	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// maxWaitingCalls bounds the reliable calls that wait for a client to load.
const maxWaitingCalls = 1 << 16

// outgoingCall is a server's call, encoded once for all who get it.
type outgoingCall struct {
	rpc    *schema.RPC
	target *part
	body   bitio.Block
	frame  frame
	queued bool
	// referred are the entities among its arguments.
	referred []*entity
	// owner is who a Client RPC is for. Witnesses could see the actor when the call was made,
	// and so get it even if the actor is hidden from them later in the frame.
	owner     *connection
	witnesses []*connection
}

func (call *outgoingCall) write(w *bitio.Writer, order int) {
	w.Small(order)
	w.Bool(call.queued)
	w.Append(call.body)
}

// SendRPC is called by the engine.
func (s *Server) SendRPC(o *engine.Object, rpc *schema.RPC, args []schema.Value) {
	p, replicates := o.Net.(*part)
	if !replicates { // such as a controller that was torn off, or is still being spawned
		s.dropCall(droppedGone)
		return
	}
	e := p.entity
	call := &outgoingCall{rpc: rpc, target: p, frame: s.frame, queued: rpc.IsQueued()}
	if rpc.Kind == schema.ClientRPC {
		if call.owner = s.own(e.actor().NetConnection()); call.owner == nil {
			s.dropCall(droppedOffline)
			return
		}
	}
	if len(s.connections) == 0 || e.dead {
		return
	}
	call.body = s.encoder.Call(p.id, s.signature(rpc), rpc.Params, args)
	for _, arg := range args {
		codec.EachRef(arg, func(target schema.Referent) {
			if other := s.entityAt(target); other != nil {
				other.called, call.referred = true, append(call.referred, other)
			}
		})
	}
	if e.called = true; p != &e.part {
		p.history().called = true
	}
	s.outgoing = append(s.outgoing, call)
	// From the last, since game code may drop views.
	for i := len(e.watchers) - 1; i >= 0; i = min(i, len(e.watchers)) - 1 {
		w := e.watchers[i]
		if c := w.connection; w.view().spawned && (call.owner == nil || call.owner == c) && c.canJudge() && s.judge(c, e.actor()) != irrelevant {
			call.witnesses = append(call.witnesses, c)
		}
	}
	slices.Reverse(call.witnesses)
}

// routeCalls gives each call of the frame to its connections.
func (s *Server) routeCalls() {
	// Game code that is asked here may make more calls, but not for ever.
	for i, limit := 0, 2*len(s.outgoing)+64; i < min(len(s.outgoing), limit); i++ {
		s.refresh(s.outgoing[i].target.entity)
		for _, e := range s.outgoing[i].referred {
			s.refresh(e)
		}
	}
	for _, call := range s.outgoing {
		e := call.target.entity
		if e.called = false; call.target.past != nil {
			call.target.past.called = false
		}
		for _, other := range call.referred {
			other.called = false
		}
		if call.owner != nil {
			call.owner.take(call)
			continue
		}
		witnesses := call.witnesses
		for _, c := range s.connections {
			for len(witnesses) > 0 && witnesses[0].number < c.number {
				witnesses = witnesses[1:]
			}
			if len(witnesses) > 0 && witnesses[0] == c || c.viewer != nil && c.viewOf(e) != nil {
				c.take(call)
			}
		}
	}
	s.outgoing = emptied(s.outgoing)
}

// refresh makes an entity's views exact, where the graph or the polling of game code may lag.
func (s *Server) refresh(e *entity) {
	switch {
	case e.dead:
	case e.fresh || e.needsRelisting || e.needsReview:
		s.collect(e)
	case e.isScripted():
		if e.history().reviewedAt != s.frame {
			e.past.reviewedAt = s.frame
			s.review(e)
		}
	case e.drifting && e.spot.IsListed() && e.spot.Sphere().Centre != e.location:
		s.relocate(e)
	}
}

func (c *connection) take(call *outgoingCall) {
	switch {
	case c.seat == nil || !c.loaded && call.rpc.Unreliable:
		c.server.dropCall(droppedOffline)
	case c.completeAt == 0 && len(c.calls) >= maxWaitingCalls:
		c.expel("more than %d calls are waiting for the client to load", maxWaitingCalls)
	default:
		c.calls = append(c.calls, call)
	}
}

func (c *connection) sendCalls(budget int) {
	s := c.server
	if len(c.calls) == 0 || c.completeAt == 0 && c.viewer == nil && c.copies == 0 && !c.closing {
		return
	}
	if c.calls[0].frame != s.frame {
		c.orderWaitingCalls()
	}
	for order, call := range c.calls {
		v := c.viewOf(call.target.entity)
		unreliable := call.rpc.Unreliable
		switch {
		case v == nil && !slices.Contains(call.witnesses, c):
			s.dropCall(droppedGone)
			continue
		case unreliable && (s.out.size() >= budget || call.body.Len > (session.MaxUnreliable-64)*8):
			s.dropCall(droppedBudget)
			continue
		case v != nil && (v.lacksObjects() || call.rpc.IsQueued() && !unreliable && v.entity.changedAt > v.known):
			c.sendNow(v)
		}
		for _, e := range call.referred {
			if other := c.viewOf(e); other != nil && other.lacksObjects() {
				c.sendNow(other)
			}
		}
		if s.countCall(call.rpc.Name, call.body.Len); unreliable {
			s.out.calls, s.out.unreliable = append(s.out.calls, numberedCall{order, call}), s.out.unreliable+call.body.Len
		} else {
			s.out.batch.Bits(codec.ItemCall, codec.ItemBits)
			call.write(&s.out.batch, order)
		}
	}
	c.calls = emptied(c.calls)
}

func (v *view) lacksObjects() bool { return !v.spawned || v.entity.reshapedAt() > v.reliableAt }

// orderWaitingCalls keeps the order of calls from several frames, now that they go in one.
func (c *connection) orderWaitingCalls() {
	rank := func(call *outgoingCall) frame {
		if call.queued {
			return 2*call.frame + 1
		}
		return 2 * call.frame
	}
	slices.SortStableFunc(c.calls, func(a, b *outgoingCall) int { return cmp.Compare(rank(a), rank(b)) })
	for _, call := range c.calls {
		if call.frame != c.server.frame { // so it is a Client RPC, and this connection's alone
			call.queued = false
		}
	}
}
