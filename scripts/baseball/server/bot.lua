local rules = require("baseball.rules")

local THINK_TIME = 2
local TRIES = 1000 -- more makes it stronger

--- Guesses from the board alone, as a person must.
---@class baseball.Bot: AIController
local Bot = Class("Bot", AIController)

--- Counts the swings, from the first, that would have gone as they did if the secret were this number.
---@param number string
---@param swings baseball.Swing[]
---@return integer
local function explains(number, swings)
  for i, swing in ipairs(swings) do
    local strikes, balls = rules.judge(number, swing.Guess)
    if strikes ~= swing.Strikes or balls ~= swing.Balls then return i - 1 end
  end
  return #swings
end

function Bot:BeginPlay() self:Every(THINK_TIME, "Think") end

function Bot:Think()
  local board = World.GameState --[[@as baseball.Board]]
  if board.Batter ~= self.PlayerState then return end
  local best, most = "", -1
  for _ = 1, TRIES do
    local number = rules.draw()
    local count = explains(number, board.Swings)
    if count > most then
      best, most = number, count
    end
    if most == #board.Swings then break end
  end
  World.GameMode:Swing(self.PlayerState, best)
end

return Bot
