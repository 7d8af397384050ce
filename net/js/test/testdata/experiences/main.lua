return Experience {
  GameMode = "server.mode",
  PawnData = PawnData {
    PawnClass = "hero",
    InputConfig = InputConfig {
      Actions = { Jump = Input.Button { "Space" }, Zoom = Input.Axis { E = 1 }, Aim = Input.Point { "Cursor" } },
    },
  },
}
