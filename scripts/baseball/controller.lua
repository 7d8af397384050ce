local rules = require("baseball.rules")

---@class baseball.Controller: PlayerController
local BatterController = Class("BatterController", PlayerController, {
  RPCs = {
    -- The HUD sends only valid guesses, so a client that sends another is disconnected.
    Guess = Rpc.Server {
      Type.String { MaxLength = rules.DIGITS },
      Rate = 2,
      Validate = function(_, guess) return rules.isGuess(guess) end,
    },
  },
})

---@param guess string
function BatterController:Guess(guess) World.GameMode:Swing(self.PlayerState, guess) end

return BatterController
