--- Looks out of the view target's eyes. Its `Offset` turns with the target.
---@class std.FirstPersonCamera: CameraMode
local FirstPerson = Class("FirstPersonCamera", CameraMode, { Offset = Vector(0, 0, 0.7) })

---@param target Actor
function FirstPerson:UpdateView(target)
  self.Location = target.Location + Rotator(0, target.Rotation.Yaw, 0):Rotate(self.Offset)
  self.Rotation = target.Rotation
end

return FirstPerson
