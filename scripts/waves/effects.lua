local SLIME = "#b866e8"

-- The arena's effects and music, and what the enemies add to them.
return Feature {
  Requires = { "arena.effects", "arena.music" },
  Actions = {
    Action.AddCueEffects {
      Effects = {
        ["Enemy.Hurt"] = {
          Sound = { File = "sounds/hit.wav", PitchSpread = 0.2 },
          Particles = { Count = 6, Color = SLIME, Duration = 0.3 },
        },
        ["Enemy.Died"] = {
          Sound = { File = "sounds/splat.wav", PitchSpread = 0.2 },
          Sprite = { File = "puff.png", Tint = SLIME, Size = 2, Duration = 0.33 },
          Particles = { Count = 14, Color = SLIME, Size = 0.2, Speed = 6 },
        },
      },
    },
  },
}
