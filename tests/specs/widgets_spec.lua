local LOSSY = { Latency = 0.075, Jitter = 0.02, Loss = 0.05, Duplicate = 0.01 }

local BAG = [[
  local Bag = Class("Bag", Component, {
    Properties = { Slots = Type.Map{ Key = Type.Int, Of = Type.String, Replicate = "OwnerOnly" } },
    RPCs = { Swap = Rpc.Server{ Type.Int, Type.Int } },
  })
  function Bag:BeginPlay() if self:HasAuthority() then self.Slots = { "sword", [3] = "apple" } end end
  function Bag:Swap(a, b) self.Slots[a], self.Slots[b] = self.Slots[b], self.Slots[a] end
  return Bag
]]

local SCREEN = [[
  local Slot = Class("Slot", ImageWidget, { DropTag = "Item", Clickable = true })
  function Slot:Refresh()
    self.Tooltip, self.DragTag = self.Item or "", self.Item and "Item." .. self.Item or ""
  end
  function Slot:OnClick() print("clicked", self.Index, self.Item) end
  function Slot:OnDrop(source) self.Controller.Bag:Swap(source.Index, self.Index) end
  function Slot:OnDropOutside() print("threw", self.Item) end

  local Grid = Class("Grid", PanelWidget, { Layout = "Grid", Columns = 2, EntryClass = Slot })
  function Grid:Refresh() self:SetListItems(self.Controller.Bag.Slots, 4) end

  local Screen = Class("Screen", MenuWidget, { ToggleAction = "Bag", Children = {
    Title = TextWidget{ Text = "Bag" },
    Row = PanelWidget{ Layout = "Row", Children = { Grid = Grid, Mouth = ImageWidget{ DropTag = "Item.apple" } } },
    Done = ButtonWidget,
  } })
  function Screen:OnOpened() print("opened") end
  function Screen:OnClosed() print("closed") end
  return Screen
]]

local function start(net)
  local game = Test.Start {
    Net = net,
    Files = {
      ["scripts/bag.lua"] = BAG,
      ["scripts/screen.lua"] = SCREEN,
      ["experiences/test.lua"] = [[return Experience{ Actions = {
        Action.AddComponents{ To = PlayerController, Components = { Bag = "bag" } },
        Action.AddInput{ Configs = {
          InputConfig{ Actions = { Bag = Input.Button{ "I" }, Jump = Input.Button{ "Space" } } },
          InputConfig{ Mode = "UI", Actions = { Sort = Input.Button{ "S" } } },
        } },
        Action.AddWidgets{ Widgets = { Screen = "screen", Outside = ButtonWidget } },
      } }]],
    },
  }
  local ann = game:Join { Name = "Ann" }
  game:Step(1)
  ann:Eval(function()
    _G.pc = World:GetLocalPlayerController()
    function _G.find(name) return _G.pc.HUD:GetWidget(name) end
    function _G.slot(index) return _G.find("Grid"):GetEntry(index) end
    function _G.shown(field)
      local values = {}
      for _, widget in ipairs(_G.pc:GetScreen().Widgets) do
        if widget[field] then table.insert(values, (tostring(widget[field]):gsub("_%d+", ""))) end
      end
      return table.concat(values, " ")
    end
  end)
  --- Runs Lua on Ann's machine, where the helpers above are.
  local function run(code)
    return ann:Eval(function(source) return assert(loadstring(source))() end, code)
  end
  return game, ann, run
end

local function fails(run, code, part)
  local ok, problem = pcall(run, code)
  assert.is_false(ok, code)
  assert.truthy(tostring(problem):find(part, 1, true), tostring(problem))
end

local function tap(game, player, key)
  player:Key(key, true)
  game:Step(0.1)
  player:Key(key, false)
  game:Step(0.1)
end

