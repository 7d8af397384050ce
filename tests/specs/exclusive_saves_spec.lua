local PROFILE = [[
  local Profile = Class("Profile", SaveGame, { Exclusive = %s, Properties = { Coins = 0 } })
  function Profile:OnLeaseLost(problem) print(problem) end
  return Profile
]]

local MODE = [[
  local Mode = Class("Mode", GameMode, { PlayerSaveClass = "server.profile" })
  function Mode:OnPlayerSaveLoaded(pc, save) print("loaded " .. save.Coins) end
  function Mode:Logout(pc) if pc.SaveGame then pc.SaveGame.Coins = pc.SaveGame.Coins + 1 end end
  %s
  return Mode
]]

local HANDED_OVER = 'the save Profile "player:[^"]+" has left this room: it was opened somewhere else'

local function start(fields)
  fields = fields or {}
  return Test.Start {
    Saves = fields.Saves,
    Net = fields.Net,
    Files = {
      ["experiences/test.lua"] = [[return Experience{ GameMode = "server.mode" }]],
      ["scripts/server/profile.lua"] = PROFILE:format(tostring(fields.Exclusive ~= false)),
      ["scripts/server/mode.lua"] = MODE:format(fields.Mode or ""),
    },
  }
end

local function earn(game, amount)
  return game:Eval(function(n)
    local save = World:GetPlayerControllers()[1].SaveGame
    save.Coins = save.Coins + n
    return save.Coins
  end, amount)
end

local function isWritable(game)
  return game:Eval(function() return World:GetPlayerControllers()[1].SaveGame:IsWritable() end)
end

-- Logs Ann in to a new room of the same host, and returns that room.
local function joinElsewhere(game)
  local client = assert(game:Join { Name = "Ann", Room = "new:test" })
  game:Step(0.3)
  return client:GetRoom(), client
end

describe("an exclusive save", function()
  it("goes to a second login with its last changes, and the first is kicked", function()
    local game = start()
    local first = game:Join { Name = "Ann" }
    earn(game, 10)
    local other = joinElsewhere(game)
    assert.same({ "loaded 11" }, other:Output())
    assert.matches(HANDED_OVER, game:Output()[2])
    assert.equal("You have joined from somewhere else", first:GetDisconnectReason())
  end)

  it("goes to a second login in the same room", function()
    local game = start()
    local first = game:Join { Name = "Ann" }
    earn(game, 10)
    local second = game:Join { Name = "Ann" }
    game:Step(0.3)
    assert.equal("loaded 11", game:Output()[3])
    assert.is_false(first:IsConnected())
    assert.is_true(second:IsConnected())
  end)

  it("ends with the last of several logins, in one room or in many", function()
    for _, room in ipairs { "test", "new:test" } do
      local game, clients = start(), {}
      for i = 1, 4 do
        clients[i] = game:Join { Name = "Ann in " .. room, Room = room, Wait = false }
      end
      game:Step(3)
      for i = 1, 3 do
        assert.equal("You have joined from somewhere else", clients[i]:GetDisconnectReason())
      end
      assert.is_true(isWritable(clients[4]:GetRoom()))
    end
  end)

  it("follows a transfer and a travel, and nobody is told of a loss", function()
    local game = start { Net = { Latency = 0.03, Loss = 0.1 } }
    local ann = game:Join { Name = "Ann" }
    earn(game, 10)
    game:Eval(function()
      World.GameMode:StartTask(function() assert(Rooms.Transfer(World:GetPlayerControllers(), "new:test")) end)
    end)
    game:Step(3)
    ann:GetRoom():Eval(function() World:ServerTravel("test") end)
    game:Step(3)
    assert.same({ "loaded 0" }, game:Output())
    assert.same({ "loaded 11", "loaded 11" }, ann:GetRoom():Output())
  end)

  it("leaves a player who is not kicked a temporary save, and is not taken back by a travel", function()
    local game =
      start { Mode = "function Mode:OnPlayerSaveLost(pc) rawset(_G, 'old', rawget(_G, 'old') or pc.SaveGame) end" }
    local first = game:Join { Name = "Ann" }
    earn(game, 10)
    local other = joinElsewhere(game)
    assert.matches(HANDED_OVER, game:Output()[2])
    game:Eval(function() World:ServerTravel("test") end)
    game:Step(2)
    assert.is_true(first:IsConnected())
    assert.equal(5, earn(game, 5))
    assert.equal(10, earn(other, 0))
    assert.is_true(game:Eval(function() return World:GetPlayerControllers()[1].SaveGame:IsTemporary() end))
  end)

  it("takes no change once it has gone, in a slot that a script holds", function()
    local game = start()
    local function load()
      World.GameMode:StartTask(function(mode)
        mode.bank = GetSubsystem(SaveGameSubsystem):Load("server.profile", "bank")
        mode.bank.Coins = mode.bank.Coins + 1
      end)
    end
    local other = joinElsewhere(game)
    game:Eval(load)
    game:Step(0.1)
    other:Eval(load)
    game:Step(0.3)
    assert.equal(2, other:Eval(function() return World.GameMode.bank.Coins end))
    game:Eval(function()
      World.GameMode:StartTask(function(mode)
        print(mode.bank:IsWritable(), mode.bank.Coins, mode.bank:SaveAndWait())
        mode.bank.Coins = 0
      end)
    end)
    game:Step(0.1)
    assert.matches('^false\t1\tfalse\tthe save Profile "bank" has left this room', game:Output()[2])
    assert.matches('the save Profile "bank" has left this room', game:Errors()[1])
  end)

  it("is taken from a frozen room, which learns so before it can spend", function()
    local frozen = start()
    local first = frozen:Join { Name = "Ann" }
    earn(frozen, 10)
    local game = start()
    game:Join { Name = "Ann", Wait = false }
    game:Step(14)
    assert.same({}, game:Output())
    game:Step(2)
    assert.same({ "loaded 0" }, game:Output())
    assert.matches("cannot be changed now", select(2, pcall(earn, frozen, -10)))
    frozen:Step(0.5)
    game:Step(0.5)
    assert.is_false(first:IsConnected())
    game:Stop()
    local later = start()
    later:Join { Name = "Ann" }
    later:Step(0.1)
    assert.same({ "loaded 1" }, later:Output())
  end)

  it("takes changes through a short outage and none in a long one, and loses nothing", function()
    local game = start()
    game:Join { Name = "Ann" }
    local bob = game:Join { Name = "Bob" }
    Test.SetStoreAway(true)
    game:Step(10)
    earn(game, 10)
    game:Step(5)
    assert.is_false(isWritable(game))
    assert.matches("cannot be changed now.*the save store is away", select(2, pcall(earn, game, 1)))
    bob:Disconnect()
    game:Step(60)
    Test.SetStoreAway(false)
    game:Step(1.1)
    assert.equal(15, earn(game, 5))
    assert.same({ "loaded 16" }, joinElsewhere(game):Output())
    game:Output()
    game:Join { Name = "Bob" }
    game:Step(0.1)
    assert.same({ "loaded 1" }, game:Output())
  end)

  it("fails to load while the store is away, and leaves no lease behind", function()
    local game = start()
    Test.SetStoreAway(true)
    local ann = game:Join { Name = "Ann", Wait = false }
    game:Step(11)
    assert.matches("could not be loaded: the save store is away", game:Errors()[1])
    assert.is_false(ann:IsConnected())
    Test.SetStoreAway(false)
    assert.same({ "loaded 0" }, joinElsewhere(game):Output())
  end)

  it("is kept by one room when a reload turns Exclusive on, and shared when one turns it off", function()
    local game = start { Exclusive = false }
    local first = game:Join { Name = "Ann" }
    local other, second = joinElsewhere(game)
    earn(game, 10)
    game:Step(6)
    assert(game:Edit { ["scripts/server/profile.lua"] = PROFILE:format("true") })
    game:Step(1)
    assert.are_not.equal(first:IsConnected(), second:IsConnected())
    local keeper, room = first, game
    if second:IsConnected() then
      keeper, room = second, other
    end
    assert.equal(11, earn(room, 0))

    assert(game:Edit { ["scripts/server/profile.lua"] = PROFILE:format("false") })
    assert.same({ "loaded 11" }, joinElsewhere(game):Output())
    game:Step(20)
    assert.is_true(keeper:IsConnected())
    assert.equal(12, earn(room, 1))
  end)
end)

