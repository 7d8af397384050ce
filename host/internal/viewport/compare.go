package viewport

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/display"
)

// These run for every actor in every picture, where reflect.DeepEqual would cost more than the game's own frame.

// sameLook compares all of two visuals but where they are. A test fails if it misses a field.
func sameLook(a, b *display.VisualView) bool {
	return a.Shape == b.Shape && a.Size == b.Size && a.Color == b.Color && a.Opacity == b.Opacity &&
		a.Sprite == b.Sprite && a.Label == b.Label && a.Layer == b.Layer && a.SortByY == b.SortByY && a.Upright == b.Upright &&
		a.InMapArt == b.InMapArt && a.SpriteView == b.SpriteView && slices.Equal(a.Points, b.Points)
}

func sameActorLook(a, b *display.ActorView) bool {
	if a.Name != b.Name || a.Class != b.Class || a.Team != b.Team || len(a.Visuals) != len(b.Visuals) {
		return false
	}
	for i := range a.Visuals {
		if !sameLook(&a.Visuals[i], &b.Visuals[i]) {
			return false
		}
	}
	return true
}

// samePoses is for two actors that have as many visuals.
func samePoses(a, b *display.ActorView) bool {
	for i := range a.Visuals {
		if a.Visuals[i].Location != b.Visuals[i].Location || a.Visuals[i].Yaw != b.Visuals[i].Yaw {
			return false
		}
	}
	return a.Location == b.Location
}
