package api

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

func init() {
	register(30, "RPCs", "An RPC is a method that is declared under `RPCs`. `self:Play()` sends it to where it runs; "+
		"`Hero.Super.Play(self)` runs the parent's code on the spot. It returns nothing, and its tables arrive as copies.", declareRPCs)
}

// rpcKind holds an RPC that has no name yet.
var rpcKind = bind.NewKind[*schema.RPC]("RpcDeclaration")

// bareRPCs tells which kind each function of Rpc stands for when it is not called.
var bareRPCs = map[lua.LValue]schema.RPCKind{}

var rpcType = bind.NewType("RpcDeclaration|function", func(_ bind.Call, value lua.LValue) (schema.RPC, error) {
	if declared, ok := rpcKind.Open(value); ok {
		return *declared, nil
	}
	kind, isBare := bareRPCs[value]
	if !isBare {
		return schema.RPC{}, bind.Expected("Rpc.Server{ ... }, Rpc.Client{ ... } or Rpc.Multicast{ ... }", value)
	}
	return schema.RPC{Kind: kind}, nil
}, nil)

type validator = func(self schema.Referent, args []schema.Value) (bool, error)

var validatorType = bind.Convert(bind.Function, func(_ bind.Call, validate machine.Function) (validator, error) {
	return func(self schema.Referent, args []schema.Value) (bool, error) {
		boxed := make([]any, len(args))
		for i, arg := range args {
			boxed[i] = arg
		}
		result, err := validate.Call(self.(engine.Instance), boxed)
		return machine.IsTrue(result), err
	}, nil
})

func declareRPCs(t *bind.Topic) {
	unreliable := bind.Convert(bind.Bool, func(_ bind.Call, reliable bool) (bool, error) { return !reliable, nil })
	policy := bind.Convert(bind.Enum[schema.SendPolicy]("ForceSend", "ForceQueue"),
		func(_ bind.Call, chosen schema.SendPolicy) (schema.SendPolicy, error) {
			return schema.ForceSend + chosen, nil
		})
	common := []bind.Part[schema.RPC]{
		bind.Items(elementType, "The types of the arguments, in order.", func(r *schema.RPC) *[]*schema.Type { return &r.Params }),
		bind.Field("Reliable", unreliable, "False lets a call be lost; true if left out.", func(r *schema.RPC) *bool { return &r.Unreliable }),
		bind.Field("Send", policy, "Whether a call runs before the property changes of its frame, or after them. "+
			"If left out, only an unreliable multicast runs after.", func(r *schema.RPC) *schema.SendPolicy { return &r.Send }),
	}
	toClients := bind.Struct("RpcOptions", common...)
	serverParts := append(slices.Clip(common),
		bind.Field("Rate", bind.Number, "The most calls a second; the server drops the rest. Of a reliable one, both sides warn.", func(r *schema.RPC) *float64 { return &r.Rate }),
		bind.Field("Validate", validatorType, "Gets `self` and the arguments, on the server. Unless it returns a true value, the caller is disconnected.",
			func(r *schema.RPC) *validator { return &r.Validate }),
	)
	toServer := bind.Struct("ServerRpcOptions", serverParts...)

	rpcs := t.Namespace("Rpc", "The kinds of RPC.")
	declare := func(kind schema.RPCKind, options bind.Type[schema.RPC], doc string) *bind.Entry {
		entry := rpcs.Function(kind.String(), doc, bind.Fn1(options.Named("options"), rpcKind.Type, func(_ bind.Call, rpc schema.RPC) *schema.RPC {
			rpc.Kind = kind
			return &rpc
		}))
		bareRPCs[entry.Value()] = kind
		return entry
	}
	declare(schema.ServerRPC, toServer, "Runs on the server. A client may call it only on an actor that it owns.").
		Example(`local play = Rpc.Server{ Type.Int{ Min = 1, Max = 10 }, Rate = 5 }`)
	declare(schema.ClientRPC, toClients, "Runs on the client that owns the actor, or on the caller if no remote player does.")
	declare(schema.MulticastRPC, toClients, "Runs on the server and on every client for which the actor is relevant. Called on a client, it runs only there.").
		Example(`local hit = Rpc.Multicast{ Type.Vector, Reliable = false }`)

	overrideToClients, overrideToServer := bind.Overrides(common...), bind.Overrides(serverParts...)
	rpcKind.In(t, "What a function of `Rpc` returns.").
		Operator("call", "A copy with those options changed.", bind.TryFn2(bind.Context, optionsParam, rpcKind.Type,
			func(shared *schema.RPC, c bind.Call, changes lua.LValue) (*schema.RPC, error) {
				rpc, override := *shared, overrideToClients
				if rpc.Kind == schema.ServerRPC {
					override = overrideToServer
				}
				rpc.Params = nil // new types replace the old ones
				err := override(c, &rpc, changes)
				if rpc.Params == nil {
					rpc.Params = shared.Params
				}
				return &rpc, err
			}))
}