describe("a test", function()
  it("starts from stored saves", function()
    local game = start {
      Saves = {
        { Class = "Profile", Player = "Ann", Values = { Coins = 7 } },
        { Class = "server.profile", Player = "Bob" },
        { Class = "Profile", Player = "Cat", Version = 2, Values = { Gems = 1 } },
      },
    }
    game:Join { Name = "Ann" }
    game:Join { Name = "Bob" }
    game:Join { Name = "Cat" }
    game:Step(0.1)
    assert.same({ "loaded 7", "loaded 0" }, game:Output())
    assert.matches("it has version 2", game:Errors()[1])
  end)

  it("is told what is wrong with a stored save", function()
    for problem, save in pairs {
      ['did you mean "Profile"'] = { Class = "Profil", Slot = "a" },
      ['Profile has no property "Coin"'] = { Class = "Profile", Slot = "a", Values = { Coin = 1 } },
      ["Profile.Coins: expected"] = { Class = "Profile", Slot = "a", Values = { Coins = "many" } },
      ["either a Player or a Slot"] = { Class = "Profile" },
    } do
      assert.matches(problem, select(2, pcall(start, { Saves = { save } })))
    end
  end)

  it("starts on a date, which later rooms and clients share", function()
    local files = { ["experiences/test.lua"] = "return Experience{}" }
    local game = Test.Start { Files = files, Date = "2031-06-30 23:59" }
    game:Step(90)
    local ann = game:Join { Room = "new:test" }
    for _, machine in ipairs { game, ann, ann:GetRoom() } do
      assert.equal("2031-07-01 00:00", machine:Eval(function() return os.date("%Y-%m-%d %H:%M") end))
    end
    assert.equal(86400, Test.Start({ Files = files, Date = 86400 }):Eval(function() return os.time() end))
    assert.matches("expected a date", select(2, pcall(Test.Start, { Files = files, Date = "30/06/2031" })))
  end)
end)
