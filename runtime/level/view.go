package level

import (
	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/engine"
)

// View returns the map with that name as a viewport draws it, or nil if it cannot be read.
// It returns the same pointer each time.
func (m *Maps) View(name string) *display.MapView {
	kept, found := m.views.Load(name)
	if !found {
		kept, _ = m.views.LoadOrStore(name, m.makeView(name))
	}
	return kept.(*display.MapView)
}

func (m *Maps) makeView(name string) *display.MapView {
	read, err := m.Get("", name)
	if err != nil {
		return nil
	}
	view := &display.MapView{Name: name, Min: read.min, Max: read.max}
	// A map may name images only for the editor's sake. Without them it is drawn as its walls.
	for _, image := range read.images {
		if _, found := m.files.Assets()[image]; found {
			view.Art = read.art
		}
	}
	return view
}

// IsPlainWall reports whether an actor is a Wall itself, and still grey and without a sprite.
func IsPlainWall(a *engine.Actor) bool {
	look := a.Component("Visual")
	return a.Class() == WallClass && look != nil &&
		look.Get("Color").Equal(wallColor.Default()) && look.Get("Sprite").Text() == ""
}
