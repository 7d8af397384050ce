local Death = require("std.internal.death")
local option = require("std.internal.option")

--- Gives a player or a bot a new pawn some time after the last one died.
---@class std.Respawner: WorldSubsystem
local Respawner = Class("Respawner", WorldSubsystem)

function Respawner:Initialize() Messages.Listen(self, "Health.Died", "schedule") end

---@private
---@param victim Pawn
function Respawner:schedule(_, victim)
  if not (victim:IsA(Pawn) and victim.PlayerState) then return end
  local controller, mode = victim.Controller, World.GameMode
  local delay = option("RespawnTime", 3)
  local death = controller and controller:GetComponent(Death) --[[@as std.Death?]]
  if death then death.ReturnsAt = World:GetTime() + delay end
  self:After(delay, function()
    if not controller or not IsValid(controller) or not mode then return end
    -- A new match may have given it another pawn in the meantime.
    local stillDead = controller.Pawn == nil or controller.Pawn == victim
    if stillDead and mode:PlayerCanRestart(controller) then mode:RestartPlayer(controller) end
  end)
end

return Feature { Actions = { Action.AddSubsystems { Client = false, Subsystems = { Respawner } } } }
