local function experience(fields) return "return Experience{ " .. fields .. " }" end

local function start(fields, files)
  files = files or {}
  files["experiences/test.lua"] = experience(fields)
  local game = Test.Start { Files = files }
  local client = game:Join { Name = "Ann" }
  game:Output()
  client:Output()
  return game, client
end

local function edit(game, files)
  local ok, report = game:Edit(files)
  assert.is_true(ok, report)
  game:Step(2)
  return report
end

local function editExperience(game, fields) return edit(game, { ["experiences/test.lua"] = experience(fields) }) end

local function custom(name, activate)
  local source =
    [[Action.Custom{ Activate = function() %s print("+%s") end, Deactivate = function() print("-%s") end }]]
  return source:format(activate or "", name, name)
end

-- A client that joins after a reload must end up like one that stayed through it.
local function everywhere(game, client, want, f)
  assert.same(want, game:Eval(f))
  assert.same(want, client:Eval(f))
  local late = game:Join {}
  game:Step(0.5)
  assert.same(want, late:Eval(f))
  late:Disconnect()
  game:Step(0.5)
end

local function loadState() return World.GameState.ExperienceManager:GetLoadState() end

local hero = [[return Class("Hero", Pawn)]]
local withHero = [[PawnData = PawnData{ PawnClass = "hero" }]]
local shield = [[
  local Shield = Class("Shield", Component, { Properties = { Points = Type.Int{ Replicate = "All" }, Glow = 0 } })
  function Shield:BeginPlay() print("up") end
  function Shield:EndPlay() print("down") end
  return Shield
]]

