package server

import (
	"cmp"
	"slices"

	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// A server's call goes through three stages. SendRPC encodes it when game code makes it. At the end of
// the frame routeCalls decides who gets it, and sendCalls writes it to each of their outboxes.

const (
	// maxWaitingCalls bounds the reliable calls that wait for a client to load.
	maxWaitingCalls = 1 << 16
	// maxUnreliableCallBits leaves room in an unreliable message for its header.
	maxUnreliableCallBits = (session.MaxUnreliable - 64) * 8
)

// outgoingCall is a server's call, encoded once for all who get it.
type outgoingCall struct {
	rpc    *schema.RPC
	target *part
	body   bitio.Block
	frame  frame
	// queued makes the client run it after the frame's changes of properties, and not before.
	queued bool
	// referenced are the entities among its arguments.
	referenced []*entity
	// owner is who a Client RPC is for. It is nil for a multicast.
	owner *connection
	// audience are the connections that could see the actor when the call was made, sorted by their numbers.
	// They get the call even if the actor is hidden from them later in the frame.
	audience []*connection
}

func (call *outgoingCall) write(w *bitio.Writer, order int) {
	w.Small(order)
	w.Bool(call.queued)
	w.Append(call.body)
}

// SendRPC is called by the engine.
func (s *Server) SendRPC(o *engine.Object, rpc *schema.RPC, args []schema.Value) {
	p, replicates := o.Net.(*part)
	if !replicates { // It may be a controller that was torn off, or that is still being spawned.
		s.traffic.DropCall(endpoint.DroppedGone)
		return
	}
	e := p.entity
	call := &outgoingCall{rpc: rpc, target: p, frame: s.frame, queued: rpc.IsQueued()}
	if rpc.Kind == schema.ClientRPC {
		call.owner = s.findConnection(e.actor().NetConnection())
		if call.owner == nil {
			s.traffic.DropCall(endpoint.DroppedOffline)
			return
		}
	}
	if len(s.connections) == 0 || e.life.dead {
		return
	}
	call.body = s.encoder.Call(p.id, s.rpcs.Signature(rpc), rpc.Params, args)
	for _, arg := range args {
		codec.EachRef(arg, func(target schema.Referent) {
			if other := s.entityAt(target); other != nil {
				call.referenced = append(call.referenced, other)
			}
		})
	}
	call.setPending(true)
	s.calls = append(s.calls, call)
	s.findAudience(call)
}

// setPending marks the objects that a call needs, so that they are kept for it if they end in this frame.
func (call *outgoingCall) setPending(pending bool) {
	call.target.entity.life.hasPendingCall = pending
	if !call.target.isActor() {
		call.target.ensureHistory().hasPendingCall = pending
	}
	for _, e := range call.referenced {
		e.life.hasPendingCall = pending
	}
}

// findAudience may run game code, which may close views. So it goes through the watchers from the last.
func (s *Server) findAudience(call *outgoingCall) {
	e := call.target.entity
	for i := len(e.watchers) - 1; i >= 0; i = min(i, len(e.watchers)) - 1 {
		w := e.watchers[i]
		c := w.connection
		isAddressed := call.owner == nil || call.owner == c
		if isAddressed && w.view().spawned && c.hasViewer() && s.checkRelevancy(c, e.actor()) != irrelevant {
			call.audience = append(call.audience, c)
		}
	}
	slices.Reverse(call.audience)
}

// routeCalls gives each call of the frame to the connections that are to get it.
func (s *Server) routeCalls() {
	// The hooks that run here may make more calls. The limit ends a chain of them.
	limit := 2*len(s.calls) + 64
	for i := 0; i < min(len(s.calls), limit); i++ {
		s.reviewForCall(s.calls[i].target.entity)
		for _, e := range s.calls[i].referenced {
			s.reviewForCall(e)
		}
	}
	for _, call := range s.calls {
		call.setPending(false)
		if call.owner != nil {
			call.owner.queueCall(call)
		} else {
			s.routeMulticast(call)
		}
	}
	s.calls = emptied(s.calls)
}

// routeMulticast gives a call to those who could see its actor when it was made, and to those who can now.
func (s *Server) routeMulticast(call *outgoingCall) {
	audience := call.audience
	for _, c := range s.connections {
		for len(audience) > 0 && audience[0].number < c.number {
			audience = audience[1:]
		}
		sawIt := len(audience) > 0 && audience[0] == c
		if sawIt || c.viewer != nil && c.viewOf(call.target.entity) != nil {
			c.queueCall(call)
		}
	}
}

// reviewForCall makes an entity's views exact. The grid and the polling of hooks may otherwise lag by some frames.
func (s *Server) reviewForCall(e *entity) {
	r := &e.relevancy
	switch {
	case e.life.dead:
	case e.life.isNew || e.life.componentsChanged || r.needsReview:
		s.collect(e)
	case e.hasScriptedVisibility():
		if h := e.ensureHistory(); h.reviewedForCallAt != s.frame {
			h.reviewedForCallAt = s.frame
			s.reviewEntity(e)
		}
	case r.inDriftQueue && r.spot.IsListed() && r.spot.Sphere().Centre != r.location:
		s.moveInGrid(e)
	}
}

func (c *connection) queueCall(call *outgoingCall) {
	switch {
	case c.seat == nil || !c.loaded && call.rpc.Unreliable:
		c.server.traffic.DropCall(endpoint.DroppedOffline)
	case c.allSpawnedAt == 0 && len(c.calls) >= maxWaitingCalls:
		c.kick("more than %d calls are waiting for the client to load", maxWaitingCalls)
	default:
		c.calls = append(c.calls, call)
	}
}

// sendCalls puts the connection's calls in the outbox. Only unreliable ones are held to the budget, which is in bits.
func (c *connection) sendCalls(budget int) {
	s := c.server
	awaitsFirstActors := c.allSpawnedAt == 0 && c.viewer == nil && c.spawnedActors == 0
	if len(c.calls) == 0 || awaitsFirstActors && !c.closing {
		return
	}
	if c.calls[0].frame != s.frame {
		c.orderWaitingCalls()
	}
	for order, call := range c.calls {
		v := c.viewOf(call.target.entity)
		switch {
		case v == nil && !slices.Contains(call.audience, c):
			s.traffic.DropCall(endpoint.DroppedGone)
		case call.rpc.Unreliable && (s.out.bitsWithoutDeltas() >= budget || call.body.Len > maxUnreliableCallBits):
			s.traffic.DropCall(endpoint.DroppedBudget)
		default:
			c.sendObjectsFor(call, v)
			s.traffic.CountCall(call.rpc.Name, call.body.Len)
			s.out.addCall(call, order)
		}
	}
	c.calls = emptied(c.calls)
}

// sendObjectsFor sends what the client must have before it runs a call. The view of the call's actor may be nil.
func (c *connection) sendObjectsFor(call *outgoingCall, target *view) {
	if target != nil {
		// A reliable queued call is promised its actor's properties as they are in this frame.
		needsLatestState := call.rpc.IsQueued() && !call.rpc.Unreliable && target.entity.changes.changedAt > target.baseline
		if target.lacksObjects() || needsLatestState {
			c.sendNow(target)
		}
	}
	for _, e := range call.referenced {
		if v := c.viewOf(e); v != nil && v.lacksObjects() {
			c.sendNow(v)
		}
	}
}

// orderWaitingCalls is for calls of several frames that now go in one. A client runs a frame's queued calls after all
// its others, which would put an early queued call after a late plain one. So they are sorted, and the old ones made plain.
func (c *connection) orderWaitingCalls() {
	rank := func(call *outgoingCall) frame {
		if call.queued {
			return 2*call.frame + 1
		}
		return 2 * call.frame
	}
	slices.SortStableFunc(c.calls, func(a, b *outgoingCall) int { return cmp.Compare(rank(a), rank(b)) })
	for _, call := range c.calls {
		if call.frame != c.server.frame { // Only Client RPCs wait, so no other connection shares this one.
			call.queued = false
		}
	}
}
