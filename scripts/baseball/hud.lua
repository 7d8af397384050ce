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
local Guess = Class("GuessWidget", TextInputWidget, { Anchor = "Center", Order = 1, Text = HINT, AutoFocus = true })

function Guess:Refresh()
  local board = World.GameState --[[@as baseball.Board]]
  self.Enabled = board.Batter == self.Controller.PlayerState
  if not self.Enabled then self:showProblem(nil) end
end

---@param text string
function Guess:OnSubmit(text)
  local problem = rules.whyNoGuess(text)
  self:showProblem(problem)
  if not problem then self.Controller:Guess(text) end
end

---@private
---@param problem string?
function Guess:showProblem(problem)
  local line = assert(self.HUD:GetWidget("Problem"))
  line.Text, line.Visible = problem or "", problem ~= nil
end

local Problem = TextWidget { Anchor = "Center", Order = 2, Color = "orange", Visible = false }

return Feature {
  Requires = { "std.hud" },
  Actions = { Action.AddWidgets { Widgets = { Turn = Turn, Swings = Swings, Guess = Guess, Problem = Problem } } },
}
