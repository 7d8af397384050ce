local rules = require("baseball.rules")

local HINT = ("Type %d different digits"):format(rules.DIGITS)
local SHOWN_SWINGS = 14

---@class baseball.TurnWidget: TextWidget
local Turn = Class("TurnWidget", TextWidget, { Anchor = "Top", Order = 1 })

function Turn:Refresh()
  local board = World.GameState --[[@as baseball.Board]]
  local batter = board.Batter
  self.Visible = batter ~= nil
  if not batter then return end
  local who = batter == self.Controller.PlayerState and "your turn" or batter.PlayerName .. " is up"
  self.Text = ("Inning %d: %s"):format(board.Inning, who)
end

---@class baseball.SwingsWidget: ListWidget
local Swings = Class("SwingsWidget", ListWidget, {
  Anchor = "Center",
  Text = "A strike is a digit in its place; a ball, one in another place",
})

function Swings:Refresh()
  local board, rows =
    World.GameState, --[[@as baseball.Board]]
    {}
  for i = math.max(#board.Swings - SHOWN_SWINGS + 1, 1), #board.Swings do
    local swing = board.Swings[i]
    table.insert(rows, ("%s\t%s\t%dS %dB"):format(swing.Player, swing.Guess, swing.Strikes, swing.Balls))
  end
  self.Items = rows
end

---@class baseball.GuessWidget: TextInputWidget
---@field Controller baseball.Controller
local Guess = Class("GuessWidget", TextInputWidget, { Anchor = "Center", Order = 1, Text = HINT })

function Guess:Refresh()
  local board = World.GameState --[[@as baseball.Board]]
  self.Enabled = board.Batter == self.Controller.PlayerState
end

---@param text string
function Guess:OnSubmit(text)
  local valid = rules.isGuess(text)
  self.Text = valid and HINT or "That is no guess. " .. HINT
  if valid then self.Controller:Guess(text) end
end

return Feature {
  Requires = { "std.hud" },
  Actions = { Action.AddWidgets { Widgets = { Turn = Turn, Swings = Swings, Guess = Guess } } },
}
