-- How each cue looks and sounds, and the music. The files are in assets/.
return Feature {
  Actions = {
    Action.AddCueEffects {
      Effects = {
        ["Coin.Taken"] = { Sound = "sounds/coin.wav", Particles = { Color = "yellow" }, Text = "+{Magnitude}" },
      },
    },
    Action.AddMusic { File = "sounds/theme.ogg", Volume = 0.35 },
  },
}
