local Health = require("std.health")

---@class arena.Grenade: Actor
---@field FuseTime number
---@field Radius number
---@field Damage number
---@field Shooter PlayerState?
local Grenade = Class("Grenade", Actor, {
  Replicates = true,
  Properties = { FuseTime = 0.9, Radius = 3, Damage = 50, Shooter = Type.Ref },
  Components = {
    Body = Collider { Radius = 0.2, Channel = "Shot", Responses = { Shot = "Ignore" } },
    Movement = ProjectileMovement { InitialSpeed = 9, Bounce = 0.3, Friction = 0.5 },
    Look = Visual { Sprite = "grenade.png", Sheet = SpriteSheet { Columns = 2 }, Upright = true, Layer = 1 },
  },
})

function Grenade:BeginPlay()
  if self:HasAuthority() then self:After(self.FuseTime, "Explode") end
end

function Grenade:Explode()
  -- The GameState sends the cue, because the grenade will be gone before it arrives.
  World.GameState:SendCue("Grenade.Explosion", { Location = self.Location, Magnitude = self.Radius })
  World:ApplyStrainField { Location = self.Location, Radius = self.Radius, Magnitude = self.Damage * 3, Falloff = 1 }
  World:ApplyForceField { Location = self.Location, Radius = self.Radius, Magnitude = 6 }
  for _, actor in ipairs(World:GetActorsInRadius(self.Location, self.Radius)) do
    -- One death may end the match, and take other actors with it.
    local health = IsValid(actor) and actor:GetComponent(Health) --[[@as std.Health?]]
    if health then health:TakeDamage(self.Damage, self.Shooter) end
  end
  self:Destroy()
end

return Grenade
