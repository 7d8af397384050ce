local WORTH = 3

local Crate = Class("Crate", Actor, {
  Components = { Look = Visual {} },
  Properties = { Ticks = 0, Gold = Type.Int { Max = 50 }, Loot = Type.List { Of = Type.String } },
})

local function double(n)
  local result = n * 2 -- in double
  return result
end

function Crate:BeginPlay()
  if not self:HasAuthority() then return end
  self.notes = { "first", owner = { name = "Ann" } } -- at the start
  self.Loot = { "gem", "key" }
  self.isBroken = World.Options.Broken
  self:StartTask("Count")
end

function Crate:Count()
  while true do
    local before = self.Ticks -- before the wait
    Wait(0.2)
    self.waited = self.Ticks - before -- after the wait
  end
end

function Crate:Tick() -- heading
  if not self:HasAuthority() then return end
  self.Ticks = self.Ticks + 1
  -- no code here
  local price = double(WORTH) -- call
  self.price = price -- after the call
  if self.Ticks % 10 == 0 then print("roll " .. math.random(1000000) .. " at " .. self.price) end
  if self.isBroken then self.missing.field = 1 end -- failure
  if self.isDeep then self:Dive() end
end

function Crate:Dive()
  return 1 + self:Dive()
end

return Crate
