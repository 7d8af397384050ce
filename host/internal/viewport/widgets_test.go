package viewport

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/runtime/display"
)

func TestAChangeOfAnyFieldOfAWidgetIsNoticed(t *testing.T) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[display.WidgetView]()) {
		var before, after display.WidgetView
		spoil(t, reflect.ValueOf(&after).Elem().FieldByIndex(field.Index))
		if sameWidget(&before, &after) {
			t.Errorf("sameWidget misses a change of %s", field.Name)
		}
	}
}

func TestAPageIsGivenOnlySoMuchText(t *testing.T) {
	var widgets []display.WidgetView
	for _, row := range []string{"short", strings.Repeat("\t", 4096), strings.Repeat("x", 4096)} {
		widgets = append(widgets, display.WidgetView{Items: slices.Repeat([]string{row}, 1024)})
	}
	widgets = append(widgets, display.WidgetView{Text: "Close"})
	limitWidgets(widgets)
	text, _ := json.Marshal(widgets)
	if len(text) > 2*maxShownBytes || len(widgets[0].Items) != 1024 || len(widgets[1].Items) != 2 || widgets[3].Text != "Close" {
		t.Errorf("%d bytes, %d short rows, %d wide rows, and the caption %q", len(text), len(widgets[0].Items), len(widgets[1].Items), widgets[3].Text)
	}
}
