--- Gives a point for each kill.
---@class arena.Referee: WorldSubsystem
local Referee = Class("Referee", WorldSubsystem)

function Referee:Initialize() Messages.Listen(self, "Health.Died", "CountKill") end

---@param victim Pawn
---@param killer PlayerState?
function Referee:CountKill(_, victim, killer)
  if not killer or World.GameState.MatchState ~= "InProgress" then return end
  local scoring, team = World.GameState.Scoring, World.GameState.Teams:GetName(killer.Team)
  local total = (scoring.TeamScores[killer.Team] or 0) + 1
  Messages.Broadcast(
    "Feed",
    ("%s killed %s: %s scores %d"):format(killer.PlayerName, victim.PlayerState.PlayerName, team, total)
  )
  scoring:Add(killer, 1)
end

return Feature {
  Requires = { "std.teams", "std.scoring" },
  Actions = { Action.AddSubsystems { Client = false, Subsystems = { Referee } } },
}
