-- The room that each party of `dungeon` gets for itself. What a hero finds is saved only at the stairs.
return Experience {
  GameMode = "dungeon.server.crypt",
  Map = "maps/crypt.tmx",
  PawnData = "dungeon.pawn_data",
  ActionSets = { "dungeon.basics" },
  Features = { "std.loot" },
  Actions = {
    Action.AddMusic { File = "dungeon/crypt.ogg", Volume = 0.3 },
    Action.AddData { Name = "Loot", Table = "dungeon.server.loot" },
  },
  Options = { Teams = 1, InventorySaving = "Manual", EscapeTime = 60 },
}
