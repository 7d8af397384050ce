local Camera = Class("Camera", "std.camera.top_down", { Offset = Vector(0, 0, 7), FillWindow = true })

return PawnData { PawnClass = "dungeon.hero", InputConfig = "std.input.top_down", CameraMode = Camera }
