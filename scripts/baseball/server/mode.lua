local rules = require("baseball.rules")

--- The umpire: it keeps the secret, and says whose turn it is.
---@class baseball.Mode: std.Match
---@field private secret string
---@field private board baseball.Board
---@field private lineup PlayerState[] Who is still to bat in this inning.
local Mode = Class("Mode", "std.match", {
  GameStateClass = "baseball.board",
  PlayerControllerClass = "baseball.controller",
  BotControllerClass = "baseball.server.bot",
  DefaultPawnClass = false,
})

function Mode:HandleMatchHasStarted()
  Mode.Super.HandleMatchHasStarted(self)
  self.secret, self.lineup = rules.draw(), {}
  self.board = World.GameState --[[@as baseball.Board]]
  self.board.Inning, self.board.Swings = 0, {}
  self:NextBatter()
end

function Mode:HandleMatchHasEnded()
  Mode.Super.HandleMatchHasEnded(self)
  self.board.Batter = nil
end

--- The phase's clock times each turn here, and not the match. A batter who has left reads as nil.
---@return boolean
function Mode:ReadyToEndMatch()
  if not self.board.Batter or World.GameState.Phase:GetTimeLeft() == 0 then self:NextBatter() end
  return false
end

function Mode:NextBatter()
  if #self.lineup == 0 then
    if self.board.Inning >= World.Options.Innings then return self:Finish("Nobody found the number") end
    self.board.Inning, self.lineup = self.board.Inning + 1, self:GetContestants()
  end
  local batter = table.remove(self.lineup, 1)
  self.board.Batter = IsValid(batter) and batter or nil
  World.GameState.Phase.EndsAt = World:GetTime() + World.Options.TurnTime
end

---@param player PlayerState
---@param guess string
function Mode:Swing(player, guess)
  if World.GameState.MatchState ~= "InProgress" or player ~= self.board.Batter then return end
  if guess == self.secret then
    -- Not even the winning guess is shown.
    player.Score = player.Score + 1
    Messages.Broadcast("Swing.HomeRun")
    return self:Finish(player.PlayerName .. " hits a home run")
  end
  local strikes, balls = rules.judge(self.secret, guess)
  table.insert(self.board.Swings, { Player = player.PlayerName, Guess = guess, Strikes = strikes, Balls = balls })
  Messages.Broadcast("Swing.Hit", { Strikes = strikes, Balls = balls })
  Messages.Broadcast("Feed", ("%s tries %s: %dS %dB"):format(player.PlayerName, guess, strikes, balls))
  self:NextBatter()
end

return Mode
