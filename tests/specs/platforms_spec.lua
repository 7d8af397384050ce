-- luacheck: globals Hero Ferry Barge Ball ferry ball a b

local GAME = [[
  Hero = Class("Hero", Pawn, { Components = { Body = Collider{ Radius = 0.4, Height = 1.8 }, Movement = CharacterMovement } })
  Ferry = Class("Ferry", Actor, {
    Replicates = true,
    Properties = { Drift = Vector(0, 0, 0), Spin = 0 },
    Components = { Body = Collider{ Size = Vector(8, 8, 1), Carries = true } },
  })
  function Ferry:Tick(dt)
    if not self:HasAuthority() then return end
    self.Location = self.Location + self.Drift * dt
    self.Rotation = Rotator(0, self.Rotation.Yaw + self.Spin * dt, 0)
  end
  Raft = Class("Raft", Ferry, { Components = { Body = Collider{ Size = Vector(8, 8, 1), Carries = true, Response = "Overlap" } } })
  Barge = Class("Barge", Actor, {
    Components = { Body = Collider{ Size = Vector(8, 8, 1), Carries = true }, Movement = ProjectileMovement },
  })
  Ball = Class("Ball", Actor, {
    Replicates = true,
    Components = { Body = Collider{ Radius = 0.5 }, Movement = ProjectileMovement{ Mass = 2, Bounce = 0.5 } },
  })
  function Ball:OnHit(hit) self.last = hit.Actor end
  return Experience{
    PawnData = PawnData{ PawnClass = Hero, InputConfig = InputConfig{ Actions = { Move = Input.Direction{}, Jump = Input.Button{} } } },
  }
]]

local function start(settings)
  settings.Files = { ["experiences/test.lua"] = GAME }
  return Test.Start(settings)
end

local function heroAt() return World:GetActorOfClass(Hero).Location end

local function assertAt(x, y, z, place, tolerance)
  for axis, wanted in pairs({ X = x, Y = y, Z = z }) do
    assert.near(wanted, place[axis], tolerance or 0.01)
  end
end

local function launch(class, z, drift, spin)
  ferry = World:SpawnActor(_G[class], { Location = Vector(-2, 0, z) })
  ferry:After(0.5, function()
    if class == "Barge" then
      ferry.Movement.Velocity = drift
    else
      ferry.Drift, ferry.Spin = drift, spin or 0
    end
  end)
end

local function onDeck()
  local ferry = World:GetActorOfClass(Ferry) or World:GetActorOfClass(Barge)
  return ferry.Rotation:Unrotate(World:GetActorOfClass(Hero).Location - ferry.Location)
end

describe("a collider that Carries", function()
  for class, z in pairs({ Ferry = -1.4, Raft = 0, Barge = -1.4 }) do
    it("takes its rider along: a " .. class, function()
      local game = start({ Mode = "Standalone" })
      game:Eval(launch, class, z, Vector(3, 1, class == "Raft" and 0 or 1))
      game:Step(4.5)
      assertAt(2, 0, -z, game:Eval(onDeck))
      assert.near(12, game:Eval(heroAt).X, 0.11)
    end)
  end

  it("turns its rider, who lands from a jump where it took off", function()
    local game = start({ Mode = "Standalone" })
    game:Eval(launch, "Ferry", -1.4, Vector(3, 0, 0), 45)
    game:Step(1)
    game:Input("Jump", true)
    game:Step(1.5)
    assertAt(2, 0, 1.4, game:Eval(onDeck))
    assert.near(90, game:Eval(function() return World:GetActorOfClass(Hero).Rotation.Yaw end), 2)
  end)

  it("leaves behind one who walks off, is teleported, or is stopped by a wall", function()
    for how, x in pairs({ walk = 3, teleport = 50, wall = 3.1 }) do
      local game = start({ Mode = "Standalone" })
      game:Eval(launch, "Ferry", -1.4, Vector(3, 0, 0))
      game:Step(1)
      if how == "walk" then
        game:Input("Move", Vector(0, 1, 0))
      elseif how == "teleport" then
        game:Eval(function() World:GetActorOfClass(Hero).Location = Vector(50, 50, 0) end)
      else
        game:Eval(function() World:SpawnActor(Wall, { Location = Vector(4, 0, 1), Size = Vector(1, 20, 3) }) end)
      end
      game:Step(6)
      assert.near(x, game:Eval(heroAt).X, how == "walk" and 1 or 0.01)
    end
  end)

  it("holds its rider still on the rider's own screen, on a bad network", function()
    local game = start({ Net = { Latency = 0.1, Jitter = 0.03, Loss = 0.05 } })
    local ann, bob = game:Join({}), game:Join({})
    game:Eval(function()
      World:GetPlayerControllers()[2].Pawn:Destroy()
      World:GetActorOfClass(Hero).Location = Vector(0, 0, 0)
    end)
    game:Eval(launch, "Ferry", -1.4, Vector(3, 0, 0), 30)
    game:Step(2)
    local function corrections() return World:GetActorOfClass(Hero).Movement.Corrections end
    local before = ann:Eval(corrections)
    for _ = 1, 90 do
      game:Step(1 / 30)
      assertAt(2, 0, 1.4, ann:Eval(onDeck), 0.005)
    end
    assert.equal(before, ann:Eval(corrections))
    assert.is_true(ann:Eval(heroAt).X > 5)
    assert.is_true(bob:Eval(function() return World:GetActorOfClass(Hero).Movement.Velocity:Length() end) < 1)
  end)

  it("is walked on with no correction", function()
    local game = start({ Net = { Latency = 0.1 } })
    local ann = game:Join({})
    game:Eval(launch, "Ferry", -1.4, Vector(3, 0, 0))
    game:Step(2)
    local function corrections() return World:GetActorOfClass(Hero).Movement.Corrections end
    local before = ann:Eval(corrections)
    ann:Input("Move", Vector(-1, 0, 0))
    ann:Input("Jump", true)
    game:Step(0.7)
    ann:Input("Move", false)
    game:Step(1)
    assert.equal(before, ann:Eval(corrections))
    assert.is_true(ann:Eval(onDeck).X < 0)
    assert.near(game:Eval(onDeck).X, ann:Eval(onDeck).X, 1e-6)
  end)
end)

