local FILES = {
  ["experiences/test.lua"] = [[return Experience{
    PawnData = PawnData{
      PawnClass = "hero",
      InputConfig = InputConfig{ Actions = { Move = Input.Direction{}, Jump = Input.Button{}, Aim = Input.Point{} } },
    },
    Actors = { { Class = "wall", Name = "East", Location = Vector(10.5, 0, 0) } },
  }]],
  ["scripts/wall.lua"] = [[return Class("Wall", Actor, { Components = { Body = Collider{ Size = Vector(1, 20, 4) } } })]],
  ["scripts/hero.lua"] = [[
    local Hero = Class("Hero", Pawn, {
      Components = {
        Body = Collider{ Radius = 0.4, Height = 1.8, Channel = "Pawn" },
        Movement = CharacterMovement{ AimAction = "Aim" },
      },
      RPCs = { Fire = Rpc.Server{ Type.Vector } },
    })
    function Hero:Fire(at)
      local from = Vector(0, at.Y, 0)
      local function try(rewindFor)
        local hit = World:Sweep(from, at, { Radius = 0.01, Only = { "Pawn" }, Ignore = { self }, RewindFor = rewindFor })
        return hit and hit.Normal.X > 0.99 and "hit" or "miss" -- dead centre, to 6 cm
      end
      print(try(self) .. " " .. try(nil))
    end
    function Hero:OnLanded() print("landed") end
    return Hero
  ]],
  ["scripts/coin.lua"] = [[
    local Coin = Class("Coin", Actor, {
      Replicates = true,
      Components = { Body = Collider{ Response = "Ignore", Responses = { Pawn = "Overlap" } } },
    })
    function Coin:OnBeginOverlap(other) print("begin " .. tostring(other:IsA(Pawn))) end
    function Coin:OnEndOverlap() print("end") end
    return Coin
  ]],
  ["scripts/shot.lua"] = [[
    local Shot = Class("Shot", Actor, {
      Replicates = true,
      Components = { Body = Collider{ Radius = 0.1 }, Movement = ProjectileMovement{ InitialSpeed = 2000 } },
    })
    function Shot:OnHit(hit) print(hit.Actor.Name) end
    return Shot
  ]],
}

local SLOW = { Latency = 0.15, Loss = 0.05 }

local function start(net, seed)
  local game = Test.Start({ Experience = "test", Files = FILES, Net = net, Seed = seed })
  local client = game:Join({})
  game:Step(1.5)
  return game, client
end

local function place(machine)
  return machine:Eval(function() return World:GetPlayerControllers()[1].Pawn.Location end)
end

local function distance(a, b) return math.sqrt((a.X - b.X) ^ 2 + (a.Y - b.Y) ^ 2 + (a.Z - b.Z) ^ 2) end

local function expectAgreement(game, client)
  client:Input("Move", Vector(0, 0, 0))
  game:Step(2)
  assert.near(0, distance(place(game), place(client)), 1e-9)
  return place(game)
end

