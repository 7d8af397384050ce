local LOSSY = { Latency = 0.075, Jitter = 0.02, Loss = 0.05 }

describe("hello", function()
  it("is won by the bot if the player stands still", function()
    local game = Test.Start { Experience = "hello", Net = LOSSY }
    local ann = game:Join { Name = "Ann" }
    game:Step(20)
    assert.matches("Bot %d wins, 5 to ", table.concat(ann:Output(), "\n"))
  end)

  it("gives a point for walking into the coin", function()
    local game = Test.Start { Experience = "hello", Net = LOSSY, Options = { Bots = 0, WarmupTime = 0 } }
    local ann = game:Join { Name = "Ann" }
    ann:Key("D", true)
    game:Step(1.5)
    assert.equal(1, ann:Eval(function() return World:GetLocalPlayerController().PlayerState.Score end))
  end)
end)
