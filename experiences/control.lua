-- The arena with another goal: a team scores for each second that it holds the zone.
-- It has the arena's map and GameMode, so a switch between the two stays in one world.
return Experience {
  GameMode = "arena.server.mode",
  Map = "maps/arena.tmx",
  PawnData = "arena.pawn_data",
  ActionSets = { "arena.basics" },
  Actions = {
    Action.SpawnActors { Actors = { { Class = "control.zone", Location = Vector(18, 12, 0) } } },
    Action.AddWidgets { Widgets = { Zone = "control.zone_widget" } },
    Action.AddCueEffects {
      Effects = {
        ["Zone.Taken"] = {
          Sound = { File = "sounds/capture.ogg", Range = 0 },
          Particles = { Count = 40, Speed = 10, Duration = 0.8 },
          Text = { Text = "Taken!", Scale = 1.6 },
        },
      },
    },
  },
  Options = { Bots = 4, ScoreLimit = 45, TimeLimit = 180, RespawnTime = 5 },
}
