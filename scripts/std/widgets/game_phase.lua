--- The title of the innermost phase of `std.game_phases` that has one, and its countdown.
---@class std.GamePhaseWidget: TextWidget
local GamePhaseWidget = Class("GamePhaseWidget", TextWidget, { Anchor = "Top", Scale = 1.25 })

function GamePhaseWidget:Refresh()
  local phases = World.GameState:Has("GamePhases") and World.GameState.GamePhases
  local text = ""
  for _, phase in ipairs(phases and phases.Active or {}) do
    if phase.Title ~= "" then
      local left = phases:GetTimeLeft(phase.Tag)
      local seconds = left and math.ceil(left)
      text = phase.Title .. (seconds and ("  %d:%02d"):format(math.floor(seconds / 60), seconds % 60) or "")
    end
  end
  self.Text, self.Visible = text, text ~= ""
end

return GamePhaseWidget
