---@class karts.Kart: Pawn
---@field Movement karts.Drive
---@field Look Visual
local Kart = Class("Kart", Pawn, {
  Components = {
    Body = Collider { Radius = 0.7, Channel = "Pawn" },
    Movement = "karts.drive",
    Look = Visual { Sprite = "kart.png", Size = Vector(1.75, 1.25, 1), Tint = "team", Replicates = false },
  },
})

function Kart:Tick()
  if self.PlayerState then self.Look.Label = self.PlayerState.PlayerName end
end

return Kart
