// Package replication keeps clients in step with a server's world, and carries RPCs between them.
// Server and Client are the two engine.NetDrivers. They have no sockets and no clock, and belong
// to the goroutine of their engine.
//
// What changes the shape of a client's world (spawns, removals, components, collections, reliable
// calls) travels on the session's reliable stream. Movement and plain values travel unreliably, as
// one step for each actor and frame that is encoded once and copied to every client that keeps up.
// A client that missed one is sent the latest state instead. docs/protocol-game.md has the format.
package replication

import (
	"time"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/engine"
)

// ServerGame is what a Server needs of the game.
type ServerGame interface {
	// Join logs a player in, or returns the text to refuse the client with. It runs inside Receive.
	Join(connection engine.Connection, request Request) (player Player, refusal string)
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

// ServerConfig tunes a Server. Its zero value is the graph, with no limits and no resuming.
type ServerConfig struct {
	// Generic asks every actor for every connection in each frame, where the graph asks only when something changed.
	Generic bool
	// ReconnectGrace is how long a dropped player may take to resume.
	ReconnectGrace time.Duration
	// BytesPerSecond is each connection's budget, under what congestion control allows.
	BytesPerSecond int
	// ConnectionsPerFrame caps how many connections are sent state in one frame. They take turns.
	ConnectionsPerFrame int
	// TokenPrefix starts each resume token, so that a host with many servers can tell whose it is.
	TokenPrefix string
}

// ClientGame is what a Client needs of the game.
type ClientGame interface {
	// UseScripts loads the server's files, or reloads to them, and calls done once, between two
	// frames or at the start of one. The client applies no traffic until then.
	UseScripts(files *gamefiles.Files, done func(error))
	// OpenLevel makes a new world: on joining, on travel and on a resume.
	OpenLevel(name string) error
	// Class finds a class by its ID.
	Class(id string) (*engine.Class, error)
}

// ClientConfig tunes a Client.
type ClientConfig struct {
	// Record keeps all that Received returns, without bound. It is for tests.
	Record bool
}

// interpolationDelay lets a client lose two packets in a row, at 30 frames a second, and still have a pose to glide to.
const interpolationDelay = 0.1

// scriptFailure opens the reason that a client gives when it cannot run what it was sent.
const scriptFailure = "cannot run the server's scripts: "

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }
