local looks = require("arena.hero_looks")

---@class arena.Hero: Pawn
---@field Movement CharacterMovement
---@field Vitals std.Health
---@field AbilitySystem AbilitySystem
local Hero = Class("Hero", Pawn, {
  Components = {
    Body = Collider { Radius = 0.45, Channel = "Pawn" },
    Movement = CharacterMovement { Speed = 5, AimAction = "Aim" },
    Vitals = "std.health",
    AbilitySystem = AbilitySystem,
    Look = looks.Robot,
    Gun = looks.Gun,
    Marker = looks.Marker,
  },
})

function Hero:OnPawnReady()
  self.Vitals.OnDamaged:Add(self, "Flinch")
  self.Vitals.OnDied:Add(self, "Fall")
end

---@param damage number
function Hero:Flinch(damage) self:SendCue("Hero.Hurt", { Magnitude = damage }) end

function Hero:Fall() self:SendCue("Hero.Died") end

return Hero
