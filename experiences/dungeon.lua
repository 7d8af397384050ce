-- The inn, where players meet, trade, and set out together for the crypt.
return Experience {
  GameMode = "dungeon.server.inn",
  Map = "maps/inn.tmx",
  PawnData = "dungeon.pawn_data",
  ActionSets = { "dungeon.basics" },
  Actions = {
    Action.AddMusic { File = "dungeon/inn.ogg", Volume = 0.3 },
    Action.AddWidgets { Widgets = { Richest = "dungeon.richest_widget", Party = "dungeon.party_widget" } },
  },
  Options = { Teams = 1, PartyWait = 15 },
}
