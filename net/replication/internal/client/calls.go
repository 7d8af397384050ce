package client

import (
	"fmt"

	"github.com/gamehost/gamehost/net/internal/ring"
	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/net/replication/internal/mirror"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	// A client sends at half of the rates that a server allows, and keeps at most maxUnackedCallBytes in flight.
	// So an honest one never fills the server's inbox.
	callsPerSecond      = endpoint.CallsPerSecond / 2
	callBytesPerSecond  = endpoint.CallBytesPerSecond / 2
	maxUnackedCallBytes = 64 << 10
	// maxQueuedCallBytes bounds the calls that wait for those rates.
	maxQueuedCallBytes = 32 << 20
)

// outgoingCalls are the calls that a client has made and not yet sent.
type outgoingCalls struct {
	queue                    ring.Queue[outgoingCall]
	queuedBytes              int
	lastNumber               uint64
	callLimiter, byteLimiter endpoint.RateLimiter
	rpcRates                 endpoint.RPCRates
	// The two messages that are being built, and memory for their bytes.
	reliable, unreliable bitio.Writer
	buffer               []byte
}

type outgoingCall struct {
	number uint64
	body   bitio.Block
	// cost is how many bytes the server will charge for it.
	cost       int
	unreliable bool
}

// SendRPC is called by the engine.
func (c *Client) SendRPC(o *engine.Object, rpc *schema.RPC, args []schema.Value) {
	p, _ := o.Net.(*proxy)
	if p == nil || !c.IsConnected() || !c.hasLevel {
		c.traffic.DropCall(endpoint.DroppedOffline)
		return
	}
	body := c.encoder.Call(p.source.ID, c.rpcs.Signature(rpc), rpc.Params, args)
	values := 0
	for _, arg := range args {
		values += countValues(arg)
	}
	cost := endpoint.CallOverhead + body.Len/8 + endpoint.BytesPerValue*values
	out := &c.outgoing
	switch {
	case body.Len > endpoint.MaxCallBytes*8 || values > endpoint.MaxCallValues:
		c.engine.Report(o, rpc.Name, fmt.Errorf("the call of %s was not sent: a client's call may have %d KiB and %d values",
			rpc.Name, endpoint.MaxCallBytes>>10, endpoint.MaxCallValues))
	case out.queuedBytes+cost > maxQueuedCallBytes:
		c.fail(fmt.Sprintf("over %d MiB of calls are waiting to be sent", maxQueuedCallBytes>>20))
	default:
		out.lastNumber++
		out.queuedBytes += cost
		out.queue.Push(outgoingCall{out.lastNumber, body, cost, rpc.Unreliable})
		c.traffic.CountCall(rpc.Name, body.Len)
		// The call is sent all the same, since only the server's count decides.
		if !out.rpcRates.Allow(c.now, c.rpcs.Signature(rpc), rpc.Rate) {
			endpoint.WarnOfRate(o, rpc, "the server will drop calls of %s: this client makes more than its Rate of %g a second")
		}
	}
}

// countValues counts as the server's decoder does: a collection, each element, and each key of a map.
func countValues(v schema.Value) int {
	c := v.Collection()
	if c == nil {
		return 1
	}
	count := 1
	for i := range c.Len() {
		count += countValues(c.At(i))
	}
	if c.Kind() == schema.KindMap {
		count += c.Len()
	}
	return count
}

func (c *Client) sendCalls() {
	out := &c.outgoing
	for out.queue.Len() > 0 && c.maySend(out.queue.Front()) {
		call := out.queue.Pop()
		out.queuedBytes -= call.cost
		out.callLimiter.Spend(1)
		out.byteLimiter.Spend(call.cost)

		w := &out.reliable
		if call.unreliable {
			w = &out.unreliable
			if w.Len()+call.body.Len+endpoint.CallHeaderBits > session.MaxUnfragmented*8 {
				c.flushCalls(w)
			}
		}
		if w.Len() == 0 {
			w.Uint(codec.MessageCalls)
		}
		w.Uint(call.number)
		w.Append(call.body)
	}
	c.flushCalls(&out.reliable)
	c.flushCalls(&out.unreliable)
}

func (c *Client) maySend(call *outgoingCall) bool {
	out := &c.outgoing
	return out.callLimiter.Allows(c.now, callsPerSecond, endpoint.CallsPerSecond*endpoint.BurstSeconds) &&
		out.byteLimiter.Allows(c.now, callBytesPerSecond, endpoint.CallBytesPerSecond*endpoint.BurstSeconds) &&
		(call.unreliable || c.conn.Backlog() < maxUnackedCallBytes)
}

// flushCalls sends one of the two messages of outgoingCalls, unless it is empty.
func (c *Client) flushCalls(w *bitio.Writer) {
	if w.Len() == 0 {
		return
	}
	out := &c.outgoing
	out.buffer = w.Bytes(out.buffer[:0])
	if w == &out.unreliable {
		c.conn.SendUnreliable(out.buffer)
	} else {
		_ = c.conn.SendReliable(out.buffer) // It fails only once the session is closed, which Closed reports.
	}
	w.Reset()
}

// callPosition is a server's call's place in the order of running: by frame, then queued ones last, then as they were made.
type callPosition struct {
	frame  frame
	queued bool
	order  int
}

func (p callPosition) isAfter(other callPosition) bool {
	switch {
	case p.frame != other.frame:
		return p.frame > other.frame
	case p.queued != other.queued:
		return p.queued
	default:
		return p.order > other.order
	}
}

// runCalls runs either the frame's queued calls or its others. An unreliable one that a later call has overtaken is dropped.
func (c *Client) runCalls(now frame, queued bool) {
	for i := range c.mirror.Calls {
		call := &c.mirror.Calls[i]
		if call.Queued != queued || c.inbox.failed {
			continue
		}
		position := callPosition{now, call.Queued, call.Order}
		if position.isAfter(c.lastCall) {
			c.lastCall = position
		} else if !call.Reliable {
			c.traffic.DropCall(endpoint.DroppedLate)
			continue
		}
		c.runCall(call)
	}
}

func (c *Client) runCall(call *mirror.Call) {
	o := c.objectByID(call.Object)
	if o == nil {
		c.traffic.DropCall(endpoint.DroppedGone)
		return
	}
	rpc := c.rpcs.Find(o, call.Signature)
	if rpc == nil || rpc.Kind == schema.ServerRPC {
		c.traffic.DropCall(endpoint.DroppedSignature)
		return
	}
	c.traffic.CountCall(rpc.Name, call.Args.Left()+endpoint.CallHeaderBits)
	d := codec.Decoder{Reader: call.Args, Allowance: mirror.Allowance(call.Args.Left()), OnText: c.onText}
	args, err := d.Args(rpc, c.resolve)
	if err != nil {
		c.fail(fmt.Sprintf("the server broke the protocol: its call of %s: %v", rpc.Name, err))
		return
	}
	o.RunRPC(rpc, args)
}
