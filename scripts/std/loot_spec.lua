local SHEET = [[
Name,Chance,Min,Max,All,OneOf
coin,,2,4,coin,
rat,25%,,,coin,
chest,,,,"key, coin","gem = 1, bone = 3, key = 0"
]]

local function start(sheet, options)
  return Test.Start {
    Options = options,
    Files = {
      ["scripts/server/loot.csv"] = sheet,
      ["scripts/server/loot.lua"] = [[return DataTable{ File = "loot.csv", Fields = require("std.loot_fields") }]],
      ["scripts/rat.lua"] = [[return Class("Rat", Actor, { Properties = { LootTable = "chest" }, Components = { Vitals = "std.health" } })]],
      ["experiences/test.lua"] = [[return Experience{
        Features = { "std.loot" },
        Actors = { { Class = Wall, Location = Vector(1, 0, 0), Size = Vector(1, 9, 4) } },
        Actions = {
          Action.AddData{ Name = "Loot", Table = "server.loot" },
          Action.AddData{ Name = "Items", Table = DataTable{ Fields = { Title = "" }, Rows = { coin = {}, gem = {}, bone = {}, key = {} } } },
        },
      }]],
    },
  }
end

local function total(name, times)
  local sums = {}
  for _ = 1, times do
    for item, count in pairs(World.GameState.Loot:Roll(name)) do
      sums[item] = (sums[item] or 0) + count
    end
  end
  return sums
end

describe("std.loot", function()
  it("gives by chance, count and weight, through other rows", function()
    local game = start(SHEET)
    local chests = game:Eval(total, "chest", 1000)
    assert.same({ 1000, 1000 }, { chests.key, chests.gem + chests.bone })
    assert.near(250, chests.gem, 50)
    assert.near(3000, chests.coin, 100)
    assert.near(750, game:Eval(total, "rat", 1000).coin, 150)
  end)

  it("gives the same for one LootSeed, whatever else is random", function()
    local game, other = start(SHEET, { LootSeed = 7 }), start(SHEET, { LootSeed = 7 })
    other:Eval(function() math.randomseed(99) end)
    assert.same(game:Eval(total, "chest", 50), other:Eval(total, "chest", 50))
  end)

  it("drops what the dead carry on their side of a wall, and follows an edit of the sheet", function()
    local game = start(SHEET)
    local ann = game:Join {}
    assert(game:Edit { ["scripts/server/loot.csv"] = 'Name,Min,All\nchest,5,"gem, bone, key, coin"\n' })
    local dropped = game:Eval(function()
      World:SpawnActor("rat").Vitals:TakeDamage(100)
      local counts = {}
      for _, pickup in ipairs(World:GetActorsOfClass("std.item_pickup")) do
        counts[pickup.Item] = pickup.Location.X < 0.5 and pickup.Count
      end
      return counts
    end)
    assert.same({ gem = 5, bone = 5, key = 5, coin = 5 }, dropped)
    game:Step(0.5)
    assert.is_nil(ann:Received():find("gem = 1", 1, true))
  end)

  it("reports a misspelt name and a circle when the sheet is saved", function()
    local game = start(SHEET)
    for problem, sheet in pairs {
      ['"rat" gives "gme", which is no item'] = "Name,All\nrat,gme\n",
      ["gives itself"] = "Name,All\na,b\nb,a\n",
    } do
      game:Edit { ["scripts/server/loot.csv"] = sheet }
      game:Step(0.2)
      assert.matches(problem, game:Errors()[1])
    end
    assert.matches('no loot "cheat"', select(2, pcall(game.Eval, game, total, "cheat", 1)))
  end)
end)
