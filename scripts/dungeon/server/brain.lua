local SIGHT = 7

--- Waits until it sees a hero or is hurt, gives chase, and strikes after a warning.
---@class dungeon.Brain: AIController
---@field Pawn dungeon.Monster
---@field States std.StateMachine
---@field private prey Pawn?
local Brain = Class("Brain", AIController, { DestroyWithPawn = true, Components = { States = "std.state_machine" } })

---@param range number
---@return dungeon.Hero[] heroes The nearest first.
function Brain:FindHeroes(range) return World:GetActorsInRadius(self.Pawn.Location, range, { Only = { "Hero" } }) end

---@param hero Actor
---@return boolean
function Brain:CanSee(hero)
  local hit = World:Raycast(self.Pawn.Location, hero.Location, { Only = { "Default", "Hero" } })
  return hit ~= nil and hit.Actor == hero
end

function Brain:OnThink_Idle()
  local isHurt = self.Pawn.Vitals.Health < self.Pawn.Vitals.MaxHealth
  local _, hero = Find(self:FindHeroes(isHurt and 2 * SIGHT or SIGHT), function(hero) return self:CanSee(hero) end)
  self.prey = hero
  if hero then return "Chase" end
end

function Brain:OnEnter_Chase() self:MoveTo(self.prey, { Follow = true }) end

function Brain:OnExit_Chase() self:StopMovement() end

---@param seconds number
function Brain:OnThink_Chase(seconds)
  if self:FindHeroes(self.Pawn:GetRow().Reach / 2)[1] then return "Strike" end
  if seconds > 3 then return "Idle" end -- to look again for the nearest
end

function Brain:OnEnter_Strike() self.Pawn:SendCue(self.Pawn:GetRow().Cue) end

---@param seconds number
function Brain:OnThink_Strike(seconds)
  if seconds < self.Pawn:GetRow().Windup then return end
  self:Strike()
  return "Rest"
end

---@param seconds number
function Brain:OnThink_Rest(seconds)
  if seconds > 0.5 then return "Idle" end
end

function Brain:Strike()
  local row = self.Pawn:GetRow()
  for _, hero in ipairs(self:FindHeroes(row.Reach)) do
    hero.Vitals:TakeDamage(row.Damage, self.Pawn)
  end
end

return Brain
