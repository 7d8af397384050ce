local LOSSY = { Latency = 0.075, Jitter = 0.02, Loss = 0.05, Duplicate = 0.01 }

--- Steps until a client has printed something, looking at its screen as a viewport would.
local function playUntil(game, client, pattern)
  local seen = ""
  for _ = 1, 240 do
    game:Step(0.5)
    client:Eval(function()
      local controller = World:GetLocalPlayerController()
      if controller then controller:GetScreen() end
    end)
    seen = seen .. table.concat(client:Output(), "\n")
    if seen:find(pattern) then return end
  end
  error("never saw " .. pattern .. " in:\n" .. seen)
end

local function progress()
  local kept = GetSubsystem("waves.server.progress")
  return { Matches = kept.Matches, BestWave = kept.BestWave }
end

local function textOf(name)
  for _, widget in ipairs(World:GetLocalPlayerController():GetScreen().Widgets) do
    if widget.Name == name then return widget.Text end
  end
end

describe("waves", function()
  it("is won by bots, and keeps its progress in the next world and the next run", function()
    local game = Test.Start { Experience = "waves", Net = LOSSY, Options = { Waves = 2 } }
    local ann = game:Join { Name = "Ann" }
    playUntil(game, ann, "Wave 1: 6 enemies")
    game:Eval(function() World:GetPlayerControllers()[1].Pawn.Vitals.Invulnerable = true end)
    playUntil(game, ann, "Wave 2: 10 enemies.*Wave 2 is cleared: a record.*The keep stands")
    local age = game:Eval(function() return World:GetTime() end)
    playUntil(game, ann, "Match 2. The best so far is wave 2")
    assert.is_true(game:Eval(function() return World:GetTime() end) < age)
    assert.same({ Matches = 2, BestWave = 2 }, game:Eval(progress))

    game:Stop()
    game = Test.Start { Experience = "waves" }
    game:Step(4)
    assert.same({ Matches = 1, BestWave = 2 }, game:Eval(progress))
    local back, newcomer = game:Join { Name = "Ann" }, game:Join { Name = "Bob" }
    game:Step(0.5)
    assert.equal("Your best: wave 2", back:Eval(textOf, "Best"))
    assert.is_nil(newcomer:Eval(textOf, "Best"))
  end)

  it("is lost when the last hero falls, and leaves no enemy behind", function()
    local game = Test.Start { Experience = "waves", Net = LOSSY, Options = { Bots = 0 } }
    playUntil(game, game:Join { Name = "Ann" }, "Ann has fallen.*The keep has fallen")
    assert.equal(
      0,
      game:Eval(function() return #World:GetActorsOfClass(Pawn) + #World:GetActorsOfClass(AIController) end)
    )
  end)

  it("lets a client hear an enemy die", function()
    local game = Test.Start { Experience = "waves", Options = { Bots = 0 } }
    local ann = game:Join { Name = "Ann" }
    playUntil(game, ann, "Wave 1:")
    game:Eval(function() World:GetActorOfClass("waves.enemy").Vitals:TakeDamage(100) end)
    game:Step(0.5)
    local effects = ann:Eval(function() return World:GetLocalPlayerController():GetScreen().Effects end)
    assert.equal("sounds/splat.wav", effects[#effects].Sound.File)
  end)

  it("brings the fallen back when a wave is cleared", function()
    local game = Test.Start { Experience = "waves", Options = { WaveSize = 2 } }
    local ann = game:Join { Name = "Ann" }
    playUntil(game, ann, "Wave 1:")
    game:Eval(function() World:GetPlayerControllers()[1].Pawn.Vitals:TakeDamage(100) end)
    playUntil(game, ann, "Ann has fallen")
    assert.equal("You died", ann:Eval(textOf, "StdDeath"))
    assert.equal("You return when this wave is cleared", ann:Eval(textOf, "Return"))
    playUntil(game, ann, "Wave 1 is cleared")
    assert.is_nil(ann:Eval(textOf, "StdDeath") or ann:Eval(textOf, "Return") or ann:Eval(textOf, "Best"))
    assert.equal(0, game:Eval(progress).BestWave) -- the bots cleared it alone
    assert.equal(100, ann:Eval(function() return World:GetLocalPlayerController().Pawn.Vitals.Health end))
  end)
end)