describe("a panel", function()
  it("is followed by its children as they were written, and hides them with itself", function()
    local _, _, run = start()
    assert.equal("Outside", run [[return shown("Name")]])
    run [[find("Screen"):Open()]]
    assert.equal("Screen Title Row Grid Slot Slot Slot Slot Mouth Done Outside", run [[return shown("Name")]])
    run [[find("Row").Visible = false find("Done").Order = -1]]
    assert.equal("Screen Done Title Outside", run [[return shown("Name")]])
    assert.is_true(run [[return find("Grid").Parent == find("Row") and #pc.HUD:GetWidgets() == 2]])
  end)

  it("keeps its entries as its list changes, and gives what is in one the entry's item", function()
    local _, _, run = start()
    run [[
      list = pc.HUD:AddWidget(PanelWidget, { EntryClass = PanelWidget, Children = { Head = TextWidget } })
      list:SetListItems{ "a", { 2 }, "c" }
      first, third = list:GetEntry(1), list:GetEntry(3)
      inner = list:GetEntry(2):AddWidget(TextWidget)
      list:SetListItems{ "x", { 7 } }
    ]]
    assert.same(
      { true, "x", 7, 2, false, 0 },
      run [[return { list:GetEntry(1) == first, first.Item, inner.Item[1], inner.Index, IsValid(third), list.Index }]]
    )
    assert.same({ false, false }, run [[list:Remove() return { IsValid(first), IsValid(inner) }]])
  end)

  it("explains mistakes, and adds nothing of a panel that cannot be made", function()
    local _, _, run = start()
    for code, part in pairs {
      ["return PanelWidget{ Children = { TextWidget } }"] = "each entry needs a name",
      ["return PanelWidget{ Children = { A = Actor } }"] = "expected a subclass of Widget",
      ["return PanelWidget{ Children = { A = MenuWidget } }"] = "cannot be in a panel",
      ["return PanelWidget{ Layout = 'grid' }"] = 'did you mean "Grid"',
      ["find('Row').Children = { A = TextWidget }"] = "in play, call AddWidget",
      ["find('Row'):SetListItems{ 1 }"] = "Row has no EntryClass",
      ["find('Grid'):SetListItems{ a = 1 }"] = "expected a list",
      ["find('Grid'):SetListItems({}, 1025)"] = "may list 1024 items",
      ["find('Row'):AddWidget(TextWidget, { Name = 'Grid' })"] = 'has a widget named "Grid" already',
      ["find('Row').StyleClass = 'a\"><b'"] = "letters, digits",
      ["local p = find('Row') for _ = 1, 20 do p = p:AddWidget(PanelWidget) end"] = "nest 16 deep",
    } do
      fails(run, code, part)
    end
    local doubling = [[
      local tree = TextWidget{}
      for _ = 1, 15 do tree = PanelWidget{ Children = { A = tree, B = tree } } end
      pc.HUD:AddWidget(tree)
    ]]
    fails(run, doubling, "4096 widgets")
    assert.equal(2, run [[return #pc.HUD:GetWidgets()]])
  end)

  it("follows a reload of its Children, and keeps the widgets whose lines did not change", function()
    local game, _, run = start()
    run [[find("Screen"):Open() shown("Name") kept = slot(1) title = find("Title")]]
    local edited = SCREEN:gsub('Text = "Bag"', 'Text = "Pack"'):gsub("Done = ButtonWidget", "Gold = BarWidget")
    game:Edit { ["scripts/screen.lua"] = edited:gsub("Columns = 2", "Columns = 3") }
    game:Step(0.5)
    assert.equal("Screen Title Row Grid Slot Slot Slot Slot Mouth Gold Outside", run [[return shown("Name")]])
    assert.same(
      { true, false, "Pack", 3 },
      run [[return { slot(1) == kept, IsValid(title), find("Title").Text, find("Grid").Columns }]]
    )
  end)

  it("goes on showing its other widgets when one fails", function()
    local game, ann, run = start()
    game:Edit { ["scripts/screen.lua"] = SCREEN:gsub("self.Tooltip, ", "assert(self.Index ~= 1, 'no') self.Tooltip, ") }
    game:Step(0.5)
    assert.equal("apple", run [[find("Screen"):Open() return shown("Tooltip")]])
    assert.equal(1, #ann:Errors())
  end)
end)

describe("dragging", function()
  it("moves an item through the server, on a bad network", function()
    local game, ann, run = start(LOSSY)
    run [[find("Screen"):Open() shown("Name") slot(1):DropOn(slot(4))]]
    game:Step(2)
    assert.equal("apple sword", run [[return shown("Tooltip")]])
    run [[slot(4):Click() slot(3):DropOn(nil)]]
    assert.same({ "opened", "clicked\t4\tsword", "threw\tapple" }, ann:Output())
  end)

  it("needs matching tags, and widgets that are shown", function()
    local _, _, run = start()
    run [[find("Screen"):Open() shown("Name") slot(3):DropOn(find("Mouth"))]]
    fails(run, [[slot(1):DropOn(find("Mouth"))]], 'does not take "Item.sword"')
    fails(run, [[slot(1):DropOn(find("Title"))]], "does not take")
    fails(run, [[slot(2):DropOn(slot(1))]], "has no DragTag")
    fails(run, [[find("Mouth"):Click()]], "not Clickable")
    fails(run, [[find("Screen"):Close() slot(1):DropOn(slot(2))]], "not visible")
  end)
end)

describe("a menu", function()
  local function isJumping() return World:GetPlayerControllers()[1]:GetInput("Jump") end

  it("takes the input from the game, and releases held keys on the server too", function()
    local game, ann, run = start()
    ann:Key("Space", true)
    game:Step(0.2)
    assert.is_true(game:Eval(isJumping))
    tap(game, ann, "I")
    assert.is_false(game:Eval(isJumping))
    ann:Key("Space", true)
    ann:Key("S", true)
    game:Step(0.2)
    assert.same({ false, true }, run [[return { pc:GetInput("Jump"), pc:GetInput("Sort") }]])
    fails(run, [[find("Outside"):Click()]], "behind the open menu Screen")

    tap(game, ann, "I")
    assert.same({ "opened", "closed" }, ann:Output())
    assert.is_false(game:Eval(isJumping)) -- it was pressed for the menu
    ann:Key("Space", true)
    game:Step(0.2)
    assert.is_true(game:Eval(isJumping))
  end)

  it("warns once of a ToggleAction that is no button", function()
    local game, ann, run = start()
    run [[pc.HUD:AddWidget(MenuWidget, { Name = "Map", ToggleAction = "bag" })]]
    tap(game, ann, "Space")
    game:Step(6)
    tap(game, ann, "Space")
    local warnings = ann:Warnings()
    assert.equal(1, #warnings)
    assert.matches('ToggleAction of Map is "bag".*did you mean "Bag"', warnings[1])
  end)

  it("is shown even if it is anchored on an actor that is not there", function()
    local _, _, run = start()
    run [[pc.HUD:AddWidget(MenuWidget, { Name = "Talk", Anchor = "Actor" }):Open()]]
    assert.equal("Outside Talk", run [[return shown("Name")]])
  end)

  it("passes on a button's Input to the game once it has closed", function()
    local game, _, run = start()
    run [[find("Screen"):Open() pc:Input("Jump", true)]]
    game:Step(0.2)
    assert.is_false(game:Eval(isJumping))
    run [[find("Screen"):Close() pc:Input("Jump", true)]]
    game:Step(0.2)
    assert.is_true(game:Eval(isJumping))
  end)

  it("gives way to one that opens later, and gives the input back when it is removed", function()
    local game, ann, run = start()
    run [[ask = pc.HUD:AddWidget(MenuWidget, { Name = "Ask", Closable = false }) find("Screen"):Open() ask:Open()]]
    tap(game, ann, "I")
    fails(run, [[find("Done"):Click()]], "behind the open menu Ask")
    run [[ask:Close() find("Done"):Click() find("Screen"):Remove() find("Outside"):Click()]]
    ann:Key("Space", true)
    game:Step(0.2)
    assert.is_true(game:Eval(isJumping))
  end)
end)

describe("a widget", function()
  it("in the world follows its actor, and goes with it", function()
    local _, _, run = start()
    run [[
      chest = World:SpawnActor(Actor, { Location = Vector(2, 0, 0) })
      pc.HUD:AddWidget(TextWidget, { Anchor = "Actor", Target = chest, Location = Vector(0, 0, 1) })
      pc.HUD:AddWidget(TextWidget, { Anchor = "World", Location = Vector(5, 5, 0) })
      chest.Location = Vector(3, 0, 0)
    ]]
    assert.equal("Vector(3, 0, 1) Vector(5, 5, 0)", run [[return shown("Location")]])
    assert.equal("Vector(5, 5, 0)", run [[chest:Destroy() return shown("Location")]])
  end)

  it("that uses nothing new is on the screen with the fields of the first release", function()
    local _, _, run = start()
    local names = run [[
      local names = {}
      for name in pairs(pc:GetScreen().Widgets[1]) do table.insert(names, name) end
      return table.concat(names, " ")
    ]]
    assert.equal("Anchor Color Enabled ID Items Kind Max MaxLength Name Scale Text Value", names)
  end)

  it("keeps its own members that have the names of newer ones", function()
    local game = Test.Start {
      Mode = "Standalone",
      Files = {
        ["experiences/test.lua"] = [[
          local Old = Class("Old", ListWidget, { Properties = { Tooltip = 3, Item = "mine" }, Events = { "OnDrop" } })
          Old.Width = "wide"
          function Old:Marked() return self.parent end
          function Old:Refresh()
            self.parent = "p"
            self.Text = self.Tooltip .. self.Item .. self.Width .. self:Marked()
          end
          return Experience{ Actions = { Action.AddWidgets{ Widgets = { Old = Old } } } }]],
      },
    }
    local old = game:Eval(function() return World:GetLocalPlayerController():GetScreen().Widgets[1] end)
    assert.equal("3minewidep", old.Text)
    assert.is_nil(old.Tooltip)
  end)
end)

describe("a list", function()
  it("marks and colours rows, and takes a click on one that exists", function()
    local game, ann, run = start()
    game:Edit {
      ["scripts/shop.lua"] = [[
        local Shop = Class("Shop", ListWidget, { Items = { "a", "b" }, RowColors = { [2] = "#f00", [9] = "red" } })
        function Shop:OnRowClick(row) self.MarkedRow = row end
        return Shop]],
    }
    game:Step(0.5)
    fails(run, [[shop = pc.HUD:AddWidget("shop") shop:ClickRow(1)]], "not Clickable")
    fails(run, [[shop.Clickable = true shop:ClickRow(3)]], "has no row 3")
    local shop = run [[shop:ClickRow(2) return pc:GetScreen().Widgets[2] ]]
    assert.same({ 2, { "", "#ff0000" } }, { shop.MarkedRow, shop.RowColors })
    assert.same({}, ann:Errors())
  end)
end)
