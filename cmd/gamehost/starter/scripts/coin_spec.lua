-- Run with: gamehost test
describe("a coin", function()
  it("scores for the player who walks into it, and the others see that", function()
    local game = Test.Start { Experience = "main" }
    local ann, bob = game:Join { Name = "Ann" }, game:Join { Name = "Bob" }
    local value = game:Eval(function()
      local coin = World:GetActorsOfClass("coin")[1]
      World:GetPlayerControllers()[1].Pawn.Location = coin.Location - Vector(1.5, 0, 0)
      return coin.Value
    end)
    ann:Key("D", true)
    game:Step(0.5)
    assert.equal(value, bob:Eval(function() return World.GameState.PlayerArray[1].Score end))
  end)
end)