describe("a predicted pawn at 150 ms and 5% loss", function()
  for seed = 1, 3 do
    it("answers in the same frame, never jumps back, and ends where the server says, seed " .. seed, function()
      local game, client = start(SLOW, seed)
      client:Input("Move", Vector(1, 0.25, 0))
      local last = place(client)
      for frame = 1, 75 do
        game:Step(1 / 30)
        local now = place(client)
        assert.is_true(now.Y > last.Y and distance(now, last) < 0.201, "frame " .. frame)
        last = now
        if frame == 1 then assert.equal(0, place(game).X) end
      end
      assert.near(9.6, expectAgreement(game, client).X, 0.01)
    end)
  end

  it("jumps once for one tap, and faces its aim", function()
    local game, client = start(SLOW)
    client:Input("Jump", true)
    client:Input("Jump", false)
    client:Input("Aim", Vector(0, 5, 0))
    game:Step(1 / 30)
    assert.is_true(place(client).Z > 0)
    expectAgreement(game, client)
    assert.same({ "landed" }, game:Output())
    assert.near(90, game:Eval(function() return World:GetActorOfClass("hero").Rotation.Yaw end), 0.1)
  end)

  it("follows a teleport, an impulse and a change of speed", function()
    local game, client = start(SLOW)
    game:Eval(function()
      local hero = World:GetActorOfClass("hero")
      hero.Location = Vector(-30, 0, 0)
      hero.Movement.Speed = 2
      hero.Movement:AddImpulse(Vector(0, 20, 0))
    end)
    assert.near(0, distance(expectAgreement(game, client), Vector(-30, 3, 0)), 0.5)
    client:Input("Move", Vector(1, 0, 0))
    game:Step(1)
    assert.near(-28, place(client).X, 1e-6)
    assert.near(-28, expectAgreement(game, client).X, 1e-6)
  end)

  it("is predicted again after a respawn", function()
    local game, client = start(SLOW)
    client:Input("Move", Vector(-1, 0, 0))
    game:Step(2)
    game:Eval(function()
      local controller = World:GetPlayerControllers()[1]
      controller.Pawn:Destroy()
      World.GameMode:RestartPlayer(controller)
    end)
    game:Step(1)
    local before = expectAgreement(game, client)
    assert.near(-7, before.X, 0.5) -- from the start again, for a second and the latency
    client:Input("Move", Vector(-1, 0, 0))
    game:Step(1 / 30)
    assert.is_true(place(client).X < before.X)
  end)

  it("goes back to the server's place when it is unpossessed", function()
    local game, client = start(SLOW)
    client:Input("Move", Vector(-1, 0, 0))
    game:Eval(function() World:GetPlayerControllers()[1]:UnPossess() end)
    game:Step(2)
    local function heroX() return World:GetActorOfClass("hero").Location.X end
    assert.near(game:Eval(heroX), client:Eval(heroX), 0.01)
  end)

  it("is moved by the server while its client is silent, and predicted again after a resume", function()
    local game, client = start(SLOW)
    client:Input("Move", Vector(-1, 0, 0))
    game:Step(1)
    client:Drop()
    game:Step(1)
    local x = place(game).X
    game:Step(0.5)
    assert.near(x - 3, place(game).X, 0.01)
    client:Reconnect()
    game:Step(2)
    local before = expectAgreement(game, client)
    client:Input("Move", Vector(0, 1, 0))
    game:Step(1)
    assert.near(before.Y + 6, expectAgreement(game, client).Y, 0.01)
  end)

  it("gains no speed from a client that sends six long moves in every frame", function()
    local game, client = start(SLOW)
    client:Eval(function()
      local hero = World:GetActorOfClass("hero")
      local north, number = 720 + 127 * 2 ^ 18, 1e6 -- a tenth of a second at full speed
      hero:Every(1 / 30, function()
        hero.Movement:ServerMove(number, { north, north, north, north, north, north })
        number = number + 6
      end)
    end)
    game:Step(1)
    local from = place(game).Y
    game:Step(10)
    assert.near(60, place(game).Y - from, 0.61)
  end)

  it("is moved by the input actions of a client that sends no moves", function()
    local game, client = start(SLOW)
    client:Eval(function() World:GetActorOfClass("hero").Movement:Unregister() end)
    game:Step(1)
    client:Input("Move", Vector(1, 0, 0))
    client:Input("Jump", true)
    game:Step(4)
    assert.near(9.6, place(game).X, 0.01)
    assert.near(9.6, place(client).X, 0.01)
    assert.same({ "landed" }, game:Output())
  end)

  it("rides on what it is attached to, and walks again when it is let go", function()
    local game, client = start(SLOW)
    client:Input("Move", Vector(-1, 0, 0))
    game:Eval(function()
      local cart = World:SpawnActor(Actor, { Replicates = true })
      World:GetActorOfClass("hero"):AttachTo(cart)
      cart.Location = Vector(0, 20, 0)
    end)
    game:Step(2)
    assert.near(0, distance(expectAgreement(game, client), Vector(0, 20, 0)), 1e-9)
    game:Eval(function() World:GetActorOfClass("hero"):Detach() end)
    game:Step(1)
    client:Input("Move", Vector(-1, 0, 0))
    game:Step(1)
    assert.near(0, distance(expectAgreement(game, client), Vector(-6, 20, 0)), 0.01)
  end)

  it("passes from one player to another", function()
    local game, first = start(SLOW)
    local second = game:Join({})
    game:Step(1)
    first:Input("Move", Vector(0, 1, 0))
    game:Step(1)
    game:Eval(function()
      local a, b = unpack(World:GetPlayerControllers())
      local pawnA, pawnB = a.Pawn, b.Pawn
      a:Possess(pawnB)
      b:Possess(pawnA)
    end)
    game:Step(1)
    expectAgreement(game, first)
    local before = place(second)
    second:Input("Move", Vector(-1, 0, 0))
    game:Step(1)
    second:Input("Move", Vector(0, 0, 0))
    game:Step(2)
    assert.near(before.X - 6, place(second).X, 0.01)
    assert.equal(place(second).X, game:Eval(function() return World:GetPlayerControllers()[2].Pawn.Location.X end))
  end)

  it("walks a path that its own client asked for", function()
    local game, client = start(SLOW)
    client:Eval(function() World:GetLocalPlayerController():MoveTo(Vector(14, 0, 0)) end)
    game:Step(5)
    assert.near(0, distance(expectAgreement(game, client), Vector(14, 0, 0)), 0.25)
  end)
end)

