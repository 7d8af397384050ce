local CLEARANCE = 0.2

--- Looks at the view target from behind, and comes nearer when a wall is in the way. Its `Offset` turns with the target.
---@class std.ThirdPersonCamera: CameraMode
local ThirdPerson = Class("ThirdPersonCamera", CameraMode, { Offset = Vector(-4, 0, 2) })

---@param target Actor
function ThirdPerson:UpdateView(target)
  local arm = Rotator(0, target.Rotation.Yaw, 0):Rotate(self.Offset)
  local wanted = target.Location + arm
  local hit = World:Sweep(target.Location, wanted, { Radius = CLEARANCE, Channel = "Camera", Ignore = { target } })
  self.Location = hit and hit.Location or wanted
  self.Rotation = (-arm):Rotation()
end

return ThirdPerson
