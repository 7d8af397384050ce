-- How each cue of the arena looks and sounds. The rules only send the cues.
return Feature {
  Actions = {
    Action.AddCueEffects {
      Effects = {
        ["Hero.Shoot"] = { Sound = { File = "sounds/shoot.wav", PitchSpread = 0.08 } },
        ["Hero.Throw"] = { Sound = "sounds/throw.wav" },
        ["Hero.Dash"] = { Sound = "sounds/dash.wav", Sprite = { File = "puff.png", Size = 1.5, Duration = 0.33 } },
        ["Hero.Hurt"] = {
          Sound = { File = "sounds/hurt.wav", PitchSpread = 0.1 },
          Particles = { Count = 8, Color = "team", Duration = 0.35 },
          Text = { Text = "-{Magnitude}", Color = "orange" },
          Shake = { Strength = 0.25, Duration = 0.15, Range = 2 },
        },
        ["Hero.Died"] = {
          Sound = "sounds/die.wav",
          Sprite = { File = "puff.png", Tint = "team", Size = 2.5, Duration = 0.33 },
          Particles = { { Count = 20, Color = "team", Size = 0.25, Speed = 8, Duration = 0.7 }, { Speed = 10 } },
          Shake = { Strength = 0.6, Range = 6 },
        },
        ["Bullet.Hit"] = {
          Sound = { File = "sounds/hit.wav", PitchSpread = 0.2 },
          Particles = { Count = 6, Color = "yellow", Size = 0.12, Duration = 0.25 },
        },
        ["Grenade.Explosion"] = {
          Sound = "sounds/explosion.wav",
          Sprite = { File = "explosion.png", Size = 6, Duration = 0.44 },
          Particles = { Count = 24, Color = "orange", Speed = 14, Duration = 0.6 },
          Shake = { Strength = 1, Duration = 0.4, Range = 16 },
        },
        ["Cover.Break"] = {
          Sound = { File = "sounds/crate.wav", Volume = 0.6, PitchSpread = 0.2 },
          Particles = { Count = 6, Color = "brown" },
        },
        ["Pickup.Medkit"] = {
          Sound = "sounds/medkit.wav",
          Particles = { Color = "green", Speed = 4 },
          Text = { Text = "+{Magnitude}", Color = "green" },
        },
        ["Pickup.Ammo"] = { Sound = "sounds/ammo.wav", Text = { Text = "Grenades", Color = "yellow" } },
      },
    },
  },
}
