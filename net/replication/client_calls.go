package replication

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/net/internal/ring"
	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/mirror"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// A client sends at half the rate that a server runs, and keeps little in flight, so that an honest one never fills its inbox.
const (
	maxCallBacklog  = 64 << 10
	maxPendingBytes = 32 << 20
)

// pendingCalls are the calls that a client has made and not yet sent.
type pendingCalls struct {
	queue        ring.Queue[pendingCall]
	size         int
	numbered     uint64
	calls, bytes bucket
	rates        rpcRates
	// Messages being built: the reliable one, and the unreliable one.
	reliable, unreliable bitio.Writer
	buffer               []byte
}

type pendingCall struct {
	number     uint64
	body       bitio.Block
	cost       int
	unreliable bool
}

// SendRPC is called by the engine.
func (c *Client) SendRPC(o *engine.Object, rpc *schema.RPC, args []schema.Value) {
	p, _ := o.Net.(*proxy)
	if p == nil || !c.IsConnected() || !c.hasLevel {
		c.dropCall(droppedOffline)
		return
	}
	body, values := c.encoder.Call(p.source.ID, c.signature(rpc), rpc.Params, args), 0
	for _, arg := range args {
		values += countValues(arg)
	}
	cost, q := callOverhead+body.Len/8+bytesPerValue*values, &c.pending
	switch {
	case body.Len > maxCallBytes*8 || values > maxCallValues:
		c.engine.Report(o, rpc.Name, fmt.Errorf("the call of %s was not sent: a client's call may have %d KiB and %d values",
			rpc.Name, maxCallBytes>>10, maxCallValues))
	case q.size+cost > maxPendingBytes:
		c.fail(fmt.Sprintf("over %d MiB of calls are waiting to be sent", maxPendingBytes>>20))
	default:
		q.numbered, q.size = q.numbered+1, q.size+cost
		q.queue.Push(pendingCall{q.numbered, body, cost, rpc.Unreliable})
		c.countCall(rpc.Name, body.Len)
		// The call is sent all the same, since only the server's count decides.
		if !q.rates.allow(c.now, c.signature(rpc), rpc.Rate) {
			c.warnOfRate(o, rpc, "the server will drop calls of %s: this client makes more than its Rate of %g a second")
		}
	}
}

func countValues(v schema.Value) int {
	count := 1
	if c := v.Collection(); c != nil {
		for i := range c.Len() {
			count += countValues(c.At(i))
		}
		if c.Kind() == schema.KindMap {
			count += c.Len()
		}
	}
	return count
}

func (c *Client) sendCalls() {
	q := &c.pending
	for q.queue.Len() > 0 && q.calls.has(c.now, callsPerSecond/2, callsPerSecond*burstSeconds) &&
		q.bytes.has(c.now, callBytesPerSecond/2, callBytesPerSecond*burstSeconds) &&
		(q.queue.Front().unreliable || c.conn.Backlog() < maxCallBacklog) {
		call, w := q.queue.Pop(), &q.reliable
		q.size, q.calls.spent, q.bytes.spent = q.size-call.cost, q.calls.spent+1, q.bytes.spent+float64(call.cost)
		if call.unreliable {
			w = &q.unreliable
		}
		if call.unreliable && w.Len()+call.body.Len+64 > session.MaxUnfragmented*8 {
			c.flushCalls(w)
		}
		if w.Len() == 0 {
			w.Uint(codec.MessageCalls)
		}
		w.Uint(call.number)
		w.Append(call.body)
	}
	c.flushCalls(&q.reliable)
	c.flushCalls(&q.unreliable)
}

func (c *Client) flushCalls(w *bitio.Writer) {
	q := &c.pending
	if w.Len() == 0 {
		return
	}
	if q.buffer = w.Bytes(q.buffer[:0]); w == &q.unreliable {
		c.conn.SendUnreliable(q.buffer)
	} else {
		_ = c.conn.SendReliable(q.buffer) // it fails only once closed, which Closed reports
	}
	w.Reset()
}

// callPlace orders a server's calls as they are to run.
type callPlace [3]int64

func placeOf(now frame, call *mirror.Call) callPlace {
	if call.Queued {
		return callPlace{now, 1, int64(call.Order)}
	}
	return callPlace{now, 0, int64(call.Order)}
}

func (c *Client) sortCalls() {
	slices.SortStableFunc(c.mirror.Calls, func(a, b mirror.Call) int { return cmp.Compare(a.Order, b.Order) })
}

func (c *Client) runCalls(now frame, queued bool) {
	for i := range c.mirror.Calls {
		call := &c.mirror.Calls[i]
		if call.Queued != queued || c.mail.broken {
			continue
		}
		if place := placeOf(now, call); slices.Compare(place[:], c.lastCall[:]) > 0 {
			c.lastCall = place
		} else if !call.Reliable {
			c.dropCall(droppedLate)
			continue
		}
		c.run(call)
	}
}

func (c *Client) run(call *mirror.Call) {
	o := c.objectByID(call.Object)
	if o == nil {
		c.dropCall(droppedGone)
		return
	}
	rpc := c.findRPC(o, call.Signature)
	if rpc == nil || rpc.Kind == schema.ServerRPC {
		c.dropCall(droppedSignature)
		return
	}
	c.countCall(rpc.Name, call.Args.Left()+64)
	d := codec.Decoder{Reader: call.Args, Allowance: mirror.MaxValues, OnText: c.onText}
	args, err := d.Args(rpc, c.find)
	if err != nil {
		c.fail(fmt.Sprintf("the server broke the protocol: its call of %s: %v", rpc.Name, err))
		return
	}
	o.RunRPC(rpc, args)
}
