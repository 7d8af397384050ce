local Zone = require("control.zone")

--- Who holds the zone, and how near it is to changing hands.
---@class control.ZoneWidget: BarWidget
local ZoneWidget = Class("ZoneWidget", BarWidget, { Anchor = "Top", Order = 1 })

function ZoneWidget:Refresh()
  local zone = World:GetActorOfClass(Zone) --[[@as control.Zone?]]
  self.Visible = zone ~= nil and World.GameState:Has("Teams")
  if zone and self.Visible then
    self.Text, self.Value = World.GameState.Teams:GetName(zone.Holder) .. " holds the zone", zone.Progress
  end
end

return ZoneWidget
