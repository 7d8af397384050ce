local PROGRESS = [[
  local Progress = Class("Progress", SaveGame, { Properties = {
    Coins = Type.Int{ Default = 50 },
    Home = Type.Vector,
    Stars = Type.Map{ Key = Type.Int, Of = Type.Int },
    Bag = Type.List{ Of = Type.Struct{ Fields = { Item = Type.String, Count = Type.Int } } },
  } })
  return Progress
]]

local MODE = [[
  local Hero = require("hero")
  local Mode = Class("Mode", GameMode, { PlayerSaveClass = "server.progress", DefaultPawnClass = Hero })
  function Mode:PostLogin(pc) print("PostLogin") end
  function Mode:OnPlayerSaveLoaded(pc, save) print("loaded", save.Coins, save:Exists()) end
  function Mode:Logout(pc) pc.SaveGame.Coins = pc.SaveGame.Coins + 1 end
  return Mode
]]

local function start(files, mode)
  local all = {
    ["experiences/test.lua"] = [[return Experience{ GameMode = "server.mode" }]],
    ["experiences/other.lua"] = [[return Experience{ GameMode = "server.mode" }]],
    ["scripts/server/progress.lua"] = PROGRESS,
    ["scripts/server/mode.lua"] = MODE,
    ["scripts/hero.lua"] = [[
      local Hero = Class("Hero", Pawn)
      function Hero:PossessedBy(pc) print("pawn", pc.SaveGame.Coins) end
      return Hero
    ]],
  }
  for path, source in pairs(files or {}) do
    all[path] = source
  end
  return Test.Start { Files = all, Mode = mode }
end

local function coins(game)
  return game:Eval(function() return World:GetPlayerControllers()[1].SaveGame.Coins end)
end

local function set_coins(game, amount)
  game:Eval(function(n) World:GetPlayerControllers()[1].SaveGame.Coins = n end, amount)
end

-- Runs source in a task on the server, where `saves` is the subsystem, and returns what it printed.
local function run_task(game, source)
  game:Output()
  game:Eval(
    function(code)
      World.GameMode:StartTask(assert(loadstring("local saves = GetSubsystem(SaveGameSubsystem) " .. code)))
    end,
    source
  )
  game:Step(0.5)
  return game:Output()
end

