local Health = require("std.health")

--- The health of the player's pawn.
---@class std.HealthWidget: BarWidget
local HealthWidget = Class("HealthWidget", BarWidget, { Anchor = "Bottom", Text = "Health", Color = "green" })

function HealthWidget:Refresh()
  local pawn = self.Controller.Pawn
  local health = pawn and pawn:GetComponent(Health) --[[@as std.Health?]]
  self.Visible = health ~= nil
  if health then
    self.Value, self.Max = health.Health, health.MaxHealth
  end
end

return HealthWidget
