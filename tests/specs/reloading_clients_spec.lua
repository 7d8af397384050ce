-- No edit that the server accepts disconnects a client.

local function experience(fields) return "return Experience{ " .. fields .. " }" end

local function start(files, mode)
  files["experiences/test.lua"] = files["experiences/test.lua"] or experience("")
  local game = Test.Start { Files = files, Mode = mode }
  local client = game:Join { Name = "Ann" }
  game:Step(0.5)
  game:Output()
  client:Output()
  return game, client
end

local function edit(game, client, files)
  local ok, report = game:Edit(files)
  assert.is_true(ok, report)
  game:Step(2)
  assert.is_true(client:IsConnected(), client:GetDisconnectReason())
  return report
end

local function refused(game, client, files, pattern)
  local ok, report = game:Edit(files)
  assert.is_false(ok, report)
  assert.matches(pattern, report)
  assert.equal(1, #game:Errors())
  game:Step(1)
  assert.is_true(client:IsConnected(), client:GetDisconnectReason())
end

-- A class that prints "+Name" and "-Name" from two of its hooks.
local function announcing(name, base, begins, ends)
  return ([[
    local C = Class("%s", %s)
    function C:%s() print("+%s") end
    function C:%s() print("-%s") end
    return C]]):format(name, base, begins, name, ends, name)
end

local kinds = {
  widget = {
    class = function(name) return announcing(name, "TextWidget", "OnAdded", "OnRemoved") end,
    entry = [[Actions = { Action.AddWidgets{ Widgets = { X = "x" } } }]],
  },
  ["camera mode"] = {
    class = function(name) return announcing(name, "CameraMode", "OnActivate", "OnDeactivate") end,
    entry = [[PawnData = PawnData{ PawnClass = Pawn, CameraMode = "x" }]],
  },
  ["local subsystem"] = {
    class = function(name) return announcing(name, "LocalPlayerSubsystem", "Initialize", "Deinitialize") end,
    entry = [[Subsystems = { "x" }]],
  },
  HUD = {
    class = function(name) return announcing(name, "HUD", "BeginPlay", "EndPlay") end,
    entry = [[GameMode = Class("Mode", GameMode, { HUDClass = "x" })]],
    without = [[GameMode = Class("Mode", GameMode)]],
  },
}

for name, kind in pairs(kinds) do
  for _, mode in ipairs { "DedicatedServer", "ListenServer" } do
    it(("a %s can be renamed and deleted, on a %s"):format(name, mode), function()
      local game, client =
        start({ ["scripts/x.lua"] = kind.class("A"), ["experiences/test.lua"] = experience(kind.entry) }, mode)
      local function expect(lines)
        assert.same(lines, client:Output())
        assert.same(mode == "ListenServer" and lines or {}, game:Output())
      end
      edit(game, client, { ["scripts/x.lua"] = kind.class("B") })
      expect { "-A", "+B" }
      edit(game, client, { ["scripts/x.lua"] = false, ["experiences/test.lua"] = experience(kind.without or "") })
      expect { "-B" }
    end)
  end
end

describe("what a client made for itself", function()
  it("ends when its class is deleted: a widget, a pushed camera mode, an actor and a component", function()
    local game, client = start {
      ["scripts/widget.lua"] = kinds.widget.class("W"),
      ["scripts/under.lua"] = kinds["camera mode"].class("Under"),
      ["scripts/over.lua"] = kinds["camera mode"].class("Over"),
      ["scripts/spark.lua"] = announcing("Spark", "Actor", "BeginPlay", "EndPlay"),
      ["scripts/glow.lua"] = announcing("Glow", "Component", "BeginPlay", "EndPlay"),
    }
    client:Eval(function()
      local player = World:GetLocalPlayerController()
      player.HUD:AddWidget("widget")
      player.HUD:AddComponent("glow")
      player.PlayerCameraManager:PushCameraMode("under")
      player.PlayerCameraManager:PushCameraMode("over")
      World:SpawnActor("spark")
    end)
    game:Step(1)
    client:Output()
    local deleted = {}
    for _, name in ipairs { "widget", "under", "over", "spark", "glow" } do
      deleted["scripts/" .. name .. ".lua"] = false
    end
    edit(game, client, deleted)
    local ended = client:Output()
    table.sort(ended)
    assert.same({ "-Glow", "-Over", "-Spark", "-W" }, ended)
  end)

  it("ends when its class gets another built-in base, and the new class can be used", function()
    local game, client = start { ["scripts/x.lua"] = announcing("X", "Actor", "BeginPlay", "EndPlay") }
    client:Eval(function() World:SpawnActor("x") end)
    edit(game, client, { ["scripts/x.lua"] = kinds.widget.class("X") })
    client:Eval(function() World:GetLocalPlayerController().HUD:AddWidget("x") end)
    assert.same({ "+X", "-X", "+X" }, client:Output())
  end)

  it("starts anew when it is a subsystem that gets another scope", function()
    local game, client = start {
      ["scripts/x.lua"] = kinds["local subsystem"].class("X"),
      ["experiences/test.lua"] = experience(kinds["local subsystem"].entry),
    }
    edit(game, client, { ["scripts/x.lua"] = announcing("X", "WorldSubsystem", "Initialize", "Deinitialize") })
    assert.same({ "-X", "+X" }, client:Output())
  end)

  it("ends when it was torn off, and its class is deleted", function()
    local game, client =
      start { ["scripts/x.lua"] = announcing("X", "Actor, { Replicates = true }", "TornOff", "EndPlay") }
    game:Eval(function() World:SpawnActor("x") end)
    game:Step(0.5)
    game:Eval(function() World:GetActorOfClass("x"):TearOff() end)
    game:Step(0.5)
    game:Eval(function()
      for _, left in ipairs(World:GetActorsOfClass("x")) do
        left:Destroy()
      end
    end)
    edit(game, client, { ["scripts/x.lua"] = false })
    assert.same({ "+X", "-X" }, client:Output())
  end)
end)

describe("an edit that would fail on clients is refused", function()
  local reachesIn = [[local gold = require("server.loot").gold ]]
  local hero = [[return Class("Hero", Pawn)]]

  it("if the experience needs the module", function()
    local game, client = start {
      ["experiences/test.lua"] = experience([[PawnData = PawnData{ PawnClass = "hero" }]]),
      ["scripts/hero.lua"] = hero,
      ["scripts/server/loot.lua"] = "return {}",
    }
    refused(game, client, { ["scripts/hero.lua"] = reachesIn .. hero }, "on clients.*scripts/hero.lua:1")
  end)

  it("if only clients have required the module", function()
    local game, client = start { ["scripts/tips.lua"] = "return {}", ["scripts/server/loot.lua"] = "return {}" }
    client:Eval(function() require("tips") end)
    refused(game, client, { ["scripts/tips.lua"] = "error('oops') return {}" }, "scripts/tips.lua:1: oops")
    refused(game, client, { ["scripts/tips.lua"] = "local tips = {}" }, "now returns nothing")
    refused(game, client, { ["scripts/tips.lua"] = reachesIn .. "return {}" }, "on clients.*scripts/tips.lua:1")
  end)

  it("but not for a module that never loaded on one", function()
    local game, client =
      start { ["scripts/shop.lua"] = reachesIn .. "return 1", ["scripts/server/loot.lua"] = "return {}" }
    game:Eval(function() require("shop") end)
    edit(game, client, { ["scripts/shop.lua"] = reachesIn .. "return 2" })
    assert.equal(2, game:Eval(function() return require("shop") end))
  end)
end)

describe("a client stays", function()
  it("on its old code when an edit trips over its own state, and takes the next", function()
    local game, client = start { ["scripts/tips.lua"] = "return { n = 1 }" }
    local function n() return require("tips").n end
    client:Eval(function() rawset(_G, "Unlucky", true) end)
    assert.equal(1, client:Eval(n))
    edit(game, client, { ["scripts/tips.lua"] = "assert(not rawget(_G, 'Unlucky'), 'oops') return { n = 2 }" })
    assert.matches("keeps its old code.*tips.lua:1: oops", client:Errors()[1])
    assert.equal(1, client:Eval(n))
    edit(game, client, { ["scripts/tips.lua"] = "return { n = 3 }" })
    assert.equal(3, client:Eval(n))
  end)

  it("when it was away while the match left an experience, and an edit deleted that with its classes", function()
    local game, client = start {
      ["experiences/test.lua"] = experience([[PawnData = "data", GameMode = Class("Mode", GameMode, {
        GameStateClass = Class("State", GameState), PlayerControllerClass = Class("PC", PlayerController) })]]),
      ["experiences/next.lua"] = experience(""),
      ["scripts/data.lua"] = [[return PawnData{ PawnClass = Class("Hero", Pawn) }]],
    }
    client:Drop()
    game:Eval(function() World:ServerTravel("next") end)
    game:Step(1)
    assert(game:Edit { ["experiences/test.lua"] = false, ["scripts/data.lua"] = false })
    assert.is_true((client:Reconnect()))
    game:Step(1)
    assert.is_true(client:Eval(function() return World:GetLocalPlayerController().Pawn ~= nil end))
  end)

  it("when an edit makes the match travel, and has an action that fails", function()
    local game, client = start {}
    local function with(code)
      local fields = [[GameMode = Class("Mode", GameMode), Actions = { Action.Custom{ Activate = function() %s end } }]]
      return { ["experiences/test.lua"] = experience(fields:format(code)) }
    end
    assert.matches("travels", edit(game, client, with("error('oops')")))
    assert.matches("oops", game:Errors()[1])
    assert.matches("oops", client:Errors()[1])
    edit(game, client, with("print('mended')"))
    assert.same({ "mended" }, client:Output())
  end)

  for name, body in pairs {
    ["fails"] = "error('oops')",
    ["fails after the parent's"] = "GameMode.Login(self, ...) error('oops')",
    ["makes no controller"] = "",
  } do
    it("through a travel when an edited Login " .. name .. ", which lets no new player in", function()
      local mode = [[local Mode = Class("Mode", GameMode) function Mode:Login(...) %s end return Mode]]
      local game, client = start {}
      local function hasPawn() return World:GetLocalPlayerController().Pawn ~= nil end
      local files =
        { ["scripts/mode.lua"] = mode:format(body), ["experiences/test.lua"] = experience([[GameMode = "mode"]]) }
      assert.matches("travels", edit(game, client, files))
      assert.is_true(client:Eval(hasPawn))
      game:Eval(function() World:ServerTravel("test") end)
      game:Step(2)
      assert.is_true(client:Eval(hasPawn))
      assert.matches("could not complete the login", select(2, game:Join {}))
      assert.matches("Login", game:Errors()[1])
    end)
  end

  it("when an edited action fails, which holds back those after it and lets no new client load", function()
    local actions = [[Actions = {
      Action.Custom{ Activate = function() %s end }, Action.Custom{ Activate = function() print("second") end } }]]
    local game, client = start {}
    edit(game, client, { ["experiences/test.lua"] = experience(actions:format("error('oops')")) })
    assert.matches("oops", game:Errors()[1])
    assert.matches("oops", client:Errors()[1])
    assert.same({}, game:Output())
    assert.matches("oops", select(2, game:Join {}))
    edit(game, client, { ["experiences/test.lua"] = experience(actions:format("")) })
    assert.same({ "second" }, game:Output())
    assert.is_true(game:Join({}):IsConnected())
  end)

  it("when a call that is on its way fails an edited Validate, but not when a later one does", function()
    local function hero(most)
      local source = [[
        local Hero = Class("Hero", Pawn, { RPCs = {
          Bet = Rpc.Server{ Type.Int, Validate = function(self, n) return n <= %d end } } })
        function Hero:Bet(n) print(n) end
        return Hero]]
      return source:format(most)
    end
    local game, client = start {
      ["experiences/test.lua"] = experience([[PawnData = PawnData{ PawnClass = "hero" }]]),
      ["scripts/hero.lua"] = hero(10),
    }
    local function bet() World:GetLocalPlayerController().Pawn:Bet(9) end
    game:SetNet { Latency = 0.2 }
    client:Eval(bet)
    edit(game, client, { ["scripts/hero.lua"] = hero(5) })
    assert.same({}, game:Output())
    client:Eval(bet)
    game:Step(1)
    assert.matches("failed validation", client:GetDisconnectReason())
  end)
end)

it("an edited Login that refuses a player in a travel does send them away", function()
  local game, client = start {}
  assert(game:Edit {
    ["experiences/test.lua"] = experience([[GameMode = "mode"]]),
    ["scripts/mode.lua"] = [[local Mode = Class("Mode", GameMode) function Mode:Login() return "Closed" end return Mode]],
  })
  game:Step(1)
  assert.equal("Closed", client:GetDisconnectReason())
end)
