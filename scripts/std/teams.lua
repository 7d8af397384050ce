local matchedTeam = require("std.matched_team")
local option = require("std.internal.option")

local NAME_KEYS = { "std.team.red", "std.team.blue", "std.team.green", "std.team.yellow" }
local COLORS = { "#ff5d68", "#4da3ff", "#4fd483", "#ffd24d" }

--- Puts each player and bot in the smallest team. It is `World.GameState.Teams`.
---@class std.Teams: Component
---@field Count integer
local Teams = Class("Teams", Component, {
  Properties = { Count = Type.Int { Default = 2, Min = 1, Max = #NAME_KEYS, Replicate = "All" } },
})

function Teams:BeginPlay()
  if not self:HasAuthority() then return end
  self.Count = math.floor(option("Teams", self.Count))
  World.GameState.OnPlayerAdded:Add(self, "admit")
  for _, player in ipairs(World.GameState.PlayerArray) do
    self:admit(player)
  end
end

function Teams:EndPlay()
  if not self:HasAuthority() then return end
  for _, player in ipairs(World:GetActorsOfClass(PlayerState)) do
    ---@cast player PlayerState
    self:Assign(player, 0)
  end
end

---@param team integer
---@return string
function Teams:GetName(team) return Text(NAME_KEYS[team] or "std.team.none") end

--- Returns the colour that the built-in renderer gives a team, or "" for no team.
---@param team integer
---@return string
function Teams:GetColor(team) return COLORS[team] or "" end

---@param team integer
---@return PlayerState[]
function Teams:GetPlayers(team)
  local players = {}
  for _, player in ipairs(World.GameState.PlayerArray) do
    if player.Team == team then table.insert(players, player) end
  end
  return players
end

--- Moves a player, with its pawn, to a team; 0 is none.
---@param player PlayerState
---@param team integer
function Teams:Assign(player, team)
  player.Team = team
  if player.Pawn then player.Pawn.Team = team end
end

---@private
---@param player PlayerState
function Teams:admit(player)
  if player.Team ~= 0 or player.IsSpectator then return end
  local controller = player.Owner --[[@as PlayerController?]]
  local matched = controller and controller:IsA(PlayerController) and matchedTeam(controller)
  if matched and matched <= self.Count then return self:Assign(player, matched) end
  local smallest = 1
  for team = 2, self.Count do
    if #self:GetPlayers(team) < #self:GetPlayers(smallest) then smallest = team end
  end
  self:Assign(player, smallest)
end

return Feature { Actions = { Action.AddComponents { To = GameState, Components = { Teams = Teams } } } }
