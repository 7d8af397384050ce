package display

import (
	"math"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
)

// MapSource is implemented by an experience.Source whose maps can be drawn.
type MapSource interface {
	// MapView returns the map with that name, or nil. It is asked often, so it must be quick.
	MapView(name string) *MapView
	// IsPlainWall reports whether an actor is a wall that a map made, with the look that every wall starts with.
	IsPlainWall(a *engine.Actor) bool
}

// MapOf returns the world's map, or nil if it has none.
func MapOf(w *engine.World) *MapView {
	view, _ := mapAndSource(w)
	return view
}

func mapAndSource(w *engine.World) (*MapView, MapSource) {
	if director := experience.DirectorOf(w); director != nil && director.MapName() != "" {
		if source, ok := director.Source().(MapSource); ok {
			return source.MapView(director.MapName()), source
		}
	}
	return nil, nil
}

// isInMapArt reports whether an actor is a wall that the map's own art shows.
func isInMapArt(a *engine.Actor) bool {
	if a.LevelID() == "" {
		return false
	}
	view, source := mapAndSource(a.World())
	return view != nil && view.Art != nil && source.IsPlainWall(a)
}

// TileObjectChanges returns how the map's tile objects differ from their actors, for a viewer that sees some of those.
func TileObjectChanges(w *engine.World, sees func(*engine.Actor) bool) (changes []TileObjectChange) {
	view := MapOf(w)
	if view == nil || view.Art == nil {
		return nil
	}
	for i := range view.Art.Layers {
		for _, object := range view.Art.Layers[i].Objects {
			a := w.LevelActor(object.ID)
			if a == nil || a.Hidden() || hasOwnLook(a) || !sees(a) {
				changes = append(changes, TileObjectChange{ID: object.ID, Hidden: true})
				continue
			}
			at, yaw := a.Location(), a.Rotation().Yaw
			if at.X != object.Location.X || at.Y != object.Location.Y || math.Abs(math.Remainder(yaw-object.Yaw, 360)) > 1e-6 {
				changes = append(changes, TileObjectChange{ID: object.ID, Location: at, Yaw: yaw})
			}
		}
	}
	return changes
}

// hasOwnLook does not count a visual that is only a label, so that a class can put a name over its tile.
func hasOwnLook(a *engine.Actor) bool {
	if _, draws := a.Self().(Drawer); draws {
		return true
	}
	for _, c := range a.Components() {
		if c.IsA(VisualClass) && (c.Read(visualSprite).Text() != "" || c.Read(visualShape).Text() != "None") {
			return !isInMapArt(a)
		}
	}
	return false
}
