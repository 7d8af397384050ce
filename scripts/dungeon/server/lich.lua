--- The boss adds one state to a monster's: once it is badly hurt, it calls a bat after each blow.
---@class dungeon.Lich: dungeon.Brain
local Lich = Class("Lich", "dungeon.server.brain")

function Lich:OnExit_Idle()
  local phases = World.GameState.GamePhases
  if not phases:IsActive("Crypt.Boss") then phases:Start("Crypt.Boss", { Title = Text("goal.boss") }) end
end

function Lich:Strike()
  self.Pawn:SendCue("Lich.Slam")
  Lich.Super.Strike(self)
end

function Lich:OnEnter_Rest()
  if self.Pawn.Vitals.Health < self.Pawn.Vitals.MaxHealth / 2 then return "Summon" end
end

function Lich:OnEnter_Summon()
  World:SpawnActor("dungeon.monster", { Kind = "bat", Location = self.Pawn.Location - self.Pawn.Rotation:Forward() })
end

---@param seconds number
function Lich:OnThink_Summon(seconds)
  if seconds > 1.5 then return "Idle" end
end

return Lich
