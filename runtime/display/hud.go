package display

import (
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

// The most widgets on a HUD itself, the most with those in its panels, and the most panels around a widget.
const (
	maxWidgets     = 1024
	maxAllWidgets  = 4096
	maxPanelLevels = 16
)

// widgetLayer is the component that holds a HUD's widgets.
type widgetLayer struct {
	engine.Component
	// widgets is never changed in place, so that a hook may add and remove while it is walked.
	widgets []*Widget
	// byID holds those in panels too.
	byID        map[uint64]*Widget
	menusOpened int
	// shownLast is how many widgets the last screen had.
	shownLast int
}

var widgetLayerClass = engine.MustClass(engine.ClassSpec{
	Name: "WidgetLayer", Parent: engine.ComponentClass, New: func() engine.Instance { return &widgetLayer{byID: map[uint64]*Widget{}} },
	Always: map[string]engine.Method{"OnUnregister": engine.Notify(func(l *widgetLayer) { removeAll(l.widgets) })},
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
	// Name is optional. No two widgets of a HUD itself, or of one panel, have the same.
	Name   string
	Class  *engine.Class
	Values engine.Values
}

func (spec WidgetSpec) validate() error {
	if err := spec.Class.Require(WidgetClass); err != nil {
		return err
	}
	if kindOf(spec.Class) == nil {
		return fmt.Errorf("%s must extend TextWidget, BarWidget, ListWidget, ButtonWidget or TextInputWidget, "+
			"or else ImageWidget, PanelWidget or MenuWidget", spec.Class.Name())
	}
	return spec.Class.CheckValues(spec.Values)
}

// ValidateAsChild reports why the widget could not be in a panel.
func (spec WidgetSpec) ValidateAsChild() error {
	if err := spec.validate(); err != nil {
		return err
	}
	if spec.Class.IsA(MenuWidgetClass) {
		return fmt.Errorf("%s is a menu, and cannot be in a panel; add it to the HUD", spec.Class.Name())
	}
	return nil
}

// key is equal for two specs that make the same widget.
func (spec WidgetSpec) key() string {
	children, _ := spec.Values["Children"].(WidgetChildren)
	return fmt.Sprintf(" %q %s {%s} %s", spec.Name, spec.Class.ID(), experience.KeyOf(spec.Values), children.digest)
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
	case len(Widgets(hud)) == maxWidgets:
		return nil, fmt.Errorf("%s has %d widgets, which is the most a HUD may have", hud.Name(), maxWidgets)
	}
	if layerOf(hud) == nil {
		if _, err := hud.AddComponent(engine.ComponentSpec{Class: widgetLayerClass}); err != nil {
			return nil, err
		}
	}
	return layerOf(hud).add(spec, placement{})
}

// placement says where a new widget goes. See the fields of Widget.
type placement struct {
	parent      *Widget
	rank, index int
	item        any
}

func (l *widgetLayer) checkRoom(name string, parent *Widget) error {
	holder, siblings, levels := l.Owner().Name(), l.widgets, 0
	if parent != nil {
		holder, siblings = parent.Name(), parent.panel.children
	}
	for above := parent; above != nil; above = above.parent {
		levels++
	}
	switch {
	case parent != nil && parent.removing:
		return fmt.Errorf("%s is being removed, and takes no new widget", holder)
	case name != "" && findDirect(siblings, name) != nil:
		return fmt.Errorf("%s has a widget named %q already", holder, name)
	case levels > maxPanelLevels:
		return fmt.Errorf("panels may nest %d deep, and %s is deeper; does a panel hold its own class?", maxPanelLevels, holder)
	case len(l.byID) >= maxAllWidgets:
		return fmt.Errorf("the HUD has %d widgets with those in its panels, which is the most it may have", maxAllWidgets)
	}
	return nil
}

// add makes a widget from a valid spec. A panel whose Children cannot all be made is not added.
func (l *widgetLayer) add(spec WidgetSpec, at placement) (*Widget, error) {
	if err := l.checkRoom(spec.Name, at.parent); err != nil {
		return nil, err
	}
	made, life, err := l.Engine().NewObject(spec.Class, &l.Object, spec.Values)
	if err != nil {
		return nil, err
	}
	w, _ := engine.As[*Widget](made)
	w.layer, w.life = l, life
	w.parent, w.rank = at.parent, at.rank
	w.item, w.index = at.item, at.index
	w.SetName(spec.Name)
	w.EndWithClass(w.Remove)
	w.Store(widgetHUD, l.Owner())
	w.Store(widgetController, l.Owner().Owner())
	l.byID[w.Serial()] = w
	if at.parent == nil {
		l.widgets = append(l.widgets, w)
	} else {
		at.parent.panel.adopt(w)
	}
	if w.IsA(PanelWidgetClass) {
		if err := w.matchDeclaredChildren(); err != nil {
			w.end()
			return nil, err
		}
	}
	w.Call("OnAdded")
	return w, nil
}

// Remove runs the widget's OnRemoved and ends it, with all that is in it. Doing so twice is harmless.
func (w *Widget) Remove() {
	if w.removing || w.layer == nil {
		return
	}
	w.removing = true
	w.Call("OnRemoved")
	w.end()
}

func (w *Widget) end() {
	w.removing = true
	removeAll(w.panel.children)
	siblings := &w.layer.widgets
	if w.parent != nil {
		siblings = &w.parent.panel.children
	}
	*siblings = slices.DeleteFunc(slices.Clone(*siblings), func(other *Widget) bool { return other == w })
	delete(w.layer.byID, w.Serial())
	w.life.Cancel()
}

func removeAll(widgets []*Widget) {
	for _, w := range slices.Backward(widgets) {
		w.Remove()
	}
}

// Widgets returns the widgets of a HUD, which may be nil, in the order in which they were added, and without
// those in its panels. Do not change the slice.
func Widgets(hud *engine.Actor) []*Widget {
	if layer := layerOf(hud); layer != nil {
		return layer.widgets
	}
	return nil
}

// FindWidget returns the widget of that name on a HUD, or else in one of its panels, or nil.
func FindWidget(hud *engine.Actor, name string) *Widget { return findNested(Widgets(hud), name) }

func findDirect(widgets []*Widget, name string) *Widget {
	for _, w := range widgets {
		if w.Name() == name {
			return w
		}
	}
	return nil
}

func findNested(widgets []*Widget, name string) *Widget {
	found := findDirect(widgets, name)
	for i := 0; found == nil && i < len(widgets); i++ {
		found = findNested(widgets[i].panel.children, name)
	}
	return found
}
