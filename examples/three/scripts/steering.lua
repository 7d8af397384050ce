local FirstPerson = require("std.camera.first_person")

local TURN_SPEED = 180 -- degrees a second
local DEAD_ZONE, FULL_TURN = 8, 45 -- degrees between the hero's facing and the cursor

--- Walks a player's hero the way that it faces, and turns it towards the cursor.
---@class three.Steering: Component
---@field Owner Pawn
---@field yaw number?
local Steering = Class("Steering", Component)

--- Returns how hard to turn towards the cursor, from -1 to 1.
---@param hero Pawn
---@param yaw number
---@return number
local function turnTowardsCursor(hero, yaw)
  local cursor = hero:GetInput("Look")
  if cursor == Vector() then return 0 end
  local angle = ((cursor - hero.Location):Rotation().Yaw - yaw + 180) % 360 - 180
  if math.abs(angle) < DEAD_ZONE then return 0 end
  return math.max(-1, math.min(1, angle / FULL_TURN))
end

---@param dt number
function Steering:Tick(dt)
  local hero = self.Owner
  local controller = hero.Controller
  if not (controller and controller:IsA(PlayerController) and hero:IsLocallyControlled()) then return end
  local yaw = self.yaw or hero.Rotation.Yaw
  self.yaw = yaw + (hero:GetInput("Turn") + turnTowardsCursor(hero, yaw)) * TURN_SPEED * dt
  local facing = Rotator(0, self.yaw, 0)
  controller:Input("Move", facing:Rotate(hero:GetInput("Walk")))
  controller:Input("Aim", hero.Location + facing:Rotate(Vector(100, 0, 0)))
end

---@param pressed boolean
function Steering:OnLocalInput_SwitchView(pressed)
  if not pressed then return end
  local camera = (self.Owner.Controller --[[@as PlayerController]]).PlayerCameraManager --[[@as PlayerCameraManager]]
  if camera:GetCameraMode():IsA(FirstPerson) then
    camera:PopCameraMode(FirstPerson)
  else
    camera:PushCameraMode(FirstPerson)
  end
end

return Steering
