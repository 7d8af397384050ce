return Experience {
  PawnData = PawnData { PawnClass = "hero", InputConfig = InputConfig { Actions = { Zoom = Input.Axis { E = 1 } } } },
}
