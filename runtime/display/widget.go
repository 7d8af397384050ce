package display

import (
	"fmt"
	"strings"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/runtime/tags"
)

// Widget is one element of a local player's HUD.
type Widget struct {
	engine.Object
	layer    *widgetLayer
	life     *engine.Handle
	removing bool

	// parent is the panel that it is in, or nil for a widget that is on the HUD itself.
	parent *Widget
	// rank orders the children of a panel that have the same Order.
	rank int
	// item and index are those of an entry of a panel's list. Any other widget has the index 0.
	item  any
	index int
	panel panelState
	// sheet is an image's Sheet, as parsed from sheetText.
	sheet     *Sheet
	sheetText string
	// openedAs is the layer's count of opened menus when this one opened, and 0 while it is closed.
	openedAs int
	// checkedToggle is the ToggleAction that was last looked for among the player's input actions.
	checkedToggle string
}

// Limits on what a widget holds, in characters and in items, and on its size in lines of text.
const (
	maxWidgetText = 4096
	maxListItems  = 1024
	maxWidgetSize = 200
	maxColumns    = 64
)

// The anchors that are places in the world, and not on the screen.
const (
	worldAnchor = "World"
	actorAnchor = "Actor"
)

var (
	flagType = &schema.Type{Kind: schema.KindBool}
	sizeType = &schema.Type{Kind: schema.KindFloat, Range: &schema.Range{Max: maxWidgetSize}}
	rowType  = &schema.Type{Kind: schema.KindInt, Range: &schema.Range{Max: schema.MaxInt}}
	// JSON has no infinity.
	finite = &schema.Range{Min: -schema.MaxInt, Max: schema.MaxInt}

	styleClassType = &schema.Type{Kind: schema.KindString, MaxLength: 256, Accept: checkStyleClass}
	dragTagType    = &schema.Type{Kind: schema.KindString, MaxLength: 256, Accept: func(tag string) error {
		if tag == "" {
			return nil
		}
		return tags.Check(tag)
	}}
)

func enumType(values ...string) *schema.Type {
	return &schema.Type{Kind: schema.KindEnum, Values: values}
}

func checkStyleClass(classes string) error {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_ "
	if strings.Trim(classes, allowed) != "" {
		return fmt.Errorf(`expected names of letters, digits, - and _, with spaces between them, as in "slot rare"; got %.60q`, classes)
	}
	return nil
}

// WidgetClass is the base of the kinds of widget. A game extends one of those.
var WidgetClass = engine.MustClass(engine.ClassSpec{
	Name: "Widget", Parent: engine.ObjectClass, New: func() engine.Instance { return new(Widget) },
	Properties: []schema.Property{
		{Name: "Anchor", Type: enumType(
			"TopLeft", "Top", "TopRight", "Left", "Center", "Right", "BottomLeft", "Bottom", "BottomRight", worldAnchor, actorAnchor)},
		{Name: "Order", Type: intType},
		{Name: "Visible", Type: onType},
		{Name: "Text", Type: textType(maxWidgetText)},
		{Name: "Color", Type: colorType},
		{Name: "Scale", Type: &schema.Type{Kind: schema.KindFloat, Default: schema.Float(1), Range: &schema.Range{Min: 0.25, Max: 8}}},
		{Name: "HUD", Type: refType, ReadOnly: "a widget stays on the HUD that it was added to"},
		{Name: "Controller", Type: refType, ReadOnly: "a widget stays with the player whose HUD it was added to"},
		{Name: "Width", Type: sizeType},
		{Name: "Height", Type: sizeType},
		{Name: "Marked", Type: flagType},
		{Name: "Tooltip", Type: textType(maxWidgetText)},
		{Name: "StyleClass", Type: styleClassType},
		{Name: "DragTag", Type: dragTagType},
		{Name: "DropTag", Type: dragTagType},
		{Name: "Location", Type: &schema.Type{Kind: schema.KindVector}},
		{Name: "Target", Type: &schema.Type{Kind: schema.KindRef, Target: engine.ActorClass}},
	},
})

