local input = [[return InputConfig{ Actions = {
  Jump = Input.Button{ "Space", "GamepadA" },
  Zoom = Input.Axis{ Q = -1, E = 1 },
  Move = Input.Direction{ "GamepadLeftStick", W = Vector(1, 0, 0), D = Vector(0, 1, 0) },
  Map = Input.Button{ "M", Local = true },
} }]]

local hero = [[
  local Hero = Class("Hero", Pawn)
  for _, action in ipairs{ "Jump", "Zoom", "Map", "Use", "Confirm" } do
    Hero["OnInput_" .. action] = function(_, value) print(action, value) end
    Hero["OnLocalInput_" .. action] = function(_, value) print("local " .. action, value) end
  end
  return Hero]]

local function start(mode, actions, files)
  files = files or {}
  files["experiences/test.lua"] = [[return Experience{ Actions = { ]]
    .. (actions or "")
    .. [[ },
    PawnData = PawnData{ PawnClass = "hero", InputConfig = "input", CameraMode = "near" } }]]
  files["scripts/hero.lua"], files["scripts/input.lua"] = files["scripts/hero.lua"] or hero, input
  files["scripts/near.lua"] = [[return Class("Near", CameraMode, { Offset = Vector(0, 0, 10), BlendTime = 0 })]]
  files["scripts/far.lua"] =
    [[return Class("Far", CameraMode, { Offset = Vector(0, 0, 30), FieldOfView = 50, BlendTime = 1 })]]
  return Test.Start { Files = files, Mode = mode }
end

describe("input", function()
  it("runs at once where the player sits, and on the server unless it is local", function()
    local game = start()
    local client = game:Join {}
    client:Input("Jump", true)
    client:Input("Jump", false)
    client:Input("Map", true)
    game:Step(0.2)
    assert.same({ "local Jump\ttrue", "local Jump\tfalse", "local Map\ttrue" }, client:Output())
    assert.same({ "Jump\ttrue", "Jump\tfalse" }, game:Output())
  end)

  it("adds up an action's keys, within its range", function()
    local game = start()
    local client = game:Join {}
    for _, key in ipairs { "W", "D", "Q" } do
      client:Key(key, true)
    end
    game:Step(0.2)
    local move, zoom = game:Eval(function()
      local pawn = World:GetActorOfClass("hero")
      return pawn:GetInput("Move"), pawn:GetInput("Zoom")
    end)
    assert.near(math.sqrt(0.5), move.X, 0.001)
    assert.equal(-1, zoom)
  end)

  it("gives a key to the config with the highest priority", function()
    local game = start(
      "Standalone",
      [[Action.AddInput{ Configs = { InputConfig{ Priority = 1, Actions = { Use = Input.Button{ "Space" } } } } }]]
    )
    game:Key("Space", true)
    game:Key("GamepadA", true)
    game:Step(0.1)
    assert.same({ "local Use\ttrue", "Use\ttrue", "local Jump\ttrue", "Jump\ttrue" }, game:Output())
  end)

  it("releases the game's actions in UI mode, and takes the menu's", function()
    local game = start(
      nil,
      [[Action.AddInput{ Configs = { InputConfig{ Mode = "UI", Actions = { Confirm = Input.Button{ "Space" } } } } }]]
    )
    local client = game:Join {}
    client:Key("Space", true)
    game:Step(0.2)
    game:Eval(function() World:GetPlayerControllers()[1]:SetInputMode("UI") end)
    game:Step(0.5)
    assert.same({ "Jump\ttrue", "Jump\tfalse", "Confirm\ttrue" }, game:Output())
  end)

  it("is released when the player drops", function()
    local game = start()
    local client = game:Join {}
    client:Input("Jump", true)
    game:Step(0.2)
    client:Drop()
    game:Step(12)
    assert.same({ "Jump\ttrue", "Jump\tfalse" }, game:Output())
  end)

  it("goes to each player of a split screen apart, and a bot gives it too", function()
    local game = start("Standalone")
    game:Eval(function()
      World:AddLocalPlayer { Name = "Two" }:Input("Zoom", 0.5)
      World.GameMode:AddBot():Input("Zoom", -5)
    end)
    game:Step(0.1)
    assert.same(
      { 0, 0.5, -1 },
      game:Eval(function()
        local values = {}
        for i, pawn in ipairs(World:GetActorsOfClass("hero")) do
          values[i] = pawn:GetInput("Zoom")
        end
        return values
      end)
    )
  end)

  it("names the nearest action or key for a misspelt one", function()
    local game = start("Standalone")
    assert.matches('did you mean "Jump"', select(2, pcall(game.Input, game, "Jmup", true)))
    local ok, report =
      game:Edit { ["scripts/input.lua"] = [[return InputConfig{ Actions = { Jump = Input.Button{ "Spcae" } } }]] }
    assert.is_false(ok)
    assert.matches('input%.lua:1: .*did you mean "Space"', report)
    game:Errors()
  end)
end)

