package viewport

import (
	"strings"

	"github.com/gamehost/gamehost/net/session"
)

// Ending says why a player is out. The page has plain words for each kind, and knows which are worth trying again.
type Ending struct {
	Kind EndingKind
	// Reason is in the server's own words.
	Reason string
}

// EndingKind is the sort of an Ending.
type EndingKind string

// The kinds of ending.
const (
	Unreachable EndingKind = "Unreachable"
	ShutDown    EndingKind = "ShutDown"
	// PlaceLost means that the player was away for too long, or that the server has started again.
	PlaceLost EndingKind = "PlaceLost"
	// Elsewhere means that another page has taken over the player.
	Elsewhere   EndingKind = "Elsewhere"
	NoRoom      EndingKind = "NoRoom"
	RoomFull    EndingKind = "RoomFull"
	RoomLocked  EndingKind = "RoomLocked"
	ServerFull  EndingKind = "ServerFull"
	NotSignedIn EndingKind = "NotSignedIn"
	Outdated    EndingKind = "Outdated"
	// Failed means that the game cannot run, here or on the server.
	Failed EndingKind = "Failed"
	// Dismissed is for a reason that the game gave, from PreLogin or with a kick.
	Dismissed EndingKind = "Dismissed"
)

// The protocol carries a reason only as text, so the host's own reasons are known by how they start.
var kindsByReason = []struct {
	prefix string
	kind   EndingKind
}{
	{"The server is shutting down", ShutDown},
	{"cannot resume: ", PlaceLost},
	{"the player has resumed on another connection", Elsewhere},
	{"There is no room or playlist ", NoRoom},
	{"The match has ended", NoRoom},
	{"The match is full", RoomFull},
	{"The match is locked", RoomLocked},
	{"The server is full", ServerFull},
	{"The server is busy", ServerFull},
	{"the server is full", ServerFull},
	{"too many connections from your address", ServerFull},
	{"cannot sign in: ", NotSignedIn},
	{"the server speaks protocol version ", Outdated},
	{"the client speaks game protocol ", Outdated},
	{"The match cannot go on", Failed},
}

func endingOf(closed *session.CloseError) *Ending {
	switch closed.Cause {
	case session.Unreachable, session.Dropped:
		return &Ending{Unreachable, closed.Reason}
	case session.ClosedHere, session.Violation:
		return &Ending{Failed, closed.Reason}
	}
	for _, known := range kindsByReason {
		if strings.HasPrefix(closed.Reason, known.prefix) {
			return &Ending{known.kind, closed.Reason}
		}
	}
	return &Ending{Dismissed, closed.Reason}
}
