//go:build !js

package scripting

import (
	"time"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/save"
)

// Rig is the whole boundary between a spec's Test global and the host, which builds the machines.
type Rig interface {
	// Start returns a game whose experience has loaded, or the load's error.
	Start(RigStart) (RigGame, error)
}

// RigStart holds the fields of Test.Start.
type RigStart struct {
	Experience string
	// Files are laid over the game folder. A nil one is deleted.
	Files   map[string][]byte
	Mode    engine.NetMode
	Options map[string]any
	Seed    int64
	Net     RigNet
	// HTTP, if set, answers the requests of scripts.
	HTTP httpStandIn
	// The rest override the game's settings where they are not zero.
	Production     bool
	MaxPlayers     int
	Replication    string
	BytesPerSecond int
	OutboundAllow  []string
	// Saves is shared by the games of one test. It may be nil.
	Saves *save.Queue
	// StoredSaves are put into that store first.
	StoredSaves []RigSave
	// Date, unless it is zero, is when simulated time starts.
	Date time.Time
	// Playlist, if set, is the first room's, in place of Experience. Playlists are added to the config's.
	Playlist  string
	Playlists map[string]RigPlaylist
}

// RigNet describes a network: one-way seconds, and shares from 0 to 1.
type RigNet struct{ Latency, Jitter, Loss, Duplicate float64 }

// RigJoin holds the fields of game:Join.
type RigJoin struct {
	Name    string
	Options map[string]string
	NoWait  bool
	// Room is as for a real client. Empty means the game's own room.
	Room string
	// Language is the player's, such as "ko".
	Language string
}

// RigMachine is a server or a client. Output, Errors and Warnings return what is new since their last call.
type RigMachine interface {
	// Scripts is nil on a client that has received none.
	Scripts() *Runtime
	Output() []string
	Errors() []string
	Warnings() []string
}

// RigGame is a server with its clients.
type RigGame interface {
	RigMachine
	// Join's error is the reason for which the client did not get in.
	Join(RigJoin) (RigClient, error)
	Step(seconds float64)
	SetNet(RigNet)
	Edit(files map[string][]byte) (ok bool, report string)
	Stop()
	// Close ends every machine, and returns the errors that were never read.
	Close() (unread []string)
}

// RigClient is one client of a RigGame.
type RigClient interface {
	RigMachine
	IsConnected() bool
	Reason() string
	Received() string
	Disconnect()
	Drop()
	Reconnect() error
}
