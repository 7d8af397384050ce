//go:build !js

package machine

import (
	"fmt"

	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// The net driver runs game code through the three methods in this file. Each is called for every move or
// actor, so it makes its input only while there is a recording. A replay applies that input by the same call.

// RunCall runs a client's call of a Server RPC.
func (g serverGame) RunCall(from replication.Player, o *engine.Object, rpc *schema.RPC, args []schema.Value) (bool, error) {
	if g.s.tape.IsRecording() {
		g.s.record(&call{Player: from.(*remotePlayer).number, Object: AddressOf(o), Name: rpc.Name, Args: storedValues(args)})
	}
	return o.ReceiveRPC(rpc, args)
}

// CallHook asks an object whether or how it is to be sent. In a replay only the recording says when that happens.
func (g serverGame) CallHook(o *engine.Object, name string, viewer engine.Viewer) (any, bool) {
	if g.s.tape.IsPlaying() {
		return nil, true
	}
	if g.s.tape.IsRecording() {
		in := &hook{Object: AddressOf(o), Name: name}
		if viewer != nil {
			in.Viewer = AddressOf(viewer.Base())
		}
		g.s.record(in)
	}
	return callHook(o, name, viewer)
}

// IsVisibleTo asks a property's Custom condition.
func (g serverGame) IsVisibleTo(o *engine.Object, p *schema.Property, viewer engine.Viewer) bool {
	if g.s.tape.IsRecording() {
		g.s.record(&condition{
			Object: AddressOf(o), Property: p.Name, Namesake: countNamed(o.Layout().Properties[:p.Index], p.Name), Viewer: AddressOf(viewer.Base()),
		})
	}
	return p.VisibleTo(o.Self(), viewer)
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

// hook is a call of PreReplication, IsNetRelevantFor or GetNetDormancy. A replay needs no answer,
// but runs it all the same, since it may print or change something.
type hook struct {
	Object Address
	Name   string
	// Viewer is zero for a hook that takes none.
	Viewer Address
}

func (*hook) Kind() string { return "hook" }

func (in *hook) Apply(s *Server) {
	o, viewer := s.Find(in.Object), s.findViewer(in.Viewer)
	if o != nil && (viewer != nil || in.Viewer == Address{}) {
		callHook(o, in.Name, viewer)
	}
}

func callHook(o *engine.Object, name string, viewer engine.Viewer) (any, bool) {
	if viewer == nil {
		return o.Call(name)
	}
	return o.Call(name, viewer)
}

type condition struct {
	Object   Address
	Property string
	// Namesake counts the inherited properties of the same name, which this one hides.
	Namesake int
	Viewer   Address
}

func (*condition) Kind() string { return "condition" }

func (in *condition) Apply(s *Server) {
	o, viewer := s.Find(in.Object), s.findViewer(in.Viewer)
	if o == nil || viewer == nil {
		return
	}
	properties := o.Layout().Properties
	for i, p := range properties {
		if p.Name == in.Property && p.VisibleTo != nil && countNamed(properties[:i], p.Name) == in.Namesake {
			p.VisibleTo(o.Self(), viewer)
		}
	}
}

func countNamed(properties []*schema.Property, name string) (count int) {
	for _, p := range properties {
		if p.Name == name {
			count++
		}
	}
	return count
}

func (s *Server) findViewer(address Address) (viewer engine.Viewer) {
	if o := s.Find(address); o != nil {
		viewer, _ = o.Self().(engine.Viewer)
	}
	return viewer
}
