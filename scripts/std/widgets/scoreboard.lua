local MAX_ROWS = 16

--- The teams' scores, if there are any, and the best players'.
---@class std.ScoreboardWidget: ListWidget
local Scoreboard = Class("ScoreboardWidget", ListWidget, { Anchor = "TopRight" })

---@param a PlayerState
---@param b PlayerState
local function ranksAbove(a, b)
  if a.Score ~= b.Score then return a.Score > b.Score end
  return a.PlayerId < b.PlayerId
end

function Scoreboard:Refresh()
  local game = World.GameState
  local teams = game:Has("Teams") and game.Teams
  self.Text = teams and game:Has("Scoring") and game.Scoring:Describe() or "Scores"
  local players, rows = { unpack(game.PlayerArray) }, {}
  table.sort(players, ranksAbove)
  for _, player in ipairs(players) do
    local team = teams and teams.Count > 1 and teams:GetName(player.Team) .. "\t" or ""
    if #rows < MAX_ROWS and not player.IsSpectator then
      table.insert(rows, player.PlayerName .. "\t" .. team .. player.Score)
    end
  end
  self.Items = rows
end

return Scoreboard
