local looks = require("dungeon.looks")

---@class dungeon.Hero: Pawn
---@field Movement CharacterMovement
---@field Vitals std.Health
local Hero = Class("Hero", Pawn, {
  Components = {
    -- Heroes are never in each other's way, on a ferry or in a fight.
    Body = Collider { Radius = 0.4, Channel = "Hero", Responses = { Hero = "Ignore", Weapon = "Ignore" } },
    Movement = CharacterMovement { Speed = 5, AimAction = "Aim" },
    Vitals = "std.health",
    Look = looks.Hero,
    HealthBar = looks.HealthBar,
  },
})

function Hero:BeginPlay()
  self.Vitals.OnDamaged:Add(self, function(_, damage) self:SendCue("Hero.Hurt", { Magnitude = damage }) end)
  self.Vitals.OnDied:Add(self, function() self:SendCue("Died") end)
end

return Hero
