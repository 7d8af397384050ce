local GAME = [[
local Hero = Class("Hero", Pawn, { Components = { Movement = CharacterMovement { Speed = 4 } } })
local Cart = Class("Cart", Actor, { Replicates = true })
function Cart:Tick(dt)
  if self:HasAuthority() then self.Location = self.Location + Vector(2 * dt, 0, 0) end
end
function Cart:Report() Log.Info("old", { Cart = self }) World:DrawDebugCircle(Vector(), 1) end
return Experience {
  PawnData = PawnData { PawnClass = Hero, InputConfig = "std.input.top_down" },
  Actors = { { Class = Cart, Name = "cart", Location = Vector(0, 9, 0) } },
}]]

local function start(options)
  options = options or {}
  options.Files = options.Files or {}
  options.Files["experiences/test.lua"] = options.Files["experiences/test.lua"] or GAME
  return Test.Start(options)
end

local function report() World:GetPlacedActor("cart"):Report() end

describe("Log", function()
  it("gives each line its level, fields, game time and place, on a server and on a client", function()
    local game = start()
    local ann = game:Join()
    game:Step(2)
    for _, machine in ipairs { game, ann } do
      machine:Eval(report)
      local lines = machine:Logs()
      assert.near(machine:Eval(function() return World:GetTime() end), lines[1].Time, 0.001)
      lines[1].Time = nil
      assert.same(
        { { Level = "Info", Text = "old", Fields = { Cart = "cart" }, Place = "experiences/test.lua:6" } },
        lines
      )
      assert.same({}, machine:Logs())
      assert.same({}, machine:Output())
    end
  end)

  it("counts Warn as a warning and Error as an error, and goes on after both", function()
    local game = start()
    game:Eval(function()
      Log.Debug("a")
      Log.Warn("b")
      Log.Error("c")
      print("d")
    end)
    local levels = {}
    for i, line in ipairs(game:Logs()) do
      levels[i] = line.Level .. line.Text
    end
    assert.same({ "Debuga", "Warnb", "Errorc" }, levels)
    assert.matches("^b", game:Warnings()[1])
    assert.matches("^c", game:Errors()[1])
    assert.same({ "d" }, game:Output())
  end)

  it("writes any value, and runs no script to do so", function()
    local game = start()
    game:Eval(function()
      local loop = setmetatable({ 1 }, { __tostring = error, __index = error })
      loop.self = loop
      Log.Info(
        { "a", n = 2 },
        { Big = 1e6, Small = 0.0004, Far = math.huge, On = true, At = Vector(1, 2, 3), Loop = loop }
      )
      Log.Info(nil, { Long = ("x"):rep(100000) })
    end)
    local lines = game:Logs()
    assert.equal('{ "a", n = 2 }', lines[1].Text)
    assert.same(
      { Big = 1e6, Small = 0.0004, Far = "inf", On = true, At = "Vector(1, 2, 3)", Loop = "{ 1, self = <cycle> }" },
      lines[1].Fields
    )
    assert.equal("nil", lines[2].Text)
    assert.is_true(#lines[2].Fields.Long < 600)
  end)

  it("says how fields are written", function()
    local game = start()
    local _, problem = pcall(game.Eval, game, function() Log.Info("health", 10) end)
    assert.matches("{ Health = 10 }", problem, 1, true)
  end)

  it("bounds a flood, says so once, and lets other lines through", function()
    local game = start()
    local function flood()
      for _ = 1, 10000 do
        Log.Info("again")
      end
      Log.Info("another")
    end
    game:Eval(flood)
    local lines, warnings = game:Logs(), game:Warnings()
    assert.equal(101, #lines)
    assert.equal("another", lines[101].Text)
    assert.equal(1, #warnings)
    assert.matches("debugging_spec.lua:%d+: this line logs more than 100", warnings[1])
    game:Step(1)
    game:Eval(flood)
    assert.equal(101, #game:Logs())
  end)

  it("gives way to a game's own", function()
    local game = start {
      Files = {
        ["experiences/test.lua"] = "Log = Log or {} function Log.Info(x) print('mine', x) end return Experience {}",
      },
    }
    game:Eval(function() Log.Info(1) end)
    assert.same({ "mine\t1" }, game:Output())
    assert.same({}, game:Logs())
  end)
end)

describe("debug drawing", function()
  it("keeps each kind for its duration, and one frame by default", function()
    local game = start()
    game:Eval(function()
      local a, b = Vector(1, 2, 0), Vector(3, 4, 0)
      World:DrawDebugLine(a, b, { Color = "#f00", Duration = 1 })
      World:DrawDebugArrow(a, b)
      World:DrawDebugCircle(a, 2, { Duration = math.huge })
      World:DrawDebugBox(a, b, { Yaw = 45 })
      World:DrawDebugString(a, 7)
    end)
    local shapes = game:DebugShapes()
    assert.same({ Kind = "Line", Location = Vector(1, 2, 0), End = Vector(3, 4, 0), Color = "#ff0000" }, shapes[1])
    assert.same({ "Arrow", 2, 45, "7" }, { shapes[2].Kind, shapes[3].Radius, shapes[4].Yaw, shapes[5].Text })
    game:Step(1 / 30)
    assert.equal(2, #game:DebugShapes())
    game:Step(1)
    assert.equal(1, #game:DebugShapes())
    game:Eval(function() World:ClearDebugShapes() end)
    assert.same({}, game:DebugShapes())
  end)

  it("keeps the newest 2,000, and sends none to a client", function()
    local game = start()
    local ann = game:Join()
    game:Eval(function()
      for i = 1, 2500 do
        World:DrawDebugString(Vector(), "secret " .. i, { Duration = 9 })
      end
    end)
    game:Step(1)
    local shapes = game:DebugShapes()
    assert.same({ 2000, "secret 501" }, { #shapes, shapes[1].Text })
    assert.same({}, ann:DebugShapes())
    assert.is_nil(ann:Received():find("secret"))
  end)

  it("refuses a wrong argument in development, and does nothing at all in production", function()
    local function wrong() World:DrawDebugLine(Vector(), Vector(), { Color = "rde" }) end
    local game = start()
    assert.matches('did you mean "red"', select(2, pcall(game.Eval, game, wrong)), 1, true)
    local production = start { Production = true }
    production:Eval(wrong)
    production:Eval(report)
    assert.same({}, production:DebugShapes())
  end)

  it("works inside a predicted method, as Log does", function()
    local game = start {
      Files = {
        ["experiences/test.lua"] = [[
local Drive = Class("Drive", PredictedMovement, { Inputs = { "Move" } })
function Drive:Simulate() Log.Debug("ran") World:DrawDebugCircle(self.Owner.Location, 1) end
return Experience { PawnData = PawnData { PawnClass = Class("Car", Pawn, { Components = { Drive = Drive {} } }), InputConfig = "std.input.top_down" } }]],
      },
    }
    local ann = game:Join()
    game:Step(0.5)
    assert.same({ "ran", "Circle" }, { ann:Logs()[1].Text, ann:DebugShapes()[1].Kind })
  end)

  it("follows a hot reload, as Log does", function()
    local game = start()
    assert(
      game:Edit { ["experiences/test.lua"] = "\n" .. GAME:gsub('"old"', '"new"'):gsub("Vector%(%), 1", "Vector(), 5") }
    )
    game:Eval(report)
    local line = game:Logs()[1]
    assert.same({ "new", "experiences/test.lua:7", 5 }, { line.Text, line.Place, game:DebugShapes()[1].Radius })
  end)
end)

describe("slow motion", function()
  local function slow(game, dilation)
    game:Eval(function(d) World:SetTimeDilation(d) end, dilation)
  end
  local function serverTime() return World.GameState:GetServerTime() end
  local function heroX() return World:GetPlayerControllers()[1].Pawn.Location.X end
  local function cartX() return World:GetPlacedActor("cart").Location.X end

  for _, dilation in ipairs { 0.05, 0.25 } do
    it("at " .. dilation .. " keeps a client's clock, proxies and prediction in step on a bad network", function()
      local game = start { Net = { Latency = 0.08, Jitter = 0.02, Loss = 0.05 } }
      local ann = game:Join()
      slow(game, dilation)
      game:Step(6)
      ann:Input("Move", Vector(1, 0, 0))
      game:Step(0.6 / dilation)
      local began, stride = game:Eval(serverTime), 4 * dilation / 30
      for _ = 1, 90 do
        local hero = ann:Eval(heroX)
        game:Step(1 / 30)
        assert.near(stride, ann:Eval(heroX) - hero, stride / 5) -- a correction would show as another stride
        -- A proxy is shown 0.1 s of game time and the network's delay late, as at full speed. Its place is sent to the centimetre.
        assert.near(2 * (0.1 + 0.1 * dilation), game:Eval(cartX) - ann:Eval(cartX), 0.03)
      end
      assert.near(3 * dilation, game:Eval(serverTime) - began, 1e-6)
      assert.near(game:Eval(serverTime), ann:Eval(serverTime), 0.1 * dilation)
      ann:Input("Move", Vector())
      slow(game, 1)
      game:Step(2)
      assert.near(game:Eval(heroX), ann:Eval(heroX), 0.001)
      assert.equal(1, ann:Eval(function() return World:GetTimeDilation() end))
    end)
  end

  it("reaches a late joiner, outlasts a reload and a resume, and ends with the world", function()
    local function dilation() return World:GetTimeDilation() end
    local game = start()
    slow(game, 0.5)
    local ann = game:Join()
    assert(game:Edit { ["experiences/test.lua"] = GAME .. "\n" })
    assert(ann:Reconnect())
    game:Step(1)
    assert.same({ 0.5, 0.5 }, { game:Eval(dilation), ann:Eval(dilation) })
    game:Eval(function() World:ServerTravel("test") end)
    game:Step(2)
    assert.same({ 1, 1 }, { game:Eval(dilation), ann:Eval(dilation) })
  end)

  it("is refused on a client, and out of its range", function()
    local game = start()
    assert.matches("only the server", select(2, pcall(slow, game:Join(), 0.5)))
    assert.matches("from 0.05 to 1, got 0", select(2, pcall(slow, game, 0)))
  end)
end)
