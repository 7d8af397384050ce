local function properties() return { Health = Type.Int { Default = 100, Min = 0, Max = 255, Replicate = "All" } } end

local Idle = Class("Idle", Actor, { Properties = properties() })
local moves = { Movement = ProjectileMovement { Bounce = 1 } }

---@class bench.Scripted: Actor
---@field Velocity Vector
---@field Size number
local Scripted = Class("Scripted", Idle, { Properties = { Velocity = Vector(0, 0, 0), Size = 0 } })

function Scripted:BeginPlay() self:SetTickEnabled(self:HasAuthority()) end

---@param dt number
function Scripted:Tick(dt)
  local velocity, size = self.Velocity, self.Size
  local to = self.Location + velocity * dt
  local x, y = to.X, to.Y
  if x < 0 or x > size then
    self.Velocity = Vector(-velocity.X, velocity.Y, 0)
  elseif y < 0 or y > size then
    self.Velocity = Vector(velocity.X, -velocity.Y, 0)
  end
  self.Location = to
end

return {
  Idle = Idle,
  Moving = Class("Moving", Idle, { Components = moves }),
  Scripted = Scripted,
  Player = Class("Player", Pawn, { Properties = properties(), Components = moves }),
}
