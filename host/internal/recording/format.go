// Package recording is the file that holds a match: its format, its writer and its reader.
// docs/recordings.md describes the format. The names of the fields that are stored are part of it.
package recording

import (
	"runtime"
	"runtime/debug"

	"github.com/fxamacker/cbor/v2"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/tape"
	"github.com/gamehost/gamehost/scripting"
)

// A file is a line of text, and then chunks until its end:
//
//	"gamehost recording 1\n"
//	4 bytes  the length of the chunk, little-endian
//	4 bytes  the same with every bit flipped, which tells a damaged length from a file that was cut short
//	         one Zstandard frame, with its checksum
//
// A chunk holds whole entries. Each is a CBOR array: place, turn, kind, value.
const (
	signature = "gamehost recording "
	// Version is that of the format. Raise it when an older gamehost would misread a new file.
	Version = 1

	chunkHeaderSize = 8
	// maxChunk, in bytes before compression, has room for the largest game.
	maxChunk = gamefiles.MaxTotalSize + 32<<20
	// maxFrame bounds the bytes of one frame's entries, without its code.
	maxFrame = 16 << 20
)

// The places of the entries that the format itself uses. All others are the tape's.
const (
	placeHeader = "header"
	placeCode   = "code"
	placeEnd    = "end"
)

// Header is what a server starts from, besides its code.
type Header struct {
	// Build is that of the program that made the recording.
	Build string
	// Started is in seconds since 1970.
	Started    int64
	Mode       string
	Experience string
	Options    map[string]any
	Seed       int64
	MaxPlayers int
	Production bool
	// Simulated is set where os.time and os.clock follow game time.
	Simulated bool
	// Epoch is when that game time starts, in nanoseconds since 1970. It is nil for the default.
	Epoch  *int64
	Limits scripting.Limits
	// SaveTimeout is the seconds after which the load of a save fails.
	SaveTimeout float64
	// Classes names the embedder's native classes.
	Classes []string
	Zone    Zone
	// Code is the room's, and HostName what other hosts call its host.
	Code, HostName string
}

// Frame is all that reached a game from the end of one step to the end of the next.
type Frame struct {
	// Code has each generation of code that the frame tried, in order.
	Code    []*gamefiles.Files
	Entries []tape.Entry
	Step    Step
}

// Step is how a frame ends. It is zero in frame 0, which makes the server, and in the one that stops it.
type Step struct {
	Seconds float64
	// Paused is set if no game time passes.
	Paused bool
}

// Build names this program's version and processor. Processors differ in how they round some sums.
func Build() string {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	return version + " " + runtime.GOARCH
}

type storedEntry[V any] struct {
	_     struct{} `cbor:",toarray"`
	Place string
	Turn  int
	Kind  string
	Value V
}

// Options that are constants cannot be refused.
var encoding, _ = cbor.EncOptions{
	ShortestFloat: cbor.ShortestFloat16, Sort: cbor.SortCoreDeterministic, NilContainers: cbor.NilContainerAsNull,
}.UserBufferEncMode()
