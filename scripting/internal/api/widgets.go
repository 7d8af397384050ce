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
		declareHUDWidgets(t)
		declareAddWidgets(t)
	})
}

func declareWidget(t *bind.Topic) {
	widget := bind.Class[*display.Widget](t, display.WidgetClass, "What the five kinds of widget have in common. Extend one of those.")
	widget.Property("Anchor", "Where on the screen it sits.")
	widget.Property("Order", "The widgets of one anchor stack from the top down by this, and then as they were added.")
	widget.Property("Visible", "Whether it is shown. A hidden one takes no input.")
	widget.Property("Text", "Its caption, as plain text.")
	widget.Property("Color", colorDoc)
	widget.Property("Scale", "Its size, where 1 is normal.")
	widget.Property("HUD", "The HUD that it is on.", bind.Object[*engine.Actor](gameplay.HUDClass))
	widget.Property("Controller", "The player whose screen it is on.", bind.Object[*gameplay.PlayerController](gameplay.PlayerControllerClass))
	widget.Method("Remove", "Takes it off its HUD and ends it. Doing so twice is harmless.", bind.Do0((*display.Widget).Remove)).IgnoredWhenDestroyed()
	widget.Hook("OnAdded", "Runs when it is put on a HUD.")
	widget.Hook("Refresh", "Runs each time that someone looks at the screen, and before a click or a submit, to bring its values up to date. "+
		"By then the controller's `PlayerState` and the GameState have arrived.").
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

	button := bind.Class[*display.Widget](t, display.ButtonWidgetClass, "Takes clicks.")
	button.Property("Enabled", "Whether it can be clicked.")
	button.Method("Click", "Presses it, as its player would. It is an error if it is hidden or disabled.", bind.Try0((*display.Widget).Click))
	button.Hook("OnClick", "Runs on the player's machine when it is pressed.")

	input := bind.Class[*display.Widget](t, display.TextInputWidgetClass, "Takes one line of text, and shows its `Text` while it is empty.")
	input.Property("Enabled", "Whether it takes text.")
	input.Property("MaxLength", "The most characters that it takes.")
	input.Method("Submit", "Enters a line, as its player would. It is an error if the widget is hidden or disabled, or the text does not fit.",
		bind.Try1(bind.String.Named("text"), (*display.Widget).Submit))
	input.Hook("OnSubmit", "Runs on the player's machine when a line is entered.", bind.String.Named("text"))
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

func declareHUDWidgets(t *bind.Topic) {
	widget := bind.Object[*display.Widget](display.WidgetClass)
	spec := bind.NewType(widgetClassDoc, func(c bind.Call, value lua.LValue) (spec display.WidgetSpec, err error) {
		value, spec.Values = widgetWithValues(c, value)
		spec.Class, err = c.ToClass(value, display.WidgetClass)
		return spec, err
	}, nil)
	hud := bind.Class[*engine.Actor](t, gameplay.HUDClass, "")
	hud.Method("AddWidget", "Puts a widget on it, with values for the widget's properties and its `Name`.",
		bind.TryFn2(spec.Named("class"), bind.Values.Optional().Named("values"), widget, addWidget)).
		Example(`self:AddWidget(TextWidget, { Anchor = "Center", Text = "Fight!" }):After(2, "Remove")`)
	hud.Method("GetWidget", "Returns its widget of that name.", bind.Fn1(bind.String.Named("name"), widget.Optional(), display.FindWidget))
	hud.Method("GetWidgets", "Returns its widgets, as they were added.", bind.Fn0(bind.List(widget), display.Widgets))
}

func addWidget(hud *engine.Actor, spec display.WidgetSpec, values engine.Values) (*display.Widget, error) {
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
	return display.AddWidget(hud, spec)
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
