local FIELDS = '{ Title = "", Damage = Type.Int{ Min = 0 }, Weight = 1.0, Rare = false }'
local CLEAN = 'Name,Title,Damage,Weight,Rare\nsword,Épée,12,2.5,false\naxe,"Axe, rusty",1200,,true\n'
local ROWS = "axe|Axe, rusty|1200|1|true sword|Épée|12|2.5|false"

local function start(sheet, files, fields)
  files = files or {}
  files["scripts/items.csv"] = sheet
  files["scripts/items.lua"] = files["scripts/items.lua"]
    or 'return DataTable{ File = "items.csv", Fields = ' .. (fields or FIELDS) .. " }"
  files["experiences/test.lua"] = files["experiences/test.lua"] or 'require("items") return Experience{}'
  return Test.Start { Files = files }
end

local function rows()
  local all = {}
  for name, row in pairs(require("items")) do
    all[#all + 1] = table.concat({ name, row.Title, row.Damage, row.Weight, tostring(row.Rare) }, "|")
  end
  return table.concat(all, " ")
end

local function contains(text, part) assert(text:find(part, 1, true), ("%q is not in %q"):format(part, text)) end

local function failure(...)
  local ok, message = pcall(start, ...)
  assert.is_false(ok)
  return message
end

describe("a sheet gives the same rows", function()
  for name, sheet in pairs {
    ["when it is clean"] = CLEAN,
    ["with semicolons and decimal commas"] = "Name;Title;Damage;Weight;Rare\r\nsword;Épée;12;2,5;FALSCH\r\naxe;Axe, rusty;1 200;;WAHR\r\n",
    ["with tabs and a BOM"] = "\239\187\191Name\tTitle\tDamage\tWeight\tRare\rsword\tÉpée\t12\t2.50\t\raxe\tAxe, rusty\t1200\t\tTRUE",
    ["under a title, with empty rows"] = "Damage\n\n,,,,\n" .. CLEAN:gsub("\n", "\n,,,,\n\n"),
    ["in a Markdown fence"] = "```csv\n" .. CLEAN .. "```\n",
    ["in another order and letter case"] = 'RARE,weight, damage ,title,name\nno,250%,12,Épée,sword\nyes,,"1,200.0","Axe, rusty",axe',
    ["with thousands, and a total"] = CLEAN:gsub("1200", '"1,200"') .. 'Total,,"1,212",2.5,',
    ["with notes"] = '#,Name,Title,Damage,Weight,Rare,Todo\n1,sword,Épée,12,2.5,0,nerf\n2,#bow,,soon\n3,axe,"Axe, rusty",1200,,x',
  } do
    it(name, function() assert.equal(ROWS, start(sheet):Eval(rows)) end)
  end
end)

describe("a mistake in a sheet", function()
  for _, case in ipairs {
    { "Name,Damage\n\naxe,nine", 'items.csv:3: row 3, column B (Damage): expected a number, got "nine"' },
    { 'Name,Title,Damage\na,"two\nlines",1\nb,,-1', "items.csv:4: row 3, column C (Damage): expected a number from 0" },
    { "Name,Damage\naxe,1.5", "row 2, column B (Damage): expected a whole number" },
    { "Name,Damage\naxe,1\naxe,2", 'row 3, column A (Name): "axe" is the name of row 2 too' },
    { "Name,Damage\n,1", "row 2, column A (Name): the row has no name" },
    { "Name;Weight\naxe;1.250", "row 2, column B (Weight): 1.250 is ambiguous: it may be 1.25 or 1250" },
    { "Name,Damage\naxe,1.000", "1.000 is ambiguous" },
    { "Name,Title\naxe,\201p\233e", "row 2, column B (Title): the text is not UTF-8" },
    { "Name,Title\naxe,#REF!", "row 2, column B (Title): its formula gives #REF!" },
    { "Name,Weight\naxe,2,5", 'row 2, column C: "5" is under no heading' },
    { 'Name,Title\naxe,"Axe\nsword,Sword', "row 2, column B: the cell starts with a quote" },
    { "Name,Title,Damge\naxe,,1", 'row 1, column C: the table has no field "Damge"; did you mean "Damage"?' },
    { "Name,Damage,damage\naxe,1,2", "row 1, column C: column B is Damage too" },
    { "Title,Item\nAxe,axe", 'Key = "Title" or Key = "Item"' },
    { "", "none of the first 50 rows is a header" },
    { false, 'the game has no sheet "scripts/items.csv"' },
  } do
    it("says: " .. case[2], function()
      local game = start(CLEAN)
      local ok, report = game:Edit { ["scripts/items.csv"] = case[1] }
      assert.is_false(ok)
      contains(report, case[2])
      assert.equal(ROWS, game:Eval(rows))
      game:Errors()
    end)
  end
end)

describe("a table from a sheet", function()
  it("reloads on the server and on clients, with what requires it", function()
    local game = start(CLEAN, {
      ["scripts/sword.lua"] = 'return { Damage = require("items").sword.Damage }',
      ["experiences/test.lua"] = 'return Experience{ Actions = { Action.AddData{ Name = "Items", Table = "items" } } }',
    })
    local function damage() return require("sword").Damage + GetData("Items").sword.Damage end
    local ann = game:Join()
    assert.equal(24, ann:Eval(damage))
    assert(game:Edit { ["scripts/items.csv"] = CLEAN:gsub(",12,", ",30,") })
    game:Step(0.5)
    assert.same({ 60, 60, 60 }, { game:Eval(damage), ann:Eval(damage), game:Join():Eval(damage) })
  end)

  it("warns of a column that is no field, and names the fields that have no column", function()
    local game = start(CLEAN)
    local _, report = game:Edit { ["scripts/items.csv"] = CLEAN:gsub("Rare", "Rare,Spread,#Todo") }
    contains(report, 'column F: "Spread" is no field, so it is passed over; add it to the table\'s Fields')
    assert.is_nil(report:find("Todo"))
    _, report = game:Edit { ["scripts/items.csv"] = CLEAN:gsub("Damage", "Hurts") }
    contains(report, "No column gives Damage")
  end)

  it("takes Key and Decimal", function()
    local script = 'return DataTable{ File = "items.csv", Key = "Item", Decimal = ",", Fields = ' .. FIELDS .. " }"
    local game = start("Title;Item;Damage;Weight\nAxe;axe;1.200;1,250", { ["scripts/items.lua"] = script })
    assert.equal("axe|Axe|1200|1.25|false", game:Eval(rows))
  end)

  it("reads lists, maps, structs, vectors and enums", function()
    local game = start(
      'Name;Tags;Odds;Cost;Bonus.Speed;Size;Slot\naxe;a,b;"1,5; 2";iron = 2, wood: 1;3;1, 2, 0,5;main hand',
      nil,
      [[{
      Tags = Type.List{ Of = "" }, Odds = Type.List{ Of = 0 }, Cost = Type.Map{ Key = "", Of = Type.Int },
      Bonus = Type.Struct{ Fields = { Speed = 0, Luck = 7 } }, Size = Type.Vector, Slot = Type.Enum{ "Head", "MainHand" } }]]
    )
    assert.same({
      Tags = { "a", "b" },
      Odds = { 1.5, 2 },
      Cost = { iron = 2, wood = 1 },
      Bonus = { Speed = 3, Luck = 7 },
      Size = Vector(1, 2, 0.5),
      Slot = "MainHand",
    }, game:Eval(function() return require("items").axe end))
  end)

  it("keeps from clients what is under server/, what only the server names, and what nothing names", function()
    local game = start(CLEAN, {
      ["scripts/shared.lua"] = 'return DataTable{ File = "server/odds.csv", Fields = { Title = "" } } -- DataTable{ File = "pay.csv" }',
      ["scripts/server/odds.csv"] = "Name,Title\na,secret one",
      ["scripts/server/drops.lua"] = 'return DataTable{ File = "../drops.csv", Fields = { Title = "" } }',
      ["scripts/drops.csv"] = "Name,Title\na,secret two",
      ["scripts/pay.csv"] = "secret three",
    })
    local ann = game:Join()
    assert.equal(
      "secret onesecret two",
      game:Eval(function() return require("shared").a.Title .. require("server.drops").a.Title end)
    )
    assert.is_nil(ann:Eval(function() return require("shared").a end))
    contains(ann:Received(), "Axe, rusty")
    assert.is_nil(ann:Received():find("secret"))
  end)
end)

describe("a column of names", function()
  local fields =
    '{ Class = Type.Class{ Base = Pawn }, Ammo = Type.List{ Of = Type.Row{ Table = "ammo" } }, Next = Type.Row }'
  local function files()
    return {
      ["scripts/ammo.lua"] = 'return DataTable{ File = "ammo.csv", Fields = { For = Type.Row{ Table = "items" } } }',
      ["scripts/ammo.csv"] = "Name,For\narrow,bow\nbolt,",
      ["scripts/archer.lua"] = 'local items = require("items") return Class("Archer", Pawn)',
      ["scripts/rock.lua"] = 'return Class("Rock", Actor)',
    }
  end

  it("may lead in a circle, and keeps a row from being removed", function()
    local game = start('Name,Class,Ammo,Next\nbow,archer,"arrow, bolt",bow', files(), fields)
    assert.equal("archer", game:Join():Eval(function() return require("items").bow.Class end))
    local ok, report = game:Edit { ["scripts/ammo.csv"] = "Name,For\narrow,bow" }
    assert.is_false(ok)
    contains(report, 'items.csv:2: row 2, column C (Ammo): the table "ammo" has no row "bolt"')
    game:Errors()
    assert(game:Edit { ["scripts/ammo.csv"] = "Name,For\narrow,bow\nbolt,\ndart," })
  end)

  it("must lead somewhere", function()
    contains(failure("Name,Class\nbow,archr", files(), fields), 'row 2, column B (Class): module "archr" not found')
    contains(failure("Name,Class\nbow,rock", files(), fields), "row 2, column B (Class): ")
    contains(failure("Name,Next\nbow,bwo", files(), fields), 'the table has no row "bwo"; did you mean "bow"?')
  end)

  it("only warns of a missing asset", function()
    local game = start("Name,Icon\nbow,", nil, "{ Icon = Type.Asset }")
    local ok, report = game:Edit { ["scripts/items.csv"] = "Name,Icon\nbow,bow.png" }
    assert.is_true(ok)
    contains(report, 'row 2, column B (Icon): there is no file "assets/bow.png"')
  end)
end)
