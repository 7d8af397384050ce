local UP, DOWN, LEFT, RIGHT = Vector(0, -1, 0), Vector(0, 1, 0), Vector(-1, 0, 0), Vector(1, 0, 0)

-- Walking and aiming in a game that is seen from above.
return InputConfig {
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
    Aim = Input.Point { "Cursor" },
  },
}
