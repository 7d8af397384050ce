---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class AddWidgetsTable
---A subclass of HUD, if not every HUD is to get them.
---@field To? HUD|string
---The widgets, by name.
---@field Widgets table<string, Widget|ClassWithValues|string>

---What the kinds of widget have in common. Extend one of those.
---@class Widget: Object
---@operator call(table): ClassWithValues
---Where on the screen it sits. `World` is at its `Location`, and `Actor` is on its `Target`. In a panel it has no effect.
---@field Anchor "TopLeft"|"Top"|"TopRight"|"Left"|"Center"|"Right"|"BottomLeft"|"Bottom"|"BottomRight"|"World"|"Actor"
---The widgets of one anchor, or of one panel, stack from the top down by this, and then as they were added.
---@field Order integer
---Whether it is shown. A hidden one takes no input.
---@field Visible boolean
---Its caption, as plain text.
---@field Text string
---As in `"#ff8800"`, or black, gray, white, brown, red, orange, yellow, green, cyan, blue, purple or pink. Empty leaves it to the viewport.
---@field Color string
---Its size, where 1 is normal.
---@field Scale number
---In lines of text, up to 200; 0 fits what it holds. It shrinks in a window that is too small.
---@field Width number
---In lines of text, up to 200; 0 fits what it holds.
---@field Height number
---Whether it is highlighted, as a chosen slot is.
---@field Marked boolean
---Plain text that shows while it is pointed at, touched or focused.
---@field Tooltip string
---The game's own CSS classes, for `assets/style.css`, with spaces between them.
---@field StyleClass string
---With the anchor `World`, its place; with `Actor`, its offset from the `Target`.
---@field Location Vector
---With the anchor `Actor`, the actor that it follows. It is not shown while there is none.
---@field Target Actor?
---A tag that says what it carries, such as `"Item.Sword"`. With one, it can be dragged.
---@field DragTag string
---With one, it takes the widgets whose `DragTag` is this tag or one below it.
---@field DropTag string
---The panel that it is in. Read-only.
---@field Parent PanelWidget?
---What `SetListItems` gave the entry that it is, or is in. Read-only.
---@field Item any
---The place of that entry in its list, counting from 1; 0 outside a list. Read-only.
---@field Index integer
---The HUD that it is on. Read-only.
---@field HUD HUD
---The player whose screen it is on. Read-only.
---@field Controller PlayerController
---Hook. Runs on the player's machine when a widget that matches its `DropTag` is dropped on it.
---@field OnDrop fun(self: Widget, source: Widget)
---Hook. Runs on the player's machine when it has been dragged, and is let go outside every widget.
---@field OnDropOutside fun(self: Widget)
---Hook. Runs when it is put on a HUD. A panel has its `Children` by then.
---@field OnAdded fun(self: Widget)
---Hook. Runs each time that someone looks at the screen, and before a click or a submit, to bring its values up to date. By then the controller's `PlayerState` and the GameState have arrived. A panel's runs before those of its widgets, which do not run while it is hidden.
---@field Refresh fun(self: Widget)
---Hook. Runs just before it ends.
---@field OnRemoved fun(self: Widget)
Widget = {}

---Takes it off its HUD and ends it, with all that is in it. Doing so twice is harmless.
function Widget:Remove() end

---Drags it onto another widget, as its player would, or with none lets it go outside them all. It is an error if either is hidden, or their tags do not match.
---@param target? Widget
function Widget:DropOn(target) end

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
---The colours of some rows, by their numbers.
---@field RowColors table<integer, string>
---The row that is highlighted, counting from 1; 0 is none.
---@field MarkedRow integer
---Whether its rows can be clicked.
---@field Clickable boolean
---Hook. Runs on the player's machine when a row is pressed.
---@field OnRowClick fun(self: ListWidget, row: integer)
ListWidget = {}

---Presses a row, as its player would. It is an error if the list is hidden or not `Clickable`.
---@param row integer
function ListWidget:ClickRow(row) end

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
---Whether it takes the keyboard, and starts empty, each time that it becomes visible and enabled.
---@field AutoFocus boolean
---Hook. Runs on the player's machine when a line is entered.
---@field OnSubmit fun(self: TextInputWidget, text: string)
TextInputWidget = {}

