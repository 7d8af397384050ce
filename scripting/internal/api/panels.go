package api

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// More than a panel may list, so that the panel is the one to refuse, and few enough to copy.
const mostItemsRead = 1 << 16

var childSpec = bind.Convert(widgetSpec, func(_ bind.Call, spec display.WidgetSpec) (display.WidgetSpec, error) {
	return spec, spec.ValidateAsChild()
})

var childrenType = bind.Convert(bind.Pairs(childSpec), func(_ bind.Call, pairs []bind.Pair[display.WidgetSpec]) (display.WidgetChildren, error) {
	var children []display.WidgetSpec
	for _, pair := range pairs {
		pair.Value.Name = pair.Name
		children = append(children, pair.Value)
	}
	return display.NewWidgetChildren(children), nil
})

func declarePanel(t *bind.Topic) {
	panel := bind.Class[*display.Widget](t, display.PanelWidgetClass, "Lays out other widgets under its `Text`, and scrolls when they do not fit.")
	panel.Property("Layout", "One under another, side by side, or in rows of `Columns`.")
	panel.Property("Columns", "How many widgets a `Grid` has in a row.")
	panel.Property("Gap", "The space between its widgets, in lines of text.")
	panel.Property("Align", "Where a widget sits across a column or a row, or in its cell of a grid.")
	bind.TableSetting(panel, "Children", "Its widgets by name, in the order in which they are written.", childrenType).
		Example(`local Dialog = Class("Dialog", PanelWidget, { Children = { Title = TextWidget{ Text = "Shop" }, Buy = ButtonWidget } })`)
	panel.Setting("EntryClass", "The widget that `SetListItems` makes for each item.")
	panel.Method("SetListItems", "Gives it one widget of its `EntryClass` for each item, and keeps those that it has. "+
		"With a `count` it has that many, and the `Item` of some may be nil.",
		bind.Try3(bind.Context, bind.Lua.As("any[]").Named("items"), bind.Int.Or(-1).Named("count"), setListItems)).
		Example(`function Bag:Refresh() self:SetListItems(self.Controller.Bag.Slots, 12) end`)
	panel.Method("GetEntry", "Returns the widget for an item of its list, counting from 1.",
		bind.Fn1(bind.Int.Named("index"), widgetType.Optional(), (*display.Widget).Entry))
	panel.Method("AddWidget", "Puts a widget in it, with values for the widget's properties and its `Name`.",
		bind.TryFn3(bind.Context, widgetSpec.Named("class"), widgetValues, widgetType, addWidgetWith((*display.Widget).AddWidget)))
	panel.Method("GetWidget", "Returns its widget of that name, or else one in a panel within it.",
		bind.Fn1(bind.String.Named("name"), widgetType.Optional(), (*display.Widget).FindWidget))
	panel.Method("GetWidgets", "Returns its own widgets, as they were added.", bind.Fn0(bind.List(widgetType), (*display.Widget).Children))
	declareClicks(panel)
}

func setListItems(panel *display.Widget, c bind.Call, value lua.LValue, count int) error {
	table, ok := c.AsTable(value)
	if !ok {
		return bind.Expected("a list, in { }", value)
	}
	if count < 0 {
		count = lua51.Len(table)
		if key, _ := lua51.Next(table, lua.LNil); count == 0 && key != lua.LNil {
			return errors.New("expected a list, got a table with named keys or with gaps; for gaps, give the count too")
		}
	}
	if count > mostItemsRead {
		return fmt.Errorf("%d items are far more than a panel may list", count)
	}
	lua51.Charge(c.L, count)
	items := make([]any, count)
	for i := range items {
		items[i] = table.RawGet(lua.LNumber(i + 1))
	}
	return panel.SetListItems(items)
}

func declareMenu(t *bind.Topic) {
	menu := bind.Class[*display.Widget](t, display.MenuWidgetClass, "A panel that takes its player's input while it is visible: "+
		"held keys are released, only input of the `UI` mode is heard, and the widgets outside it cannot be used. It starts hidden, in the centre.")
	menu.Property("Closable", "Whether its player can close it, with Escape, a gamepad's B, its close button or its `ToggleAction`.")
	menu.Property("ToggleAction", "The name of an `Input.Button` that opens and closes it.")
	menu.Method("Open", "Shows it, over any other menu.", bind.Do0((*display.Widget).Open))
	menu.Method("Close", "Hides it.", bind.Do0((*display.Widget).Close))
	menu.Hook("OnOpened", "Runs after `Open`, or its `ToggleAction`, has shown it.")
	menu.Hook("OnClosed", "Runs after `Close`, or its player, has hidden it.")
}
