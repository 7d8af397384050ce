local MAX_ROWS = 16

--- The teams' scores, if there are any, and the best players' in their teams' colours. The player's own row is marked.
---@class std.ScoreboardWidget: ListWidget
local Scoreboard = Class("ScoreboardWidget", ListWidget, { Anchor = "TopRight" })

---@param a PlayerState
---@param b PlayerState
local function ranksAbove(a, b)
  if a.Score ~= b.Score then return a.Score > b.Score end
  return a.PlayerId < b.PlayerId
end

---@param a PlayerState
---@param b PlayerState
local function byTeam(a, b)
  if a.Team ~= b.Team then return a.Team < b.Team end
  return ranksAbove(a, b)
end

--- Returns the best players. The viewer takes the last place if it is not among them.
---@param viewer PlayerState?
---@return PlayerState[]
local function bestPlayers(viewer)
  local players, best = { unpack(World.GameState.PlayerArray) }, {}
  table.sort(players, ranksAbove)
  for _, player in ipairs(players) do
    if not player.IsSpectator and (#best < MAX_ROWS or player == viewer) then
      best[math.min(#best + 1, MAX_ROWS)] = player
    end
  end
  return best
end

--- The teams keep their order whoever leads, so that a glance finds one's own.
---@param teams std.Teams
---@param scoring std.Scoring
---@return string
local function teamScores(teams, scoring)
  local parts = {}
  for team = 1, teams.Count do
    parts[team] = teams:GetName(team) .. " " .. (scoring.TeamScores[team] or 0)
  end
  return table.concat(parts, ", ")
end

function Scoreboard:Refresh()
  local game, viewer = World.GameState, self.Controller.PlayerState
  local teams = game:Has("Teams") and game.Teams
  local hasSides = teams and teams.Count > 1
  self.Text = teams and game:Has("Scoring") and teamScores(teams, game.Scoring) or Text("std.scores")
  local players, rows, colors, own = bestPlayers(viewer), {}, {}, 0
  if hasSides then table.sort(players, byTeam) end
  for row, player in ipairs(players) do
    local team = hasSides and teams:GetName(player.Team) .. "\t" or ""
    rows[row] = player.PlayerName .. "\t" .. team .. player.Score
    if hasSides and teams:Has("GetColor") then colors[row] = teams:GetColor(player.Team) end
    if player == viewer then own = row end
  end
  self.Items, self.RowColors, self.MarkedRow = rows, colors, own
end

return Scoreboard
