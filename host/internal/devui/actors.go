package devui

import (
	"strings"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
)

type actorView struct {
	ID, Owner                     uint64
	Name, Class, Role, RemoteRole string
	// Label is what people know it by, and unlike Name is the same on every machine: its player's name, or the text over it.
	Label    string `json:",omitempty"`
	Team     int
	Location geom.Vector
	// Range is the NetCullDistance, or 0 where distance does not count.
	Range float64 `json:",omitempty"`
	// Withheld says why the ViewAs player's client does not have it.
	Withheld string `json:",omitempty"`
	Visuals  []display.VisualView
}

func viewActor(a *engine.Actor) actorView {
	view := actorView{
		ID: a.Serial(), Owner: idOf(a.Owner()), Name: a.Name(), Class: a.Class().Name(), Team: a.Team(), Location: a.Location(),
		Role: a.LocalRole().String(), RemoteRole: a.RemoteRole().String(), Visuals: display.VisualsOf(a),
	}
	if state := playerStateOf(a); state != nil {
		view.Label = state.PlayerName()
	}
	for _, visual := range view.Visuals {
		if view.Label == "" {
			view.Label = visual.Label
		}
	}
	settings := a.Settings()
	if settings.Replicates && !settings.AlwaysRelevant && !settings.OnlyRelevantToOwner && !settings.NetUseOwnerRelevancy {
		view.Range = settings.NetCullDistance
	}
	return view
}

// playerStateOf is for a pawn, a controller or a PlayerState. It may return nil.
func playerStateOf(a *engine.Actor) *gameplay.PlayerState {
	if player, has := a.Self().(interface{ PlayerState() *gameplay.PlayerState }); has {
		return player.PlayerState()
	}
	state, _ := engine.As[*gameplay.PlayerState](a)
	return state
}

// matches ignores letter case.
func (a *actorView) matches(filter string) bool {
	if filter == "" {
		return true
	}
	names := []string{a.Name, a.Class, a.Label}
	for _, visual := range a.Visuals {
		names = append(names, visual.Label)
	}
	return strings.Contains(strings.ToLower(strings.Join(names, "\n")), strings.ToLower(filter))
}

// sender is a server's net driver.
type sender interface {
	WhyWithheld(to engine.Connection, a *engine.Actor) string
}

// whyWithheld returns "" if the viewer's client has the actor, or if the viewer is nil or has no client.
func whyWithheld(a *engine.Actor, viewer *gameplay.PlayerController, files *gamefiles.Files) string {
	server, serves := a.Engine().NetDriver().(sender)
	switch {
	case !serves || viewer == nil || viewer.IsLocal():
		return ""
	case a.Settings().Replicates:
		return server.WhyWithheld(viewer.Connection(), a)
	case !a.IsPlaced():
		return "it does not replicate"
	case a.PlacementID() == "" || a.Class().Module() != "" && files.IsPrivateModule(a.Class().Module()):
		return "it does not replicate, and clients lack the server/ module that it comes from"
	}
	return "" // a client builds its own from the level
}
