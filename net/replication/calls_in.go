package replication

import (
	"cmp"
	"slices"

	"github.com/gamehost/gamehost/net/internal/ring"
	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Limits on one client's calls. Reliable ones past a rate wait their turn, and unreliable ones are dropped.
const (
	callsPerSecond     = 4000
	callBytesPerSecond = 2 << 20
	// Each value in the arguments costs as much as this many bytes, since it takes longer to decode than to send.
	bytesPerValue = 2
	maxCallBytes  = 512 << 10
	maxCallValues = 1 << 17
	maxInboxBytes = 4 << 20
	callOverhead  = 96
)

type incomingCall struct {
	codec.Call
	number uint64
}

func (call *incomingCall) size() int { return callOverhead + call.Args.Left()/8 }

// inbox holds a client's calls until they run.
type inbox struct {
	reliable   ring.Queue[incomingCall]
	unreliable []incomingCall
	size       int
	// lastRun is the highest number of a call that had its turn.
	lastRun      uint64
	calls, bytes bucket
	rates        rpcRates
}

// bucket allows a rate, and bursts of a given size.
type bucket struct{ spent, at float64 }

func (b *bucket) has(now, rate, burst float64) bool {
	b.spent, b.at = max(0, b.spent-(now-b.at)*rate), now
	return b.spent+1 <= max(burst, 1)+1e-6
}

func (in *inbox) read(r *bitio.Reader, reliable bool) {
	for r.More() {
		call := incomingCall{number: r.Uint(), Call: codec.ReadCall(r)}
		if call.Args.Left() > maxCallBytes*8 {
			r.Failf("a call is larger than %d KiB", maxCallBytes>>10)
		}
		if in.size += call.size(); in.size > maxInboxBytes {
			r.Failf("it calls faster than the server runs its calls")
		}
		if r.Err() != nil {
			return
		}
		if call.Args = call.Args.Clone(); reliable {
			in.reliable.Push(call)
		} else {
			in.unreliable = append(in.unreliable, call)
		}
	}
}

// runCalls runs what has arrived in the order in which it was called.
func (c *connection) runCalls() {
	s, in := c.server, &c.inbox
	slices.SortFunc(in.unreliable, func(a, b incomingCall) int { return cmp.Compare(a.number, b.number) })
	unreliable := in.unreliable
	for in.reliable.Len() > 0 || len(unreliable) > 0 {
		allowed := !c.closing && in.calls.has(s.now, callsPerSecond, callsPerSecond*burstSeconds) &&
			in.bytes.has(s.now, callBytesPerSecond, callBytesPerSecond*burstSeconds)
		var call incomingCall
		reliable := allowed && in.reliable.Len() > 0 && (len(unreliable) == 0 || in.reliable.Front().number < unreliable[0].number)
		if reliable {
			call = in.reliable.Pop()
		} else if len(unreliable) > 0 {
			call, unreliable = unreliable[0], unreliable[1:]
		} else {
			break
		}
		switch in.size -= call.size(); {
		case !allowed:
			s.dropCall(droppedRate)
		case !reliable && call.number <= in.lastRun:
			s.dropCall(droppedLate)
		default:
			in.lastRun = max(in.lastRun, call.number)
			in.calls.spent, in.bytes.spent = in.calls.spent+1, in.bytes.spent+float64(call.size())
			c.run(&call)
		}
	}
	in.unreliable = emptied(in.unreliable)
}

func (c *connection) run(call *incomingCall) {
	s := c.server
	o := c.held(call.Object)
	if o == nil {
		s.dropCall(droppedGone)
		return
	}
	rpc := s.findRPC(o, call.Signature)
	switch {
	case rpc == nil:
		s.dropCall(droppedSignature)
	case rpc.Kind != schema.ServerRPC:
		c.expel("the client called %s, which is not a Server RPC", rpc.Name)
	case !c.owns(o.HostActor()):
		s.dropCall(droppedNotOwner)
	case !c.inbox.rates.allow(s.now, call.Signature, rpc.Rate):
		s.dropCall(droppedRate)
		s.warnOfRate(o, rpc, "a call of %s was dropped: its player made more than its Rate of %g a second")
	default:
		s.countCall(rpc.Name, call.Args.Left()+64)
		c.validateAndRun(o, rpc, call)
	}
}

func (c *connection) validateAndRun(o *engine.Object, rpc *schema.RPC, call *incomingCall) {
	s := c.server
	d := codec.Decoder{Reader: call.Args, Allowance: maxCallValues}
	args, err := d.Args(rpc, c.find)
	if c.inbox.bytes.spent += float64(bytesPerValue * (maxCallValues - d.Allowance)); err != nil {
		c.refuseCall("the call of %s broke its declared types: %v", rpc.Name, err)
		return
	}
	switch valid, err := s.code.RunCall(c.seat.player, o, rpc, args); {
	case err != nil:
		s.dropCall(droppedValidator)
	case !valid:
		c.refuseCall("the call of %s failed validation", rpc.Name)
	}
}

// For this many seconds after a client has reloaded, calls that its old code made may still arrive.
const reloadGrace = 1

// refuseCall expels the client, unless the call may have been honest under the code from before a reload.
func (c *connection) refuseCall(format string, args ...any) {
	if s := c.server; c.running != s.generation || s.now < c.reloadGraceUntil {
		s.dropCall(droppedSignature)
		return
	}
	c.expel(format, args...)
}

// held returns an object that the client has been sent, or nil. It cannot name one that is kept from it.
func (c *connection) held(id uint64) *engine.Object {
	if p := c.server.parts[id]; p != nil {
		if v := c.viewOf(p.entity); v != nil && v.spawned {
			return p.object
		}
	}
	return nil
}

func (c *connection) find(address codec.Address) schema.Referent {
	target := find(address, c.server.engine.World(), c.held)
	if instance, found := target.(engine.Instance); found && address.ID == 0 {
		if a := instance.Base().HostActor(); a.Net != nil && c.held(a.Serial()) == nil {
			return nil
		}
	}
	return target
}