---Enters a line, as its player would. It is an error if the widget is hidden or disabled, or the text does not fit.
---@param text string
function TextInputWidget:Submit(text) end

---Shows a picture, with its `Text` in a corner. It is 3 lines wide and high by default.
---@class ImageWidget: Widget
---@operator call(table): ClassWithValues
---An image under `assets/`. With none it is an empty slot.
---@field Sprite string
---The grid of the sprite's frames, from `SpriteSheet`. Aseprite's JSON beside the image needs none.
---@field Sheet string
---The frame of the sheet to show, counting from 1.
---@field Frame integer
---Whether it can be clicked.
---@field Clickable boolean
---Hook. Runs on the player's machine when it is pressed.
---@field OnClick fun(self: ImageWidget)
ImageWidget = {}

---Presses it, as its player would. It is an error if it is hidden or not `Clickable`.
function ImageWidget:Click() end

---Lays out other widgets under its `Text`, and scrolls when they do not fit.
---@class PanelWidget: Widget
---@operator call(table): ClassWithValues
---One under another, side by side, or in rows of `Columns`.
---@field Layout "Column"|"Row"|"Grid"
---How many widgets a `Grid` has in a row.
---@field Columns integer
---The space between its widgets, in lines of text.
---@field Gap number
---Where a widget sits across a column or a row, or in its cell of a grid.
---@field Align "Fill"|"Start"|"Center"|"End"
---Setting. Its widgets by name, in the order in which they are written.
---@field Children table<string, Widget|ClassWithValues|string>
---Setting. The widget that `SetListItems` makes for each item.
---@field EntryClass Widget|string|false
---Whether it can be clicked.
---@field Clickable boolean
---Hook. Runs on the player's machine when it is pressed.
---@field OnClick fun(self: PanelWidget)
PanelWidget = {}

---Gives it one widget of its `EntryClass` for each item, and keeps those that it has. With a `count` it has that many, and the `Item` of some may be nil.
---```lua
---function Bag:Refresh() self:SetListItems(self.Controller.Bag.Slots, 12) end
---```
---@param items any[]
---@param count? integer
function PanelWidget:SetListItems(items, count) end

---Returns the widget for an item of its list, counting from 1.
---@param index integer
---@return Widget?
function PanelWidget:GetEntry(index) end

---Puts a widget in it, with values for the widget's properties and its `Name`.
---@param class Widget|ClassWithValues|string
---@param values? table<string, any>
---@return Widget
function PanelWidget:AddWidget(class, values) end

---Returns its widget of that name, or else one in a panel within it.
---@param name string
---@return Widget?
function PanelWidget:GetWidget(name) end

---Returns its own widgets, as they were added.
---@return Widget[]
function PanelWidget:GetWidgets() end

---Presses it, as its player would. It is an error if it is hidden or not `Clickable`.
function PanelWidget:Click() end

---A panel that takes its player's input while it is visible: held keys are released, only input of the `UI` mode is heard, and the widgets outside it cannot be used. It starts hidden, in the centre.
---@class MenuWidget: PanelWidget
---@operator call(table): ClassWithValues
---Whether its player can close it, with Escape, a gamepad's B, its close button or its `ToggleAction`.
---@field Closable boolean
---The name of an `Input.Button` that opens and closes it.
---@field ToggleAction string
---Hook. Runs after `Open`, or its `ToggleAction`, has shown it.
---@field OnOpened fun(self: MenuWidget)
---Hook. Runs after `Close`, or its player, has hidden it.
---@field OnClosed fun(self: MenuWidget)
MenuWidget = {}

---Shows it, over any other menu.
function MenuWidget:Open() end

---Hides it.
function MenuWidget:Close() end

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

---Returns its widget of that name, or else one in its panels.
---@param name string
---@return Widget?
function HUDMembers:GetWidget(name) end

---Returns its widgets, as they were added, without those in its panels.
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
