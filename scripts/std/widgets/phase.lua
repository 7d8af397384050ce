--- The phase of a `std.match`: its countdown, or its result.
---@class std.PhaseWidget: TextWidget
local PhaseWidget = Class("PhaseWidget", TextWidget, { Anchor = "Top", Scale = 1.5 })

---@param state string
---@param phase std.Phase
---@return string
local function describe(state, phase)
  local left = phase:GetTimeLeft()
  local seconds = left and math.ceil(left)
  if state == "WaitingToStart" then
    return seconds and Text("std.match.starting", { Seconds = seconds }) or Text("std.match.waiting")
  end
  if state == "InProgress" then return seconds and ("%d:%02d"):format(math.floor(seconds / 60), seconds % 60) or "" end
  return phase.Result
end

function PhaseWidget:Refresh()
  local game = World.GameState
  self.Text = game:Has("Phase") and describe(game.MatchState, game.Phase) or ""
  self.Visible = self.Text ~= ""
end

return PhaseWidget
