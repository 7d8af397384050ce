package replication

import (
	"fmt"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// rpcRates counts one client's calls of each RPC that has a Rate, by signature.
type rpcRates map[uint32]*bucket

// allow counts a call, unless it is past the rate.
func (r *rpcRates) allow(now float64, signature uint32, rate float64) bool {
	if rate == 0 {
		return true
	}
	if *r == nil {
		*r = rpcRates{}
	}
	b := (*r)[signature]
	if b == nil {
		b = &bucket{}
		(*r)[signature] = b
	}
	if !b.has(now, rate, rate) {
		return false
	}
	b.spent++
	return true
}

// warnOfRate tells the designer of a reliable call that is past its Rate. The format takes the RPC's name and its Rate.
func (p *endpoint) warnOfRate(o *engine.Object, rpc *schema.RPC, format string) {
	if !rpc.Unreliable {
		name := o.Class().Name() + "." + rpc.Name
		p.engine.Warn("Rate of "+name, fmt.Sprintf(format, name, rpc.Rate)+"; call it less often, or raise the Rate")
	}
}
