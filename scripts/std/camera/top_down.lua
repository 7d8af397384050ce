--- Looks straight down at the view target.
---@class TopDownCamera: CameraMode
local TopDown = Class("TopDownCamera", CameraMode, { Offset = Vector(0, 0, 14), Rotation = Rotator(-90, -90, 0) })

return TopDown
