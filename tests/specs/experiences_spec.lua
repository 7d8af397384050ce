local function custom(name, activate)
  return ([[Action.Custom{ Activate = function() %s print("+%s") end, Deactivate = function() print("-%s") end }]]):format(
    activate or "",
    name,
    name
  )
end

local function feature(name, requires)
  return ("return Feature{ Requires = { %s }, Actions = { %s } }"):format(requires or "", custom(name))
end

local function start(experience, files, mode)
  files = files or {}
  files["experiences/test.lua"] = "return Experience{ " .. experience .. " }"
  return Test.Start { Files = files, Mode = mode }
end

local function switch(game, name)
  game:Eval(function(to) World.GameState.ExperienceManager:SetExperience(to) end, name)
  game:Step(2)
end

local function current()
  local manager = World.GameState.ExperienceManager
  return manager.CurrentExperience.Name .. " " .. manager:GetLoadState()
end

local function failure(experience, files)
  local ok, message = pcall(start, experience, files)
  assert.is_false(ok)
  return message
end

describe("a load", function()
  it(
    "runs features by dependency, each once, then the experience's actions, then each set's; and undoes them in reverse",
    function()
      local game = start([[Features = { "a", "b" }, ActionSets = { "set" }, Actions = { ]] .. custom("own") .. " }", {
        ["scripts/a.lua"] = feature("a", [["base"]]),
        ["scripts/b.lua"] = feature("b", [["base"]]),
        ["scripts/base.lua"] = feature("base"),
        ["scripts/c.lua"] = feature("c"),
        ["scripts/set.lua"] = [[return ActionSet{ Features = { "c", "a" }, Actions = { ]] .. custom("set") .. " } }",
        ["experiences/empty.lua"] = "return Experience{}",
      })
      local client = game:Join {}
      switch(game, "empty")
      local want = { "+base", "+a", "+b", "+c", "+own", "+set", "-set", "-own", "-c", "-b", "-a", "-base" }
      assert.same(want, game:Output())
      assert.same(want, client:Output())
    end
  )

  it("passes through all six states on a client too", function()
    local game = start([[Features = { "a" }, Actors = { { Class = "spy" } }]], {
      ["scripts/a.lua"] = "return Feature{}",
      ["scripts/spy.lua"] = [[
        local Spy = Class("Spy", Actor)
        function Spy:BeginPlay() World.GameState.ExperienceManager.OnLoadStateChanged:Add(self, function(_, s) print(s) end) end
        return Spy]],
    })
    local client = game:Join {}
    switch(game, "test")
    assert.same({
      "Loading",
      "LoadingGameFeatures",
      "ExecutingActions",
      "Loaded",
      "Deactivating",
      "Unloaded",
      "Loading",
      "LoadingGameFeatures",
      "ExecutingActions",
      "Loaded",
    }, client:Output())
  end)

  it("tells actors, components and subsystems of each load, and latecomers when they begin", function()
    local function listener(name, base, body)
      return ([[local C = Class(%q, %s, { %s }) function C:OnExperienceLoaded(e) print(%q .. e.Name) end return C]]):format(
        name,
        base,
        body or "",
        name
      )
    end
    local game = start([[Subsystems = { "s" }]], {
      ["scripts/s.lua"] = listener("s", "GameInstanceSubsystem"),
      ["scripts/c.lua"] = listener("c", "Component"),
      ["scripts/a.lua"] = listener("a", "Actor", [[Components = { C = "c" }]]),
      ["experiences/2.lua"] = "return Experience{}",
    })
    game:Eval(function() World:SpawnActor("a") end)
    switch(game, "2")
    assert.same({ "stest", "ctest", "atest", "s2", "a2", "c2" }, game:Output())
  end)

  it("runs no action when a later one does not validate", function()
    local game = start("", {
      ["experiences/bad.lua"] = "return Experience{ Actions = { "
        .. custom("first")
        .. [[, Action.SpawnActors{ Actors = { { Class = Actor, Helth = 1 } } } } }]],
    })
    switch(game, "bad")
    assert.same({}, game:Output())
    assert.matches('bad%.lua:1: Actor has no property "Helth"', game:Errors()[1])
    assert.equal("test Loaded", game:Eval(current))
  end)

  it("undoes itself when an action fails, and brings the old experience back", function()
    local game = start("Actions = { " .. custom("old") .. " }", {
      ["experiences/bad.lua"] = "return Experience{ Actions = { " .. custom("new") .. ", " .. custom(
        "never",
        [[Wait(0.2) assert(World:GetNetMode() == "Client", "oops") Wait(9)]]
      ) .. " } }",
    })
    local client = game:Join {}
    game:Eval(function()
      World.GameState.ExperienceManager.OnExperienceFailed:Add(
        World.GameState,
        function(_, why) print(why:match("oops")) end
      )
    end)
    switch(game, "bad")
    assert.same({ "+old", "-old", "+new", "-new", "oops", "+old" }, game:Output())
    assert.matches("bad%.lua:1: oops", game:Errors()[1])
    assert.equal("test Loaded", client:Eval(current))
  end)

  it("tells clients why when the match cannot go on", function()
    local once =
      [[if World:GetNetMode() ~= "Client" then assert(not World.GameState.spent, "oops") World.GameState.spent = true end]]
    local game = start("Actions = { " .. custom("x", once) .. " }")
    local client = game:Join {}
    switch(game, "test")
    assert.matches("cannot go on.*oops", client:GetDisconnectReason())
    assert.is_true(#game:Errors() > 0)
  end)
end)

describe("a mistake in an experience names its file and line", function()
  it(
    "for a missing module",
    function()
      assert.matches(
        'test%.lua:2: .*"heor".*did you mean "hero"',
        failure(
          '\nPawnData = PawnData{ PawnClass = "heor" }',
          { ["scripts/hero.lua"] = [[return Class("Hero", Pawn)]] }
        )
      )
    end
  )

  it(
    "for a class of the wrong base",
    function()
      assert.matches(
        "test%.lua:1: expected a subclass of GameMode, but Hero extends Pawn",
        failure('GameMode = "hero"', { ["scripts/hero.lua"] = [[return Class("Hero", Pawn)]] })
      )
    end
  )

  it(
    "for a misspelt field",
    function() assert.matches('test%.lua:3: .*"Featurs".*did you mean "Features"', failure("\n\nFeaturs = {}")) end
  )

  it("for a cycle among features, or among modules", function()
    assert.matches(
      "b%.lua:1: .*a %-> b %-> a",
      failure(
        'Features = { "a" }',
        { ["scripts/a.lua"] = feature("a", '"b"'), ["scripts/b.lua"] = feature("b", '"a"') }
      )
    )
    assert.matches(
      "b%.lua:1: .*a %-> .*b.* %-> .*a",
      failure('Features = { "a" }', { ["scripts/a.lua"] = 'require("b")', ["scripts/b.lua"] = 'require("a")' })
    )
  end)

  it(
    "for a module that returns the wrong thing",
    function()
      assert.matches(
        'module "a" must return a Feature, but it returns nothing',
        failure('Features = { "a" }', { ["scripts/a.lua"] = "Feature{}" })
      )
    end
  )
end)

describe("a switch", function()
  local function world() return World.GameState.Name end

  it("stays in the world, and travels only if the GameMode differs", function()
    local game = start("", {
      ["experiences/same.lua"] = "return Experience{}",
      ["experiences/other.lua"] = [[return Experience{ GameMode = "server.mode" }]],
      ["scripts/server/mode.lua"] = [[return Class("Mode", GameMode)]],
    })
    local client, before = game:Join {}, game:Eval(world)
    switch(game, "same")
    assert.equal(before, game:Eval(world))
    switch(game, "other")
    assert.are_not.equal(before, game:Eval(world))
    assert.equal("other Loaded", client:Eval(current))
  end)

  it("swaps placed actors, and pawns of another class", function()
    local game = start([[Actors = { { Class = "a" } }]], {
      ["experiences/next.lua"] = [[return Experience{ Actors = { { Class = "b" } }, PawnData = PawnData{ PawnClass = "hero" } }]],
      ["scripts/a.lua"] = [[return Class("A", Actor)]],
      ["scripts/b.lua"] = [[return Class("B", Actor)]],
      ["scripts/hero.lua"] = [[return Class("Hero", Pawn)]],
    })
    local client = game:Join {}
    switch(game, "next")
    assert.same(
      { 0, 1, 1, true, true },
      client:Eval(function()
        local pc = World:GetLocalPlayerController()
        return {
          #World:GetActorsOfClass("a"),
          #World:GetActorsOfClass("b"),
          #World:GetActorsOfClass(Pawn),
          pc.Pawn:IsA("hero"),
          pc.PlayerState.PawnData.PawnClass == require("hero"),
        }
      end)
    )
  end)
end)

describe("a feature in play", function()
  local function call(game, method, name)
    game:Eval(function(m, n)
      local manager = World.GameState.ExperienceManager
      manager[m](manager, n)
    end, method, name)
    game:Step(0.5)
  end

  it("is counted by reference, on the server and on clients, late ones too", function()
    local game = start("", {
      ["scripts/a.lua"] = feature("a", '"base"'),
      ["scripts/b.lua"] = feature("b", '"base"'),
      ["scripts/base.lua"] = feature("base"),
    })
    local early = game:Join {}
    for _, name in ipairs { "a", "b", "b" } do
      call(game, "ActivateFeature", name)
    end
    local late = game:Join {}
    for _, name in ipairs { "a", "b" } do
      call(game, "DeactivateFeature", name)
    end
    assert.same({ "base", "b" }, late:Eval(function() return World.GameState.ExperienceManager:GetActiveFeatures() end))
    call(game, "DeactivateFeature", "b")
    for _, machine in ipairs { game, early, late } do
      assert.same({ "+base", "+a", "+b", "-a", "-b", "-base" }, machine:Output())
    end
  end)

  it("changes nothing when it is missing, and is undone when it fails", function()
    local game = start("", {
      ["scripts/bad.lua"] = "return Feature{ Actions = { "
        .. custom("a")
        .. ", "
        .. custom("b", 'error("oops")')
        .. " } }",
    })
    assert.has_error(function() call(game, "ActivateFeature", "nothing") end)
    call(game, "ActivateFeature", "bad")
    assert.same({ "+a", "-a" }, game:Output())
    assert.matches("oops", game:Errors()[1])
    assert.is_false(game:Eval(function() return World.GameState.ExperienceManager:IsFeatureActive("bad") end))
  end)
end)

describe("each action is undone whole:", function()
  -- Asks a server and a client the question before, during and after a feature with that action.
  local function answers(action, files, question)
    files["scripts/f.lua"] = "return Feature{ Actions = { " .. action .. " } }"
    local game = start("", files)
    local client, seen = game:Join {}, {}
    local function ask() seen[#seen + 1] = game:Eval(question) .. "/" .. client:Eval(question) end
    ask()
    for _, method in ipairs { "ActivateFeature", "DeactivateFeature" } do
      game:Eval(function(m) World.GameState.ExperienceManager[m](World.GameState.ExperienceManager, "f") end, method)
      game:Step(1)
      ask()
    end
    return table.concat(seen, " ")
  end

  local part = [[return Class("Part", Component, { Properties = { N = 1 } })]]
  local function parts()
    local sum = 0
    for _, pawn in ipairs { World:GetActorOfClass(Pawn), World:SpawnActor("hero") } do
      sum = sum + (pawn:Has("Part") and pawn.Part.N or 0)
    end
    return sum
  end
  local function withHero()
    return { ["scripts/part.lua"] = part, ["scripts/hero.lua"] = [[return Class("Hero", Pawn)]] }
  end

  it(
    "AddComponents, on existing and future actors and their subclasses",
    function()
      assert.equal(
        "0/0 4/4 0/0",
        answers(
          [[Action.AddComponents{ To = Pawn, Components = { Part = require("part"){ N = 2 } } }]],
          withHero(),
          parts
        )
      )
    end
  )

  it("AddComponents, for one side only", function()
    assert.equal(
      "0/0 0/2 0/0",
      answers([[Action.AddComponents{ To = Pawn, Components = { Part = "part" }, Server = false }]], withHero(), parts)
    )
    assert.equal(
      "0/0 2/0 0/0",
      answers([[Action.AddComponents{ To = Pawn, Components = { Part = "part" }, Client = false }]], withHero(), parts)
    )
  end)

  it("SpawnActors, where only the authority spawns what replicates", function()
    assert.equal(
      "0/0 2/2 0/0",
      answers(
        [[Action.SpawnActors{ Actors = { { Class = "a" }, { Class = "a", Replicates = true } } }]],
        { ["scripts/a.lua"] = [[return Class("A", Actor)]] },
        function() return #World:GetActorsOfClass("a") end
      )
    )
  end)

  it("AddSubsystems", function()
    assert.equal(
      "no/no yes/yes no/no",
      answers(
        [[Action.AddSubsystems{ Subsystems = { "s" } }]],
        { ["scripts/s.lua"] = [[return Class("S", GameInstanceSubsystem)]] },
        function() return GetSubsystem("s") and "yes" or "no" end
      )
    )
  end)

  it("AddInput", function()
    assert.equal(
      "nil/nil false/false nil/nil",
      answers(
        [[Action.AddInput{ Configs = { InputConfig{ Actions = { Wave = Input.Button{ "E" } } } } }]],
        {},
        function() return tostring(World:GetPlayerControllers()[1]:GetInput("Wave")) end
      )
    )
  end)

  it("AddData", function()
    assert.equal(
      "0/0 7/7 0/0",
      answers([[Action.AddData{ Name = "Weapons", Table = "guns" }]], {
        ["scripts/guns.lua"] = [[return DataTable{ Fields = { Damage = Type.Int }, Rows = { Rifle = { Damage = 7 } } }]],
      }, function() return GetData("Weapons").Rifle and GetData("Weapons").Rifle.Damage or 0 end)
    )
  end)

  it("Custom, with the timers that it started", function()
    assert.equal(
      "0/0 1/1 0/0",
      answers(
        [[Action.Custom{ Activate = function(self)
      self:Every(0.1, function() World.GameState.beat = World:GetTime() end) end }]],
        {},
        function() return World:GetTime() - (World.GameState.beat or -9) < 0.5 and 1 or 0 end
      )
    )
  end)
end)

describe("data and messages", function()
  local guns =
    [[return DataTable{ Fields = { Damage = Type.Int{ Default = 1 }, Range = 10 }, Rows = { Rifle = { Damage = %s }, Stick = {} } }]]

  it("fills a data table's rows with defaults, keeps them read-only, and reloads them", function()
    local game = start("", {
      ["scripts/guns.lua"] = guns:format(7),
      ["scripts/a.lua"] = [[
      local Guns = require("guns")
      local A = Class("A", Actor)
      function A:Sum() return Guns.Rifle.Damage + Guns.Stick.Damage + Guns.Stick.Range end
      return A]],
    })
    local function sum() return World:SpawnActor("a"):Sum() end
    assert.equal(18, game:Eval(sum))
    assert.has_error(function()
      game:Eval(function() require("guns").Rifle.Damage = 2 end)
    end)
    assert.is_true((game:Edit { ["scripts/guns.lua"] = guns:format(9) }))
    assert.equal(20, game:Eval(sum))
    local ok, report = game:Edit { ["scripts/guns.lua"] = guns:format('"high"') }
    assert.is_false(ok)
    assert.matches("guns%.lua:1: .*Rifle.*Damage", report)
    game:Errors()
  end)

  it("routes a message to the listeners of its tag and of those above it", function()
    local game = start("")
    game:Eval(function()
      local listener = World:SpawnActor(Actor)
      for _, tag in ipairs { "Combat", "Combat.Hit", "Combat.Miss", "Com" } do
        Messages.Listen(listener, tag, function(_, sent, payload) print(tag, sent, payload.Damage) end)
      end
      Messages.Broadcast("Combat.Hit", { Damage = 3 })
      listener:Destroy()
      Messages.Broadcast("Combat.Hit", { Damage = 4 })
    end)
    assert.same({ "Combat.Hit\tCombat.Hit\t3", "Combat\tCombat.Hit\t3" }, game:Output())
  end)

  it("counts tags in a set, by their hierarchy", function()
    assert.same(
      { true, false, 1, { "Status.Burning" } },
      start(""):Eval(function()
        local set = TagSet { "Status.Burning", "Status.Burning" }
        set:Remove("Status.Burning")
        return { set:Has("Status"), set:HasExact("Status"), set:Count("Status"), set:List() }
      end)
    )
  end)
end)
