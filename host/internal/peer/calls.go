//go:build !js

package peer

import (
	"fmt"

	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// RunCall runs a client's call of a Server RPC. It comes for every move, so it makes its input only while there
// is a recording. A replay applies that input by the same ReceiveRPC.
func (g serverGame) RunCall(from replication.Player, o *engine.Object, rpc *schema.RPC, args []schema.Value) (bool, error) {
	if g.s.tape.IsRecording() {
		g.s.record(&call{Player: from.(*remotePlayer).number, Object: AddressOf(o), Name: rpc.Name, Args: storedValues(args)})
	}
	return o.ReceiveRPC(rpc, args)
}

type call struct {
	Player int
	Object Address
	Name   string
	Args   []Value
}

func (*call) Kind() string { return "call" }

func (in *call) Apply(s *Server) {
	p := s.joined(in.Player)
	if p == nil || p.Viewer() == nil {
		return
	}
	o := in.target(s, p.Viewer())
	if o == nil {
		return
	}
	rpc := o.Layout().RPC(in.Name)
	args := make([]schema.Value, len(rpc.Params))
	for i, param := range rpc.Params {
		if i < len(in.Args) {
			args[i] = s.ValueOf(in.Args[i], param)
		} else {
			args[i] = param.New()
		}
	}
	args, err := rpc.CheckArgs(args)
	if err != nil {
		s.engine.Warn(o.Class().ID()+"."+rpc.Name, fmt.Sprintf("a recorded call no longer fits, and is left out: %v", err))
		return
	}
	_, _ = o.ReceiveRPC(rpc, args) // it reports the error
}

// target returns an object that the player may make the call on, or nil. Edited code may have spawned other
// actors than the match did, or renamed a class. Then it is another of the player's, preferably of the same class.
func (in *call) target(s *Server, viewer engine.Viewer) *engine.Object {
	takesCall := func(o *engine.Object) bool {
		if o == nil || o.HostActor() == nil {
			return false
		}
		rpc, owner := o.Layout().RPC(in.Name), o.HostActor().OwningViewer()
		return rpc != nil && rpc.Kind == schema.ServerRPC && owner != nil && owner.Base() == viewer.Base()
	}
	if o := s.Find(in.Object); takesCall(o) {
		return o
	}
	var other *engine.Object
	for owned := []*engine.Actor{viewer.Base().AsActor()}; len(owned) > 0; owned = append(owned[1:], owned[0].Owned()...) {
		o := partOf(&owned[0].Object, in.Object.Component)
		if takesCall(o) && owned[0].Class().Name() == in.Object.Class {
			return o
		} else if takesCall(o) && other == nil {
			other = o
		}
	}
	return other
}
