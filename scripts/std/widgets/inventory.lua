local BagGrid = require("std.internal.bag_grid")
local Item = require("std.item")
local ItemSlot = require("std.internal.item_slot")
local items = require("std.items")
local stacks = require("std.internal.stacks")

--- Returns the menu that a widget is in.
---@param widget Widget
---@return std.InventoryWidget
local function menuOf(widget)
  while not widget:IsA(MenuWidget) do
    widget = assert(widget.Parent)
  end
  return widget --[[@as std.InventoryWidget]]
end

---@class std.InventorySlot: std.ItemSlot
local Slot = Class("InventorySlot", ItemSlot, { DropTag = "Inventory.Stack" })

function Slot:Refresh()
  Slot.Super.Refresh(self)
  self.DragTag = self.Item and "Inventory.Stack" or ""
  self.Marked = self.Item ~= nil and self.Item.Id == menuOf(self).chosenId
end

function Slot:OnClick() menuOf(self).chosenId = self.Item and self.Item.Id end

---@param source Widget
function Slot:OnDrop(source) self.Controller.Inventory:Move(source.Index, self.Index) end

function Slot:OnDropOutside() self.Controller.Inventory:Drop(self.Index) end

--- A button for the chosen stack. `getChoice` returns its text, and what it does if it can be used now.
---@class std.StackButton: ButtonWidget
---@field getChoice fun(self: std.StackButton, stack: std.Stack?, slot: integer?): string, fun()?
local StackButton = Class("StackButton", ButtonWidget, { Scale = 0.9 })

function StackButton:Refresh()
  local text, action = self:getChoice(menuOf(self):getChosen())
  self.Text, self.Enabled = text, action ~= nil
end

function StackButton:OnClick()
  local _, action = self:getChoice(menuOf(self):getChosen())
  if action then action() end
end

---@class std.UseButton: std.StackButton
local UseButton = Class("UseButton", StackButton)

function UseButton:getChoice(stack, slot)
  if not stack then return Text("std.inventory.use") end
  local controller, class = self.Controller, items.GetClass(stack.Name)
  if class and class.Use ~= Item.Use then
    return Text("std.inventory.use"), function() controller.Inventory:Use(slot) end
  end
  if not controller:Has("Equipment") then return Text("std.inventory.use") end
  local equipment = controller.Equipment --[[@as std.Equipment]]
  if items.GetWornPlace(stack.Name) then
    local text = stack.IsWorn and Text("std.inventory.take_off") or Text("std.inventory.wear")
    return text, function() equipment:Wear(slot, not stack.IsWorn) end
  end
  if not class then return Text("std.inventory.use") end
  if slot == equipment.Selected then return Text("std.inventory.hold") end
  if slot <= equipment.QuickSlots then
    return Text("std.inventory.hold"), function() equipment:Select(slot) end
  end
  return Text("std.inventory.hold"), function() controller.Inventory:Move(slot, equipment.Selected) end
end

---@class std.SplitButton: std.StackButton
local SplitButton = Class("SplitButton", StackButton)

function SplitButton:getChoice(stack, slot)
  local inventory = self.Controller.Inventory --[[@as std.Inventory]]
  for free = 1, stack and stack.Count > 1 and inventory.Size or 0 do
    if not inventory.Slots[free] then
      return Text("std.inventory.split"), function() inventory:Move(slot, free, math.floor(stack.Count / 2)) end
    end
  end
  return Text("std.inventory.split")
end

---@class std.DropButton: std.StackButton
local DropButton = Class("DropButton", StackButton)

function DropButton:getChoice(stack, slot)
  if not stack or items.Get(stack.Name).Bound then return Text("std.inventory.drop") end
  return Text("std.inventory.drop"), function() self.Controller.Inventory:Drop(slot) end
end

--- The bag: a grid whose stacks are dragged about, and buttons for the one that is chosen.
---@class std.InventoryWidget: MenuWidget
---@field chosenId integer?
local InventoryWidget = Class("InventoryWidget", MenuWidget, {
  ToggleAction = "Inventory",
  Children = {
    InventorySlots = BagGrid { EntryClass = Slot },
    InventoryButtons = PanelWidget {
      Layout = "Row",
      Children = { InventoryUse = UseButton, InventorySplit = SplitButton, InventoryDrop = DropButton },
    },
    InventoryTitle = TextWidget { Width = 13.5 },
    InventoryDetails = TextWidget { Width = 15, Height = 3, Scale = 0.9, Color = "#a9b2c3" },
  },
})

---@return std.Stack?, integer?
function InventoryWidget:getChosen()
  local slots = self.Controller.Inventory.Slots
  local slot = self.chosenId and stacks.findId(slots, self.chosenId)
  if slot then return slots[slot], slot end
end

function InventoryWidget:Refresh()
  if not self.Visible then return end
  if not self.Controller:Has("Inventory") then return self:Close() end
  local title, details, stack = self:GetWidget("InventoryTitle"), self:GetWidget("InventoryDetails"), self:getChosen()
  self.Text = Text("std.inventory")
  title.Text = stack and ItemSlot.getTitle(stack) or Text("std.inventory.hint")
  title.Color = stack and items.Get(stack.Name).Color or ""
  details.Text = stack and ItemSlot.getDetails(stack) or self:getHint()
end

---@private
---@return string
function InventoryWidget:getHint()
  local count = self.Controller:Has("Equipment") and self.Controller.Equipment.QuickSlots or 0
  return count > 1 and Text("std.inventory.quick_bar", { Count = count }) or ""
end

return InventoryWidget
