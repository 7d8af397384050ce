local MAGIC = "#b070ff"

-- How each cue looks and sounds. The rules only send the cues, and the last four come from std.
return Feature {
  Requires = { "std.equipment" }, -- so that these effects come after its own, and count
  Actions = {
    Action.AddCueEffects {
      Effects = {
        ["Hero.Hurt"] = {
          Sound = { File = "sounds/hurt.wav", PitchSpread = 0.1 },
          Text = { Text = "-{Magnitude}", Color = "red" },
          Shake = { Strength = 0.25, Duration = 0.15, Range = 2 },
        },
        ["Hero.Healed"] = { Sound = "sounds/medkit.wav", Text = { Text = "+{Magnitude}", Color = "green" } },
        ["Monster.Windup"] = { Text = { Text = "!", Color = "orange", Scale = 1.5, Duration = 0.5 } },
        ["Lich.Windup"] = {
          Sound = "dungeon/charge.wav",
          Sprite = {
            File = "zone.png",
            Sheet = SpriteSheet { Columns = 3, Rows = 2 },
            Tint = MAGIC,
            Size = 6,
            Duration = 1.1,
            Layer = -1,
          },
        },
        ["Lich.Slam"] = {
          Sound = "dungeon/slam.wav",
          Particles = { Count = 60, Color = MAGIC, Size = 0.25, Speed = 12, Duration = 0.4 },
          Shake = 0.8,
        },
        Died = { Sound = "sounds/splat.wav", Sprite = { File = "puff.png", Size = 2, Duration = 0.33 } },
        Opened = { Sound = "dungeon/creak.wav" },
        Splash = { Sound = "dungeon/splash.wav", Particles = { Count = 20, Color = "#9fd8f0" } },
        ["Item.Collected"] = { Sound = { File = "sounds/coin.wav", Volume = 0.5 } },
        ["Weapon.Swing"] = { Sound = { File = "dungeon/swing.wav", PitchSpread = 0.15 } },
        ["Weapon.Fire"] = { Sound = "dungeon/bow.wav" },
        ["Weapon.Hit"] = {
          Sound = { File = "sounds/hit.wav", PitchSpread = 0.2 },
          Particles = { Count = 6, Size = 0.12, Duration = 0.25 },
        },
      },
    },
  },
}
