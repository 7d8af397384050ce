package display

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Widget is one element of a local player's HUD.
type Widget struct {
	engine.Object
	layer    *widgetLayer
	life     *engine.Handle
	removing bool
}

// Limits on what a widget holds, in characters and in items.
const (
	maxWidgetText = 4096
	maxListItems  = 1024
)

// WidgetClass is the base of the five kinds of widget. A game extends one of those.
var WidgetClass = engine.MustClass(engine.ClassSpec{
	Name: "Widget", Parent: engine.ObjectClass, New: func() engine.Instance { return new(Widget) },
	Properties: []schema.Property{
		{Name: "Anchor", Type: &schema.Type{Kind: schema.KindEnum, Values: []string{
			"TopLeft", "Top", "TopRight", "Left", "Center", "Right", "BottomLeft", "Bottom", "BottomRight"}}},
		{Name: "Order", Type: intType},
		{Name: "Visible", Type: onType},
		{Name: "Text", Type: textType(maxWidgetText)},
		{Name: "Color", Type: colorType},
		{Name: "Scale", Type: &schema.Type{Kind: schema.KindFloat, Default: schema.Float(1), Range: &schema.Range{Min: 0.25, Max: 8}}},
		{Name: "HUD", Type: refType, ReadOnly: "a widget stays on the HUD that it was added to"},
		{Name: "Controller", Type: refType, ReadOnly: "a widget stays with the player whose HUD it was added to"},
	},
})

// The kinds of widget.
var (
	TextWidgetClass = widgetKind("Text")
	BarWidgetClass  = widgetKind("Bar",
		schema.Property{Name: "Value", Type: &schema.Type{Kind: schema.KindFloat, Range: finite}},
		schema.Property{Name: "Max", Type: &schema.Type{Kind: schema.KindFloat, Range: finite, Default: schema.Float(1)}})
	ListWidgetClass = widgetKind("List",
		schema.Property{Name: "Items", Type: &schema.Type{Kind: schema.KindList, Of: textType(maxWidgetText), MaxLength: maxListItems}})
	ButtonWidgetClass    = widgetKind("Button", schema.Property{Name: "Enabled", Type: onType})
	TextInputWidgetClass = widgetKind("TextInput", schema.Property{Name: "Enabled", Type: onType},
		schema.Property{Name: "MaxLength", Type: &schema.Type{Kind: schema.KindInt, Default: schema.Int(200), Range: &schema.Range{Min: 1, Max: maxWidgetText}}})

	widgetKinds = []*engine.Class{TextWidgetClass, BarWidgetClass, ListWidgetClass, ButtonWidgetClass, TextInputWidgetClass}
)

// JSON has no infinity.
var finite = &schema.Range{Min: -schema.MaxInt, Max: schema.MaxInt}

var (
	widgetAnchor, widgetOrder   = slot(WidgetClass, "Anchor"), slot(WidgetClass, "Order")
	widgetVisible, widgetText   = slot(WidgetClass, "Visible"), slot(WidgetClass, "Text")
	widgetColor, widgetScale    = slot(WidgetClass, "Color"), slot(WidgetClass, "Scale")
	widgetHUD, widgetController = slot(WidgetClass, "HUD"), slot(WidgetClass, "Controller")
	barValue, barMax            = slot(BarWidgetClass, "Value"), slot(BarWidgetClass, "Max")
	listItems, buttonEnabled    = slot(ListWidgetClass, "Items"), slot(ButtonWidgetClass, "Enabled")
	inputEnabled, inputLength   = slot(TextInputWidgetClass, "Enabled"), slot(TextInputWidgetClass, "MaxLength")
)

func widgetKind(kind string, properties ...schema.Property) *engine.Class {
	return engine.MustClass(engine.ClassSpec{Name: kind + "Widget", Parent: WidgetClass, Properties: properties})
}

// kindOf returns the one of widgetKinds that class extends, or nil.
func kindOf(class *engine.Class) *engine.Class {
	for _, kind := range widgetKinds {
		if class.IsA(kind) {
			return kind
		}
	}
	return nil
}

// WidgetView is a widget as a viewport draws it.
type WidgetView struct {
	// ID is for Click and Submit.
	ID   uint64
	Name string
	// Kind is Text, Bar, List, Button or TextInput.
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
	// Enabled is true for a button or a text input that takes input.
	Enabled   bool
	MaxLength int `json:",omitempty"`
}

func (w *Widget) view() WidgetView {
	kind := kindOf(w.Class())
	v := WidgetView{
		ID: w.Serial(), Name: w.Name(), Anchor: w.Read(widgetAnchor).Text(), Kind: "Text",
		Text: w.Read(widgetText).Text(), Color: hexColor(w.Read(widgetColor)), Scale: w.Read(widgetScale).Float(),
	}
	switch kind {
	case BarWidgetClass:
		v.Kind, v.Value, v.Max = "Bar", w.Read(barValue).Float(), w.Read(barMax).Float()
	case ListWidgetClass:
		items := w.Read(listItems).Collection()
		v.Kind, v.Items = "List", make([]string, items.Len())
		for i := range v.Items {
			v.Items[i] = items.At(i).Text()
		}
	case ButtonWidgetClass:
		v.Kind, v.Enabled = "Button", w.Read(buttonEnabled).Bool()
	case TextInputWidgetClass:
		v.Kind, v.Enabled, v.MaxLength = "TextInput", w.Read(inputEnabled).Bool(), w.Read(inputLength).Int()
	}
	return v
}

// refresh reports whether the widget is to be shown.
func (w *Widget) refresh() bool {
	if w.IsValid() && w.layer.hasPlayer() {
		w.Call("Refresh")
	}
	return w.IsValid() && w.Read(widgetVisible).Bool()
}

// Click presses a button, as its player would.
func (w *Widget) Click() error {
	if err := w.checkUsable(ButtonWidgetClass, buttonEnabled); err != nil {
		return err
	}
	w.Call("OnClick")
	return nil
}

// Submit enters one line into a text input, as its player would.
func (w *Widget) Submit(text string) error {
	if err := w.checkUsable(TextInputWidgetClass, inputEnabled); err != nil {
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

func (w *Widget) checkUsable(kind *engine.Class, enabled *schema.Property) error {
	switch {
	case !w.IsA(kind):
		return fmt.Errorf("%s is not a %s", w.Name(), kind.Name())
	case !w.refresh():
		return fmt.Errorf("%s is not visible", w.Name())
	case !w.Read(enabled).Bool():
		return fmt.Errorf("%s is not enabled", w.Name())
	}
	return nil
}
