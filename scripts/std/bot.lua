local Health = require("std.health")
local Pickup = require("std.pickup")

local WANDER_RANGE = 10

--- Plays with the inputs that a person has. It shoots at what it sees, collects what it needs, and goes
--- for an actor tagged `Objective`. Each of those is a method to override.
---@class std.Bot: AIController
---@field ThinkTime number The seconds between two decisions.
---@field SightRange number
---@field AimError number How far off it may aim, in metres.
---@field AimAction string
---@field FireAction string
local Bot = Class("Bot", AIController, {
  Properties = {
    ThinkTime = Type.Float { Default = 0.3, Min = 0 },
    SightRange = 12,
    AimError = 1,
    AimAction = "Aim",
    FireAction = "Fire",
  },
})

---@param centre Vector
---@param radius number
---@return Vector
local function somewhereNear(centre, radius)
  return centre + Rotator(0, math.random() * 360, 0):Forward() * (radius * math.sqrt(math.random()))
end

function Bot:BeginPlay()
  -- Bots that were added together think in different frames.
  self:After(math.random() * self.ThinkTime, "thinkAgain")
end

---@private
function Bot:thinkAgain()
  self:After(self.ThinkTime, "thinkAgain")
  if self.Pawn then self:Think() end
end

--- Makes one decision. It runs only while the bot has a pawn, and so may all that it calls.
function Bot:Think()
  self:Attack(self:FindEnemy())
  if self.Pawn and not self:IsMoving() and self.Pawn:GetComponent(CharacterMovement) then
    self:MoveTo(self:ChooseDestination())
  end
end

--- Aims at an enemy and holds the trigger; with none, lets go.
---@param enemy Actor?
function Bot:Attack(enemy)
  self:Hold(self.AimAction, enemy and somewhereNear(enemy.Location, self.AimError) or Vector())
  self:Hold(self.FireAction, enemy ~= nil)
end

--- Is `Input`, but does nothing in a game that has no such action.
---@param action string
---@param value boolean|number|Vector
function Bot:Hold(action, value)
  if self:GetInput(action) ~= nil then self:Input(action, value) end
end

--- Returns the nearest pawn in sight that it could hurt.
---@return Actor?
function Bot:FindEnemy()
  local pawn = self.Pawn --[[@as Pawn]]
  for _, other in ipairs(World:GetActorsInRadius(pawn.Location, self.SightRange)) do
    local health = other ~= pawn and other:IsA(Pawn) and other:GetComponent(Health) --[[@as std.Health?]]
    if health and health:CanBeHurtBy(pawn) and self:CanSee(other) then return other end
  end
end

---@param actor Actor
---@return boolean
function Bot:CanSee(actor)
  local hit = World:Raycast(self.Pawn.Location, actor.Location, { Ignore = { self.Pawn } })
  return hit == nil or hit.Actor == actor
end

--- Returns the nearest pickup within `SightRange` that it has a use for.
---@return std.Pickup?
function Bot:FindPickup()
  for _, actor in ipairs(World:GetActorsInRadius(self.Pawn.Location, self.SightRange, { Only = { "Pickup" } })) do
    ---@cast actor std.Pickup
    if actor:IsA(Pickup) and actor:IsWantedBy(self.Pawn) then return actor end
  end
end

--- Returns any one of the actors that are tagged `Objective`.
---@return Actor?
function Bot:FindObjective()
  local objectives = {}
  for _, actor in ipairs(World:GetActorsOfClass(Actor)) do
    if actor:HasTag("Objective") then table.insert(objectives, actor) end
  end
  return objectives[math.random(math.max(#objectives, 1))]
end

--- Returns where to walk next: to a pickup, else into an objective, else anywhere.
---@return Vector
function Bot:ChooseDestination()
  local pickup = self:FindPickup()
  if pickup then return pickup.Location end
  local objective = self:FindObjective()
  if objective then
    local area = objective:GetComponent(Collider) --[[@as Collider?]]
    return somewhereNear(objective.Location, area and area.Radius or 0)
  end
  local map = World:GetMap()
  if not map then return somewhereNear(self.Pawn.Location, WANDER_RANGE) end
  local size = map.Max - map.Min
  return map.Min + Vector(size.X * math.random(), size.Y * math.random(), 0)
end

return Bot
