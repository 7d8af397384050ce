local Camera = Class("Camera", "std.camera.top_down", { Offset = Vector(0, 0, 9), FillWindow = true })

-- An experience says what a match is made of. Each name in quotes is a module in scripts/, or in the built-in std.
return Experience {
  GameMode = "server.mode",
  Map = "maps/garden.tmx", -- open it in Tiled
  PawnData = PawnData { PawnClass = "hero", InputConfig = "std.input.top_down", CameraMode = Camera },
  Actors = {
    { Class = "coin", Location = Vector(4, 0, 0) },
    { Class = "coin", Location = Vector(-4, 4, 0) },
    { Class = PlayerStart, Location = Vector(0, 0, 0) },
    { Class = PlayerStart, Location = Vector(0, 3, 0) },
    { Class = PlayerStart, Location = Vector(0, -3, 0) },
  },
  Features = { "effects" },
  Actions = { Action.AddWidgets { Widgets = { Scores = "std.widgets.scoreboard" } } },
}
