--- The score that wins, if `std.scoring` has a limit. It sits above the scoreboard.
---@class std.GoalWidget: TextWidget
local GoalWidget = Class("GoalWidget", TextWidget, { Anchor = "TopRight", Order = -1, Scale = 0.85 })

function GoalWidget:Refresh()
  local game = World.GameState
  local limit = game:Has("Scoring") and game.Scoring.Limit or 0
  self.Visible, self.Text = limit > 0, Text("std.goal", { Score = limit })
end

return GoalWidget
