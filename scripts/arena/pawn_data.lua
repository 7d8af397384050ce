return PawnData { PawnClass = "arena.hero", InputConfig = "std.input.top_down", CameraMode = "std.camera.top_down" }
