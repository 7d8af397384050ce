local BAG = [[
  return Class("Bag", SaveGame, {
    Exclusive = %s,
    Properties = { Coins = 10, Items = Type.List{ Of = Type.String, MaxLength = 2 }, Note = Type.String{ MaxLength = 2000000 } },
  })
]]

-- Starts a room in which the globals ann, bob and cat are open saves.
local function start(exclusive)
  local game = Test.Start {
    Files = {
      ["experiences/test.lua"] = [[return Experience{}]],
      ["scripts/server/bag.lua"] = BAG:format(tostring(exclusive)),
    },
  }
  game:Eval(function()
    World.GameMode:StartTask(function()
      rawset(_G, "saves", GetSubsystem(SaveGameSubsystem))
      for _, name in ipairs { "ann", "bob", "cat" } do
        rawset(_G, name, _G.saves:Load("server.bag", name))
      end
    end)
  end)
  return game
end

local function begin(game, source)
  game:Eval(function(code) World.GameMode:StartTask(assert(loadstring(code))) end, source)
end

local function run(game, source)
  game:Step(0.5)
  begin(game, source)
  game:Step(0.5)
  return game:Output()
end

local function coins(game) return run(game, "print(ann.Coins, bob.Coins, cat.Coins)")[1] end

-- Ends the room, and returns what a new one finds.
local function stored(game)
  game:Stop()
  return coins(start(true))
end

local PAY = "function() ann.Coins, bob.Coins = ann.Coins - 3, bob.Coins + 3 end"

describe("SaveTogether", function()
  it("stores changes that were made before the call, or in its function", function()
    local game = start(true)
    assert.same({ "true" }, run(game, "(" .. PAY .. ")() print(saves:SaveTogether{ ann, bob, ann })"))
    assert.same({ "true" }, run(game, "print(saves:SaveTogether({ ann, bob }, " .. PAY .. "))"))
    assert.equal("4\t16\t10", stored(game))
  end)

  it("undoes a function that refuses, and keeps the changes from before it", function()
    local game = start(true)
    local printed = run(
      game,
      [[ann.Coins = 20
      print(saves:SaveTogether({ ann, bob }, function() ann.Coins = 0 return false, "Bob says no" end))
      print(saves:SaveTogether({ ann, bob }, function() ann.Coins = 0 return nil, "Still no" end))
      print(saves:SaveTogether({ ann, bob }, function() ann.Coins = 0 return false end))]]
    )
    assert.same({ "false\tBob says no", "false\tStill no", "false\tSaveTogether's function returned false" }, printed)
    assert.equal("20\t10\t10", stored(game))
  end)

  for mistake, error_text in pairs {
    ["bob.Items = { 'a', 'b', 'c' }"] = "Bag.Items",
    ["Wait(1)"] = "Wait ca",
    ["ann:Save()"] = "SaveTogether's function is changing it",
    ["ann:Delete()"] = "SaveTogether's function is changing it",
    ["ann:Close() error('a slip')"] = "a slip",
  } do
    it("undoes a function that fails halfway with " .. mistake, function()
      local game = start(true)
      assert.same(
        {},
        run(game, "print(saves:SaveTogether({ ann, bob }, function() ann.Coins = 0 " .. mistake .. " end))")
      )
      assert.matches(error_text, game:Errors()[1])
      assert.equal("10\t10\t10", stored(game))
    end)
  end

  it("undoes both halves when one save is too large to store", function()
    local game = start(true)
    local printed = run(game, "(" .. PAY .. ")() bob.Note = ('x'):rep(1100000) print(saves:SaveTogether{ ann, bob })")
    assert.matches('^false\tthe save Bag "bob" cannot be stored: it is larger than 1 MiB', printed[1])
    assert.equal("10\t10\t10", stored(game))
  end)

  it("undoes all that builds on it when another room has changed one of the saves", function()
    local game, other = start(false), start(false)
    game:Step(0.5)
    run(other, "ann.Coins = 100 ann:Save()")
    begin(game, "print(saves:SaveTogether({ ann, bob }, " .. PAY .. "))")
    begin(game, "print(saves:SaveTogether({ bob, cat }, function() bob.Coins, cat.Coins = 0, 23 end))")
    begin(game, "cat.Coins = 24 print((cat:SaveAndWait()))")
    game:Step(0.5)
    local failure = "false\tnone of the saves was stored, and each is back to its stored values: "
      .. "another server or room changed the save"
    assert.same({ failure, "false", failure }, game:Output())
    assert.equal("100\t10\t10", coins(game))
    assert.same({ "true" }, run(game, "print(saves:SaveTogether({ ann, bob }, " .. PAY .. "))"))
    assert.equal("97\t13\t10", stored(game))
  end)

  it("does not let OnConflict merge one half", function()
    local game, other = start(false), start(false)
    game:Step(0.5)
    game:Eval(function()
      require("server.bag").OnConflict = function(self, mine, base) self.Coins = self.Coins + mine.Coins - base.Coins end
    end)
    run(other, "bob.Coins = 100 bob:Save()")
    assert.matches("^false", run(game, "bob.Note = 'hi' print(saves:SaveTogether({ ann, bob }, " .. PAY .. "))")[1])
    assert.equal("10\t100\t10", stored(game))
  end)

  it("is stored even if the room ends before the answer", function()
    local game = start(true)
    game:Step(0.5)
    begin(game, "saves:SaveTogether({ ann, bob }, " .. PAY .. ")")
    assert.equal("7\t13\t10", stored(game))
  end)

  it("waits through a short outage, and refuses at once in a long one", function()
    local game = start(true)
    game:Step(0.5)
    Test.SetStoreAway(true)
    assert.same({}, run(game, "print(saves:SaveTogether({ ann, bob }, " .. PAY .. "))"))
    game:Step(15)
    local printed = run(game, "print(saves:SaveTogether({ ann, bob }, " .. PAY .. "))")
    assert.matches('^false\tthe save Bag "ann" cannot be changed now.*the save store is away', printed[1])
    Test.SetStoreAway(false)
    game:Step(0.1)
    assert.same({ "true" }, game:Output())
    assert.equal("7\t13\t10", stored(game))
  end)

  it("says what is wrong with its list", function()
    local game = start(true)
    for call, problem in pairs {
      ["saves:SaveTogether{}"] = "expected 1 to 32 saves",
      ["saves:SaveTogether(ann, bob)"] = "saves.*expected",
      ["saves:SaveTogether{ ann, World.GameMode }"] = "SaveGame",
    } do
      run(game, call)
      assert.matches(problem, game:Errors()[1])
    end
  end)
end)
