package server

import (
	"cmp"
	"slices"

	"github.com/gamehost/gamehost/net/internal/ring"
	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	// maxInboxBytes bounds the calls of one client that wait to run.
	maxInboxBytes = 4 << 20
	// For this many seconds after a client has reloaded, calls that its old code made may still arrive.
	reloadGraceSeconds = 1
)

type incomingCall struct {
	codec.Call
	// number is the call's place among all that the client has made, reliable or not.
	number uint64
}

func (call *incomingCall) size() int { return endpoint.CallOverhead + call.Args.Left()/8 }

// inbox holds a client's calls until they run. Past the client's rates, reliable ones wait and unreliable ones are dropped.
type inbox struct {
	reliable   ring.Queue[incomingCall]
	unreliable []incomingCall
	size       int
	// highestRun is the highest number of a call that has had its turn.
	highestRun uint64

	callLimiter, byteLimiter endpoint.RateLimiter
	rpcRates                 endpoint.RPCRates
}

func (in *inbox) read(r *bitio.Reader, reliable bool) {
	for r.More() {
		call := incomingCall{number: r.Uint(), Call: codec.ReadCall(r)}
		if call.Args.Left() > endpoint.MaxCallBytes*8 {
			r.Failf("a call is larger than %d KiB", endpoint.MaxCallBytes>>10)
		}
		in.size += call.size()
		if in.size > maxInboxBytes {
			r.Failf("it calls faster than the server runs its calls")
		}
		if r.Err() != nil {
			return
		}
		call.Args = call.Args.Clone() // The session uses the message's memory again.
		if reliable {
			in.reliable.Push(call)
		} else {
			in.unreliable = append(in.unreliable, call)
		}
	}
}

func (in *inbox) isWithinRates(now float64) bool {
	const calls, size, burst = endpoint.CallsPerSecond, endpoint.CallBytesPerSecond, endpoint.BurstSeconds
	return in.callLimiter.Allows(now, calls, calls*burst) && in.byteLimiter.Allows(now, size, size*burst)
}

// runCalls runs the calls that have arrived, reliable and unreliable, in the order in which the client made them.
func (c *connection) runCalls() {
	s, in := c.server, &c.inbox
	slices.SortFunc(in.unreliable, func(a, b incomingCall) int { return cmp.Compare(a.number, b.number) })
	unreliable := in.unreliable
	for in.reliable.Len() > 0 || len(unreliable) > 0 {
		mayRun := !c.closing && in.isWithinRates(s.now)
		reliableIsNext := in.reliable.Len() > 0 && (len(unreliable) == 0 || in.reliable.Front().number < unreliable[0].number)
		if mayRun && reliableIsNext {
			call := in.reliable.Pop()
			in.size -= call.size()
			c.runCall(&call)
			continue
		}
		if len(unreliable) == 0 {
			break
		}
		call := unreliable[0]
		unreliable = unreliable[1:]
		in.size -= call.size()
		switch {
		case !mayRun:
			s.traffic.DropCall(endpoint.DroppedRate)
		case call.number <= in.highestRun:
			s.traffic.DropCall(endpoint.DroppedLate)
		default:
			c.runCall(&call)
		}
	}
	in.unreliable = emptied(in.unreliable)
}

// runCall charges a call to the client's rates, and runs it if the client may make it.
func (c *connection) runCall(call *incomingCall) {
	s, in := c.server, &c.inbox
	in.highestRun = max(in.highestRun, call.number)
	in.callLimiter.Spend(1)
	in.byteLimiter.Spend(call.size())

	o := c.spawnedObject(call.Object)
	if o == nil {
		s.traffic.DropCall(endpoint.DroppedGone)
		return
	}
	rpc := s.rpcs.Find(o, call.Signature)
	switch {
	case rpc == nil:
		s.traffic.DropCall(endpoint.DroppedSignature)
	case rpc.Kind != schema.ServerRPC:
		c.kick("the client called %s, which is not a Server RPC", rpc.Name)
	case !c.owns(o.HostActor()):
		s.traffic.DropCall(endpoint.DroppedNotOwner)
	case !in.rpcRates.Allow(s.now, call.Signature, rpc.Rate):
		s.traffic.DropCall(endpoint.DroppedRate)
		endpoint.WarnOfRate(o, rpc, "a call of %s was dropped: its player made more than its Rate of %g a second")
	default:
		s.traffic.CountCall(rpc.Name, call.Args.Left()+endpoint.CallHeaderBits)
		c.validateAndRun(o, rpc, call)
	}
}

func (c *connection) validateAndRun(o *engine.Object, rpc *schema.RPC, call *incomingCall) {
	s := c.server
	d := codec.Decoder{Reader: call.Args, Allowance: endpoint.MaxCallValues}
	args, err := d.Args(rpc, c.resolve)
	valuesRead := endpoint.MaxCallValues - d.Allowance
	c.inbox.byteLimiter.Spend(endpoint.BytesPerValue * valuesRead)
	if err != nil {
		c.refuseCall("the call of %s broke its declared types: %v", rpc.Name, err)
		return
	}
	valid, err := s.code.RunCall(c.seat.player, o, rpc, args)
	if err != nil {
		s.traffic.DropCall(endpoint.DroppedValidator)
	} else if !valid {
		c.refuseCall("the call of %s failed validation", rpc.Name)
	}
}

// refuseCall kicks the client, unless the call may have been honest under the code from before a reload.
func (c *connection) refuseCall(format string, args ...any) {
	s := c.server
	if c.runningGeneration != s.generation || s.now < c.reloadGraceUntil {
		s.traffic.DropCall(endpoint.DroppedSignature)
		return
	}
	c.kick(format, args...)
}

// spawnedObject returns nil unless the client has been sent the object. So a client cannot name one that is kept from it.
func (c *connection) spawnedObject(id uint64) *engine.Object {
	if p := c.server.parts[id]; p != nil && c.hasSpawned(p.entity) {
		return p.object
	}
	return nil
}

// resolve finds the target of a Ref among a call's arguments.
func (c *connection) resolve(address codec.Address) schema.Referent {
	target := endpoint.Resolve(address, c.server.engine.World(), c.spawnedObject)
	// Nor can it reach such an actor through its name in the level.
	if instance, found := target.(engine.Instance); found && address.ID == 0 {
		if a := instance.Base().HostActor(); a.Net != nil && c.spawnedObject(a.Serial()) == nil {
			return nil
		}
	}
	return target
}