// The kinds of widget.
var (
	TextWidgetClass = widgetKind("Text")
	BarWidgetClass  = widgetKind("Bar",
		schema.Property{Name: "Value", Type: &schema.Type{Kind: schema.KindFloat, Range: finite}},
		schema.Property{Name: "Max", Type: &schema.Type{Kind: schema.KindFloat, Range: finite, Default: schema.Float(1)}})
	ListWidgetClass = widgetKind("List",
		schema.Property{Name: "Items", Type: &schema.Type{Kind: schema.KindList, Of: textType(maxWidgetText), MaxLength: maxListItems}},
		schema.Property{Name: "RowColors", Type: &schema.Type{Kind: schema.KindMap, Key: intType, Of: colorType, MaxLength: maxListItems}},
		schema.Property{Name: "MarkedRow", Type: rowType},
		schema.Property{Name: "Clickable", Type: flagType})
	ButtonWidgetClass    = widgetKind("Button", schema.Property{Name: "Enabled", Type: onType})
	TextInputWidgetClass = widgetKind("TextInput",
		schema.Property{Name: "Enabled", Type: onType},
		schema.Property{Name: "MaxLength", Type: &schema.Type{Kind: schema.KindInt, Default: schema.Int(200), Range: &schema.Range{Min: 1, Max: maxWidgetText}}},
		schema.Property{Name: "AutoFocus", Type: flagType})
	ImageWidgetClass = widgetKind("Image",
		schema.Property{Name: "Sprite", Type: assetType(schema.SpriteAsset)},
		schema.Property{Name: "Sheet", Type: sheetType},
		schema.Property{Name: "Frame", Type: &schema.Type{Kind: schema.KindInt, Default: schema.Int(1), Range: &schema.Range{Min: 1, Max: 65535}}},
		schema.Property{Name: "Clickable", Type: flagType})
	PanelWidgetClass = engine.MustClass(engine.ClassSpec{
		Name: "PanelWidget", Parent: WidgetClass,
		Properties: []schema.Property{
			{Name: "Layout", Type: enumType("Column", "Row", "Grid")},
			{Name: "Columns", Type: &schema.Type{Kind: schema.KindInt, Default: schema.Int(4), Range: &schema.Range{Min: 1, Max: maxColumns}}},
			{Name: "Gap", Type: &schema.Type{Kind: schema.KindFloat, Default: schema.Float(0.4), Range: &schema.Range{Max: 10}}},
			{Name: "Align", Type: enumType("Fill", "Start", "Center", "End")},
			{Name: "Clickable", Type: flagType},
		},
		Settings: []engine.Setting{childrenSetting, engine.ClassSetting("EntryClass", WidgetClass, nil, true)},
		Always:   map[string]engine.Method{"OnReload": engine.Notify(reloadedPanel.followReload)},
	})
	// MenuWidgetClass is a panel that takes its player's input while it is visible.
	MenuWidgetClass = engine.MustClass(engine.ClassSpec{
		Name: "MenuWidget", Parent: PanelWidgetClass, Values: engine.Values{"Anchor": "Center", "Visible": false},
		Properties: []schema.Property{{Name: "Closable", Type: onType}, {Name: "ToggleAction", Type: textType(64)}},
	})

	widgetKinds = []*engine.Class{
		TextWidgetClass, BarWidgetClass, ListWidgetClass, ButtonWidgetClass, TextInputWidgetClass, ImageWidgetClass, MenuWidgetClass, PanelWidgetClass,
	}
)

var (
	widgetAnchor, widgetOrder      = slot(WidgetClass, "Anchor"), slot(WidgetClass, "Order")
	widgetVisible, widgetText      = slot(WidgetClass, "Visible"), slot(WidgetClass, "Text")
	widgetColor, widgetScale       = slot(WidgetClass, "Color"), slot(WidgetClass, "Scale")
	widgetHUD, widgetController    = slot(WidgetClass, "HUD"), slot(WidgetClass, "Controller")
	widgetWidth, widgetHeight      = slot(WidgetClass, "Width"), slot(WidgetClass, "Height")
	widgetMarked, widgetTooltip    = slot(WidgetClass, "Marked"), slot(WidgetClass, "Tooltip")
	widgetDragTag, widgetDropTag   = slot(WidgetClass, "DragTag"), slot(WidgetClass, "DropTag")
	widgetLocation, widgetTarget   = slot(WidgetClass, "Location"), slot(WidgetClass, "Target")
	widgetStyleClass               = slot(WidgetClass, "StyleClass")
	barValue, barMax               = slot(BarWidgetClass, "Value"), slot(BarWidgetClass, "Max")
	listItems, listRowColors       = slot(ListWidgetClass, "Items"), slot(ListWidgetClass, "RowColors")
	listMarkedRow, listClickable   = slot(ListWidgetClass, "MarkedRow"), slot(ListWidgetClass, "Clickable")
	buttonEnabled, inputEnabled    = slot(ButtonWidgetClass, "Enabled"), slot(TextInputWidgetClass, "Enabled")
	inputLength, inputAutoFocus    = slot(TextInputWidgetClass, "MaxLength"), slot(TextInputWidgetClass, "AutoFocus")
	imageSprite, imageClickable    = slot(ImageWidgetClass, "Sprite"), slot(ImageWidgetClass, "Clickable")
	imageSheet, imageFrame         = slot(ImageWidgetClass, "Sheet"), slot(ImageWidgetClass, "Frame")
	panelLayout, panelColumns      = slot(PanelWidgetClass, "Layout"), slot(PanelWidgetClass, "Columns")
	panelGap, panelAlign           = slot(PanelWidgetClass, "Gap"), slot(PanelWidgetClass, "Align")
	panelClickable                 = slot(PanelWidgetClass, "Clickable")
	menuClosable, menuToggleAction = slot(MenuWidgetClass, "Closable"), slot(MenuWidgetClass, "ToggleAction")
)

func widgetKind(kind string, properties ...schema.Property) *engine.Class {
	return engine.MustClass(engine.ClassSpec{Name: kind + "Widget", Parent: WidgetClass, Properties: properties})
}

// kindOf returns the first of widgetKinds that class extends, or nil.
func kindOf(class *engine.Class) *engine.Class {
	for _, kind := range widgetKinds {
		if class.IsA(kind) {
			return kind
		}
	}
	return nil
}

func (w *Widget) isVisible() bool { return w.IsValid() && w.Read(widgetVisible).Bool() }
