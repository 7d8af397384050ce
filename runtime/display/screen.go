package display

import (
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/internal/prediction"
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
	// Map is nil in a world that has none. It is shared, and must not be changed.
	Map *MapView
	// TileObjects are those of the map's art that are not drawn as the map has them.
	TileObjects []TileObjectChange
	// Actors are in spawn order.
	Actors []ActorView
	// Widgets are the visible ones, by Order and then as they were added. Those of one anchor stack from the top down.
	// A panel is followed by the widgets in it.
	Widgets []WidgetView
	// Cues are the recent ones, oldest first.
	Cues []CueView
	// Effects are the recent ones, oldest first.
	Effects []EffectView
	// Listener is where the player hears from, and is shaken at.
	Listener geom.Vector
	// Loops are the sounds that go on, nearest first. Music is nil for none.
	Loops []LoopView
	Music *Music
}

// CameraView is the blended view of the player's camera modes. Angles are in degrees.
type CameraView struct {
	Location    geom.Vector
	Rotation    geom.Rotator
	FieldOfView float64
	// StayInMap and FillWindow are those of the camera modes, from 0 for false to 1 for true while two modes blend.
	// A viewport applies them, since only it knows the shape of its window.
	StayInMap, FillWindow float64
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
	Age  float64
	Data CueData `json:",omitempty"`
	// HasEffect is set if the game says how the cue looks, so that a viewport need not make something up.
	HasEffect bool `json:",omitempty"`
}

// Capture runs each widget's Refresh, and returns a local player's screen. Call it between frames.
func Capture(pc *gameplay.PlayerController) Screen {
	w := pc.World()
	defer prediction.Show(w)()
	screen := Screen{Time: w.Time(), Widgets: captureWidgets(pc), Actors: []ActorView{}, Team: pc.ViewerTeam()}
	if pawn := pc.Pawn(); pawn != nil {
		screen.Pawn = pawn.Serial()
	}
	if camera := pc.Camera(); camera != nil {
		view := camera.View()
		screen.Camera = CameraView{Location: view.Location, Rotation: view.Rotation, FieldOfView: view.FieldOfView}
		screen.Camera.StayInMap, screen.Camera.FillWindow = camera.Framing()
	}
	screen.Map = MapOf(w)
	screen.TileObjects = TileObjectChanges(w, func(a *engine.Actor) bool { return a.RemoteRole() == engine.NoRole || sees(pc, a, 0) })
	for _, a := range w.Actors(engine.ActorClass) {
		if visuals := VisualsOf(a); len(visuals) > 0 && sees(pc, a, reach(a, visuals)) {
			screen.Actors = append(screen.Actors, ActorView{a.Serial(), a.Name(), a.Class().Name(), a.Team(), a.Location(), visuals})
		}
	}
	isSeen := func(a *engine.Actor, place geom.Vector) bool { return sees(pc, a, a.Location().Distance(place)) }
	screen.Cues, screen.Effects = captureCues(w, isSeen), captureEffects(w, isSeen)
	screen.Listener = listenerOf(pc, screen.Camera)
	screen.Loops, screen.Music = soundsOf(w).loopsHeardAt(screen.Listener, isSeen), soundsOf(w).currentMusic()
	screen.translate(w.Engine().Translations())
	return screen
}

// listenerOf is at the pawn that the player follows. With none, it is on the ground under the camera.
func listenerOf(pc *gameplay.PlayerController, camera CameraView) geom.Vector {
	if target := pc.ViewTarget(); target != nil && target.IsA(gameplay.PawnClass) {
		return target.Location()
	}
	return geom.Vector{X: camera.Location.X, Y: camera.Location.Y}
}

func captureCues(w *engine.World, isSeen func(*engine.Actor, geom.Vector) bool) []CueView {
	views := []CueView{}
	for _, cue := range w.RecentCues() {
		if a, found := engine.As[*engine.Actor](cue.Actor.Ref()); found && !isSeen(a, cue.Location) {
			continue
		}
		_, hasEffect := engine.Service(w, newCueEffects).find(cue.Tag)
		views = append(views, CueView{
			ID: cue.Serial, Tag: cue.Tag, Location: cue.Location, Magnitude: cue.Magnitude, Actor: idOf(cue.Actor), Source: idOf(cue.Source),
			Age: w.Time() - cue.Time, Data: CueData(cue.Data), HasEffect: hasEffect,
		})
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
