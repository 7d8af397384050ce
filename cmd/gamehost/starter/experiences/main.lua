-- An experience says what a match is made of. Each name in quotes is a module in scripts/, or in the built-in std.
return Experience {
  GameMode = "server.mode",
  PawnData = PawnData { PawnClass = "hero", InputConfig = "std.input.top_down", CameraMode = "std.camera.top_down" },
  Actors = {
    { Class = "coin", Location = Vector(4, 0, 0) },
    { Class = "coin", Location = Vector(-4, 4, 0) },
    { Class = PlayerStart, Location = Vector(0, 0, 0) },
    { Class = PlayerStart, Location = Vector(0, 3, 0) },
    { Class = PlayerStart, Location = Vector(0, -3, 0) },
  },
  Actions = { Action.AddWidgets { Widgets = { Scores = "std.widgets.scoreboard" } } },
}
