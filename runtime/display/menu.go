package display

import (
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

// Open shows a menu, over any other, and runs its OnOpened. It does nothing to an open one.
func (w *Widget) Open() {
	if w.isVisible() || w.layer == nil {
		return
	}
	w.layer.openMenu() // so that one which was shown through Visible counts as opened earlier
	w.Store(widgetVisible, true)
	w.layer.openMenu()
	w.Call("OnOpened")
}

// Close hides a menu, and runs its OnClosed. It does nothing to a closed one.
func (w *Widget) Close() {
	if w.isVisible() {
		w.Store(widgetVisible, false)
		w.openedAs = 0
		w.Call("OnClosed")
	}
}

// Dismiss closes a menu as its player would: only if it is Closable, and no other covers it.
func (w *Widget) Dismiss() {
	if w.layer != nil && w.layer.openMenu() == w && w.Read(menuClosable).Bool() {
		w.Close()
	}
}

// openMenu returns the visible menu that was opened last, or nil.
func (l *widgetLayer) openMenu() (last *Widget) {
	for _, w := range l.widgets {
		if !w.IsA(MenuWidgetClass) || !w.isVisible() {
			w.openedAs = 0
			continue
		}
		if w.openedAs == 0 {
			l.menusOpened++
			w.openedAs = l.menusOpened
		}
		if last == nil || w.openedAs > last.openedAs {
			last = w
		}
	}
	return last
}

// TakesInput tells the player's controller whether a menu is open, and which action may still close it.
func (l *widgetLayer) TakesInput() (takes bool, exceptAction string) {
	menu := l.openMenu()
	if menu == nil {
		return false, ""
	}
	return true, menu.Read(menuToggleAction).Text()
}

// ReceiveInput opens or closes the menu whose ToggleAction was pressed.
func (l *widgetLayer) ReceiveInput(action string, value any) {
	toggles := func(w *Widget) bool { return w.IsA(MenuWidgetClass) && w.Read(menuToggleAction).Text() == action }
	for _, w := range l.widgets {
		if w.IsA(MenuWidgetClass) {
			w.checkToggleAction()
		}
	}
	if value != true {
		return
	}
	if menu := l.openMenu(); menu != nil && toggles(menu) {
		menu.Dismiss()
	} else if at := slices.IndexFunc(l.widgets, toggles); at >= 0 {
		l.widgets[at].Open()
	}
}

// checkToggleAction warns, once, of a ToggleAction that no key could ever press.
// It runs when the player gives input, since the input configs may come later than the menu.
func (w *Widget) checkToggleAction() {
	name := w.Read(menuToggleAction).Text()
	pc := engine.RefAs[*gameplay.PlayerController](&w.Object, widgetController)
	if name == "" || name == w.checkedToggle || pc == nil {
		return
	}
	w.checkedToggle = name
	var buttons []string
	for _, config := range pc.InputConfigs() {
		for _, action := range config.Actions {
			if action.Kind == gameplay.Button {
				buttons = append(buttons, action.Name)
			}
		}
	}
	if !slices.Contains(buttons, name) {
		w.Engine().Warn(w.Class().ID()+".ToggleAction", fmt.Sprintf(
			"the ToggleAction of %s is %q, but the player has no Input.Button of that name%s", w.Name(), name, suggest.Hint(name, buttons)))
	}
}
