local SHEET = [[
Key,en,ko,ru,pt,pt-BR,# Notes
found,"{Player} found {Count, plural, =0 {nothing} one {a coin} other {# coins}}",{Player}: 동전 {Count}개,"{Count, plural, one {# монета} few {# монеты} many {# монет} other {# монеты}}"
sword,Sword,검,,Espada,,an item
took,"Took {Item} \{{Who, select, she {hers} other {theirs}}\}",{Item} 획득
std.match.winner,,{Name} 승리
std.team.red,Crimson,빨강
std.health,,체력
]]

local function start(files)
  files = files or {}
  files["experiences/text.csv"] = SHEET
  files["experiences/test.lua"] = [[return Experience{
    GameMode = "std.match", Features = { "std.feed", "std.hud", "std.teams", "std.scoring" },
    Actions = { Action.AddTranslations{ File = "text.csv" } } }]]
  return Test.Start { Files = files, Options = { WarmupTime = 100 }, Net = { Latency = 0.05, Loss = 0.1 } }
end

local function widget(name)
  for _, shown in ipairs(World:GetLocalPlayerController():GetScreen().Widgets) do
    if shown.Name == name then return shown end
  end
end

local function words(key, arguments, language) return Translate(Text(key, arguments), language) end

describe("a text", function()
  it("that the server makes shows in each reader's language, and follows a saved sheet", function()
    local game = start()
    local ann, min = game:Join { Language = "de,en-GB" }, game:Join { Language = "ko-KR" }
    game:Eval(function() Messages.Broadcast("Feed", "* " .. Text("took", { Item = Text("sword"), Who = "she" })) end)
    game:Step(1)
    assert.same({ "* Took Sword {hers}" }, ann:Eval(widget, "Feed").Items)
    assert.same({ "* 검 획득" }, min:Eval(widget, "Feed").Items)
    assert.same({ "* 검 획득" }, min:Output())
    assert.same({ "* Took Sword {hers}" }, game:Output())

    assert(game:Edit { ["experiences/text.csv"] = SHEET:gsub("검", "장검") })
    game:Step(1)
    assert.same({ "* 장검 획득" }, min:Eval(widget, "Feed").Items)
    min:Eval(function() SetLanguage("en") end)
    assert.same({ "* Took Sword {hers}" }, min:Eval(widget, "Feed").Items)
  end)

  it("is a reason for a refusal or a kick, in that player's language", function()
    local game = Test.Start {
      Files = {
        ["experiences/text.csv"] = SHEET,
        ["experiences/test.lua"] = [[
          local Mode = Class("Mode", GameMode)
          function Mode:PreLogin(options) return options.Armed and Text("sword") end
          return Experience{ GameMode = Mode, Actions = { Action.AddTranslations{ File = "text.csv" } } }]],
      },
    }
    assert.equal("검", select(2, game:Join { Language = "ko", Options = { Armed = "yes" } }))
    local rui = game:Join { Language = "pt" }
    game:Eval(function() World:GetPlayerControllers()[1]:Kick(Text("sword")) end)
    game:Step(0.5)
    assert.equal("Espada", rui:GetDisconnectReason())
  end)

  it("takes the plural form of its language", function()
    local game = start()
    for count, expected in pairs { [0] = "nothing", [1] = "a coin", [2] = "2 coins", [1.5] = "1.5 coins" } do
      assert.equal("Ann found " .. expected, game:Eval(words, "found", { Player = "Ann", Count = count }))
    end
    for count, expected in pairs { [21] = "21 монета", [3] = "3 монеты", [11] = "11 монет" } do
      assert.equal(expected, game:Eval(words, "found", { Count = count }, "ru"))
    end
  end)

  it("falls back", function()
    local game = start()
    assert.equal("Espada", game:Eval(words, "sword", {}, "pt-BR"))
    assert.equal("Sword", game:Eval(words, "sword", {}, "ru"))
    assert.equal("Sword", game:Eval(words, "sword", {}, "ja"))
    assert.equal("{Player} found 21 coins", game:Eval(words, "found", { Count = 21 }, "pt"))
    assert.equal("Scores", game:Eval(words, "std.scores", {}, "ko"))
    assert.equal("shield", game:Eval(words, "shield"))
  end)

  it("keeps an argument as it is", function()
    local arguments = { Player = "{Count}#\3\31Count#9", Count = 1 }
    assert.equal("{Count}#Count#9 found a coin", start():Eval(words, "found", arguments))
  end)

  it("comes from a column of a table, and shows on an actor", function()
    local game = start {
      ["scripts/items.lua"] = 'return DataTable{ File = "items.csv", Fields = { Title = Type.Text } }',
      ["scripts/items.csv"] = "Name,Title\nblade,sword",
      ["scripts/sign.lua"] = [[return Class("Sign", Actor, { Replicates = true, AlwaysRelevant = true,
        Components = { Look = Visual{ Label = require("items").blade.Title } } })]],
    }
    local min = game:Join { Language = "ko" }
    game:Eval(function() World:SpawnActor("sign") end)
    game:Step(1)
    local function label()
      for _, actor in ipairs(World:GetLocalPlayerController():GetScreen().Actors) do
        if actor.Class == "Sign" then return actor.Visuals[1].Label end
      end
    end
    assert.equal("검", min:Eval(label))
  end)
end)

describe("the words of std", function()
  local function result()
    World.GameMode:StartMatch()
    World.GameState.Scoring.TeamScores[1] = 2
    World.GameMode:EndMatch()
    return World.GameState.Phase.Result
  end

  it("can be translated and reworded", function()
    local game = start()
    local ann, min = game:Join { Language = "en" }, game:Join { Language = "ko" }
    game:Eval(result)
    game:Step(1)
    assert.equal("Crimson wins, 2 to 0", ann:Eval(widget, "Phase").Text)
    assert.equal("빨강 승리, 2 to 0", min:Eval(widget, "Phase").Text)
  end)

  it("are plain strings in a game that has no translations", function()
    local experience = 'return Experience{ GameMode = "std.match", Features = { "std.teams", "std.scoring" } }'
    assert.equal("Red wins, 2 to 0", Test.Start({ Files = { ["experiences/test.lua"] = experience } }):Eval(result))
  end)
end)

describe("a mistake in a sheet of translations", function()
  for sheet, expected in pairs {
    ["Key,en\nsword,{Name"] = "text.csv:2: row 2, column B (en): {Name is not closed",
    ['Key,en\nsword,"{N, plural, one {a}}"'] = "{N} needs the case other",
    ['Key,en\nsword,"{N, plural, on {a} other {b}}"'] = '"on" is no plural form',
    ["Key,en,Korean\nsword,a,b"] = 'row 1, column C: expected the code of a language, such as en or pt-BR, got "Korean"',
    ["Key,en\nsword,a\nsword,b"] = '"sword" is the name of row 2 too',
  } do
    it("says: " .. expected, function()
      local game = start()
      local ok, report = game:Edit { ["experiences/text.csv"] = sheet }
      assert.is_false(ok)
      assert(report:find(expected, 1, true), report)
      assert.equal("Sword", game:Eval(words, "sword"))
      game:Errors()
    end)
  end
end)
