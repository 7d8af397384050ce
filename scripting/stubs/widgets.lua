---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class AddWidgetsTable
---A subclass of HUD, if not every HUD is to get them.
---@field To? HUD|string
---The widgets, by name.
---@field Widgets table<string, Widget|ClassWithValues|string>

---What the five kinds of widget have in common. Extend one of those.
---@class Widget: Object
---@operator call(table): ClassWithValues
---Where on the screen it sits.
---@field Anchor "TopLeft"|"Top"|"TopRight"|"Left"|"Center"|"Right"|"BottomLeft"|"Bottom"|"BottomRight"
---The widgets of one anchor stack from the top down by this, and then as they were added.
---@field Order integer
---Whether it is shown. A hidden one takes no input.
---@field Visible boolean
---Its caption, as plain text.
---@field Text string
---As in `"#ff8800"`, or black, gray, white, brown, red, orange, yellow, green, cyan, blue, purple or pink. Empty leaves it to the viewport.
---@field Color string
---Its size, where 1 is normal.
---@field Scale number
---The HUD that it is on. Read-only.
---@field HUD HUD
---The player whose screen it is on. Read-only.
---@field Controller PlayerController
---Hook. Runs when it is put on a HUD.
---@field OnAdded fun(self: Widget)
---Hook. Runs each time that someone looks at the screen, and before a click or a submit, to bring its values up to date. By then the controller's `PlayerState` and the GameState have arrived.
---@field Refresh fun(self: Widget)
---Hook. Runs just before it ends.
---@field OnRemoved fun(self: Widget)
Widget = {}

---Takes it off its HUD and ends it. Doing so twice is harmless.
function Widget:Remove() end

---Shows its `Text`.
---@class TextWidget: Widget
---@operator call(table): ClassWithValues
TextWidget = {}

---Shows a share, such as health.
---@class BarWidget: Widget
---@operator call(table): ClassWithValues
---How much there is.
---@field Value number
---The `Value` that fills it.
---@field Max number
BarWidget = {}

---Shows rows of text under its `Text`.
---@class ListWidget: Widget
---@operator call(table): ClassWithValues
---Its rows. A tab separates columns.
---@field Items string[]
ListWidget = {}

---Takes clicks.
---@class ButtonWidget: Widget
---@operator call(table): ClassWithValues
---Whether it can be clicked.
---@field Enabled boolean
---Hook. Runs on the player's machine when it is pressed.
---@field OnClick fun(self: ButtonWidget)
ButtonWidget = {}

---Presses it, as its player would. It is an error if it is hidden or disabled.
function ButtonWidget:Click() end

---Takes one line of text, and shows its `Text` while it is empty.
---@class TextInputWidget: Widget
---@operator call(table): ClassWithValues
---Whether it takes text.
---@field Enabled boolean
---The most characters that it takes.
---@field MaxLength integer
---Hook. Runs on the player's machine when a line is entered.
---@field OnSubmit fun(self: TextInputWidget, text: string)
TextInputWidget = {}

---Enters a line, as its player would. It is an error if the widget is hidden or disabled, or the text does not fit.
---@param text string
function TextInputWidget:Submit(text) end

---@class HUD
local HUDMembers = {}

---Puts a widget on it, with values for the widget's properties and its `Name`.
---```lua
---self:AddWidget(TextWidget, { Anchor = "Center", Text = "Fight!" }):After(2, "Remove")
---```
---@param class Widget|ClassWithValues|string
---@param values? table<string, any>
---@return Widget
function HUDMembers:AddWidget(class, values) end

---Returns its widget of that name.
---@param name string
---@return Widget?
function HUDMembers:GetWidget(name) end

---Returns its widgets, as they were added.
---@return Widget[]
function HUDMembers:GetWidgets() end

---@class Action
local ActionMembers = {}

---Adds widgets to every HUD, existing and future.
---```lua
---local action = Action.AddWidgets{ Widgets = { Health = "arena.health_bar", Title = TextWidget{ Text = "Arena" } } }
---```
---@param declaration AddWidgetsTable
---@return GameAction
function ActionMembers.AddWidgets(declaration) end
