package server

import (
	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Game is what a Server needs of the game.
type Game interface {
	// Join logs a player in, or returns the text to refuse the client with. It runs inside Receive.
	Join(connection engine.Connection, request endpoint.Request) (player Player, refusal string)
	// Level names what a client must open. It is asked in Send, after a join and after a change of world.
	Level() string
}

// Player is someone who has joined. It lasts across travel, and across a dropped connection.
type Player interface {
	// Viewer returns the player's controller in the current world. It may be nil for a moment.
	Viewer() engine.Viewer
	// SetConnection gets nil when the player drops, and the new connection when it resumes.
	SetConnection(engine.Connection)
	// Leave is called once, when the player is gone for good.
	Leave()
}

// GameCode is the only way in which a server runs game code, apart from Game and Player. When it does so
// depends on the network, so the host's Game has these methods too, and records each call for a replay.
//
// Game code may do anything, such as destroy the actor or close the connection that it was asked about.
// So whoever calls it must check again afterwards what it relies on.
type GameCode interface {
	// RunCall validates a player's call and, if it is valid, runs it. It has reported the validator's error.
	RunCall(from Player, o *engine.Object, rpc *schema.RPC, args []schema.Value) (valid bool, err error)
	// CallHook is Object.Call, with the viewer as the argument unless that is nil.
	CallHook(o *engine.Object, name string, viewer engine.Viewer) (answer any, ok bool)
	// IsVisibleTo asks a property's Custom condition.
	IsVisibleTo(o *engine.Object, p *schema.Property, viewer engine.Viewer) bool
}

func codeOf(game Game) GameCode {
	if code, ok := game.(GameCode); ok {
		return code
	}
	return directCode{}
}

// directCode is for a Game that records nothing.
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
