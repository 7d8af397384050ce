-- Number baseball: take turns to guess four different digits. Host it with `--mode listen`.
return Experience {
  GameMode = "baseball.server.mode",
  Map = "maps/ballpark.tmx",
  Features = { "std.feed", "std.chat", "baseball.hud", "baseball.park" },
  Options = { Bots = 1, Innings = 9, TurnTime = 30 },
}
