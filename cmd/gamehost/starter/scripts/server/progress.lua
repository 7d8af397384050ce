-- What each player keeps from one visit to the next. It is stored by itself, in saves.db.
---@class Progress: SaveGame
local Progress = Class("Progress", SaveGame, {
  Exclusive = true, -- open in one room at a time, so nothing in it can be spent twice
  Properties = { Points = 0 },
})

return Progress
