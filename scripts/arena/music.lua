local JINGLES = { InProgress = "sounds/start.ogg", WaitingPostMatch = "sounds/finish.ogg" }

--- Marks the start and the end of a match, on each player's machine.
---@class arena.Jingles: WorldSubsystem
local Jingles = Class("Jingles", WorldSubsystem)

function Jingles:Initialize() World.GameState.OnMatchStateChanged:Add(self, "Play") end

---@param state string
function Jingles:Play(state)
  if JINGLES[state] then World:PlayEffect { Sound = JINGLES[state] } end
end

return Feature {
  Actions = {
    Action.AddMusic { File = "sounds/theme.ogg", Volume = 0.35 },
    Action.AddSubsystems { Server = false, Subsystems = { Jingles } },
  },
}
