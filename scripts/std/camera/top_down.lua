--- Looks straight down at the view target, with X to the right and Y down the screen. It stops at the edges of a map.
---@class std.TopDownCamera: CameraMode
local TopDown = Class("TopDownCamera", CameraMode, {
  Offset = Vector(0, 0, 14),
  Rotation = Rotator(-90, -90, 0),
  StayInMap = true,
})

return TopDown
