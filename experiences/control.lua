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
  },
  Options = { Bots = 4, ScoreLimit = 45, TimeLimit = 180, RespawnTime = 5 },
}
