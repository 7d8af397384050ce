package replication

import (
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// gameCode is the only way in which a server runs game code, apart from ServerGame and Player. When it does so
// depends on the network, so the host's ServerGame has these methods too, and records each call for a replay.
type gameCode interface {
	// RunCall validates a player's call and, if it is valid, runs it. It has reported the validator's error.
	RunCall(from Player, o *engine.Object, rpc *schema.RPC, args []schema.Value) (valid bool, err error)
	// CallHook is Object.Call, with the viewer as the argument unless that is nil.
	CallHook(o *engine.Object, name string, viewer engine.Viewer) (answer any, ok bool)
	// IsVisibleTo asks a property's Custom condition.
	IsVisibleTo(o *engine.Object, p *schema.Property, viewer engine.Viewer) bool
}

func codeOf(game ServerGame) gameCode {
	if code, ok := game.(gameCode); ok {
		return code
	}
	return directCode{}
}

// directCode is for a ServerGame that records nothing.
type directCode struct{}

func (directCode) RunCall(_ Player, o *engine.Object, rpc *schema.RPC, args []schema.Value) (bool, error) {
	return o.ReceiveRPC(rpc, args)
}

func (directCode) CallHook(o *engine.Object, name string, viewer engine.Viewer) (any, bool) {
	if viewer == nil {
		return o.Call(name)
	}
	return o.Call(name, viewer)
}

func (directCode) IsVisibleTo(o *engine.Object, p *schema.Property, viewer engine.Viewer) bool {
	return p.VisibleTo(o.Self(), viewer)
}

// unwrap returns nil unless other is a server's connection, or a wrapper that the host has put around one.
func unwrap(other engine.Connection) *connection {
	if wrapper, ok := other.(interface{ Unwrap() engine.Connection }); ok {
		other = wrapper.Unwrap()
	}
	c, _ := other.(*connection)
	return c
}
