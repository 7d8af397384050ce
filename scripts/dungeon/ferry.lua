local ROUND_TRIP = 12

--- Goes to and fro, and waits at each bank. Its collider carries those who stand on it.
---@class dungeon.Ferry: Actor
---@field FarSide Vector
---@field private home Vector
local Ferry = Class("Ferry", Actor, {
  Replicates = true,
  Properties = { FarSide = Type.Vector },
  Components = {
    Deck = Collider { Size = Vector(3, 3, 1), Response = "Overlap", Channel = "Ferry", Carries = true },
    Look = Visual { Sprite = "dungeon/ferry.png", Size = Vector(3, 3, 1), Layer = -2 },
  },
})

function Ferry:BeginPlay()
  self.home = self.Location
  self:SetTickEnabled(self:HasAuthority())
end

function Ferry:Tick()
  local swing = 0.5 - 0.7 * math.cos(2 * math.pi * World:GetTime() / ROUND_TRIP)
  self.Location = self.home:Lerp(self.FarSide, Clamp(swing, 0, 1))
end

return Ferry
