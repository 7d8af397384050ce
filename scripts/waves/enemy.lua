---@class waves.Enemy: Pawn
local Enemy = Class("Enemy", Pawn, {
  Team = 2,
  NetUpdateFrequency = 10, -- there may be hundreds
  Components = {
    Body = Collider { Radius = 0.35, Channel = "Enemy" },
    Movement = CharacterMovement { Speed = 3 },
    Vitals = require("std.health") { MaxHealth = 30 },
    Look = Visual { Shape = "Triangle", Size = Vector(0.8, 0.8, 0.8), Color = "purple" },
  },
})

return Enemy