describe("the camera", function()
  local function view()
    local camera = World:GetLocalPlayerController().PlayerCameraManager
    return { camera.Location.Z, camera.FieldOfView }
  end

  it("follows the pawn in its data's mode, blends into a pushed one, and goes back", function()
    local game = start()
    local client = game:Join {}
    game:Step(0.5)
    assert.same({ 10, 90 }, client:Eval(view))
    client:Eval(function() World:GetLocalPlayerController().PlayerCameraManager:PushCameraMode("far") end)
    game:Step(0.5)
    assert.near(20, client:Eval(view)[1], 0.001)
    game:Step(0.5)
    assert.same({ 30, 50 }, client:Eval(view))
    client:Eval(function() World:GetLocalPlayerController().PlayerCameraManager:PopCameraMode("far") end)
    game:Step(0.1)
    assert.same({ 10, 90 }, client:Eval(view))
  end)
end)

describe("init states", function()
  it("advance together, wait for the slowest component, and end in OnPawnReady", function()
    local game = start("Standalone", nil, {
      ["scripts/part.lua"] = [[
        local Part = Class("Part", Component, { Properties = { Open = true } })
        function Part:CanChangeInitState(state) return state ~= "DataAvailable" or self.Open end
        function Part:OnInitStateChanged(state) print(self.Name .. " " .. state) end
        return Part]],
      ["scripts/hero.lua"] = [[
        local Part = require("part")
        local Hero = Class("Hero", Pawn, { Components = { A = Part, B = Part{ Open = false } } })
        function Hero:OnPawnReady() print("ready") end
        return Hero]],
    })
    game:Step(1)
    assert.same({ "A Spawned", "B Spawned", "A DataAvailable" }, game:Output())
    game:Eval(function() World:GetActorOfClass("hero").B.Open = true end)
    game:Step(0.1)
    assert.same(
      { "B DataAvailable", "A DataInitialized", "B DataInitialized", "A GameplayReady", "B GameplayReady", "ready" },
      game:Output()
    )
  end)
end)

describe("PawnData", function()
  it("can be chosen for one player, and reaches its client", function()
    local game = start(nil, nil, {
      ["scripts/scout.lua"] = [[return Class("Scout", Pawn)]],
      ["scripts/scouting.lua"] = [[return PawnData{ PawnClass = "scout", CameraMode = "far" }]],
    })
    local client = game:Join {}
    game:Eval(function()
      local pc = World:GetPlayerControllers()[1]
      pc.PlayerState:SetPawnData("scouting")
      World.GameMode:RestartPlayer(pc)
    end)
    game:Step(2)
    assert.same(
      { true, 1, 30 },
      client:Eval(function()
        local pc = World:GetLocalPlayerController()
        return { pc.Pawn:IsA("scout"), #World:GetActorsOfClass(Pawn), pc.PlayerCameraManager.Location.Z }
      end)
    )
  end)
end)
