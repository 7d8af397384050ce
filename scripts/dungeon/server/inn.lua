local LAST_CALL = 2

---@class dungeon.Inn: GameMode
local Inn = Class("Inn", GameMode, { GameStateClass = "dungeon.inn_state", PlayerStateClass = "dungeon.guest" })

function Inn:OnExperienceLoaded()
  local phases = World.GameState.GamePhases
  phases:During(self, "Inn.Open", "WaitForParty")
  phases:During(self, "Inn.Gathering", "WaitForEveryone")
  phases:During(self, "Inn.Leaving", "SendParty")
  self:Open()
end

function Inn:Open() World.GameState.GamePhases:Start("Inn.Open", { Title = Text("goal.inn") }) end

--- Whoever has changed the leaderboard comes back here next.
---@param player PlayerController
function Inn:PostLogin(player)
  Inn.Super.PostLogin(self, player)
  self:StartTask("ReadLeaderboard")
end

function Inn:ReadLeaderboard()
  local richest = {}
  for rank, entry in ipairs(Leaderboard("dungeon"):Top(5) or {}) do
    richest[rank] = { Name = entry.Data.Name, Worth = entry.Score }
  end
  World.GameState.Richest = richest
end

---@return PlayerController[]
function Inn:GetParty()
  local party = {}
  for _, player in ipairs(World:GetPlayerControllers()) do
    if player.PlayerState.InParty then table.insert(party, player) end
  end
  return party
end

function Inn:WaitForParty()
  WaitUntil(function() return #self:GetParty() > 0 end)
  local options = { Title = Text("goal.gather"), Duration = World.Options.PartyWait, Next = "Inn.Leaving" }
  World.GameState.GamePhases:Start("Inn.Gathering", options)
end

--- The party waits no longer once it has everybody, or nobody.
function Inn:WaitForEveryone()
  WaitUntil(function() return #self:GetParty() == 0 or #self:GetParty() == #World:GetPlayerControllers() end)
  if #self:GetParty() == 0 then return self:Open() end
  World.GameState.GamePhases:Start(
    "Inn.LastCall",
    { Title = Text("goal.leave"), Duration = LAST_CALL, Next = "Inn.Leaving" }
  )
end

function Inn:SendParty()
  local party = self:GetParty()
  if #party == 0 then return self:Open() end
  -- A player who hosts the game has only this room, so there everybody goes along.
  if World:GetNetMode() ~= "DedicatedServer" then return World:ServerTravel("dungeon_crypt") end
  local code, problem = Rooms.Create { Experience = "dungeon_crypt", Private = true }
  if code then problem = select(2, Rooms.Transfer(party, code)) end
  if problem then
    Log.Warn("a party could not leave: " .. problem)
    Messages.Broadcast("Feed", Text("party.failed"))
  end
  for _, player in ipairs(party) do
    if IsValid(player) then player.PlayerState.InParty = false end
  end
  self:Open()
end

return Inn
