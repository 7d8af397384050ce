-- Number baseball: take turns to guess four different digits. Host it with `--mode listen`.
return Experience {
  GameMode = "baseball.server.mode",
  Features = { "std.feed", "std.chat", "baseball.hud" },
  Options = { Bots = 1, Innings = 9, TurnTime = 30 },
}
