local option = require("std.internal.option")

local CHECK_TIME = 0.25

--- What everyone knows of the wave. It is `World.GameState.Wave`.
---@class std.Wave: Component
---@field Number integer 0 before the first.
---@field Last integer 0 if the waves never end.
---@field Remaining integer The enemies that are alive or still to come.
local Wave = Class("Wave", Component, {
  Properties = {
    Number = Type.Int { Replicate = "All" },
    Last = Type.Int { Replicate = "All" },
    Remaining = Type.Int { Replicate = "All" },
  },
})

--- Sends ever larger waves of enemies while a match is in progress. Extend it with a `SpawnEnemy`.
---@class std.Waves: WorldSubsystem
---@field SpawnEnemy fun(self: std.Waves, wave: integer): Actor An enemy counts until it is destroyed.
---@field private wave std.Wave?
---@field private enemies Actor[]
---@field private task Handle?
local Waves = Class("Waves", WorldSubsystem)

---@return boolean
function Waves:ShouldCreate() return World:GetNetMode() ~= "Client" end

function Waves:OnWorldBeginPlay()
  self.enemies = {}
  self.wave = World.GameState:AddComponent(Wave, "Wave") --[[@as std.Wave]]
  World.GameState.OnMatchStateChanged:Add(self, "follow")
  self:follow(World.GameState.MatchState)
end

function Waves:Deinitialize()
  if not self.wave then return end
  self:clear()
  self.wave:Destroy()
end

--- Returns how many enemies a wave has.
---@param wave integer
---@return integer
function Waves:GetSize(wave) return math.floor(option("WaveSize", 5) + option("WaveGrowth", 3) * (wave - 1)) end

---@private
---@param state string
function Waves:follow(state)
  self:clear()
  if state == "InProgress" then self.task = self:StartTask("run") end
end

---@private
function Waves:clear()
  if self.task then self.task:Cancel() end
  for _, enemy in ipairs(self.enemies) do
    enemy:Destroy()
  end
  self.enemies = {}
end

---@private
function Waves:run()
  local wave = self.wave --[[@as std.Wave]]
  wave.Number, wave.Remaining, wave.Last = 0, 0, math.floor(option("Waves", 0))
  repeat
    Wait(option("WaveBreak", 3))
    wave.Number = wave.Number + 1
    self:fight(wave)
    Messages.Broadcast("Waves.Cleared", wave.Number)
  until wave.Number == wave.Last
  Messages.Broadcast("Waves.Finished", wave.Number)
end

---@private
---@param wave std.Wave
function Waves:fight(wave)
  local waiting = self:GetSize(wave.Number)
  local perCheck, due = waiting * CHECK_TIME / math.max(option("WaveSpawnTime", 4), CHECK_TIME), 0
  Messages.Broadcast("Waves.Started", wave.Number, waiting)
  repeat
    due = due + perCheck
    while due > 0 and waiting > 0 do
      table.insert(self.enemies, self:SpawnEnemy(wave.Number))
      due, waiting = due - 1, waiting - 1
    end
    wave.Remaining = waiting + self:countEnemies()
    Wait(CHECK_TIME)
  until wave.Remaining == 0
end

---@private
---@return integer
function Waves:countEnemies()
  for i = #self.enemies, 1, -1 do
    if not IsValid(self.enemies[i]) then table.remove(self.enemies, i) end
  end
  return #self.enemies
end

return Waves
