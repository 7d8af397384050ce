---@class dungeon.RichestWidget: ListWidget
local Richest = Class("RichestWidget", ListWidget, { Anchor = "TopRight", Text = Text("richest") })

function Richest:Refresh()
  local rows = {}
  for rank, entry in ipairs(World.GameState.Richest) do
    rows[rank] = rank .. "\t" .. entry.Name .. "\t" .. Text("gold", { Count = entry.Worth })
  end
  self.Items = #rows > 0 and rows or { Text("richest.nobody") }
end

return Richest
