package display

import (
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

const maxWidgets = 1024

// widgetLayer is the component that holds a HUD's widgets.
type widgetLayer struct {
	engine.Component
	// widgets is copied at each change, so that a hook may add and remove while it is walked.
	widgets []*Widget
}

var widgetLayerClass = engine.MustClass(engine.ClassSpec{
	Name: "WidgetLayer", Parent: engine.ComponentClass, New: func() engine.Instance { return new(widgetLayer) },
	Always: map[string]engine.Method{"OnUnregister": engine.Notify(func(l *widgetLayer) {
		for _, w := range slices.Backward(l.widgets) {
			w.Remove()
		}
	})},
})

func layerOf(hud *engine.Actor) *widgetLayer {
	if hud == nil {
		return nil
	}
	layer, _ := engine.As[*widgetLayer](hud.ComponentOfClass(widgetLayerClass))
	return layer
}

// hasPlayer reports whether what nearly every widget reads has reached this machine.
func (l *widgetLayer) hasPlayer() bool {
	pc, ok := engine.As[*gameplay.PlayerController](l.Owner().Owner())
	g := gameplay.GameOf(l.World())
	return ok && pc.PlayerState() != nil && g != nil && g.State() != nil
}

// WidgetSpec describes a widget to add.
type WidgetSpec struct {
	// Name is optional. No two widgets of a HUD have the same.
	Name   string
	Class  *engine.Class
	Values engine.Values
}

func (spec WidgetSpec) validate() error {
	if err := spec.Class.Require(WidgetClass); err != nil {
		return err
	}
	if kindOf(spec.Class) == nil {
		return fmt.Errorf("%s must extend TextWidget, BarWidget, ListWidget, ButtonWidget or TextInputWidget", spec.Class.Name())
	}
	return spec.Class.CheckValues(spec.Values)
}

// AddWidget puts a widget on a HUD, and runs its OnAdded. It ends with the HUD.
func AddWidget(hud *engine.Actor, spec WidgetSpec) (*Widget, error) {
	if err := spec.validate(); err != nil {
		return nil, err
	}
	switch {
	case !hud.IsA(gameplay.HUDClass):
		return nil, fmt.Errorf("only a HUD has widgets, and %s is not one", hud.Name())
	case hud.IsEnding():
		return nil, fmt.Errorf("%s is being destroyed, and takes no new widget", hud.Name())
	case FindWidget(hud, spec.Name) != nil:
		return nil, fmt.Errorf("%s has a widget named %q already", hud.Name(), spec.Name)
	case len(Widgets(hud)) == maxWidgets:
		return nil, fmt.Errorf("%s has %d widgets, which is the most a HUD may have", hud.Name(), maxWidgets)
	}
	if layerOf(hud) == nil {
		if _, err := hud.AddComponent(engine.ComponentSpec{Class: widgetLayerClass}); err != nil {
			return nil, err
		}
	}
	layer := layerOf(hud)
	made, life, err := hud.Engine().NewObject(spec.Class, &layer.Object, spec.Values)
	if err != nil {
		return nil, err
	}
	w, _ := engine.As[*Widget](made)
	w.layer, w.life = layer, life
	w.SetName(spec.Name)
	w.EndWithClass(w.Remove)
	w.Store(widgetHUD, hud)
	w.Store(widgetController, hud.Owner())
	layer.widgets = append(slices.Clip(layer.widgets), w)
	w.Call("OnAdded")
	return w, nil
}

// Remove runs the widget's OnRemoved and ends it. Doing so twice is harmless.
func (w *Widget) Remove() {
	if w.removing || w.layer == nil {
		return
	}
	w.removing = true
	w.Call("OnRemoved")
	w.layer.widgets = slices.DeleteFunc(slices.Clone(w.layer.widgets), func(other *Widget) bool { return other == w })
	w.life.Cancel()
}

// Widgets returns the widgets of a HUD, which may be nil, in the order in which they were added. Do not change the slice.
func Widgets(hud *engine.Actor) []*Widget {
	if layer := layerOf(hud); layer != nil {
		return layer.widgets
	}
	return nil
}

// FindWidget returns the HUD's widget of that name, or nil.
func FindWidget(hud *engine.Actor, name string) *Widget {
	for _, w := range Widgets(hud) {
		if w.Name() == name {
			return w
		}
	}
	return nil
}

// Click presses the button with that ID on a local player's screen.
func Click(pc *gameplay.PlayerController, id uint64) error {
	w, err := widgetByID(pc, id)
	if err != nil {
		return err
	}
	return w.Click()
}

// Submit enters a text into the text input with that ID on a local player's screen.
func Submit(pc *gameplay.PlayerController, id uint64, text string) error {
	w, err := widgetByID(pc, id)
	if err != nil {
		return err
	}
	return w.Submit(text)
}

func widgetByID(pc *gameplay.PlayerController, id uint64) (*Widget, error) {
	for _, w := range Widgets(pc.HUD()) {
		if w.Serial() == id {
			return w, nil
		}
	}
	return nil, fmt.Errorf("the HUD has no widget %d; it may have been removed", id)
}