describe("a body with a Mass", function()
  it("is pushed ahead of a character, which it does not slow", function()
    local game = start({ Mode = "Standalone" })
    game:Eval(function() ball = World:SpawnActor(Ball, { Location = Vector(3, 0, -0.4) }) end)
    game:Input("Move", Vector(1, 0, 0))
    game:Step(2)
    assertAt(9, 0, 0, game:Eval(function() return ball.Movement.Velocity end))
    assert.near(11.8, game:Eval(heroAt).X, 0.01)
    assert.is_true(game:Eval(function() return ball.last:IsA(Hero) end))
  end)

  it("blocks a character once it is wedged against a wall", function()
    local game = start({ Mode = "Standalone" })
    game:Eval(function()
      ball = World:SpawnActor(Ball, { Location = Vector(3, 0, 0) })
      World:SpawnActor(Wall, { Location = Vector(6.05, 0, 0), Size = Vector(0.1, 20, 4) })
    end)
    game:Input("Move", Vector(1, 0, 0))
    for _ = 1, 120 do
      game:Step(1 / 30)
      local x = game:Eval(function() return ball.Location.X end)
      assert.is_true(x <= 5.5 and game:Eval(heroAt).X < x - 0.65)
    end
  end)

  it("trades momentum with another, which keeps the sum", function()
    for _, mass in ipairs({ 2, 6, 0.5 }) do
      local game = start({})
      game:Eval(function(otherMass)
        a, b = World:SpawnActor(Ball), World:SpawnActor(Ball, { Location = Vector(3, 0.3, 0) })
        a.Movement.Velocity, b.Movement.Mass = Vector(8, 0, 0), otherMass
      end, mass)
      game:Step(1)
      assertAt(
        16,
        0,
        0,
        game:Eval(function() return a.Movement.Velocity * 2 + b.Movement.Velocity * b.Movement.Mass end),
        1e-9
      )
      local closing = 8 * math.sqrt(1 - 0.3 ^ 2)
      assert.near(closing * 1.5 * 2 / (2 + mass), game:Eval(function() return b.Movement.Velocity:Length() end), 0.01)
      assert.is_true(game:Eval(function() return a.last == b and b.last == a end))
    end
  end)

  it("slides to rest on the ground with no Bounce, and can be pushed again", function()
    local game = start({ Mode = "Standalone" })
    game:Eval(function()
      ball = World:SpawnActor(Ball, { Location = Vector(2, 0, 0) })
      local movement = ball.Movement
      movement.Bounce, movement.Gravity, movement.Friction, movement.BoundsMax = 0, 10, 0.8, Vector(0, 0, 9)
    end)
    for _ = 1, 2 do
      game:Input("Move", Vector(1, 0, 0))
      game:Step(1)
      game:Input("Move", false)
      game:Step(2)
      assert.near(2.8, game:Eval(function() return ball.Location.X end) - game:Eval(heroAt).X, 0.5)
      assert.equal(0, game:Eval(function() return ball.Movement.Velocity:Length() end))
    end
  end)
end)