local function shieldPoints()
  local pawn = World:GetActorOfClass("hero")
  return { #pawn:GetComponents("shield"), pawn:Has("Shield") and pawn.Shield.Points }
end

describe("edited actions", function()
  it("of an experience, a feature and a set are undone and applied, and the rest left alone", function()
    local function list(name) return ("Actions = { %s, %s }"):format(custom(name), custom("same " .. name:sub(1, 1))) end
    local parts = [[Features = { "feature" }, ActionSets = { "set" }, ]]
    local game, client = start(parts .. list("e1"), {
      ["scripts/feature.lua"] = "return Feature{ " .. list("f1") .. " }",
      ["scripts/set.lua"] = "return ActionSet{ " .. list("s1") .. " }",
    })
    edit(game, { ["scripts/feature.lua"] = "\n\nreturn Feature{ " .. list("f2") .. " }" })
    edit(game, { ["scripts/set.lua"] = "return ActionSet{ " .. list("s2") .. " }" })
    editExperience(game, parts .. list("e2"))
    editExperience(game, [[ActionSets = { "set" }, ]] .. list("e2"))
    local want = { "-f1", "+f2", "-s1", "+s2", "-e1", "+e2", "-same f", "-f2" }
    assert.same(want, game:Output())
    assert.same(want, client:Output())
  end)

  it("are undone in the reverse of their listing when the experience ends", function()
    local function list(first) return ("Actions = { %s, %s }"):format(custom(first), custom("second")) end
    local game = start(list("a"))
    editExperience(game, list("b"))
    game:Output()
    game:Stop()
    assert.same({ "-second", "-b" }, game:Output())
  end)

  it("add, change and remove a component that replicates", function()
    local function adding(points)
      local source =
        [[, Actions = { Action.AddComponents{ To = "hero", Components = { Shield = require("shield"){ Points = %d } } } }]]
      return withHero .. source:format(points)
    end
    local game, client = start(withHero, { ["scripts/hero.lua"] = hero, ["scripts/shield.lua"] = shield })
    editExperience(game, adding(3))
    everywhere(game, client, { 1, 3 }, shieldPoints)
    editExperience(game, adding(4))
    everywhere(game, client, { 1, 4 }, shieldPoints)
    editExperience(game, withHero)
    everywhere(game, client, { 0, false }, shieldPoints)
  end)

  it("follow a class that starts or stops replicating", function()
    local function class(name, base, replicate)
      return ([[return Class("%s", %s, { Properties = { Points = Type.Int{ %s } } })]]):format(name, base, replicate)
    end
    local function classes(replicate)
      return {
        ["scripts/hero.lua"] = hero,
        ["scripts/shield.lua"] = class("Shield", "Component", replicate),
        ["scripts/post.lua"] = class("Post", "Actor", replicate),
      }
    end
    local function census()
      return { #World:GetActorOfClass("hero"):GetComponents("shield"), #World:GetActorsOfClass("post") }
    end
    local game, client = start(withHero .. [[, Actors = { { Class = "post" } }, Actions = {
      Action.AddComponents{ To = "hero", Components = { Shield = "shield" } },
      Action.SpawnActors{ Actors = { { Class = "post" } } } }]], classes(""))
    edit(game, classes([[Replicate = "All"]]))
    everywhere(game, client, { 1, 2 }, census)
    edit(game, classes(""))
    everywhere(game, client, { 1, 2 }, census)
  end)

  it("of a feature that was switched on in play follow too", function()
    local game, client = start("", { ["scripts/rain.lua"] = "return Feature{ Actions = { " .. custom("a") .. " } }" })
    game:Eval(function() World.GameState.ExperienceManager:ActivateFeature("rain") end)
    game:Step(1)
    edit(game, { ["scripts/rain.lua"] = "return Feature{ Actions = { " .. custom("b") .. " } }" })
    assert.same({ "+a", "-a", "+b" }, client:Output())
  end)

  it("that fail keep everyone connected, and run once they are mended", function()
    local game, client = start("Actions = { " .. custom("a") .. " }")
    local _, report =
      game:Edit { ["experiences/test.lua"] = experience("Actions = { " .. custom("b", "error('oops')") .. " }") }
    game:Step(2)
    assert.matches("oops", report)
    assert.matches("oops", game:Errors()[1])
    assert.matches("oops", client:Errors()[1])
    editExperience(game, "Actions = { " .. custom("c") .. " }")
    assert.equal("+c", table.remove(client:Output()))
    everywhere(game, client, "Loaded", loadState)
  end)
end)

describe("an edited class", function()
  it("gains and loses a default component that replicates", function()
    local game, client = start(withHero, { ["scripts/hero.lua"] = hero, ["scripts/shield.lua"] = shield })
    edit(
      game,
      { ["scripts/hero.lua"] = [[return Class("Hero", Pawn, { Components = { Shield = require("shield") } })]] }
    )
    assert.same({ "up" }, client:Output())
    game:Eval(function() World:GetActorOfClass("hero").Shield.Points = 9 end)
    game:Step(0.5)
    everywhere(game, client, { 1, 9 }, shieldPoints)
    client:Output()
    edit(game, { ["scripts/hero.lua"] = hero })
    assert.same({ "down" }, client:Output())
    everywhere(game, client, { 0, false }, shieldPoints)
  end)

  it("takes back a value that has become private, and sends one that has become public", function()
    local function box(replicate)
      local source = [[return Class("Box", Actor, { Replicates = true, Properties = { Word = Type.String{ %s } } })]]
      return { ["scripts/box.lua"] = source:format(replicate) }
    end
    local function word() return World:GetActorOfClass("box").Word end
    local game, client = start("", box(""))
    game:Eval(function() World:SpawnActor("box", { Word = "hello" }) end)
    for _, private in ipairs { [[Replicate = "OwnerOnly"]], "Replicate = function() return false end", "" } do
      edit(game, box([[Replicate = "All"]]))
      assert.equal("hello", client:Eval(word))
      edit(game, box(private))
      assert.equal("", client:Eval(word), private)
    end
  end)

  it("follows its ServerScript, which no client sees", function()
    local function private(word)
      return ([[local Hero = require("hero") function Hero:Word() return "%s" end]]):format(word)
    end
    local function public(more)
      return ([[return Class("Hero", Pawn, { ServerScript = "server.hero", %s })]]):format(more)
    end
    local function word() return World:GetActorOfClass("hero"):Word() end
    local game, client =
      start(withHero, { ["scripts/hero.lua"] = public(""), ["scripts/server/hero.lua"] = private("SECRET1") })
    edit(game, { ["scripts/server/hero.lua"] = private("SECRET2") })
    assert.equal("SECRET2", game:Eval(word))
    edit(game, { ["scripts/hero.lua"] = public("Properties = { Added = 1 }") })
    assert.equal("SECRET2", game:Eval(word))
    assert.is_nil(client:Received():find("SECRET"))
    assert.is_false(client:Eval(function() return World:GetActorOfClass("hero"):Has("Word") end))
    edit(game, { ["scripts/hero.lua"] = hero, ["scripts/server/hero.lua"] = false })
    assert.is_false(game:Eval(function() return World:GetActorOfClass("hero"):Has("Word") end))
  end)

  it("may be removed just after its last actor, which a slow client still holds", function()
    local game, client = start("", { ["scripts/box.lua"] = [[return Class("Box", Actor, { Replicates = true })]] })
    game:Eval(function() World:SpawnActor("box") end)
    game:Step(0.5)
    game:SetNet { Latency = 0.2 }
    game:Eval(function() World:GetActorOfClass("box"):Destroy() end)
    edit(game, { ["scripts/box.lua"] = false })
    assert.is_true(client:IsConnected())
  end)
end)

describe("edited pawn data", function()
  local function input(action, key)
    return ([[return InputConfig{ Actions = { %s = Input.Button{ "%s" } } }]]):format(action, key)
  end

  it("takes new keys and actions", function()
    local game, client = start([[PawnData = PawnData{ PawnClass = "hero", InputConfig = "input" }]], {
      ["scripts/input.lua"] = input("Jump", "J"),
      ["scripts/hero.lua"] = [[
        local Hero = Class("Hero", Pawn)
        function Hero:OnInput_Jump(down) print("jump " .. tostring(down)) end
        function Hero:OnInput_Duck(down) print("duck " .. tostring(down)) end
        return Hero
      ]],
    })
    edit(game, { ["scripts/input.lua"] = input("Jump", "K") })
    client:Key("J", true)
    game:Step(0.3)
    assert.same({}, game:Output())
    client:Key("K", true)
    game:Step(0.3)
    edit(game, { ["scripts/input.lua"] = input("Duck", "L") })
    client:Key("L", true)
    game:Step(0.3)
    assert.same({ "jump true", "jump false", "duck true" }, game:Output())
  end)

  it("swaps the pawn for one of another class, and the camera's mode", function()
    local game, client = start([[PawnData = "data"]], {
      ["scripts/data.lua"] = [[return PawnData{ PawnClass = "hero" }]],
      ["scripts/hero.lua"] = hero,
      ["scripts/tank.lua"] = [[return Class("Tank", Pawn)]],
    })
    local function view()
      local player = World:GetLocalPlayerController()
      local mode = player.PlayerCameraManager:GetCameraMode()
      return { player.Pawn:IsA("tank"), #World:GetActorsOfClass(Pawn), mode ~= nil and mode:IsA("std.camera.top_down") }
    end
    edit(game, { ["scripts/data.lua"] = [[return PawnData{ PawnClass = "tank" }]] })
    assert.same({ true, 1, false }, client:Eval(view))
    edit(game, { ["scripts/data.lua"] = [[return PawnData{ PawnClass = "tank", CameraMode = "std.camera.top_down" }]] })
    assert.same({ true, 1, true }, client:Eval(view))
  end)
end)

describe("edited placed actors", function()
  for _, replicates in ipairs { true, false } do
    it("take their values, come and go, with Replicates = " .. tostring(replicates), function()
      local function posts()
        local found = {}
        for _, post in ipairs(World:GetActorsOfClass("post")) do
          found[#found + 1] = post.Height .. "@" .. post.Location.X
        end
        table.sort(found)
        return found
      end
      local game, client = start([[Actors = { { Class = "post", Height = 1 } }]], {
        ["scripts/post.lua"] = ([[
          local Post = Class("Post", Actor, { Replicates = %s, Properties = { Height = Type.Int{ %s } } })
          function Post:OnConstruction() print("built " .. self.Height) end
          return Post
        ]]):format(tostring(replicates), replicates and [[Replicate = "All"]] or ""),
      })
      editExperience(game, [[Actors = { { Class = "post", Height = 2, Location = Vector(5, 0, 0) } }]])
      assert.same({ "built 2" }, game:Output())
      assert.same({ "built 2" }, client:Output())
      everywhere(game, client, { "2@5" }, posts)
      editExperience(
        game,
        [[Actors = { { Class = "post", Height = 7 }, { Class = "post", Height = 2, Location = Vector(5, 0, 0) } }]]
      )
      everywhere(game, client, { "2@5", "7@0" }, posts)
      editExperience(game, [[Actors = { { Class = "post", Height = 7 } }]])
      everywhere(game, client, { "7@0" }, posts)
    end)
  end
end)

describe("an edited GameMode", function()
  local function mode(name, settings) return ([[return Class("%s", GameMode, { %s })]]):format(name, settings or "") end

  it("travels when it is another, with its clients", function()
    local game, client = start([[GameMode = "server.a"]], {
      ["scripts/server/a.lua"] = mode("A"),
      ["scripts/server/b.lua"] = mode("B", [[GameStateClass = "state"]]),
      ["scripts/state.lua"] = [[return Class("State", GameState)]],
    })
    assert.matches("travels", editExperience(game, [[GameMode = "server.b"]]))
    everywhere(
      game,
      client,
      { true, "Loaded" },
      function() return { World.GameState:IsA("state"), World.GameState.ExperienceManager:GetLoadState() } end
    )
    assert.is_true(client:Eval(function() return World:GetLocalPlayerController().Pawn:IsReady() end))
  end)

  it("has the report name the classes that wait for a travel", function()
    local game, client = start([[GameMode = "server.a"]], {
      ["scripts/server/a.lua"] = mode("A"),
      ["scripts/state.lua"] = [[return Class("State", GameState)]],
      ["scripts/panel.lua"] = [[return Class("Panel", HUD)]],
    })
    local report =
      edit(game, { ["scripts/server/a.lua"] = mode("A", [[GameStateClass = "state", HUDClass = "panel"]]) })
    assert.matches("still old: [^\n]*GameStateClass.*still old: [^\n]*HUDClass", report)
    game:Eval(function() World:ServerTravel("test") end)
    game:Step(2)
    assert.is_true(client:Eval(function() return World:GetLocalPlayerController().HUD:IsA("panel") end))
    assert.is_nil(edit(game, { ["scripts/new.lua"] = "return {}" }):find("still old"))
  end)
end)

describe("a reload", function()
  for frames = 0, 12, 2 do
    it("lands " .. frames .. " frames into a switch and a join", function()
      local function slow(name) return experience(withHero .. ", Actions = { " .. custom(name, "Wait(0.2)") .. " }") end
      local game, client = start("", { ["experiences/next.lua"] = slow("old"), ["scripts/hero.lua"] = hero })
      game:SetNet { Latency = 0.07 }
      local joining = game:Join { Wait = false }
      game:Eval(function() World.GameState.ExperienceManager:SetExperience("next") end)
      game:Step(frames / 30)
      edit(game, { ["experiences/next.lua"] = slow("new") })
      for _, machine in ipairs { game, client, joining } do
        assert.equal("+new", table.remove(machine:Output()))
        assert.equal("Loaded", machine:Eval(loadState))
        assert.equal(2, machine:Eval(function() return #World:GetActorsOfClass("hero") end))
      end
    end)
  end

  it("reaches a client that was away", function()
    local game, client = start(withHero, { ["scripts/hero.lua"] = hero })
    client:Drop()
    edit(
      game,
      { ["scripts/hero.lua"] = [[return Class("Hero", Pawn, { Properties = { N = Type.Int{ Replicate = "All" } } })]] }
    )
    game:Eval(function() World:GetActorOfClass("hero").N = 4 end)
    assert.is_true((client:Reconnect()))
    game:Step(1)
    assert.equal(4, client:Eval(function() return World:GetActorOfClass("hero").N end))
  end)
end)
