local Hero = require("arena.hero")
local Progress = require("waves.server.progress")

---@class waves.Mode: std.Match
local Mode = Class("Mode", "std.match", {
  BotControllerClass = "arena.server.bot",
  PlayerStateClass = "waves.player",
  PlayerSaveClass = "waves.server.personal_best",
})

function Mode:BeginPlay()
  Messages.Listen(self, "Waves.Started", "AnnounceWave")
  Messages.Listen(self, "Waves.Cleared", "ReviveFallen")
  Messages.Listen(self, "Waves.Finished", "Win")
  Messages.Listen(self, "Health.Died", "CountDeath")
end

---@param controller PlayerController
---@param save waves.PersonalBest
function Mode:OnPlayerSaveLoaded(controller, save) controller.PlayerState.BestWave = save.BestWave end

function Mode:HandleMatchHasStarted()
  Mode.Super.HandleMatchHasStarted(self)
  local progress = GetSubsystem(Progress)
  progress:CountMatch()
  Messages.Broadcast("Feed", ("Match %d. The best so far is wave %d"):format(progress.Matches, progress.BestWave))
end

---@param wave integer
---@param size integer
function Mode:AnnounceWave(_, wave, size) Messages.Broadcast("Feed", ("Wave %d: %d enemies"):format(wave, size)) end

--- A wave counts for the people who stand at its end. Bots that fight on alone set no record.
---@param wave integer
---@return boolean isRecord
function Mode:CreditSurvivors(wave)
  local anyone = false
  for _, controller in ipairs(World:GetPlayerControllers()) do
    local save = controller.SaveGame --[[@as waves.PersonalBest?]]
    if controller.Pawn and save and save:IsWritable() then
      save.BestWave = math.max(save.BestWave, wave)
      controller.PlayerState.BestWave = save.BestWave
      anyone = true
    end
  end
  return anyone and GetSubsystem(Progress):CountWave(wave)
end

---@param wave integer
function Mode:ReviveFallen(_, wave)
  local isRecord = self:CreditSurvivors(wave)
  Messages.Broadcast("Feed", ("Wave %d is cleared%s"):format(wave, isRecord and ": a record" or ""))
  for _, player in ipairs(self:GetContestants()) do
    if not player.Pawn then
      self:RestartPlayer(player.Owner --[[@as Controller]])
    end
  end
end

---@param victim Pawn
---@param killer Actor?
function Mode:CountDeath(_, victim, killer)
  if victim.PlayerState then
    Messages.Broadcast("Feed", victim.PlayerState.PlayerName .. " has fallen")
  elseif killer then
    ---@cast killer PlayerState
    killer.Score = killer.Score + 1
  end
end

function Mode:Win() self:Finish("The keep stands") end

--- Asking in each frame also notices a last hero who leaves the game.
---@return boolean
function Mode:ReadyToEndMatch()
  if not World:GetActorOfClass(Hero) then self:Finish("The keep has fallen") end
  return false
end

function Mode:Rematch() World:ServerTravel(World.GameState.ExperienceManager.CurrentExperience.Name) end

return Mode
