// Package codec turns classes, values, changes of collections and movement into bits, and back.
// docs/protocol-game.md gives every format.
package codec

import (
	"math"

	"github.com/gamehost/gamehost/net/replication/internal/bitio"
)

// Version is that of the game protocol, and opens a join request.
const Version = 1

// The first byte of a server's reliable message.
const (
	MessageWelcome = iota + 1
	MessageScripts
	MessageLevel
	MessageBatch
	// MessageLong gives the length of a message that is too long for the session. The next messages are its pieces.
	MessageLong
)

// The first byte of a client's message.
const (
	MessageLoaded = iota + 1
	MessageRunning
	MessageCalls
	MessageResync
)

// The items of a batch, each of which starts with ItemBits.
const (
	ItemClass = iota + 1
	ItemSpawn
	ItemUpdate
	ItemCall
	ItemRemove

	ItemBits = 3
)

// Removal says why a client loses an actor.
type Removal uint8

// The removals, which take RemovalBits.
const (
	Destroyed Removal = iota
	Irrelevant
	TornOff

	RemovalBits = 2
)

// Limits that both sides know.
const (
	MaxSlots   = 1 << 21
	MaxLong    = 1 << 30 // bytes, of a message that comes in pieces
	MaxClasses = 1 << 16
	MaxName    = 4096 // bytes, of a class, a level, an actor, a member
)

// Frame counts a server's frames, from 1.
type Frame = int64

// Stamp says when a message was made.
type Stamp struct {
	Frame Frame
	// Time is the server's world time in seconds. It travels in whole milliseconds.
	Time float64
}

// Write encodes the stamp.
func (s Stamp) Write(w *bitio.Writer) {
	w.Uint(uint64(s.Frame))
	w.Uint(uint64(math.Round(s.Time * 1000)))
}

// ReadStamp decodes a stamp.
func ReadStamp(r *bitio.Reader) Stamp {
	return Stamp{Frame: Frame(r.Uint()), Time: float64(r.Uint()) / 1000}
}
