package codec

import (
	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Call is an RPC call whose arguments are not yet decoded, since the receiver may no longer know their types.
type Call struct {
	Object    uint64
	Signature uint32
	Args      bitio.Reader
}

// Call returns the encoding of a call, in memory of its own. It resets the encoder.
func (e *Encoder) Call(object uint64, signature uint32, params []*schema.Type, args []schema.Value) bitio.Block {
	e.Reset()
	for i, param := range params {
		e.Value(param, args[i])
	}
	w := bitio.WithRoom(e.Len() + 192)
	w.Uint(object)
	w.Bits(uint64(signature), 32)
	w.Sized(e.Block())
	return w.Block()
}

// ReadCall decodes what Encoder.Call made.
func ReadCall(r *bitio.Reader) Call {
	return Call{Object: r.Uint(), Signature: uint32(r.Bits(32)), Args: r.Sized()}
}

// Args reads all that is left as the arguments of rpc, and checks them against its types.
func (d *Decoder) Args(rpc *schema.RPC, find func(Address) schema.Referent) ([]schema.Value, error) {
	args := make([]schema.Value, len(rpc.Params))
	for i, param := range rpc.Params {
		args[i] = d.Value(param)
	}
	if d.Left() > 0 {
		d.Failf("it has more than its arguments")
	}
	if d.Err() != nil {
		return nil, d.Err()
	}
	for i, param := range rpc.Params {
		args[i] = Resolve(param, args[i], find)
	}
	return rpc.CheckArgs(args)
}
