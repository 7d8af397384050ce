package display

import (
	"cmp"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Screen is what one local player sees at one moment. It is plain data that shares nothing with the game.
// An ID means one object for as long as the engine runs, on that machine alone; 0 is none.
type Screen struct {
	// Time is the world's, in seconds.
	Time   float64
	Camera CameraView
	// Pawn is the ID of the player's own pawn, and Team the player's team.
	Pawn uint64
	Team int
	// Actors are in spawn order.
	Actors []ActorView
	// Widgets are the visible ones, by Order and then as they were added. Those of one anchor stack from the top down.
	Widgets []WidgetView
	// Cues are the recent ones, oldest first.
	Cues []CueView
}

// CameraView is the blended view of the player's camera modes. Angles are in degrees.
type CameraView struct {
	Location    geom.Vector
	Rotation    geom.Rotator
	FieldOfView float64
}

// ActorView is an actor with something to draw.
type ActorView struct {
	ID          uint64
	Name, Class string
	Team        int
	Location    geom.Vector
	Visuals     []VisualView
}

// CueView is a cue that was heard a moment ago.
type CueView struct {
	// ID rises with each cue, so a viewport plays those above the last that it saw.
	ID        uint64
	Tag       string
	Location  geom.Vector
	Magnitude float64
	// Actor and Source are IDs.
	Actor, Source uint64
	// Age is in seconds.
	Age float64
}

// Capture runs each widget's Refresh, and returns a local player's screen. Call it between frames.
func Capture(pc *gameplay.PlayerController) Screen {
	w := pc.World()
	screen := Screen{Time: w.Time(), Widgets: captureWidgets(pc), Actors: []ActorView{}, Cues: []CueView{}, Team: pc.ViewerTeam()}
	if pawn := pc.Pawn(); pawn != nil {
		screen.Pawn = pawn.Serial()
	}
	if camera := pc.Camera(); camera != nil {
		view := camera.View()
		screen.Camera = CameraView{view.Location, view.Rotation, view.FieldOfView}
	}
	for _, a := range w.Actors(engine.ActorClass) {
		if visuals := VisualsOf(a); len(visuals) > 0 && sees(pc, a, reach(a, visuals)) {
			screen.Actors = append(screen.Actors, ActorView{a.Serial(), a.Name(), a.Class().Name(), a.Team(), a.Location(), visuals})
		}
	}
	for _, cue := range w.RecentCues() {
		if a, found := engine.As[*engine.Actor](cue.Actor.Ref()); !found || sees(pc, a, a.Location().Distance(cue.Location)) {
			screen.Cues = append(screen.Cues,
				CueView{cue.Serial, cue.Tag, cue.Location, cue.Magnitude, idOf(cue.Actor), idOf(cue.Source), screen.Time - cue.Time})
		}
	}
	return screen
}

func captureWidgets(pc *gameplay.PlayerController) []WidgetView {
	for _, w := range Widgets(pc.HUD()) {
		w.refresh()
	}
	// One widget's Refresh may show, hide or remove another.
	shown := slices.DeleteFunc(slices.Clone(Widgets(pc.HUD())), func(w *Widget) bool { return !w.Read(widgetVisible).Bool() })
	order := func(w *Widget) int { return w.Read(widgetOrder).Int() }
	slices.SortStableFunc(shown, func(a, b *Widget) int { return cmp.Compare(order(a), order(b)) })
	views := make([]WidgetView, len(shown))
	for i, w := range shown {
		views[i] = w.view()
	}
	return views
}

// reach returns how far from an actor its visuals extend.
func reach(a *engine.Actor, visuals []VisualView) (radius float64) {
	for _, v := range visuals {
		radius = max(radius, a.Location().Distance(v.Location)+v.Size.Length()/2)
	}
	return radius
}

// sees keeps from a player at the server what relevancy keeps from a client.
func sees(pc *gameplay.PlayerController, a *engine.Actor, radius float64) bool {
	if role := a.LocalRole(); role == engine.SimulatedProxy || role == engine.AutonomousProxy {
		return true
	}
	if a.RemoteRole() != engine.NoRole && a.HasAuthority() {
		if answer, _ := a.Call("IsNetRelevantFor", pc.Self()); answer != nil {
			return answer != false
		}
	}
	viewer, settings := a.OwningViewer(), a.Settings()
	switch {
	case settings.AlwaysRelevant || viewer != nil && viewer.Base() == &pc.Object:
		return true
	case settings.NetUseOwnerRelevancy && a.Owner() != nil:
		return sees(pc, a.Owner(), radius)
	case settings.OnlyRelevantToOwner:
		return false
	}
	return isInRange(pc, a, a.Location(), radius)
}

func idOf(ref schema.Value) uint64 {
	if o, found := engine.As[*engine.Object](ref.Ref()); found {
		return o.Serial()
	}
	return 0
}
