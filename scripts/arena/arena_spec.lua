local LOSSY = { Latency = 0.075, Jitter = 0.02, Loss = 0.05, Duplicate = 0.01 }

--- Starts a match between two people, with Ann and Bob where the test wants them.
local function duel(annAt, bobAt)
  local game = Test.Start { Experience = "arena", Net = LOSSY, Options = { Bots = 0, MinPlayers = 2, WarmupTime = 1 } }
  local ann, bob = game:Join { Name = "Ann" }, game:Join { Name = "Bob" }
  game:Step(1.5)
  game:Eval(function(places)
    for i, player in ipairs(World.GameState.PlayerArray) do
      player.Pawn.Location = places[i]
    end
  end, { annAt, bobAt })
  game:Step(0.5)
  return game, ann, bob
end

local function widgets()
  local byName = {}
  for _, widget in ipairs(World:GetLocalPlayerController():GetScreen().Widgets) do
    byName[widget.Name] = widget
  end
  return byName
end

describe("arena", function()
  it("is played to its end by bots, and starts again", function()
    local game = Test.Start { Experience = "arena", Net = LOSSY, Options = { ScoreLimit = 6 } }
    local ann = game:Join { Name = "Ann" }
    local seen = ""
    for _ = 1, 180 do
      game:Step(1)
      ann:Eval(widgets)
      seen = seen .. table.concat(ann:Output(), "\n")
      if seen:find("wins.*begins") then break end
    end
    assert.matches("killed .* scores 6.*%a+ wins, 6 to %d.*The match begins", seen)
    assert.matches("picks up a medkit", seen)
    assert.same({}, game:Warnings())
    assert.same({}, ann:Warnings())
  end)

  it("lets a player aim with the cursor, kill and score, and brings the victim back", function()
    local game, ann, bob = duel(Vector(16, 9, 0), Vector(16, 14, 0))
    ann:Key("Cursor", Vector(16, 14, 0))
    ann:Key("MouseLeft", true)
    game:Step(1)
    local health = bob:Eval(widgets).Health.Value
    assert.is_true(health > 0 and health < 100)
    game:Step(2)
    assert.is_nil(bob:Eval(widgets).Health)
    assert.matches("^You died\nBack in %d$", bob:Eval(widgets).StdDeath.Text)
    assert.is_nil(ann:Eval(widgets).StdDeath)
    assert.equal("Red 1, Blue 0", bob:Eval(widgets).Scoreboard.Text)
    assert.matches("Ann killed Bob", table.concat(bob:Eval(widgets).Feed.Items))
    game:Step(3)
    assert.equal(100, bob:Eval(widgets).Health.Value)
    assert.is_nil(bob:Eval(widgets).StdDeath)
  end)

  it("shows and sounds a shot and a death, and turns the hero to its aim", function()
    local game, ann, bob = duel(Vector(20, 12, 0), Vector(16, 12, 0))
    game:SetNet { Latency = 0.075 } -- a cue that is lost is not sent again
    game:Eval(function() World.GameState.PlayerArray[2].Pawn.Vitals.Health = 1 end)
    ann:Key("Cursor", Vector(16, 12, 0))
    game:Step(0.5)
    ann:Key("MouseLeft", true)
    game:Step(1)
    local teamOfSound = {}
    for _, effect in ipairs(bob:Eval(function() return World:GetLocalPlayerController():GetScreen().Effects end)) do
      teamOfSound[effect.Sound.File] = effect.Team
    end
    assert.same({ 1, 2 }, { teamOfSound["sounds/shoot.wav"], teamOfSound["sounds/die.wav"] })
    local function looks()
      local hero = World.GameState.PlayerArray[1].Pawn
      return { hero.Look.Animation, hero.Look.FlipX, hero.Marker.Visible }
    end
    assert.same({ "idle", true, true }, ann:Eval(looks))
    ann:Key("S", true)
    game:Step(0.5)
    assert.same({ "walk", true, false }, bob:Eval(looks))
  end)

  it("breaks cover with a grenade, and restocks at a pickup", function()
    local game, ann, bob = duel(Vector(8, 12, 0), Vector(30, 20, 0))
    ann:Key("Cursor", Vector(12, 12, 0))
    game:Step(0.3)
    ann:Key("G", true)
    game:Step(2)
    assert.is_true(bob:Eval(function() return World:GetActorOfClass("arena.cover"):GetIntegrity() end) < 1)
    assert.equal("Grenades 0", ann:Eval(widgets).Grenades.Text)
    assert.equal("Throw\tneeds Grenades", ann:Eval(widgets).Abilities.Items[2])
    assert.same({ "", "#8b929e", "" }, ann:Eval(widgets).Abilities.RowColors)
    game:Eval(
      function() World.GameState.PlayerArray[1].Pawn.Location = World:GetActorOfClass("arena.ammo").Location end
    )
    game:Step(0.5)
    assert.equal("Grenades 2", ann:Eval(widgets).Grenades.Text)
    assert.equal("Throw\tready", ann:Eval(widgets).Abilities.Items[2])
  end)

  it("dashes and shoots in the frame of the key, at a round trip of 150 ms", function()
    local game, ann = duel(Vector(3, 2, 0), Vector(3, 22, 0))
    game:SetNet { Latency = 0.075 }
    local function seen()
      local controller = World:GetLocalPlayerController()
      return {
        speed = controller.Pawn.Movement.Velocity:Length(),
        bullets = #World:GetActorsOfClass("arena.bullet"),
        cues = #controller:GetScreen().Cues,
        corrections = controller.Pawn.Movement.Corrections,
      }
    end
    ann:Key("Cursor", Vector(30, 2, 0))
    ann:Key("D", true)
    game:Step(2)
    local before = ann:Eval(seen)
    ann:Key("Space", true)
    ann:Key("MouseLeft", true)
    ann:Key("MouseLeft", false)
    game:Step(1 / 30)
    assert.is_true(ann:Eval(seen).speed > 15)
    for _ = 1, 10 do
      local now = ann:Eval(seen)
      assert.same({ 1, before.cues + 2, before.corrections }, { now.bullets, now.cues, now.corrections })
      game:Step(1 / 30)
    end
  end)

  it("walks to the right on D, and farther with a dash", function()
    local game, ann, bob = duel(Vector(3, 2, 0), Vector(3, 22, 0))
    ann:Key("D", true)
    bob:Key("D", true)
    game:Step(0.5)
    ann:Key("Space", true)
    game:Step(1)
    local function x() return World:GetLocalPlayerController().Pawn.Location.X end
    assert.near(10.3, bob:Eval(x), 0.5)
    assert.is_true(ann:Eval(x) > bob:Eval(x) + 1.5)
  end)
end)
