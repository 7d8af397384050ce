return Experience {
  GameMode = "server.mode",
  Actions = { Action.AddTranslations { File = "text.csv" } },
  PawnData = PawnData {
    PawnClass = "hero",
    InputConfig = InputConfig {
      Actions = { Jump = Input.Button { "Space" }, Zoom = Input.Axis { E = 1 }, Aim = Input.Point { "Cursor" } },
    },
  },
}