local function expect_one_error(game, pattern)
  local errors = game:Errors()
  assert.equal(1, #errors)
  assert.matches(pattern, errors[1])
end

describe("a player's save", function()
  it("is loaded before the pawn spawns, and is there in the next run", function()
    local game = start()
    game:Join { Name = "Ada" }
    assert.same({ "PostLogin", "loaded\t50\tfalse", "pawn\t50" }, game:Output())
    game:Eval(function()
      local save = World:GetPlayerControllers()[1].SaveGame
      save.Home, save.Stars[3] = Vector(1, 2.5, 0), 2
      table.insert(save.Bag, { Item = "Zoë's key", Count = 1 })
    end)
    game:Stop()

    game = start()
    game:Join { Name = "Ada" }
    game:Join { Name = "Bob" }
    assert.same(
      { "PostLogin", "loaded\t51\ttrue", "pawn\t51", "PostLogin", "loaded\t50\tfalse", "pawn\t50" },
      game:Output()
    )
    assert.same(
      { 2.5, { [3] = 2 }, { { Item = "Zoë's key", Count = 1 } } },
      game:Eval(function()
        local save = World:GetPlayerControllers()[1].SaveGame
        return { save.Home.Y, save.Stars, save.Bag }
      end)
    )
  end)

  it("is stored when the player leaves, and when a local player's game stops", function()
    local game = start()
    game:Join({ Name = "Ada" }):Disconnect()
    game:Step(0.5)
    game:Join { Name = "Ada" }
    assert.equal(51, coins(game))

    start(nil, "Standalone"):Stop()
    assert.equal(51, coins(start(nil, "Standalone")))
  end)

  it("is stored at shutdown for one who has dropped, and for one whose Logout fails", function()
    local failing = MODE:gsub("%+ 1 end", [[+ 1 assert(pc.PlayerState.PlayerName ~= "Cy", "no goodbye") end]])
    local game = start { ["scripts/server/mode.lua"] = failing }
    game:Join { Name = "Cy" }
    game:Join({ Name = "Bob" }):Drop()
    game:Join { Name = "Ada" }
    game:Step(12)
    game:Stop()
    expect_one_error(game, "no goodbye")

    game = start()
    for _, name in ipairs { "Ada", "Bob", "Cy" } do
      game:Join { Name = name }
      assert.equal("loaded\t51\ttrue", game:Output()[2])
    end
  end)

  it("travels with the player", function()
    local game = start()
    game:Join { Name = "Ada" }
    set_coins(game, 7)
    game:Output()
    game:Eval(function() World:ServerTravel("other") end)
    game:Step(2)
    assert.same({ "PostLogin", "loaded\t7\tfalse", "pawn\t7" }, game:Output())
  end)

  it("never reaches a client", function()
    local game = start()
    local ada = game:Join { Name = "Ada" }
    game:Eval(function() World:GetPlayerControllers()[1].SaveGame.Bag = { { Item = "secret-marker" } } end)
    game:Step(1)
    assert.is_nil(ada:Received():find("secret-marker", 1, true))
    assert.is_true(
      ada:Eval(
        function() return World:GetLocalPlayerController().SaveGame == nil and GetSubsystem(SaveGameSubsystem) == nil end
      )
    )
  end)

  it("comes to those who are playing when a reload adds PlayerSaveClass", function()
    local game = start {
      ["scripts/server/mode.lua"] = [[return Class("Mode", GameMode)]],
    }
    game:Join { Name = "Ada" }
    assert(game:Edit { ["scripts/server/mode.lua"] = MODE })
    game:Step(0.2)
    assert.equal(50, coins(game))
  end)
end)

describe("versions", function()
  local SECOND = {
    ["scripts/server/progress.lua"] = [[
      local Progress = Class("Progress", SaveGame, { Version = 2, Properties = { Coins = Type.Int } })
      function Progress:Migrate(data, version)
        data.Coins = data.Coins * 100 + version
        return data
      end
      return Progress
    ]],
  }

  local function play_once(files)
    local game = start(files)
    game:Join { Name = "Ada" }
    local found = coins(game)
    game:Stop()
    return found
  end

  it("migrates an older save once, and keeps an older game from touching it", function()
    assert.equal(50, play_once())
    assert.equal(5101, play_once(SECOND))

    local game = start()
    local ada, reason = game:Join { Name = "Ada" }
    assert.is_nil(ada)
    assert.matches("Your save could not be loaded", reason)
    expect_one_error(game, "from a newer game")
    game:Stop()

    game = start {
      ["scripts/server/mode.lua"] = MODE:gsub("return Mode", "function Mode:OnPlayerSaveFailed() end return Mode"),
    }
    game:Join { Name = "Ada" }
    local printed = run_task(
      game,
      [[
      local save = World:GetPlayerControllers()[1].SaveGame
      save.Coins = 0
      print(save:IsTemporary(), save:SaveAndWait())
    ]]
    )
    assert.same({ "true\tfalse\tthe save is temporary, and is never stored" }, printed)
    expect_one_error(game, "from a newer game")
    game:Stop()

    assert.equal(5102, play_once(SECOND))
  end)

  it("migrates an open save in a hot reload", function()
    local game = start()
    game:Join { Name = "Ada" }
    set_coins(game, 7)
    assert(game:Edit(SECOND))
    assert.equal(701, coins(game))
    game:Stop()
    assert.equal(702, play_once(SECOND))
  end)
end)

describe("a slot", function()
  it("is one object while it is open, and can be closed and deleted", function()
    local printed = run_task(
      start(),
      [[
      local a, b = saves:Load("server.progress", "bank"), saves:Load("server.progress", "bank")
      a.Coins = 3
      print(a == b, a.Slot, a:SaveAndWait())
      a:Close()
      b.Coins = 4
      b:Close()
      Wait(0.1)
      local c = saves:Load("server.progress", "bank")
      print(IsValid(a), c.Coins, c:Exists())
      c:Delete()
      print(c:Refresh(), c.Coins, c:Exists())
    ]]
    )
    assert.same({ "true\tbank\ttrue", "false\t4\ttrue", "true\t50\tfalse" }, printed)
  end)

  it("is not overwritten by a second server, which may merge", function()
    local merging = PROGRESS:gsub(
      "return Progress",
      [[
      function Progress:OnConflict(mine, base) self.Coins = self.Coins + mine.Coins - base.Coins end
      return Progress
    ]]
    )
    local games, results = { start(), start(), start { ["scripts/server/progress.lua"] = merging } }, {}
    for _, game in ipairs(games) do
      run_task(game, [[World.GameMode.bank = saves:Load("server.progress", "bank")]])
    end
    for i, game in ipairs(games) do
      local source =
        "local bank = World.GameMode.bank bank.Coins = bank.Coins + %d print((bank:SaveAndWait()), bank.Coins)"
      results[i] = run_task(game, source:format(i))[1]
    end
    assert.same({ "true\t51", "false\t51", "true\t54" }, results)
  end)

  it("takes what another server has stored at a Refresh, and is stored when its room ends", function()
    local reader, writer = start(), start()
    run_task(reader, [[World.GameMode.bank = saves:Load("server.progress", "bank")]])
    run_task(writer, [[saves:Load("server.progress", "bank").Coins = 9]])
    writer:Stop()
    local source = "local bank = World.GameMode.bank print(bank.Coins) bank:Refresh() print(bank.Coins)"
    assert.same({ "50", "9" }, run_task(reader, source))
  end)

  it("closes again if the task that was loading it ends", function()
    local printed = run_task(
      start(),
      [[
      World.GameMode:StartTask(function() saves:Load("server.progress", "bank") print("never") end):Cancel()
      local bank = saves:Load("server.progress", "bank")
      bank:Close()
      print(IsValid(bank))
    ]]
    )
    assert.same({ "false" }, printed)
  end)

  it("names a designer's mistakes", function()
    local game = start {
      ["scripts/refs.lua"] = [[return Class("Refs", SaveGame, { Properties = { Pets = Type.List{ Of = Type.Ref } } })]],
    }
    game:Join { Name = "Ada" }
    for source, pattern in pairs {
      ['saves:Load("refs", "a")'] = "Refs.Pets holds a Ref",
      ['saves:Load(SaveGame, "a")'] = "extend it",
      ['saves:Load("hero", "a")'] = "SaveGame",
      ['saves:Load("server.progress", "")'] = "the slot's name",
      ['saves:Load("server.progress", "a").Coin = 1'] = 'did you mean "Coins"',
      ["World:GetPlayerControllers()[1].SaveGame:Close()"] = "closes when the player leaves",
    } do
      run_task(game, source)
      expect_one_error(game, pattern)
    end
    local ok, message = pcall(
      game.Eval,
      game,
      function() GetSubsystem(SaveGameSubsystem):Load("server.progress", "a") end
    )
    assert.is_false(ok)
    assert.matches("StartTask", message)
  end)
end)

describe("the life of a player's save", function()
  local function slots(game)
    return game:Eval(function()
      local found = {}
      for _, pc in ipairs(World:GetPlayerControllers()) do
        table.insert(found, pc.SaveGame.Slot)
      end
      return found
    end)
  end

  it("begins after PostLogin, and ends after Logout and the pawn's EndPlay", function()
    local files = {
      ["scripts/server/progress.lua"] = PROGRESS:gsub(
        "return Progress",
        [[function Progress:OnLoaded() print("OnLoaded") end return Progress]]
      ),
      ["scripts/server/mode.lua"] = MODE:gsub('print%("PostLogin"%)', 'print("PostLogin", pc.SaveGame)'),
      ["scripts/hero.lua"] = [[
        local Hero = Class("Hero", Pawn)
        function Hero:PossessedBy(pc) print("pawn") self.save = pc.SaveGame end
        function Hero:EndPlay() if self.save then self.save.Coins = self.save.Coins + 100 end end
        return Hero
      ]],
    }
    local game = start(files)
    game:Join({ Name = "Ada" }):Disconnect()
    game:Step(0.5)
    assert.same({ "PostLogin\tnil", "OnLoaded", "loaded\t50\tfalse", "pawn" }, game:Output())
    game:Join { Name = "Ada" }
    assert.equal(151, coins(game))
    game:Stop()
    game = start(files)
    game:Join { Name = "Ada" }
    assert.equal(252, coins(game))
  end)

  it("never begins for one who leaves first, or for a bot", function()
    local game = start {
      ["scripts/server/mode.lua"] = [[
        local Mode = Class("Mode", GameMode, { PlayerSaveClass = "server.progress" })
        function Mode:PostLogin(pc) pc:Kick("bye") end
        function Mode:Logout(pc) print("Logout", pc.SaveGame) end
        return Mode
      ]],
    }
    game:Join { Name = "Ada" }
    game:Step(0.5)
    assert.same({ "Logout\tnil" }, game:Output())
    assert.is_true(game:Eval(function() return World:SpawnActor(AIController).SaveGame == nil end))
  end)

  it("goes on through a dropped connection", function()
    local game = start()
    local ada = game:Join { Name = "Ada" }
    set_coins(game, 7)
    game:Output()
    ada:Drop()
    game:Step(12)
    assert.equal(7, coins(game))
    assert.same({}, game:Output())
  end)

  it("is in a slot that is named for the player", function()
    local game = start()
    game:Join { Name = "Ada" }
    assert.matches("^player:anon%-%x+$", slots(game)[1])

    game = start(nil, "Standalone")
    game:Eval(function() World:AddLocalPlayer() end)
    game:Step(0.5)
    assert.same({ "local:1", "local:2" }, slots(game))
  end)
end)

describe("an edit of a save's class", function()
  -- Runs source on the slot "a" of a class, in a server of its own, and returns what it printed.
  local function with_class(class, source)
    local game = start { ["scripts/bank.lua"] = class }
    local printed = run_task(game, [[local save = assert(saves:Load("bank", "a")) ]] .. source)
    game:Stop()
    return printed[1]
  end

  local function bank(spec) return 'return Class("Bank", SaveGame, ' .. spec .. ")" end

  it("gives new properties and fields their defaults, clamps, and has stored no lower-case field", function()
    with_class(
      bank("{ Properties = { Coins = Type.Int, Pet = Type.Struct{ Fields = { Age = Type.Int } } } }"),
      "save.Coins, save.Pet, save.note = 500, { Age = 3 }, 1"
    )
    local edited = bank([[{ Properties = {
      Coins = Type.Int{ Max = 100 },
      Gems = Type.Int{ Default = 4 },
      Pet = Type.Struct{ Fields = { Age = Type.Int, Legs = Type.Int{ Default = 2 } } },
    } }]])
    assert.equal(
      "100\t4\t3\t2\tnil",
      with_class(edited, "print(save.Coins, save.Gems, save.Pet.Age, save.Pet.Legs, save.note)")
    )
  end)

  it("finds the saves of a renamed class only by SaveName", function()
    with_class(bank("{ Properties = { Coins = Type.Int } }"), "save.Coins = 5")
    local renamed = 'return Class("Vault", SaveGame, { %s Properties = { Coins = Type.Int } })'
    assert.equal("0", with_class(renamed:format(""), "print(save.Coins)"))
    assert.equal("5", with_class(renamed:format('SaveName = "Bank",'), "print(save.Coins)"))
  end)

  it("stores migrated data with the next change, and not before", function()
    local first = bank("{ Properties = { Coins = Type.Int } }")
    local second = [[
      local Bank = Class("Bank", SaveGame, { Version = 2, Properties = { Coins = Type.Int } })
      function Bank:Migrate(data) print("migrating") return data end
      return Bank
    ]]
    with_class(first, "save.Coins = 5")
    assert.equal("migrating", with_class(second, ""))
    assert.equal("migrating", with_class(second, "save.Coins = 6"))
    assert.equal("6", with_class(second, "print(save.Coins)"))
  end)

  it("shares its records with a class of the same name in another file", function()
    local class = bank("{ Properties = { Coins = Type.Int } }")
    with_class(class, "save.Coins = 5")
    local game = start { ["scripts/elsewhere.lua"] = class }
    assert.same({ "5" }, run_task(game, [[print(saves:Load("elsewhere", "a").Coins)]]))
  end)

  it("keeps a removed property until Migrate removes it", function()
    local both = "Properties = { Coins = Type.Int, Gems = Type.Int }"
    with_class(bank("{" .. both .. "}"), "save.Gems = 5")
    with_class(bank("{ Properties = { Coins = Type.Int } }"), "save.Coins = 1")
    assert.equal("5", with_class(bank("{" .. both .. "}"), "print(save.Gems)"))
    local migrating = [[
      local Bank = Class("Bank", SaveGame, { Version = 2, Properties = { Coins = Type.Int } })
      function Bank:Migrate(data) data.Gems = nil return data end
      return Bank
    ]]
    with_class(migrating, "save.Coins = 2")
    assert.equal("2\t0", with_class(bank("{ Version = 2, " .. both .. "}"), "print(save.Coins, save.Gems)"))
  end)
end)
