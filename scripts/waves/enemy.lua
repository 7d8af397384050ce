---@class waves.Enemy: Pawn
---@field Vitals std.Health
local Enemy = Class("Enemy", Pawn, {
  Team = 2,
  NetUpdateFrequency = 10, -- there may be hundreds
  Components = {
    Body = Collider { Radius = 0.35, Channel = "Enemy" },
    Movement = CharacterMovement { Speed = 3 },
    Vitals = require("std.health") { MaxHealth = 30 },
    Look = Visual {
      Sprite = "slime.png",
      Sheet = SpriteSheet { Columns = 6 },
      Size = Vector(1.25, 1.25, 1),
      Upright = true,
      SortByY = true,
    },
  },
})

function Enemy:BeginPlay()
  self.Vitals.OnDamaged:Add(self, "Flinch")
  self.Vitals.OnDied:Add(self, "Burst")
end

function Enemy:Flinch() self:SendCue("Enemy.Hurt") end

function Enemy:Burst() self:SendCue("Enemy.Died") end

return Enemy
