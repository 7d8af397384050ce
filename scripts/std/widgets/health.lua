local Health = require("std.health")

--- The health of the player's pawn.
---@class std.HealthWidget: BarWidget
local HealthWidget = Class("HealthWidget", BarWidget, { Anchor = "Bottom", Text = "Health", Color = "green" })

function HealthWidget:Refresh()
  local pawn = self.Controller.Pawn
  local health = pawn and pawn:GetComponent(Health) --[[@as std.Health?]]
  self.Visible = health ~= nil
  if self.Text == "Health" then self.Text = Text("std.health") end -- a caption that the game gave stays
  if health then
    self.Value, self.Max = health.Health, health.MaxHealth
  end
end

return HealthWidget
