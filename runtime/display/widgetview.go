package display

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
)

// WidgetView is a widget as a viewport draws it.
type WidgetView struct {
	// ID is for Click, Submit and WidgetByID.
	ID   uint64
	Name string
	// Kind is Text, Bar, List, Button, TextInput, Image, Panel or Menu.
	Kind   string
	Anchor string
	// Text is the caption; a text input shows it while it is empty.
	Text string
	// Color is "#rrggbb", or empty to leave it to the viewport.
	Color string `json:",omitempty"`
	Scale float64
	// Value and Max are a bar's.
	Value, Max float64
	// Items are a list's rows. A tab separates columns.
	Items []string `json:",omitempty"`
	// RowColors is nil, or has a Color for each of the Items.
	RowColors []string `json:",omitzero"`
	// Enabled is true for a button or a text input that takes input.
	Enabled   bool
	MaxLength int `json:",omitempty"`
	WidgetOptions
}

// WidgetOptions is the part of a WidgetView that is zero unless a widget uses it. It can be compared with ==.
type WidgetOptions struct {
	// Parent is the ID of the panel that the widget is in.
	Parent uint64 `json:",omitzero"`
	// Width, Height and Gap are in lines of text.
	Width, Height, Gap  float64 `json:",omitzero"`
	Marked              bool    `json:",omitzero"`
	Tooltip, StyleClass string  `json:",omitzero"`
	DragTag, DropTag    string  `json:",omitzero"`
	// Location is the place in the world of a widget whose Anchor is World or Actor.
	Location geom.Vector `json:",omitzero"`
	// Clickable is for an image, a panel, and the rows of a list.
	Clickable bool `json:",omitzero"`
	// MarkedRow counts from 1.
	MarkedRow int  `json:",omitzero"`
	AutoFocus bool `json:",omitzero"`
	// Sprite, Sheet and Frame are an image's, and mean what they do in a VisualView.
	Sprite string `json:",omitzero"`
	Sheet  *Sheet `json:",omitzero"`
	Frame  int    `json:",omitzero"`
	// Layout is Column, Row or Grid, and Align is Fill, Start, Center or End.
	Layout, Align string `json:",omitzero"`
	Columns       int    `json:",omitzero"`
	// Modal marks the one menu that takes the input.
	Modal, Closable bool `json:",omitzero"`
}

// captureWidgets returns the visible widgets, each panel followed by what is in it.
func captureWidgets(pc *gameplay.PlayerController) []WidgetView {
	layer := layerOf(pc.HUD())
	if layer == nil {
		return []WidgetView{}
	}
	// One widget's Refresh may show, hide or remove another, so all run before any is read.
	if layer.hasPlayer() {
		refreshAll(layer.widgets)
	}
	c := widgetCapture{pc: pc, menu: layer.openMenu(), views: make([]WidgetView, 0, layer.shownLast)}
	c.add(layer.widgets)
	layer.shownLast = len(c.views)
	return c.views
}

func refreshAll(widgets []*Widget) {
	for _, w := range widgets {
		w.Call("Refresh")
		if w.isVisible() {
			refreshAll(w.panel.children)
		}
	}
}

type widgetCapture struct {
	pc    *gameplay.PlayerController
	menu  *Widget
	views []WidgetView
}

func (c *widgetCapture) add(siblings []*Widget) {
	if !slices.IsSortedFunc(siblings, compareOrder) {
		siblings = slices.Clone(siblings)
		slices.SortStableFunc(siblings, compareOrder)
	}
	for _, w := range siblings {
		location, isPlaced := w.placeInWorld(c.pc)
		if !w.isVisible() || !isPlaced {
			continue
		}
		c.views = append(c.views, WidgetView{})
		view := &c.views[len(c.views)-1]
		w.describe(view)
		view.Location, view.Modal = location, w == c.menu
		c.add(w.panel.children)
	}
}

func compareOrder(a, b *Widget) int {
	return cmp.Or(cmp.Compare(a.Read(widgetOrder).Int(), b.Read(widgetOrder).Int()), cmp.Compare(a.rank, b.rank))
}

