-- Hold the keep together. The fallen come back when a wave is cleared; if everyone falls, the match is lost.
return Experience {
  GameMode = "waves.server.mode",
  Map = "maps/keep.tmx",
  PawnData = "arena.pawn_data",
  Subsystems = { "waves.server.horde", "waves.server.progress" },
  Features = { "std.teams", "std.feed", "std.chat", "std.hud", "arena.weapons", "waves.effects" },
  Actions = {
    Action.AddWidgets {
      Widgets = { Wave = "waves.wave_widget", Best = "waves.best_widget", Return = "waves.return_widget" },
    },
  },
  Options = { Bots = 2, Teams = 1, Waves = 5, WaveSize = 6, WaveGrowth = 4, BiteDamage = 10 },
}
