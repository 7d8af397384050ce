local bodies = require("bodies")

local SPEED = 5

---@class bench.Mode: GameMode
local Mode = Class("Mode", GameMode, { DefaultPawnClass = false })

---@param class any
---@return any
function Mode:SpawnBody(class)
  local options = World.Options
  local size = class == bodies.Idle and options.IdleSize or options.Size
  local values = { Location = Vector(math.random() * size, math.random() * size, 0) }
  if not options.Culled then values.AlwaysRelevant = true end
  local body = World:SpawnActor(class, values)
  local velocity = Rotator(0, math.random() * 360, 0):Rotate(Vector(SPEED, 0, 0))
  if class == bodies.Scripted then
    body.Velocity, body.Size = velocity, size
  elseif class ~= bodies.Idle then
    body.Movement.Velocity, body.Movement.BoundsMax = velocity, Vector(size, size, 0)
  end
  return body
end

function Mode:OnExperienceLoaded()
  local options = World.Options
  self.hurtEachTick, self.hurt, self.nextHurt = options.Actors * options.Hurt, {}, 0
  self:SetTickEnabled(self.hurtEachTick > 0)
  for i = 1, options.Actors do
    local moving = options.Scripted and bodies.Scripted or bodies.Moving
    local body = self:SpawnBody(i <= options.Moving and moving or bodies.Idle)
    if self.hurtEachTick > 0 then self.hurt[i] = body end
  end
end

---@param player PlayerController
function Mode:HandleStartingNewPlayer(player)
  if World.Options.Culled then player:Possess(self:SpawnBody(bodies.Player)) end
end

function Mode:Tick()
  local hurt, at = self.hurt, self.nextHurt
  for _ = 1, self.hurtEachTick or 0 do
    at = at % #hurt + 1
    local body = hurt[at]
    local health = body.Health
    body.Health = health > 1 and health - 1 or 100
  end
  self.nextHurt = at
end

--- Stops everything, so that the clients' copies can be compared with the server's.
function Mode:Freeze()
  self.hurtEachTick = 0
  for _, class in ipairs { bodies.Moving, bodies.Player, bodies.Scripted } do
    for _, body in ipairs(World:GetActorsOfClass(class)) do
      (class == bodies.Scripted and body or body.Movement).Velocity = Vector(0, 0, 0)
    end
  end
end

return Mode
