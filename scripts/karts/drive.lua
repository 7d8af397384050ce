local TOP_SPEED, BOOST_SPEED = 9, 15
local ACCELERATION = 16
local TURN_RATE = 240 -- degrees a second
local GRIP = 5 -- how quickly a skid dies down

--- A car that turns to where its player points. The engine predicts it on that player's machine.
---@class karts.Drive: PredictedMovement
---@field Velocity Vector
---@field Fuel number The seconds of boost that are left.
local Drive = Class("Drive", PredictedMovement, {
  Inputs = { "Move", "Boost" },
  Properties = { Velocity = Vector(0, 0, 0), Fuel = Type.Float { Default = 1, Min = 0, Max = 1 } },
})

---@param from number
---@param to number
---@param step number
---@return number
local function approach(from, to, step) return from + math.max(-step, math.min(step, to - from)) end

---@param dt number
---@param input { Move: Vector, Boost: boolean }
function Drive:Simulate(dt, input)
  local kart, throttle = self.Owner, input.Move:Length()
  if throttle > 0 then
    local turn = (input.Move:Rotation().Yaw - kart.Rotation.Yaw + 180) % 360 - 180
    kart.Rotation = Rotator(0, (kart.Rotation.Yaw + approach(0, turn, TURN_RATE * dt)) % 360, 0)
  end

  local isBoosting = input.Boost and self.Fuel > 0
  self.Fuel = approach(self.Fuel, input.Boost and 0 or 1, input.Boost and dt or dt / 3)

  local forward = kart.Rotation:Forward()
  local speed = self.Velocity:Dot(forward)
  local skid = (self.Velocity - forward * speed) * math.exp(-GRIP * dt)
  speed = approach(speed, isBoosting and BOOST_SPEED or TOP_SPEED * throttle, ACCELERATION * dt)
  self.Velocity = forward * speed + skid

  local hit = self:MoveAndSlide(self.Velocity * dt)
  if hit then
    local normal = Vector(hit.Normal.X, hit.Normal.Y, 0)
    self.Velocity = self.Velocity - normal * (1.4 * math.min(0, self.Velocity:Dot(normal)))
  end
end

return Drive
