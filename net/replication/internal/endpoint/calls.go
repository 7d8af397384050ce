package endpoint

import (
	"fmt"

	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Limits on one client's calls. The server enforces them, and the client paces itself to stay within them.
const (
	CallsPerSecond     = 4000
	CallBytesPerSecond = 2 << 20
	MaxCallBytes       = 512 << 10
	MaxCallValues      = 1 << 17
	// CallOverhead is how many bytes a call counts for, besides its arguments.
	CallOverhead = 96
	// CallHeaderBits is about what a call takes on the wire besides its arguments, for the statistics.
	CallHeaderBits = 64
	// BytesPerValue is added for each value in the arguments, since a value takes longer to decode than to send.
	BytesPerValue = 2
	// BurstSeconds is how much of an unused rate can be saved up.
	BurstSeconds = 0.1
)

// RateLimiter is a leaky bucket. Spending fills it, and it drains at a steady rate.
type RateLimiter struct{ level, drainedAt float64 }

// Allows reports whether a bucket that holds burst units, and drains by rate a second, has room for one more.
func (l *RateLimiter) Allows(now, rate, burst float64) bool {
	l.level = max(0, l.level-(now-l.drainedAt)*rate)
	l.drainedAt = now
	const roundingError = 1e-6
	return l.level+1 <= max(burst, 1)+roundingError
}

// Spend adds to the bucket. It may overfill it, so that a large call passes and the next ones wait.
func (l *RateLimiter) Spend(amount int) { l.level += float64(amount) }

// RPCRates counts one client's calls of each RPC that declares a Rate, by signature.
type RPCRates map[uint32]*RateLimiter

// Allow counts a call, unless it is past the rate. A rate of 0 is no limit.
func (r *RPCRates) Allow(now float64, signature uint32, rate float64) bool {
	if rate == 0 {
		return true
	}
	if *r == nil {
		*r = RPCRates{}
	}
	limiter := (*r)[signature]
	if limiter == nil {
		limiter = &RateLimiter{}
		(*r)[signature] = limiter
	}
	if !limiter.Allows(now, rate, rate) {
		return false
	}
	limiter.Spend(1)
	return true
}

// WarnOfRate tells the designer of a reliable call that is past its Rate. The format takes the RPC's name and its Rate.
func WarnOfRate(o *engine.Object, rpc *schema.RPC, format string) {
	if !rpc.Unreliable {
		name := o.Class().Name() + "." + rpc.Name
		o.Engine().Warn("Rate of "+name, fmt.Sprintf(format, name, rpc.Rate)+"; call it less often, or raise the Rate")
	}
}

// RPCTable caches the signatures by which RPCs are named on the wire. Its zero value is ready.
type RPCTable struct {
	signatures map[*schema.RPC]uint32
	byLayout   map[*schema.Layout]map[uint32]*schema.RPC
}

// Signature returns the hash of an RPC's name, kind and parameters.
func (t *RPCTable) Signature(rpc *schema.RPC) uint32 {
	if signature, found := t.signatures[rpc]; found {
		return signature
	}
	if t.signatures == nil {
		t.signatures = map[*schema.RPC]uint32{}
	}
	t.signatures[rpc] = codec.Signature(rpc)
	return t.signatures[rpc]
}

// Find returns nil for a signature that the object does not have, or no longer has.
func (t *RPCTable) Find(o *engine.Object, signature uint32) *schema.RPC {
	layout := o.Layout()
	if bySignature := t.byLayout[layout]; bySignature != nil {
		return bySignature[signature]
	}
	bySignature := map[uint32]*schema.RPC{}
	for _, rpc := range layout.RPCs {
		bySignature[t.Signature(rpc)] = rpc
	}
	if t.byLayout == nil {
		t.byLayout = map[*schema.Layout]map[uint32]*schema.RPC{}
	}
	t.byLayout[layout] = bySignature
	return bySignature[signature]
}

// Reset empties the table after a reload, so that it does not keep the old classes in memory.
func (t *RPCTable) Reset() { *t = RPCTable{} }
