// Package rooms is the boundary between a server's scripts and the other rooms of its host.
// The globals Room and Rooms call a Service, which the host implements.
package rooms

// Limits on what a script gives. The sizes are of JSON, in bytes.
const (
	MaxInfo    = 1 << 10
	MaxOptions = 4 << 10
	MaxPayload = 4 << 10
	MaxMessage = 4 << 10
	MaxTopic   = 200
	MaxParty   = 256
)

// Service belongs to the goroutine of one room. Its errors are the problems that scripts are given.
type Service interface {
	// Code is the room's code, and Address leads to the room from any host.
	Code() string
	Address() string
	IsLocked() bool
	SetLocked(locked bool)
	// SetInfo takes a JSON object.
	SetInfo(info string)
	// List returns the host's public rooms, oldest first.
	List() []Listing
	Create(Creation) (code string, err error)
	// Transfer starts to move players to a target. Unless it returns an error, it calls done in a later frame.
	// If done gets no error, the players leave as soon as it has returned.
	Transfer(players []Player, target, payload string, done func(error)) error
}

// Player is a *gameplay.Player, which this package may not import.
type Player interface{ Name() string }

// Listing describes a room. Recordings store it, so its fields are never renamed.
type Listing struct {
	Code, Playlist string
	// Players counts those who are on their way in, and those who may yet resume.
	Players, MaxPlayers int
	Locked              bool
	// Info is a JSON object, or "".
	Info string
}

// Creation holds the fields of Rooms.Create.
type Creation struct {
	Playlist string
	// Experience is empty for the playlist's.
	Experience string
	// Options are laid over the playlist's.
	Options map[string]any
	// MaxPlayers is 0 for the playlist's.
	MaxPlayers int
	Private    bool
}

// Transfer says how a player came to a room. It is zero for one who joined by itself.
// Recordings store it, so its fields are never renamed.
type Transfer struct {
	// From is the address of the room that sent the player, and Payload is what that room gave, as JSON.
	From, Payload string
	// FailedTo is set instead for a player who was sent to that address, could not get in, and has come back.
	FailedTo string
}
