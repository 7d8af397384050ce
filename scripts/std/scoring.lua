local option = require("std.internal.option")

---@alias std.Standing { Name: string, Score: number }

--- Counts points while a match is in progress, and ends it at the limit. It is `World.GameState.Scoring`.
---@class std.Scoring: Component
---@field Limit number 0 is none.
---@field TeamScores table<integer, number>
local Scoring = Class("Scoring", Component, {
  Properties = {
    Limit = Type.Float { Min = 0, Replicate = "All" },
    TeamScores = Type.Map { Key = Type.Int, Of = Type.Float, Replicate = "All" },
  },
})

local function inProgress() return World.GameState.MatchState == "InProgress" end

function Scoring:BeginPlay()
  if not self:HasAuthority() then return end
  World.GameState.OnMatchStateChanged:Add(self, "follow")
  self:reset()
end

--- Gives points to a player, and to its team.
---@param player PlayerState
---@param points number
function Scoring:Add(player, points)
  if not inProgress() then return end
  player.Score = player.Score + points
  if player.Team ~= 0 then
    self:AddToTeam(player.Team, points)
  else
    self:endAtLimit(player.Score)
  end
end

---@param team integer
---@param points number
function Scoring:AddToTeam(team, points)
  if not inProgress() then return end
  self.TeamScores[team] = (self.TeamScores[team] or 0) + points
  self:endAtLimit(self.TeamScores[team])
end

--- Returns the teams if the game has `std.teams`, and else the players, the best first.
---@return std.Standing[]
function Scoring:GetStandings()
  local standings = {}
  local function rank(name, score)
    local place = #standings + 1
    while place > 1 and standings[place - 1].Score < score do
      place = place - 1
    end
    table.insert(standings, place, { Name = name, Score = score })
  end
  if World.GameState:Has("Teams") then
    local teams = World.GameState.Teams
    for team = 1, teams.Count do
      rank(teams:GetName(team), self.TeamScores[team] or 0)
    end
  else
    for _, player in ipairs(World.GameState.PlayerArray) do
      if not player.IsSpectator then rank(player.PlayerName, player.Score) end
    end
  end
  return standings
end

--- Returns the standings as one line, such as "Red 3, Blue 1".
---@return string
function Scoring:Describe()
  local parts = {}
  for i, standing in ipairs(self:GetStandings()) do
    parts[i] = standing.Name .. " " .. standing.Score
  end
  return table.concat(parts, ", ")
end

---@private
---@param score number
function Scoring:endAtLimit(score)
  self.Limit = option("ScoreLimit", 0) -- it may have been edited in mid-match
  if self.Limit > 0 and score >= self.Limit then World.GameMode:EndMatch() end
end

---@private
function Scoring:reset()
  self.Limit, self.TeamScores = option("ScoreLimit", 0), {}
  for _, player in ipairs(World.GameState.PlayerArray) do
    player.Score = 0
  end
end

---@param first { Name: string, Score: number }
---@param second { Name: string, Score: number }?
---@return string
local function describeResult(first, second)
  local verdict = Text("std.match.winner", { Name = first.Name })
  if not second then return verdict end
  if second.Score == first.Score then verdict = Text("std.match.draw") end
  local best, behind = ("%g"):format(first.Score), ("%g"):format(second.Score)
  return Text("std.match.result", { Verdict = verdict, Best = best, Second = behind })
end

---@private
---@param state string
function Scoring:follow(state)
  if state == "WaitingToStart" or state == "InProgress" then
    self:reset()
  elseif state == "WaitingPostMatch" then
    local first, second = unpack(self:GetStandings())
    if not first then return end
    Messages.Broadcast("Match.Result", describeResult(first, second))
  end
end

return Feature { Actions = { Action.AddComponents { To = GameState, Components = { Scoring = Scoring } } } }
