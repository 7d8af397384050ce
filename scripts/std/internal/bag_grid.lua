--- The slots of the player's bag, with any past its end that hold something.
---@class std.BagGrid: PanelWidget
local BagGrid = Class("BagGrid", PanelWidget, { Layout = "Grid", Columns = 5, Gap = 0.25, Align = "Center" })

function BagGrid:Refresh()
  local inventory = self.Controller.Inventory --[[@as std.Inventory]]
  local count = inventory.Size
  for slot in pairs(inventory.Slots) do
    count = math.max(count, slot)
  end
  self:SetListItems(inventory.Slots, count)
end

return BagGrid
