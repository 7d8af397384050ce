package display

import "github.com/gamehost/gamehost/internal/translation"

// translate turns each text on the screen into words of the player's language.
func (s *Screen) translate(catalog *translation.Catalog) {
	for i := range s.Widgets {
		w := &s.Widgets[i]
		w.Text, w.Tooltip = catalog.Translate(w.Text), catalog.Translate(w.Tooltip)
		for row, item := range w.Items {
			w.Items[row] = catalog.Translate(item)
		}
	}
	for _, a := range s.Actors {
		for i := range a.Visuals {
			a.Visuals[i].Label = catalog.Translate(a.Visuals[i].Label)
		}
	}
	for i, effect := range s.Effects {
		if effect.Text != nil && translation.HasText(effect.Text.Text) {
			// The effect's own is shared with each time that it plays.
			floating := *effect.Text
			floating.Text = catalog.Translate(floating.Text)
			s.Effects[i].Text = &floating
		}
	}
}
