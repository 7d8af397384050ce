local EXPERIENCE = [[
  local items = DataTable {
    Fields = { Title = Type.Text, MaxStack = 1, StartCount = 0 },
    Rows = { Coin = { Title = Text("coin"), MaxStack = 10, StartCount = 5 } },
  }
  return Experience {
    Features = { "std.inventory_hud", %s },
    Actions = { Action.AddData { Name = "Items", Table = items }, Action.AddTranslations { File = "words.csv" } },
  }]]

local game, ann, bob

--- Returns all the words on a player's screen.
local function screen(client)
  return client:Eval(function()
    local words = {}
    for _, widget in ipairs(World:GetLocalPlayerController():GetScreen().Widgets) do
      table.insert(words, (widget.Text or "") .. " " .. (widget.Tooltip or ""))
    end
    return table.concat(words, "|")
  end)
end

local function use(client, widgetName, method, entry)
  client:Eval(function(name, key, index)
    local controller = World:GetLocalPlayerController()
    controller:GetScreen()
    local widget = controller.HUD:GetWidget(name)
    widget = index and widget:GetEntry(index) or widget
    widget[key](widget)
  end, widgetName, method, entry)
  game:Step(0.3)
end

local function openTrade()
  ann:Key("T", true)
  game:Step(0.3)
  ann:Key("T", false)
  use(bob, "TradeAccept", "Click")
end

describe("std.inventory_hud", function()
  before_each(function()
    game = Test.Start {
      Files = {
        ["experiences/test.lua"] = EXPERIENCE:format('"std.equipment", "std.trading"'),
        ["experiences/words.csv"] = "Key,en,ko\ncoin,Gold coin,금화\nstd.inventory.split,,나누기\n",
      },
    }
    ann, bob = game:Join { Name = "Ann" }, game:Join { Name = "Bob" }
    game:Step(0.3)
  end)

  it("shows its words and the items' titles in the player's language", function()
    use(ann, "Inventory", "Open")
    assert.matches("Gold coin ×5.*Split", screen(ann))
    ann:Eval(function() SetLanguage("ko") end)
    assert.matches("금화 ×5.*나누기", screen(ann))
  end)

  it("lets a changed offer be read before it can be confirmed", function()
    openTrade()
    use(ann, "TradeBag", "Click", 1)
    assert.has_error(function() use(bob, "TradeConfirm", "Click") end)
    game:Step(1.2)
    use(bob, "TradeConfirm", "Click")
    use(ann, "TradeConfirm", "Click")
    assert.matches("Gold coin ×10", screen(bob))
  end)

  it("calls a trade off when its window is closed, and opens for the next", function()
    openTrade()
    use(ann, "Trade", "Close")
    assert.is_nil(screen(bob):find("Confirm"))
    game:Step(1)
    openTrade()
    assert.matches("Confirm", screen(ann))
  end)

  it("closes its menus when the features end, and shows nothing without them", function()
    openTrade()
    use(bob, "Inventory", "Open")
    assert.matches("Confirm", screen(ann))
    assert(game:Edit { ["experiences/test.lua"] = EXPERIENCE:format("") })
    for _ = 1, 10 do
      game:Step(1 / 30)
      screen(ann)
    end
    game:Step(4) -- for the notice that the trade is off
    assert.same({ "", "" }, { screen(ann), screen(bob) })
  end)
end)