// placeInWorld reports false for a widget that is on an actor which the player does not see.
func (w *Widget) placeInWorld(pc *gameplay.PlayerController) (location geom.Vector, isPlaced bool) {
	anchor := w.Read(widgetAnchor).Text()
	// A menu stays on the screen. If it went with an actor, it would take the input while nobody could close it.
	if w.parent != nil || w.IsA(MenuWidgetClass) || anchor != worldAnchor && anchor != actorAnchor {
		return location, true
	}
	location = w.Read(widgetLocation).Vector()
	if anchor == worldAnchor {
		return location, true
	}
	target := engine.RefAs[*engine.Actor](&w.Object, widgetTarget)
	if target == nil || target.Hidden() || !sees(pc, target, 0) {
		return location, false
	}
	location = location.Add(target.Location())
	return location, location.IsFinite()
}

func (w *Widget) describe(v *WidgetView) {
	v.ID, v.Name, v.Anchor = w.Serial(), w.Name(), w.Read(widgetAnchor).Text()
	v.Text, v.Color, v.Scale = w.Read(widgetText).Text(), hexColor(w.Read(widgetColor)), w.Read(widgetScale).Float()
	v.Width, v.Height, v.Marked = w.Read(widgetWidth).Float(), w.Read(widgetHeight).Float(), w.Read(widgetMarked).Bool()
	v.Tooltip, v.StyleClass = w.Read(widgetTooltip).Text(), w.Read(widgetStyleClass).Text()
	v.DragTag, v.DropTag = w.Read(widgetDragTag).Text(), w.Read(widgetDropTag).Text()
	if w.parent != nil {
		v.Parent = w.parent.Serial()
	}
	// A reload may have left a widget with no kind.
	kind := cmp.Or(kindOf(w.Class()), TextWidgetClass)
	v.Kind = strings.TrimSuffix(kind.Name(), "Widget")
	switch kind {
	case BarWidgetClass:
		v.Value, v.Max = w.Read(barValue).Float(), w.Read(barMax).Float()
	case ListWidgetClass:
		w.describeList(v)
	case ButtonWidgetClass:
		v.Enabled = w.Read(buttonEnabled).Bool()
	case TextInputWidgetClass:
		v.Enabled, v.MaxLength, v.AutoFocus = w.Read(inputEnabled).Bool(), w.Read(inputLength).Int(), w.Read(inputAutoFocus).Bool()
	case ImageWidgetClass:
		v.Sprite, v.Clickable = w.Read(imageSprite).Text(), w.Read(imageClickable).Bool()
		v.Sheet, v.Frame = w.parsedSheet(), w.Read(imageFrame).Int()
	case PanelWidgetClass, MenuWidgetClass:
		v.Layout, v.Align, v.Columns = w.Read(panelLayout).Text(), w.Read(panelAlign).Text(), w.Read(panelColumns).Int()
		v.Gap, v.Clickable = w.Read(panelGap).Float(), w.Read(panelClickable).Bool()
		v.Closable = kind == MenuWidgetClass && w.Read(menuClosable).Bool()
	}
}

// parsedSheet returns the same pointer until the Sheet changes.
func (w *Widget) parsedSheet() *Sheet {
	if text := w.Read(imageSheet).Text(); text != w.sheetText {
		w.sheetText = text
		w.sheet, _ = ParseSheet(text) // its type has accepted it
		if w.sheet != nil {
			w.sheet.Animations = nil // a widget shows one frame, and these may be long
		}
	}
	return w.sheet
}

func (w *Widget) describeList(v *WidgetView) {
	items, colors := w.Read(listItems).Collection(), w.Read(listRowColors).Collection()
	v.Items = make([]string, items.Len())
	for i := range v.Items {
		v.Items[i] = items.At(i).Text()
	}
	if colors.Len() > 0 {
		v.RowColors = make([]string, len(v.Items))
	}
	for i := range colors.Len() {
		if row := colors.KeyAt(i).Int(); row >= 1 && row <= len(v.Items) {
			v.RowColors[row-1] = hexColor(colors.At(i))
		}
	}
	v.MarkedRow, v.Clickable = w.Read(listMarkedRow).Int(), w.Read(listClickable).Bool()
}
