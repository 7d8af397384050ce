local Brain = require("waves.server.brain")
local Enemy = require("waves.enemy")

--- The waves of this world. `std.waves` keeps the count and the time; this says what comes, and where.
---@class waves.Horde: std.Waves
local Horde = Class("Horde", "std.waves")

---@return Actor
local function anyGate()
  local gates = {}
  for _, actor in ipairs(World:GetActorsOfClass(Actor)) do
    if actor:HasTag("Gate") then table.insert(gates, actor) end
  end
  return gates[math.random(#gates)]
end

---@return Actor
function Horde:SpawnEnemy()
  local scatter = Vector(math.random() * 2 - 1, math.random() * 2 - 1, 0)
  local enemy = World:SpawnActor(Enemy, { Location = anyGate().Location + scatter }) --[[@as waves.Enemy]]
  local brain = World:SpawnActor(Brain) --[[@as waves.Brain]]
  brain:Possess(enemy)
  return enemy
end

return Horde
