package replication

import (
	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/net/replication/internal/server"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// ServerGame is what a Server needs of the game.
type ServerGame interface {
	// Join logs a player in, or returns the text to refuse the client with. It runs inside Receive.
	Join(connection engine.Connection, request Request) (player Player, refusal string)
	// Level names what a client must open. It is asked in Send, after a join and after a change of world.
	Level() string
}

// Player is someone who has joined. It lasts across travel, and across a dropped connection.
type Player server.Player

// gameCode is server.GameCode with this package's Player. The host's ServerGame has it, to record each call for a replay.
type gameCode interface {
	RunCall(from Player, o *engine.Object, rpc *schema.RPC, args []schema.Value) (valid bool, err error)
	CallHook(o *engine.Object, name string, viewer engine.Viewer) (answer any, ok bool)
	IsVisibleTo(o *engine.Object, p *schema.Property, viewer engine.Viewer) bool
}

// adapt gives a game the server's own types for Request and Player.
func adapt(game ServerGame) server.Game {
	if code, records := game.(gameCode); records {
		return recordingGame{plainGame{game}, code}
	}
	return plainGame{game}
}

type plainGame struct{ ServerGame }

func (g plainGame) Join(connection engine.Connection, request endpoint.Request) (server.Player, string) {
	return g.ServerGame.Join(connection, Request(request))
}

type recordingGame struct {
	plainGame
	gameCode
}

var _ server.GameCode = recordingGame{}

func (g recordingGame) RunCall(from server.Player, o *engine.Object, rpc *schema.RPC, args []schema.Value) (bool, error) {
	return g.gameCode.RunCall(from, o, rpc, args)
}
