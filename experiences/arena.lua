-- Two teams shoot it out. A kill is a point.
return Experience {
  GameMode = "arena.server.mode",
  Map = "maps/arena.tmx",
  PawnData = "arena.pawn_data",
  ActionSets = { "arena.basics" },
  Features = { "arena.deathmatch" },
  Options = { Bots = 4, ScoreLimit = 10, TimeLimit = 180, RespawnTime = 3 },
}
