package viewport

import (
	"cmp"
	"slices"

	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
)

// Input is one thing that the player did in the page. The page sends it as JSON.
type Input struct {
	// Key is a key, a mouse button or a gamepad control. Action is an input action, which a control
	// on a touch screen sets directly. Value is the new state of either.
	Key, Action string
	Value       geom.Vector
	// ReleaseAll lets go of every key and action, for a player whose page has gone.
	ReleaseAll bool
	// Language is the player's choice, or the browser's list with commas between them.
	Language string

	// Click, Submit, Drag and Close are the ID of a widget.
	Click, Submit, Drag, Close uint64
	// Row goes with a Click on a list, and Text with Submit.
	Row  int
	Text string
	// DropOn goes with Drag. It is the ID of a widget, or 0 for outside them all.
	DropOn uint64
}

// WidgetIDs returns the fields that name a widget, and are set.
func (in *Input) WidgetIDs() []*uint64 {
	return slices.DeleteFunc([]*uint64{&in.Click, &in.Submit, &in.Drag, &in.Close, &in.DropOn}, func(id *uint64) bool { return *id == 0 })
}

// Apply gives the input to a player, who may be nil. It drops what cannot be used, since a widget or
// an action may have gone after the page drew it.
func (in Input) Apply(pc *gameplay.PlayerController) {
	switch {
	case pc == nil:
	case in.ReleaseAll:
		releaseAll(pc)
	case in.Language != "":
		pc.Engine().Translations().SetPreference(in.Language)
	case cmp.Or(in.Click, in.Submit, in.Drag, in.Close) != 0:
		_ = in.applyToWidget(pc)
	case in.Action != "":
		_ = pc.Input(in.Action, actionValue(pc.TypedInputValue(in.Action), in.Value))
	default:
		_ = pc.InputKey(in.Key, in.Value)
	}
}

func (in Input) applyToWidget(pc *gameplay.PlayerController) error {
	widget, err := display.WidgetByID(pc, cmp.Or(in.Click, in.Submit, in.Drag, in.Close))
	switch {
	case err != nil:
		return err
	case in.Click != 0 && in.Row != 0:
		return widget.ClickRow(in.Row)
	case in.Click != 0:
		return widget.Click()
	case in.Submit != 0:
		return widget.Submit(in.Text)
	case in.Close != 0:
		widget.Dismiss()
		return nil
	case in.DropOn == 0:
		return widget.DropOn(nil)
	}
	target, err := display.WidgetByID(pc, in.DropOn)
	if err != nil {
		return err
	}
	return widget.DropOn(target)
}

// actionValue gives value the type of an action's current one. A button or an axis takes the X alone.
func actionValue(current any, value geom.Vector) any {
	if _, isVector := current.(geom.Vector); isVector {
		return value
	}
	return value.X
}

func releaseAll(pc *gameplay.PlayerController) {
	for _, key := range gameplay.Keys() {
		Input{Key: key}.Apply(pc)
	}
	for _, control := range controlsOf(pc) {
		Input{Action: control.Action}.Apply(pc)
	}
}
