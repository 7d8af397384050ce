// Package viewport connects a player to the page that shows the game. It takes pictures of what the
// player sees, encodes what changed between them, and applies the page's input. The WebAssembly client
// and the designer's Play both use it, so the page cannot tell them apart.
package viewport

import (
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

// Picture is all that the page shows at one moment. Another goroutine may read it.
type Picture struct {
	Status Status
	// Screen is nil until the player is in the game.
	Screen *display.Screen
}

// Status is what the page shows around the game.
type Status struct {
	Player, Experience string
	// Room is the room's code.
	Room string
	// Token lets the page take this player's place again after it was reloaded.
	Token string
	// Host is set once a transfer has taken the player to another host.
	Host *rooms.Host
	// Transferring is set while the player is between two rooms.
	Transferring bool
	// Controller changes when the game has forgotten which keys are held, as it does after a drop.
	Controller uint64
	Controls   []Control
	// Assets is the manifest of the code that runs. It comes before the first Screen, so that the page can start to fetch.
	Assets map[string]gamefiles.Asset
	// RoundTrip is in milliseconds, rounded to tens. It is 0 for a player at the server.
	RoundTrip int
	Paused    bool
	// TimeDilation is below 1 in slow motion.
	TimeDilation float64
	// Silent is set while the server is slow to answer, and Resuming once the connection has dropped.
	Silent, Resuming bool
	// Languages are the game's, and Language is the one that is shown for the player's Preference. Words gives the
	// page's own words in it, by their English. All are empty in a game without translations.
	Languages            []string
	Language, Preference string
	Words                map[string]string
	// Ended is set in the last picture.
	Ended *Ending
}

// Control is an input action with the keys that work it now.
type Control struct {
	Action string
	// Kind is Button, Axis, Direction or Point.
	Kind string
	Keys []string
	// Hidden is set if the page is to take its keys, but neither list them nor make a touch control.
	Hidden bool `json:",omitzero"`
	// Label is the words that have the Action as their key, if there are any.
	Label string `json:",omitempty"`
}

var actionKinds = map[gameplay.ActionKind]string{
	gameplay.Button: "Button", gameplay.Axis: "Axis", gameplay.Direction: "Direction", gameplay.Point: "Point",
}

// Take returns what a local player of a machine sees. The controller may be nil. Call it between frames.
func Take(m *peer.Machine, pc *gameplay.PlayerController) Picture {
	status := Status{TimeDilation: m.Engine().TimeDilation()}
	if m.Program() != nil {
		status.Assets = m.Program().Files().Assets()
	}
	if catalog := m.Engine().Translations(); catalog.PageWords() != nil {
		status.Languages, status.Words = catalog.Languages(), catalog.PageWords()
		status.Language, status.Preference = catalog.Language(), catalog.Preference()
	}
	if pc == nil || pc.PlayerState() == nil {
		return Picture{Status: status}
	}
	status.Player, status.Experience = pc.PlayerState().PlayerName(), m.Director().Current().Name
	status.Controller, status.Controls = pc.Serial(), controlsOf(pc)
	screen := display.Capture(pc)
	limitWidgets(screen.Widgets)
	return Picture{Status: status, Screen: &screen}
}

func controlsOf(pc *gameplay.PlayerController) (controls []Control) {
	// A key works only for the first config that maps it, so the others must not offer it.
	holders := map[string]*gameplay.InputConfig{}
	for config, action := range pc.ActiveActions() {
		keys := []string{}
		for _, mapping := range action.Keys {
			if holder := holders[mapping.Key]; holder == nil || holder == config {
				holders[mapping.Key] = config
				keys = append(keys, mapping.Key)
			}
		}
		if len(keys) > 0 || len(action.Keys) == 0 {
			control := Control{Action: action.Name, Kind: actionKinds[action.Kind], Keys: keys, Hidden: action.Hidden}
			if label := pc.Engine().Translations().Words(action.Name); label != action.Name {
				control.Label = label
			}
			controls = append(controls, control)
		}
	}
	return controls
}
