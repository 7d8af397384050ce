local Health = require("std.health")

---@class arena.Bullet: Actor
---@field Damage number
---@field Shooter PlayerState? It gets the credit, even if its pawn has died since.
local Bullet = Class("Bullet", Actor, {
  Replicates = true,
  LifeSpan = 0.8,
  Properties = { Damage = 15, Shooter = Type.Ref },
  Components = {
    Body = Collider { Radius = 0.1, Channel = "Shot", Responses = { Shot = "Ignore" } },
    Movement = ProjectileMovement { InitialSpeed = 22 },
    Look = Visual { Sprite = "bullet.png", Layer = 1 },
  },
})

---@param hit Hit
function Bullet:OnHit(hit)
  local health = hit.Actor and hit.Actor:GetComponent(Health) --[[@as std.Health?]]
  if health then
    health:TakeDamage(self.Damage, self.Shooter)
  else
    self:SendCue("Bullet.Hit", { Location = hit.ImpactPoint })
    World:ApplyStrainField { Location = hit.ImpactPoint, Magnitude = self.Damage }
  end
  self:Destroy()
end

return Bullet
