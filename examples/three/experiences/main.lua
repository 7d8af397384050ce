-- The arena, seen from behind the hero or through its eyes.
local FORWARD, RIGHT = Vector(1, 0, 0), Vector(0, 1, 0)

-- These take their keys from the arena's Move and Aim, which go by the map's directions.
local keys = InputConfig {
  Priority = 1,
  Actions = {
    Walk = Input.Direction {
      W = FORWARD,
      S = -FORWARD,
      A = -RIGHT,
      D = RIGHT,
      Up = FORWARD,
      Down = -FORWARD,
      Local = true,
    },
    Turn = Input.Axis { Left = -1, Right = 1, Local = true },
    Look = Input.Point { "Cursor", Local = true },
    SwitchView = Input.Button { "V", "GamepadY", Local = true },
  },
}

return Experience {
  GameMode = "arena.server.mode",
  Map = "maps/arena.tmx",
  PawnData = PawnData {
    PawnClass = "arena.hero",
    InputConfig = "std.input.top_down",
    CameraMode = "std.camera.third_person",
  },
  ActionSets = { "arena.basics" },
  Features = { "arena.deathmatch" },
  Actions = {
    Action.AddInput { Configs = { keys } },
    Action.AddComponents { To = "arena.hero", Components = { Steering = "steering" }, Server = false },
  },
  Options = { Bots = 4, ScoreLimit = 10, TimeLimit = 180, RespawnTime = 3 },
}
