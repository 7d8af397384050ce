local option = require("std.internal.option")

--- What everyone knows of the phase that the match is in. It is `World.GameState.Phase`.
---@class std.Phase: Component
---@field EndsAt number The server's time; 0 if it has no deadline.
---@field Result string How the match ended.
local Phase = Class("Phase", Component, {
  Properties = { EndsAt = Type.Float { Replicate = "All" }, Result = Type.String { Replicate = "All" } },
})

--- Returns the seconds until the phase ends, or nil if it has no deadline.
---@return number?
function Phase:GetTimeLeft()
  if self.EndsAt == 0 then return nil end
  return math.max(self.EndsAt - World.GameState:GetServerTime(), 0)
end

--- A GameMode that goes round: a warm-up, the match, its result, and the next warm-up.
---@class std.Match: GameMode
---@field private phase std.Phase
---@field private rematch Handle?
local Match = Class("Match", GameMode, { BotControllerClass = "std.bot" })

function Match:InitGameState()
  self.phase = World.GameState:AddComponent(Phase, "Phase") --[[@as std.Phase]]
  Messages.Listen(self, "Match.Result", "showResult")
end

function Match:HandleMatchIsWaitingToStart()
  if self.rematch then self.rematch:Cancel() end
  self.phase.EndsAt, self.phase.Result = 0, ""
end

---@return boolean
function Match:ReadyToStartMatch()
  local present = 0
  for _, player in ipairs(self:GetContestants()) do
    if player.IsBot or player.Owner:HasLoaded() then present = present + 1 end
  end
  if present < option("MinPlayers", 1) then
    self.phase.EndsAt = 0
  elseif self.phase.EndsAt == 0 then
    self.phase.EndsAt = World:GetTime() + option("WarmupTime", 3)
  end
  return self.phase:GetTimeLeft() == 0
end

function Match:HandleMatchHasStarted()
  local limit = option("TimeLimit", 0)
  self.phase.EndsAt = limit > 0 and World:GetTime() + limit or 0
  self:RestartEveryone()
  Messages.Broadcast("Feed", Text("std.match.begins"))
end

---@return boolean
function Match:ReadyToEndMatch() return self.phase:GetTimeLeft() == 0 end

function Match:HandleMatchHasEnded()
  local pause = option("PostMatchTime", 5)
  self.phase.EndsAt = World:GetTime() + pause
  self.rematch = self:After(pause, "Rematch")
end

--- Ends the match with a result for everyone to read.
---@param result string
function Match:Finish(result)
  if World.GameState.MatchState ~= "InProgress" then return end
  self:EndMatch()
  Messages.Broadcast("Match.Result", result)
end

--- Runs once the result has been shown. An override may travel instead.
function Match:Rematch() self:SetMatchState("WaitingToStart") end

--- Returns the players and bots who take part: all but the spectators, in join order.
---@return PlayerState[]
function Match:GetContestants()
  local contestants = {}
  for _, player in ipairs(World.GameState.PlayerArray) do
    if not player.IsSpectator then table.insert(contestants, player) end
  end
  return contestants
end

--- Gives every contestant a new pawn.
function Match:RestartEveryone()
  for _, player in ipairs(self:GetContestants()) do
    local controller = player.Owner --[[@as Controller]]
    if self:PlayerCanRestart(controller) then self:RestartPlayer(controller) end
  end
end

---@private
---@param result string
function Match:showResult(_, result)
  self.phase.Result = result
  Messages.Broadcast("Feed", result)
end

return Match
