-- Football with cars. Their movement is written in Lua, in scripts/karts/drive.lua.
local pitch = require("karts.pitch")

local Mode = Class("Mode", "std.match", { BotControllerClass = "karts.server.bot" })
local Camera = Class("Camera", "std.camera.top_down", { Offset = Vector(0, 0, 12) })

local UP, DOWN, LEFT, RIGHT = Vector(0, -1, 0), Vector(0, 1, 0), Vector(-1, 0, 0), Vector(1, 0, 0)
local controls = InputConfig {
  Actions = {
    Move = Input.Direction {
      "GamepadLeftStick",
      W = UP,
      S = DOWN,
      A = LEFT,
      D = RIGHT,
      Up = UP,
      Down = DOWN,
      Left = LEFT,
      Right = RIGHT,
    },
    Boost = Input.Button { "Space", "GamepadA" },
  },
}

return Experience {
  GameMode = Mode,
  PawnData = PawnData { PawnClass = "karts.kart", InputConfig = controls, CameraMode = Camera },
  Actors = pitch.actors,
  Features = { "std.teams", "std.scoring", "std.feed", "std.hud" },
  Actions = {
    Action.AddCueEffects {
      Effects = {
        ["Ball.Kicked"] = { Sound = "sounds/bat.wav" },
        ["Ball.Scored"] = {
          Sound = { File = "sounds/capture.ogg", Range = 0 },
          Particles = { Count = 40, Speed = 10, Duration = 0.8 },
          Text = { Text = "Goal!", Scale = 1.6 },
        },
      },
    },
    Action.AddMusic { File = "sounds/theme.ogg", Volume = 0.35 },
  },
  Options = { Bots = 3, ScoreLimit = 3, TimeLimit = 180 },
}
