local ItemSlot = require("std.internal.item_slot")

---@class std.QuickSlot: std.ItemSlot
local Slot = Class("QuickSlot", ItemSlot)

function Slot:Refresh()
  Slot.Super.Refresh(self)
  self.Tooltip = self.Item and ItemSlot.getTitle(self.Item) or "" -- a longer one would cover the HUD after a tap
  self.Marked = self.Index == self.Controller.Equipment.Selected
end

function Slot:OnClick() self.Controller.Equipment:Select(self.Index) end

--- The first slots of the bag, of which the pawn holds the marked one.
---@class std.QuickBarWidget: PanelWidget
local QuickBar = Class("QuickBarWidget", PanelWidget, {
  Anchor = "Bottom",
  Order = 1,
  Layout = "Row",
  Gap = 0.25,
  EntryClass = Slot,
})

function QuickBar:Refresh()
  local controller = self.Controller
  self.Visible = controller:Has("Inventory") and controller:Has("Equipment") and controller.Equipment.QuickSlots > 0
  if self.Visible then self:SetListItems(controller.Inventory.Slots, controller.Equipment.QuickSlots) end
end

return QuickBar
