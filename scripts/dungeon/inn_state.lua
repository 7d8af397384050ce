---@class dungeon.InnState: GameState
---@field Richest { Name: string, Worth: integer }[] The top of the leaderboard, which only the server can read.
local InnState = Class("InnState", GameState, {
  Properties = { Richest = Type.List { Of = Type.Struct { Fields = { Name = "", Worth = 0 } }, Replicate = "All" } },
})

return InnState
