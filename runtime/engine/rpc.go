package engine

import (
	"fmt"
	"strings"

	"github.com/gamehost/gamehost/runtime/schema"
)

// CallRPC runs or sends a call, as the RPC's kind and the object's owner decide.
// The error is for arguments that do not fit; one in the RPC's own code is reported.
func (o *Object) CallRPC(rpc *schema.RPC, args []schema.Value) error {
	args, err := rpc.CheckArgs(args)
	if err != nil {
		return err
	}
	if rule := o.engine.writeRule; rule != nil {
		if _, err := rule(o, nil); err != nil {
			return err
		}
	}
	a, driver := o.HostActor(), o.engine.driver
	viewer := a.OwningViewer()
	switch {
	case o.engine.netMode == Client && rpc.Kind == schema.ServerRPC:
		if o.proxy && viewer != nil && viewer.IsLocal() {
			driver.SendRPC(o, rpc, args)
		} else {
			o.warnRunsNowhere(rpc, "this client does not own it")
		}
	case o.engine.netMode != Client && rpc.Kind == schema.ClientRPC && viewer != nil && !viewer.IsLocal():
		if o.networked {
			driver.SendRPC(o, rpc, args)
		} else {
			o.warnRunsNowhere(rpc, "it is not replicating")
		}
	default:
		if rpc.Kind == schema.MulticastRPC && o.networked {
			sent := make([]schema.Value, len(args))
			for i, arg := range args {
				sent[i] = arg.Clone() // the call below may change a table
			}
			driver.SendRPC(o, rpc, sent)
		}
		o.RunRPC(rpc, args)
	}
	return nil
}

// ReceiveRPC validates a client's call and, if it is valid, runs it. It reports the validator's error, and returns it.
func (o *Object) ReceiveRPC(rpc *schema.RPC, args []schema.Value) (valid bool, err error) {
	valid = true
	if rpc.Validate != nil {
		valid, err = rpc.Validate(o.Self(), args)
	}
	if err != nil {
		o.engine.Report(o, rpc.Name, err)
	} else if valid && o.IsValid() {
		o.RunRPC(rpc, args)
	}
	return valid, err
}

// RunRPC runs the code of an RPC on this machine. It is for the net driver.
func (o *Object) RunRPC(rpc *schema.RPC, args []schema.Value) {
	// A Client or Multicast RPC with no code here may be meant for clients that run no Lua.
	code := o.shape.codeOf(rpc)
	if len(code) == 0 && rpc.Kind == schema.ServerRPC {
		o.engine.Report(o, rpc.Name, o.class.errNoMethod(rpc.Name))
		return
	}
	boxed := make([]any, len(args))
	for i, arg := range args {
		boxed[i] = arg
	}
	o.run(rpc.Name, code, boxed)
}

func (o *Object) warnRunsNowhere(rpc *schema.RPC, why string) {
	var chain []string
	for a := o.HostActor(); a != nil; a = a.Owner() {
		chain = append(chain, a.Name())
	}
	o.engine.Warn(o.class.ID()+"."+rpc.Name, fmt.Sprintf("the %s RPC %s of %s runs nowhere, because %s (owner chain: %s -> nobody)",
		rpc.Kind, rpc.Name, o.Name(), why, strings.Join(chain, " -> ")))
}
