--- The karts push it, because it has a Mass. Its bounds are the ground that it rolls on.
---@class karts.Ball: Actor
---@field Movement ProjectileMovement
---@field lastKicker PlayerState?
---@field private quietUntil number?
local Ball = Class("Ball", Actor, {
  Replicates = true,
  Components = {
    Body = Collider { Radius = 0.7, Channel = "Ball" },
    Movement = ProjectileMovement { Mass = 1, Bounce = 0.6, Gravity = 20, Friction = 0.2, BoundsMax = Vector(0, 0, 9) },
    Look = Visual { Sprite = "ball.png", Size = Vector(1.4, 1.4, 1.4), Layer = 1 },
  },
})

---@param hit Hit
function Ball:OnHit(hit)
  local kart = hit.Actor --[[@as Pawn?]]
  if not kart or not kart:IsA(Pawn) then return end
  self.lastKicker = kart.PlayerState
  if World:GetTime() >= (self.quietUntil or 0) then self:SendCue("Ball.Kicked") end
  self.quietUntil = World:GetTime() + 0.2
end

function Ball:KickOff()
  self.Location, self.Movement.Velocity, self.lastKicker = Vector(0, 0, 0), Vector(0, 0, 0), nil
end

function Ball:BeginPlay()
  if self:HasAuthority() then World.GameState.OnMatchStateChanged:Add(self, "KickOff") end
end

return Ball
