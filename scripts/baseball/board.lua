---@alias baseball.Swing { Player: string, Guess: string, Strikes: integer, Balls: integer }

--- All that the players may know. The secret is not here: it is in the GameMode, which no client has.
---@class baseball.Board: GameState
---@field Inning integer
---@field Batter PlayerState? Whose turn it is.
---@field Swings baseball.Swing[]
local Board = Class("Board", GameState, {
  Properties = {
    Inning = Type.Int { Replicate = "All" },
    Batter = Type.Ref { Class = PlayerState, Replicate = "All" },
    Swings = Type.List {
      Of = Type.Struct { Fields = { Player = Type.String, Guess = Type.String, Strikes = Type.Int, Balls = Type.Int } },
      Replicate = "All",
    },
  },
})

return Board
