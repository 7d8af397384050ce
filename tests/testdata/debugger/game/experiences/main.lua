return Experience {
  GameMode = "server.mode",
  PawnData = PawnData { PawnClass = "hero" },
  Actors = { { Class = "crate", Name = "Box" } },
}
