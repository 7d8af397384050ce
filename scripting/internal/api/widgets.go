package api

import (
	"errors"
	"maps"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

func init() {
	register(155, "Widgets", "A widget belongs to the HUD of one local player, and ends with it.", func(t *bind.Topic) {
		declareWidget(t)
		declareWidgetKinds(t)
		declarePanel(t)
		declareMenu(t)
		declareHUDWidgets(t)
		declareAddWidgets(t)
	})
}

func declareWidget(t *bind.Topic) {
	widget := bind.Class[*display.Widget](t, display.WidgetClass, "What the kinds of widget have in common. Extend one of those.")
	widget.Property("Anchor", "Where on the screen it sits. `World` is at its `Location`, and `Actor` is on its `Target`. In a panel it has no effect.")
	widget.Property("Order", "The widgets of one anchor, or of one panel, stack from the top down by this, and then as they were added.")
	widget.Property("Visible", "Whether it is shown. A hidden one takes no input.")
	widget.Property("Text", "Its caption, as plain text.")
	widget.Property("Color", colorDoc)
	widget.Property("Scale", "Its size, where 1 is normal.")
	widget.Property("Width", "In lines of text, up to 200; 0 fits what it holds. It shrinks in a window that is too small.")
	widget.Property("Height", "In lines of text, up to 200; 0 fits what it holds.")
	widget.Property("Marked", "Whether it is highlighted, as a chosen slot is.")
	widget.Property("Tooltip", "Plain text that shows while it is pointed at, touched or focused.")
	widget.Property("StyleClass", "The game's own CSS classes, for `assets/style.css`, with spaces between them.")
	widget.Property("Location", "With the anchor `World`, its place; with `Actor`, its offset from the `Target`.")
	widget.Property("Target", "With the anchor `Actor`, the actor that it follows. It is not shown while there is none.")
	widget.Property("DragTag", "A tag that says what it carries, such as `\"Item.Sword\"`. With one, it can be dragged.")
	widget.Property("DropTag", "With one, it takes the widgets whose `DragTag` is this tag or one below it.")
	widget.Field("Parent", "The panel that it is in.", bind.Fn0(bind.Object[*display.Widget](display.PanelWidgetClass).Optional(), (*display.Widget).Parent))
	widget.Field("Item", "What `SetListItems` gave the entry that it is, or is in.", bind.Fn0(bind.Any, func(w *display.Widget) any {
		item, _ := w.ListItem()
		return item
	}))
	widget.Field("Index", "The place of that entry in its list, counting from 1; 0 outside a list.", bind.Fn0(bind.Int, func(w *display.Widget) int {
		_, index := w.ListItem()
		return index
	}))
	widget.Property("HUD", "The HUD that it is on.", bind.Object[*engine.Actor](gameplay.HUDClass))
	widget.Property("Controller", "The player whose screen it is on.", bind.Object[*gameplay.PlayerController](gameplay.PlayerControllerClass))
	widget.Method("Remove", "Takes it off its HUD and ends it, with all that is in it. Doing so twice is harmless.", bind.Do0((*display.Widget).Remove)).IgnoredWhenDestroyed()
	widget.Method("DropOn", "Drags it onto another widget, as its player would, or with none lets it go outside them all. "+
		"It is an error if either is hidden, or their tags do not match.", bind.Try1(widgetType.Optional().Named("target"), (*display.Widget).DropOn))
	widget.Hook("OnDrop", "Runs on the player's machine when a widget that matches its `DropTag` is dropped on it.", widgetType.Named("source")).
		Example(`function Slot:OnDrop(source) self.Controller.Bag:Move(source.Index, self.Index) end`)
	widget.Hook("OnDropOutside", "Runs on the player's machine when it has been dragged, and is let go outside every widget.")
	widget.Hook("OnAdded", "Runs when it is put on a HUD. A panel has its `Children` by then.")
	widget.Hook("Refresh", "Runs each time that someone looks at the screen, and before a click or a submit, to bring its values up to date. "+
		"By then the controller's `PlayerState` and the GameState have arrived. A panel's runs before those of its widgets, which do not run while it is hidden.").
		Example(`function Score:Refresh() self.Text = "Score " .. self.Controller.PlayerState.Score end`)
	widget.Hook("OnRemoved", "Runs just before it ends.")
}

func declareWidgetKinds(t *bind.Topic) {
	bind.Class[*display.Widget](t, display.TextWidgetClass, "Shows its `Text`.")

	bar := bind.Class[*display.Widget](t, display.BarWidgetClass, "Shows a share, such as health.")
	bar.Property("Value", "How much there is.")
	bar.Property("Max", "The `Value` that fills it.")

	list := bind.Class[*display.Widget](t, display.ListWidgetClass, "Shows rows of text under its `Text`.")
	list.Property("Items", "Its rows. A tab separates columns.")
	list.Property("RowColors", "The colours of some rows, by their numbers.")
	list.Property("MarkedRow", "The row that is highlighted, counting from 1; 0 is none.")
	list.Property("Clickable", "Whether its rows can be clicked.")
	list.Method("ClickRow", "Presses a row, as its player would. It is an error if the list is hidden or not `Clickable`.",
		bind.Try1(bind.Int.Named("row"), (*display.Widget).ClickRow))
	list.Hook("OnRowClick", "Runs on the player's machine when a row is pressed.", bind.Int.Named("row"))

	button := bind.Class[*display.Widget](t, display.ButtonWidgetClass, "Takes clicks.")
	button.Property("Enabled", "Whether it can be clicked.")
	button.Method("Click", "Presses it, as its player would. It is an error if it is hidden or disabled.", bind.Try0((*display.Widget).Click))
	button.Hook("OnClick", "Runs on the player's machine when it is pressed.")

	input := bind.Class[*display.Widget](t, display.TextInputWidgetClass, "Takes one line of text, and shows its `Text` while it is empty.")
	input.Property("Enabled", "Whether it takes text.")
	input.Property("MaxLength", "The most characters that it takes.")
	input.Property("AutoFocus", "Whether it takes the keyboard, and starts empty, each time that it becomes visible and enabled.")
	input.Method("Submit", "Enters a line, as its player would. It is an error if the widget is hidden or disabled, or the text does not fit.",
		bind.Try1(bind.String.Named("text"), (*display.Widget).Submit))
	input.Hook("OnSubmit", "Runs on the player's machine when a line is entered.", bind.String.Named("text"))

	image := bind.Class[*display.Widget](t, display.ImageWidgetClass, "Shows a picture, with its `Text` in a corner. It is 3 lines wide and high by default.")
	image.Property("Sprite", "An image under `assets/`. With none it is an empty slot.")
	image.Property("Sheet", "The grid of the sprite's frames, from `SpriteSheet`. Aseprite's JSON beside the image needs none.")
	image.Property("Frame", "The frame of the sheet to show, counting from 1.")
	declareClicks(image)
}

func declareClicks(kind *bind.Base[*display.Widget]) {
	kind.Property("Clickable", "Whether it can be clicked.")
	kind.Method("Click", "Presses it, as its player would. It is an error if it is hidden or not `Clickable`.", bind.Try0((*display.Widget).Click))
	kind.Hook("OnClick", "Runs on the player's machine when it is pressed.")
}

// widgetWithValues splits a class that was called with values into the two.
func widgetWithValues(c bind.Call, value lua.LValue) (class lua.LValue, values engine.Values) {
	if held, ok := machine.ConfiguredKind.Open(value); ok {
		configured := held.(*machine.Configured)
		return c.ToLua(configured.Class), configured.Values
	}
	return value, nil
}

const widgetClassDoc = "Widget|ClassWithValues|string"

var widgetType = bind.Object[*display.Widget](display.WidgetClass)

var widgetSpec = bind.NewType(widgetClassDoc, func(c bind.Call, value lua.LValue) (spec display.WidgetSpec, err error) {
	value, spec.Values = widgetWithValues(c, value)
	spec.Class, err = c.ToClass(value, display.WidgetClass)
	return spec, err
}, nil)

var widgetValues = bind.Values.Optional().Named("values")

func declareHUDWidgets(t *bind.Topic) {
	hud := bind.Class[*engine.Actor](t, gameplay.HUDClass, "")
	hud.Method("AddWidget", "Puts a widget on it, with values for the widget's properties and its `Name`.",
		bind.TryFn3(bind.Context, widgetSpec.Named("class"), widgetValues, widgetType, addWidgetWith(display.AddWidget))).
		Example(`self:AddWidget(TextWidget, { Anchor = "Center", Text = "Fight!" }):After(2, "Remove")`)
	hud.Method("GetWidget", "Returns its widget of that name, or else one in its panels.",
		bind.Fn1(bind.String.Named("name"), widgetType.Optional(), display.FindWidget))
	hud.Method("GetWidgets", "Returns its widgets, as they were added, without those in its panels.", bind.Fn0(bind.List(widgetType), display.Widgets))
}

// addWidgetWith makes the code of an AddWidget(class, values), for a HUD or a panel.
func addWidgetWith[Holder any](add func(Holder, display.WidgetSpec) (*display.Widget, error),
) func(Holder, bind.Call, display.WidgetSpec, engine.Values) (*display.Widget, error) {
	return func(holder Holder, c bind.Call, spec display.WidgetSpec, values engine.Values) (*display.Widget, error) {
		const valuesArgument = 3
		if err := c.ReadTableSettings(c.L, spec.Class, c.L.Get(valuesArgument), values); err != nil {
			return nil, err
		}
		if err := c.ResolveValues(spec.Class, values); err != nil {
			return nil, err
		}
		merged := engine.Values{}
		maps.Copy(merged, spec.Values)
		maps.Copy(merged, values)
		if name, named := merged["Name"]; named {
			if spec.Name, named = name.(string); !named {
				return nil, errors.New("the Name of a widget is a string")
			}
			delete(merged, "Name")
		}
		spec.Values = merged
		return add(holder, spec)
	}
}

func declareAddWidgets(t *bind.Topic) {
	declared := bind.NewType(widgetClassDoc, func(c bind.Call, value lua.LValue) (widget display.DeclaredWidget, err error) {
		value, widget.Values = widgetWithValues(c, value)
		widget.Class, err = refTo("Widget").Read(c, value)
		return widget, err
	}, nil)
	widgets := bind.Convert(bind.Pairs(declared), func(_ bind.Call, pairs []bind.Pair[display.DeclaredWidget]) (named []display.DeclaredWidget, _ error) {
		for _, pair := range pairs {
			pair.Value.Name = pair.Name
			named = append(named, pair.Value)
		}
		return named, nil
	})
	table := bind.Struct("AddWidgetsTable",
		bind.Field("To", refTo("HUD"), "A subclass of HUD, if not every HUD is to get them.", func(a *display.AddWidgets) *experience.Ref { return &a.To }),
		bind.Required("Widgets", widgets, "The widgets, by name.", func(a *display.AddWidgets) *[]display.DeclaredWidget { return &a.Widgets }))
	t.Namespace("Action", "").Function("AddWidgets", "Adds widgets to every HUD, existing and future.",
		bind.Fn1(table.Named("declaration"), actionKind.Type, func(_ bind.Call, action display.AddWidgets) experience.Action { return action })).
		Example(`local action = Action.AddWidgets{ Widgets = { Health = "arena.health_bar", Title = TextWidget{ Text = "Arena" } } }`)
}
