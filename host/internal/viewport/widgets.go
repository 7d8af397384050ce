package viewport

import (
	"slices"
	"strings"

	"github.com/gamehost/gamehost/runtime/display"
)

// sameWidget runs for every widget in every picture. A test fails if it misses a field.
func sameWidget(a, b *display.WidgetView) bool {
	return a.ID == b.ID && a.Name == b.Name && a.Kind == b.Kind && a.Anchor == b.Anchor && a.Text == b.Text && a.Color == b.Color &&
		a.Scale == b.Scale && a.Value == b.Value && a.Max == b.Max && a.Enabled == b.Enabled && a.MaxLength == b.MaxLength &&
		a.WidgetOptions == b.WidgetOptions && slices.Equal(a.Items, b.Items) && slices.Equal(a.RowColors, b.RowColors)
}

func sameWidgets(a, b []display.WidgetView) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if !sameWidget(&a[i], &b[i]) {
			return false
		}
	}
	return true
}

// What a page is given to lay out. Widgets can hold gigabytes between them, which would freeze it.
const (
	maxShownBytes = 256 << 10
	maxShownCells = 8192
	maxNameBytes  = 256
	omitted       = "…"
)

// limitWidgets leaves out the texts and the rows that are past the limits. It changes the views.
func limitWidgets(widgets []display.WidgetView) {
	bytes, cells := maxShownBytes, maxShownCells
	fit := func(text *string) {
		if len(*text) > bytes {
			*text = omitted
		} else {
			bytes -= len(*text)
		}
	}
	// Captions come first, so that one long list does not leave the buttons after it blank.
	for i := range widgets {
		w := &widgets[i]
		w.Name = w.Name[:min(len(w.Name), maxNameBytes)]
		fit(&w.Text)
		fit(&w.Tooltip)
	}
	for i := range widgets {
		w := &widgets[i]
		for row, item := range w.Items {
			columns := 1 + strings.Count(item, "\t")
			if len(item) > bytes || columns > cells {
				w.Items = append(w.Items[:row], omitted)
				break
			}
			bytes -= len(item)
			cells -= columns
		}
	}
}
