package display

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/runtime/tags"
)

// WidgetByID returns the widget with that ID on a local player's screen.
func WidgetByID(pc *gameplay.PlayerController, id uint64) (*Widget, error) {
	if layer := layerOf(pc.HUD()); layer != nil && layer.byID[id] != nil {
		return layer.byID[id], nil
	}
	return nil, fmt.Errorf("the HUD has no widget %d; it may have been removed", id)
}

// Click presses the button with that ID on a local player's screen.
func Click(pc *gameplay.PlayerController, id uint64) error {
	w, err := WidgetByID(pc, id)
	if err != nil {
		return err
	}
	return w.Click()
}

// Submit enters a text into the text input with that ID on a local player's screen.
func Submit(pc *gameplay.PlayerController, id uint64, text string) error {
	w, err := WidgetByID(pc, id)
	if err != nil {
		return err
	}
	return w.Submit(text)
}

// Click presses a button, or an image or a panel that is Clickable, as its player would.
func (w *Widget) Click() error {
	var err error
	switch kindOf(w.Class()) {
	case ButtonWidgetClass:
		err = w.checkUsable(buttonEnabled, "enabled")
	case ImageWidgetClass:
		err = w.checkUsable(imageClickable, "Clickable")
	case PanelWidgetClass, MenuWidgetClass:
		err = w.checkUsable(panelClickable, "Clickable")
	default:
		err = fmt.Errorf("%s is not a ButtonWidget", w.Name())
	}
	if err == nil {
		w.Call("OnClick")
	}
	return err
}

// ClickRow presses a row of a list that is Clickable, as its player would. Rows count from 1.
func (w *Widget) ClickRow(row int) error {
	if !w.IsA(ListWidgetClass) {
		return fmt.Errorf("%s is not a ListWidget", w.Name())
	}
	if err := w.checkUsable(listClickable, "Clickable"); err != nil {
		return err
	}
	if count := w.Read(listItems).Collection().Len(); row < 1 || row > count {
		return fmt.Errorf("%s has no row %d; it has %d, which count from 1", w.Name(), row, count)
	}
	w.Call("OnRowClick", row)
	return nil
}

// Submit enters one line into a text input, as its player would.
func (w *Widget) Submit(text string) error {
	if !w.IsA(TextInputWidgetClass) {
		return fmt.Errorf("%s is not a TextInputWidget", w.Name())
	}
	if err := w.checkUsable(inputEnabled, "enabled"); err != nil {
		return err
	}
	if limit := w.Read(inputLength).Int(); len(text) > limit*utf8.UTFMax || utf8.RuneCountInString(text) > limit {
		return fmt.Errorf("the text is longer than the MaxLength of %s, which is %d", w.Name(), limit)
	}
	if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return fmt.Errorf("%s takes one line of UTF-8 text, with no control characters", w.Name())
	}
	w.Call("OnSubmit", text)
	return nil
}

// DropOn drags the widget onto another, as its player would. With no target it is let go outside every widget.
func (w *Widget) DropOn(target *Widget) error {
	if err := w.checkReachable(); err != nil {
		return err
	}
	tag := w.Read(widgetDragTag).Text()
	switch {
	case tag == "":
		return fmt.Errorf("%s has no DragTag, so it cannot be dragged", w.Name())
	case target == nil:
		w.Call("OnDropOutside")
		return nil
	case target == w:
		return fmt.Errorf("%s cannot be dropped on itself", w.Name())
	case target.layer != w.layer:
		return fmt.Errorf("%s is on another player's screen", target.Name())
	}
	if err := target.checkReachable(); err != nil {
		return err
	}
	if !w.IsValid() {
		return fmt.Errorf("%s is not visible", w.Name())
	}
	if wanted := target.Read(widgetDropTag).Text(); wanted == "" || !tags.Matches(tag, wanted) {
		return fmt.Errorf("%s does not take %q, since its DropTag is %q", target.Name(), tag, wanted)
	}
	target.Call("OnDrop", w.Self())
	return nil
}

// checkUsable is checkReachable for a widget that also needs a flag to be on.
func (w *Widget) checkUsable(flag *schema.Property, adjective string) error {
	if err := w.checkReachable(); err != nil {
		return err
	}
	if !w.Read(flag).Bool() {
		return fmt.Errorf("%s is not %s", w.Name(), adjective)
	}
	return nil
}

// checkReachable brings the widget up to date, and reports why its player could not use it now.
func (w *Widget) checkReachable() error {
	if !w.refreshWithParents() {
		return fmt.Errorf("%s is not visible", w.Name())
	}
	top := w
	for top.parent != nil {
		top = top.parent
	}
	if menu := w.layer.openMenu(); menu != nil && menu != top {
		return fmt.Errorf("%s is behind the open menu %s", w.Name(), menu.Name())
	}
	return nil
}

// refreshWithParents runs Refresh from the outermost panel inwards, and reports whether the widget is shown.
func (w *Widget) refreshWithParents() bool {
	if w.layer == nil || w.parent != nil && !w.parent.refreshWithParents() {
		return false
	}
	if w.IsValid() && w.layer.hasPlayer() {
		w.Call("Refresh")
	}
	return w.isVisible()
}
