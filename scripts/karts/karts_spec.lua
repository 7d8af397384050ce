local function myKart()
  local kart = World:GetLocalPlayerController().Pawn
  return { X = kart.Location.X, Corrections = kart.Movement.Corrections }
end

describe("karts", function()
  it("is played to its end by bots", function()
    local game = Test.Start { Experience = "karts", Net = { Latency = 0.075, Jitter = 0.02, Loss = 0.05 } }
    local ann, seen = game:Join { Name = "Ann" }, ""
    for _ = 1, 180 do
      game:Step(1)
      seen = seen .. table.concat(ann:Output(), "\n")
      if seen:find("wins") then break end
    end
    assert.matches("scores.*wins, 3 to", seen)
  end)

  it("answers a key at once, and gives a point for pushing the ball into the goal", function()
    local game = Test.Start { Experience = "karts", Net = { Latency = 0.075 }, Options = { Bots = 0, WarmupTime = 0 } }
    local ann = game:Join { Name = "Ann" }
    game:Step(1)
    game:Eval(function() World:GetActorOfClass("karts.kart").Location = Vector(-8, 0, 0) end)
    game:Step(1)
    local before = ann:Eval(myKart)
    ann:Key("D", true)
    game:Step(1 / 30)
    assert.is_true(ann:Eval(myKart).X > before.X)
    game:Step(3)
    assert.matches("Ann scores", table.concat(ann:Output(), "\n"))
    assert.equal(before.Corrections, ann:Eval(myKart).Corrections)
  end)
end)
