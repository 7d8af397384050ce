-- luacheck: globals bot count

local DRIVE = [[
  local outside, list = 0, {}
  local Drive = Class("Drive", PredictedMovement, {
    Inputs = { "Move", "Boost", "Gear" },
    Properties = { Speed = 0, Boosts = 0, Mode = "idle", Recent = Type.List{ Of = Type.Int }, Target = Type.Ref %s },
    RPCs = { Honk = Rpc.Multicast{} },
  })
  function Drive:Simulate(dt, input)
    %s
  end
  return Drive
]]

local ROLL = [[
  if input.Boost then
    self.Boosts = self.Boosts + 1
    self.Recent[#self.Recent + 1] = self.Boosts
  end
  self.Mode = input.Move.X ~= 0 and "driving" or "idle"
  self.Speed = input.Move.X * (4 + input.Gear)
  self:MoveAndSlide(Vector(self.Speed, input.Move.Y * 4, 0) * dt)
]]

local function start(body, settings)
  settings = settings or {}
  settings.Files = {
    ["scripts/drive.lua"] = DRIVE:format("", body),
    ["scripts/car.lua"] = [[
      local Car = Class("Car", Pawn, {
        Properties = { Fuel = 0 },
        Components = { Body = Collider{ Radius = 0.5 }, Movement = require("drive") },
      })
      function Car:OnHit(hit) self.hit = hit.Actor.Name end
      return Car
    ]],
    ["experiences/test.lua"] = [[return Experience{
      PawnData = PawnData{
        PawnClass = "car",
        InputConfig = InputConfig{ Actions = { Move = Input.Direction{}, Boost = Input.Button{}, Gear = Input.Axis{} } },
      },
      Actors = { { Class = Wall, Name = "East", Location = Vector(10.5, 0, 0), Size = Vector(1, 100, 4) } },
    }]],
  }
  return Test.Start(settings)
end

local function stateOf()
  local car = World:GetActorOfClass("car")
  local drive = car.Movement
  return { X = car.Location.X, Y = car.Location.Y, Boosts = drive.Boosts, Mode = drive.Mode, Recent = #drive.Recent }
end

local function corrections()
  local drive = World:GetActorOfClass("car").Movement
  return { drive.Corrections, drive.LastCorrected }
end

local function join(game)
  local client = game:Join({})
  game:Step(1.5)
  return client
end

describe("a PredictedMovement at 150 ms", function()
  local game, ann
  before_each(function()
    game = start(ROLL, { Net = { Latency = 0.075 } })
    ann = join(game)
  end)

  it("answers in the same frame, slides along a wall, and is never corrected", function()
    ann:Input("Move", Vector(0.8, 0.6, 0))
    ann:Input("Gear", 1)
    game:Step(1 / 30)
    assert.near(4 / 30, ann:Eval(stateOf).X, 1e-9)
    assert.equal(0, game:Eval(stateOf).X)
    game:Step(5 - 1 / 30)
    ann:Input("Move", false)
    game:Step(1)
    assert.same(game:Eval(stateOf), ann:Eval(stateOf))
    assert.near(9.5, ann:Eval(stateOf).X, 0.01)
    assert.near(12, ann:Eval(stateOf).Y, 0.01)
    assert.same({ 0, "" }, ann:Eval(corrections))
    assert.equal("East", game:Eval(function() return World:GetActorOfClass("car").hit end))
  end)

  it("counts a tap that is over within a frame once, though it is replayed", function()
    ann:Input("Boost", true)
    ann:Input("Boost", false)
    game:Eval(function() World:GetActorOfClass("car").Location = Vector(1, 1, 0) end)
    game:Step(1)
    assert.same({ X = 1, Y = 1, Boosts = 1, Mode = "idle", Recent = 1 }, ann:Eval(stateOf))
  end)

  it("names the property that differed, on both machines", function()
    game:Eval(function() World:GetActorOfClass("car").Movement.Boosts = 7 end)
    game:Step(1)
    assert.equal(7, ann:Eval(stateOf).Boosts)
    assert.same({ 1, "Boosts" }, ann:Eval(corrections))
    assert.same({ 1, "Boosts" }, game:Eval(corrections))
  end)

  it("moves the camera smoothly through a correction", function()
    game:Eval(function() World:GetActorOfClass("car").Location = Vector(3, 0, 0) end)
    local last = 0
    for _ = 1, 40 do
      game:Step(1 / 30)
      local x = ann:Eval(function() return World:GetLocalPlayerController().PlayerCameraManager.Location.X end)
      assert.is_true(x >= last and x < last + 1)
      last = x
    end
    assert.equal(3, last)
  end)

  it("glides on another player's screen", function()
    local bob = join(game)
    game:Eval(function() World:GetPlayerControllers()[2].Pawn.Location = Vector(0, 20, 0) end)
    ann:Input("Move", Vector(-1, 0, 0))
    game:Step(1)
    local function annX()
      return math.min(World:GetActorsOfClass("car")[1].Location.X, World:GetActorsOfClass("car")[2].Location.X)
    end
    for _ = 1, 10 do
      local before = bob:Eval(annX)
      game:Step(1 / 30)
      assert.near(-4 / 30, bob:Eval(annX) - before, 0.02)
    end
  end)

  it("takes new code, and a new property, in the middle of a drive", function()
    ann:Input("Move", Vector(-1, 0, 0))
    game:Step(1)
    assert(game:Edit({
      ["scripts/drive.lua"] = DRIVE:format(
        ", Aged = 0.5",
        "self.Aged = self.Aged + dt self.Owner.Location = self.Owner.Location + Vector(0, -input.Move.X * dt, 0)"
      ),
    }))
    game:Step(2)
    local before = ann:Eval(corrections)
    game:Step(1)
    ann:Input("Move", false)
    game:Step(1)
    assert.same(before, ann:Eval(corrections))
    assert.same(game:Eval(stateOf), ann:Eval(stateOf))
    assert.near(3, ann:Eval(stateOf).Y, 0.3)
  end)

  it("holds what a client sends to the range of each action, and to the server's clock", function()
    ann:Eval(function()
      local car, number = World:GetActorOfClass("car"), 1e6
      local move = { Ticks = 720, Values = { Vector(-50, 0, 0), Vector(0, 0, 0), Vector(50, 0, 0) } }
      car:Every(1 / 30, function()
        car.Movement:ServerMove(number, { move, move, move })
        number = number + 3
      end)
    end)
    game:Step(1)
    local from = game:Eval(stateOf).X
    game:Step(10)
    assert.near(-50, game:Eval(stateOf).X - from, 0.51)
  end)
end)

describe("a PredictedMovement at the server's own machine", function()
  for _, mode in ipairs({ "Standalone", "ListenServer" }) do
    it("follows the input actions in " .. mode, function()
      local game = start(ROLL, { Mode = mode })
      game:Input("Move", Vector(1, 0, 0))
      game:Step(1)
      assert.near(4, game:Eval(stateOf).X, 1e-6)
    end)
  end

  it("is driven by a bot, and runs on with no driver", function()
    local game = start(ROLL)
    game:Eval(function()
      bot = World:SpawnActor(AIController)
      bot:Possess(World:SpawnActor("car"))
      bot:Input("Move", Vector(1, 0, 0))
    end)
    game:Step(1)
    game:Eval(function() bot:UnPossess() end)
    game:Step(1)
    assert.near(4, game:Eval(stateOf).X, 1e-6)
    assert.equal("idle", game:Eval(stateOf).Mode)
  end)

  it("stops at the first hit of MoveAndStop", function()
    local game = start(
      "local hit = self:MoveAndStop(Vector(20, 20, 0)) self.Mode = hit.Actor.Name .. ' ' .. hit.Normal.X",
      { Mode = "Standalone" }
    )
    game:Step(1)
    assert.near(9.5, game:Eval(stateOf).Y, 0.01)
    assert.equal("East -1", game:Eval(stateOf).Mode)
  end)

  it("warns of an action that does not exist", function()
    local game = start(ROLL, { Mode = "Standalone" })
    game:Eval(function() World:GetActorOfClass("car").Movement.Inputs = { "Mvoe" } end)
    game:Step(0.1)
    assert.matches('did you mean "Move"', game:Warnings()[1])
  end)
end)

describe("Simulate", function()
  local mistakes = {
    ["self.Owner.Fuel = 1"] = "write Car.Fuel",
    ["self.Target = self.Owner"] = "write Drive.Target: a property that holds a Ref",
    ["self.count = 1"] = "assign Drive.count",
    ["self.Owner.LifeSpan = 1"] = "assign Car.LifeSpan",
    ["Drive.count = 1"] = "assign Drive.count",
    ["count = 1"] = 'assign the global "count"',
    ["outside = outside + 1"] = "assign a local that is declared outside it",
    ["list[1] = 1"] = "change a table that was made outside it",
    ["table.insert(list, 1)"] = "change a table that was made outside it",
    ["World:SpawnActor(Actor)"] = "call SpawnActor",
    ["self.Owner:Destroy()"] = "call Destroy",
    ["self:After(1, print)"] = "call After",
    ["self:Honk()"] = "call an RPC",
  }
  for code, complaint in pairs(mistakes) do
    it("refuses " .. code, function()
      local game = start(code, { Mode = "Standalone" })
      game:Step(0.1)
      assert.matches("scripts/drive.lua:8: [^\n]*Simulate cannot " .. complaint, game:Errors()[1])
      game:Eval(function()
        World:GetActorOfClass("car").Fuel, count = 2, 2
      end)
    end)
  end

  it("may change its own locals and tables, and ask about the world", function()
    local game = start(
      [[
        local sum, parts = 0, { 3, 1 }
        table.insert(parts, 2)
        local function add(n) sum = sum + n end
        for _, n in ipairs(parts) do add(n) end
        local hits = World:RaycastAll(Vector(1, 0, 0), Vector(20, 0, 0))
        hits[2], input.Gear = 1, 1
        self.Boosts = sum + #hits + Vector(3, 4, 0):Length() + (self.Owner:HasAuthority() and 100 or 0)
      ]],
      { Mode = "Standalone" }
    )
    game:Step(0.1)
    assert.equal(113, game:Eval(stateOf).Boosts)
  end)

  it("is the only place for MoveAndSlide", function()
    local game = start(ROLL, { Mode = "Standalone" })
    local _, problem = pcall(
      game.Eval,
      game,
      function() World:GetActorOfClass("car").Movement:MoveAndSlide(Vector(1, 0, 0)) end
    )
    assert.matches("only inside Simulate", tostring(problem))
  end)
end)
