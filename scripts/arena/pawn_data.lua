return PawnData { PawnClass = "arena.hero", InputConfig = "std.input.top_down", CameraMode = "arena.camera" }