describe("a pawn at the server's own machine", function()
  for _, mode in ipairs({ "Standalone", "ListenServer" }) do
    it("follows the input actions in " .. mode, function()
      local game = Test.Start({ Experience = "test", Files = FILES, Mode = mode })
      game:Input("Move", Vector(1, 0, 0))
      game:Step(3)
      assert.near(9.6, place(game).X, 0.01)
    end)
  end

  it("warns of an action that does not exist", function()
    local game = Test.Start({ Experience = "test", Files = FILES, Mode = "Standalone" })
    game:Eval(function() World:GetActorOfClass("hero").Movement.MoveAction = "Mvoe" end)
    game:Input("Move", Vector(1, 0, 0))
    game:Step(0.1)
    assert.matches('did you mean "Move"', game:Warnings()[1])
  end)
end)

describe("collision over the network", function()
  it("has the level's walls and the overlaps on a client too", function()
    local game, client = start()
    game:Eval(function() World:SpawnActor("coin", { Location = Vector(3, 0, 0) }) end)
    client:Input("Move", Vector(1, 0, 0))
    game:Step(2)
    assert.same({ "begin true", "end" }, game:Output())
    assert.same({ "begin true", "end" }, client:Output())
    assert.near(10, client:Eval(function() return World:Raycast(Vector(0, 5, 0), Vector(20, 5, 0)).Distance end), 1e-9)
  end)

  it("stops a fast shot on the server alone, and shows the client where", function()
    local game, client = start()
    game:Eval(function() World:SpawnActor("shot", { Location = Vector(0, 5, 0) }) end)
    game:Step(1)
    assert.same({ "East" }, game:Output())
    assert.same({}, client:Output())
    assert.near(9.9, client:Eval(function() return World:GetActorOfClass("shot").Location.X end), 0.02)
  end)

  for _, latency in ipairs({ 0.02, 0.08, 0.15 }) do
    it("hits a runner where the shooter saw it, only when rewound, at a latency of " .. latency, function()
      local game, client = start({ Latency = latency })
      game:Eval(function()
        local ai = World:SpawnActor(AIController)
        ai:Possess(World:SpawnActor("hero", { Location = Vector(-8, 2, 0) }))
        ai:MoveTo(Vector(-8, 100, 0))
      end)
      game:Step(2)
      client:Eval(function()
        local mine = World:GetLocalPlayerController().Pawn
        for _, hero in ipairs(World:GetActorsOfClass("hero")) do
          if hero ~= mine then mine:Fire(hero.Location) end
        end
      end)
      game:Step(1)
      assert.same({ "hit miss" }, game:Output())
    end)
  end

  it("takes a new size and speed from a reload, on both machines", function()
    local game, client = start(SLOW)
    assert.is_true(game:Edit({
      ["scripts/wall.lua"] = FILES["scripts/wall.lua"]:gsub("Vector%(1, 20", "Vector(11, 20"),
      ["scripts/hero.lua"] = FILES["scripts/hero.lua"]:gsub("AimAction", "Speed = 3, AimAction"),
    }))
    game:Step(2)
    client:Input("Move", Vector(1, 0, 0))
    game:Step(1)
    assert.near(3, place(client).X, 0.1)
    game:Step(1)
    assert.near(4.6, place(client).X, 0.01)
    assert.near(4.6, expectAgreement(game, client).X, 0.01)
  end)
end)
