---@class arena.Hero: Pawn
---@field Movement CharacterMovement
---@field Vitals std.Health
---@field Look Visual
---@field AbilitySystem AbilitySystem
local Hero = Class("Hero", Pawn, {
  Components = {
    Body = Collider { Radius = 0.45, Channel = "Pawn" },
    Movement = CharacterMovement { Speed = 5, AimAction = "Aim" },
    Vitals = "std.health",
    AbilitySystem = AbilitySystem,
    -- With no Color it has its team's. Each machine writes the label by itself.
    Look = Visual { Shape = "Circle", Size = Vector(0.9, 0.9, 0.9), Replicates = false },
    Gun = Visual { Size = Vector(0.6, 0.15, 0.15), RelativeLocation = Vector(0.5, 0, 0), Color = "white", Layer = 1 },
  },
})

function Hero:OnPawnReady()
  self.Vitals.OnHealthChanged:Add(self, "UpdateLabel")
  self.Vitals.OnDamaged:Add(self, "Flinch")
  self:UpdateLabel()
end

function Hero:UpdateLabel()
  local player = self.PlayerState
  if player then self.Look.Label = player.PlayerName .. " · " .. math.ceil(self.Vitals.Health) end
end

---@param damage number
function Hero:Flinch(damage) self:SendCue("Hero.Hurt", { Magnitude = damage }) end

return Hero
