local ITEMS = [[
  return DataTable {
    Fields = { MaxStack = 1, StartCount = 0, Bound = false, RenamedFrom = "", Class = "" },
    Rows = {
      Coin = { MaxStack = 10 }, Sword = {}, Key = { Bound = true }, Potion = { MaxStack = 5, Class = "potion" }, %s
    },
  }]]

local EXPERIENCE = [[
  local Hero = Class("Hero", Pawn, { Components = { Body = Collider { Response = "Overlap" }, Vitals = "std.health" } })
  function Hero:OnPawnReady()
    if self:HasAuthority() then self.bagWasLoaded = self.Controller:Has("Inventory") and self.Controller.Inventory.IsLoaded end
  end
  local Mode = Class("Mode", GameMode)
  function Mode:PostLogin(player)
    if self.gift then player.Inventory:Add(self.gift) end
  end
  return Experience {
    GameMode = Mode,
    PawnData = PawnData { PawnClass = Hero },
    Features = { %s },
    Actions = { Action.AddData { Name = "Items", Table = "items" } },
    Options = { InventorySlots = %d },
  }]]

local POTION = [[
  local Potion = Class("Potion", "std.item")
  function Potion:Use() return self.Owner.Vitals:Heal(10) > 0 end
  return Potion]]

-- What the tests run on a machine finds a player's things through this module.
local WHO = [[
  return function(name)
    for _, controller in ipairs(World:GetPlayerControllers()) do
      if controller.PlayerState.PlayerName == name then return controller end
    end
  end]]

local function start(options, features, rows, mode, saves)
  return Test.Start {
    Saves = saves,
    Mode = mode,
    Options = options,
    Files = {
      ["experiences/test.lua"] = EXPERIENCE:format(features or '"std.inventory"', 4),
      ["scripts/items.lua"] = ITEMS:format(rows or ""),
      ["scripts/potion.lua"] = POTION,
      ["scripts/who.lua"] = WHO,
    },
  }
end

local function join(game, name)
  local client = game:Join { Name = name }
  game:Step(0.3)
  return client
end

--- Calls a method of a component of a player's controller, on the server or on that player's client.
local function call(machine, name, component, method, ...)
  return machine:Eval(function(player, part, key, ...)
    local object = require("who")(player)[part]
    return object[key](object, ...)
  end, name, component, method, ...)
end

local function bag(machine, name)
  return machine:Eval(function(player)
    local parts = {}
    for slot, stack in pairs(require("who")(player).Inventory.Slots) do
      local level = stack.State.Level and "+" .. stack.State.Level or ""
      table.insert(parts, slot .. ":" .. stack.Name .. level .. "x" .. stack.Count)
    end
    return table.concat(parts, " ")
  end, name)
end

local function lying()
  local parts = {}
  for i, pickup in ipairs(World:GetActorsOfClass("std.item_pickup")) do
    parts[i] = pickup.Item .. "x" .. pickup.Count
  end
  return table.concat(parts, " ")
end

local function place(name, x) require("who")(name).Pawn.Location = Vector(x, 0, 0) end

local function rejoin(game, client, name)
  client:Disconnect()
  game:Step(1)
  return join(game, name)
end

describe("std.inventory", function()
  local game, ann

  local function add(...) return call(game, "Ann", "Inventory", "Add", ...) end

  local function ask(...)
    call(ann, "Ann", "Inventory", ...)
    game:Step(0.3)
    return bag(ann, "Ann")
  end

  describe("in a match", function()
    before_each(function()
      game = start()
      ann = join(game, "Ann")
    end)

    it("fills stacks and then slots, and keeps apart what differs in state", function()
      assert.same({ 14, 1, 6, 10 }, { add("Coin", 14), add("Coin", 1, { Level = 2 }), add("Coin", 6), add("Coin", 50) })
      assert.equal("1:Coinx10 2:Coinx10 3:Coin+2x1 4:Coinx10", bag(game, "Ann"))
      assert.is_false(call(game, "Ann", "Inventory", "Remove", "Coin", 32))
      assert.is_true(call(game, "Ann", "Inventory", "Remove", "Coin", 12))
      assert.equal("1:Coinx10 2:Coinx9", bag(game, "Ann"))
      assert.equal(21, call(game, "Ann", "Inventory", "GetRoom", "Coin"))
    end)

    it("names a designer's mistakes", function()
      local function problem(f, ...) return select(2, pcall(f, ...)) end
      assert.matches('there is no item "Swrod"', problem(add, "Swrod"))
      assert.matches("expected a whole number of items, got 1.5", problem(add, "Coin", 1.5))
      assert.matches("Inventory:Add is for the server", problem(call, ann, "Ann", "Inventory", "Add", "Coin"))
      assert.matches('expected the number of a slot, got "Potion"', problem(ask, "Use", "Potion"))
      assert.equal("", ask("Use", nil))
    end)

    it("sends a bag to its owner alone", function()
      local bob = join(game, "Bob")
      add("Sword", 1, { TopSecret = 1 })
      game:Step(0.3)
      assert.matches("TopSecret", ann:Received())
      assert.is_nil(bob:Received():find("TopSecret"))
    end)

    it("moves, splits, merges and swaps, and refuses the rest", function()
      add("Coin", 13)
      add("Sword")
      game:Step(0.3)
      assert.equal("1:Coinx6 2:Coinx3 3:Swordx1 4:Coinx4", ask("Move", 1, 4, 4))
      assert.equal("1:Coinx10 2:Coinx3 3:Swordx1", ask("Move", 4, 1))
      assert.equal("1:Swordx1 2:Coinx3 3:Coinx10", ask("Move", 3, 1))
      for _, request in ipairs { { 2, 5 }, { 2, 0 }, { 2, 2 }, { 2, 4, 4 }, { 2, 4, 0 }, { 2, 4, -1 }, { 2, 1, 1 } } do
        assert.equal("1:Swordx1 2:Coinx3 3:Coinx10", ask("Move", unpack(request)))
      end
    end)

    it("drops the stack that its player saw, though the slot has changed since", function()
      add("Coin", 3)
      add("Sword")
      game:Step(0.3)
      call(ann, "Ann", "Inventory", "Move", 1, 2)
      assert.equal("1:Swordx1", ask("Drop", 1))
      assert.equal("Coinx3", game:Eval(lying))
    end)

    it("gives what was dropped to the next who comes, as far as it fits, and never drops what is bound", function()
      join(game, "Bob")
      game:Eval(place, "Bob", 9)
      call(game, "Bob", "Inventory", "Add", "Sword", 3)
      call(game, "Bob", "Inventory", "Add", "Coin", 8, { Level = 1 })
      add("Coin", 5, { Level = 1 })
      add("Key")
      game:Step(0.3)
      ask("Drop", 1)
      game:Step(1)
      assert.equal("2:Keyx1", ask("Drop", 2))
      game:Eval(place, "Ann", -9)
      game:Eval(place, "Bob", 0)
      game:Step(0.3)
      assert.equal("Coinx3", game:Eval(lying))
      game:Eval(place, "Ann", 0)
      game:Step(0.3)
      assert.same({ "1:Coin+1x3 2:Keyx1", "" }, { bag(ann, "Ann"), game:Eval(lying) })
    end)

    it("uses an item up only if it did something", function()
      add("Potion", 2)
      game:Step(0.3)
      assert.equal("1:Potionx2", ask("Use", 1))
      game:Eval(function() require("who")("Ann").Pawn.Vitals:TakeDamage(5) end)
      assert.equal("1:Potionx1", ask("Use", 1))
    end)

    it("does not also drop an item whose use drops the whole bag", function()
      local bomb = POTION:gsub("return self.* end", "self:GetInventory():DropAll(Vector(9, 0, 0)) return true end")
      assert(game:Edit { ["scripts/potion.lua"] = bomb })
      add("Potion", 3)
      game:Step(0.3)
      assert.same({ "", "Potionx2" }, { ask("Use", 1), game:Eval(lying) })
    end)

    it("keeps a heap of dropped items from overlapping each other", function()
      add("Coin", 3)
      game:Step(0.3)
      for _ = 1, 3 do
        ask("Drop", 1, 1)
      end
      assert.equal(1, game:Eval(function() return #World:GetActorOfClass("std.item_pickup"):GetOverlappingActors() end))
    end)

    it("keeps items whose row or slot is gone, and follows a rename", function()
      assert(game:Edit { ["scripts/items.lua"] = ITEMS:format("Gem = { MaxStack = 9 }") })
      game:Step(0.3)
      add("Sword", 3)
      add("Gem", 7)
      assert(game:Edit {
        ["scripts/items.lua"] = ITEMS:format(""),
        ["experiences/test.lua"] = EXPERIENCE:format('"std.inventory"', 2),
      })
      ann = rejoin(game, ann, "Ann")
      assert.equal("1:Gemx7 2:Swordx1 3:Swordx1 4:Swordx1", ask("Move", 4, 1))
      assert(game:Edit { ["scripts/items.lua"] = ITEMS:format('Ruby = { MaxStack = 9, RenamedFrom = "Gem" }') })
      game:Step(0.3)
      assert.equal("1:Rubyx7 2:Swordx1 3:Swordx1 4:Swordx1", bag(ann, "Ann"))
    end)

    it("gives a second login of one player the bag, and sends the first away", function()
      add("Sword")
      local again = join(game, "Ann")
      assert.same({ false, "1:Swordx1" }, { ann:IsConnected(), bag(again, "Ann") })
    end)
  end)

  for _, saving in ipairs { "Always", "Manual", "Never" } do
    it("outlasts travel, a switch and the feature's absence when saving is " .. saving, function()
      game = start { InventorySaving = saving }
      ann = join(game, "Ann")
      add("Sword", 1, { Level = 3 })
      game:Eval(function() World:ServerTravel("test") end)
      game:Step(1)
      game:Eval(function() World.GameState.ExperienceManager:SetExperience("test") end)
      game:Step(1)
      assert(game:Edit { ["experiences/test.lua"] = EXPERIENCE:format("", 4) })
      game:Step(1)
      assert.is_false(ann:Eval(function() return World:GetLocalPlayerController():Has("Inventory") end))
      assert(game:Edit { ["experiences/test.lua"] = EXPERIENCE:format('"std.inventory"', 4) })
      game:Step(1)
      assert.equal("1:Sword+3x1", bag(ann, "Ann"))
      assert.equal(saving == "Always" and "1:Sword+3x1" or "", bag(rejoin(game, ann, "Ann"), "Ann"))
    end)
  end

  it("has loaded when the pawn of a player at the server is ready", function()
    game = start(nil, nil, nil, "Standalone")
    game:Step(0.3)
    assert.is_true(game:Eval(function() return World:GetLocalPlayerController().Pawn.bagWasLoaded end))
  end)

  it("gives the starting items once, and is stored at shutdown", function()
    local rows = "Bread = { MaxStack = 5, StartCount = 2 }"
    game = start(nil, nil, rows)
    join(game, "Ann")
    call(game, "Ann", "Inventory", "Remove", "Bread")
    game:Stop()
    assert.equal("1:Breadx1", bag(join(start(nil, nil, rows), "Ann"), "Ann"))
  end)

  it("warns that it has no table of items, and gives the starting items once it has", function()
    game = start(nil, nil, "Bread = { StartCount = 1 }")
    local experience = EXPERIENCE:format('"std.inventory"', 4)
    assert(game:Edit { ["experiences/test.lua"] = experience:gsub('"Items"', '"Things"') })
    ann = join(game, "Ann")
    assert.matches("std.inventory has no items", table.concat(game:Warnings()))
    assert(game:Edit { ["experiences/test.lua"] = experience })
    assert.equal("1:Breadx1", bag(rejoin(game, ann, "Ann"), "Ann"))
  end)

  it("warns once of a column of the wrong type, and takes its default", function()
    game = start()
    local rows = 'return DataTable { Fields = { MaxStack = "5" }, Rows = { Coin = {}, Gem = {} } }'
    assert(game:Edit { ["scripts/items.lua"] = rows })
    join(game, "Ann")
    add("Coin", 2)
    assert.equal("1:Coinx1 2:Coinx1", bag(game, "Ann"))
    local warnings = game:Warnings()
    assert.equal(1, #warnings)
    assert.matches("column MaxStack .* needs a number there, and its field is a string", warnings[1])
  end)

  it("with manual saving keeps a gain from Save on, and a loss at once", function()
    game = start { InventorySaving = "Manual" }
    ann = join(game, "Ann")
    add("Coin", 8)
    call(game, "Ann", "Inventory", "Save")
    add("Sword")
    game:Eval(place, "Ann", 9)
    game:Step(0.3)
    ask("Drop", 1, 3)
    add("Coin", 4)
    assert.equal("1:Coinx5", bag(rejoin(game, ann, "Ann"), "Ann"))
  end)

  describe("with manual saving", function()
    before_each(function()
      game = start({ InventorySaving = "Manual" }, nil, "Gem = {}")
      ann = join(game, "Ann")
      add("Gem", 1, { Level = 9 })
      call(game, "Ann", "Inventory", "Move", 1, 3)
      call(game, "Ann", "Inventory", "Save")
      add("Gem", 1, { Level = 1 })
      game:Step(0.3)
    end)

    it(
      "keeps the item that was saved, and not another of its name",
      function() assert.equal("3:Gem+9x1", bag(rejoin(game, ann, "Ann"), "Ann")) end
    )

    it("does not keep another in place of one that was lost", function()
      call(game, "Ann", "Inventory", "RemoveAt", 3)
      assert.equal("", bag(rejoin(game, ann, "Ann"), "Ann"))
    end)

    it("keeps a saved item whose state and name change", function()
      game:Eval(function() require("who")("Ann").Inventory.Slots[3].State.Level = 8 end)
      game:Step(0.3)
      assert(game:Edit { ["scripts/items.lua"] = ITEMS:format('Ruby = { RenamedFrom = "Gem" }') })
      ann = rejoin(game, ann, "Ann")
      assert(game:Edit { ["scripts/items.lua"] = ITEMS:format('Opal = { RenamedFrom = "Ruby" }') })
      assert.equal("3:Opal+8x1", bag(rejoin(game, ann, "Ann"), "Ann"))
    end)
  end)

  it("tells a player whom it sends away why, in that player's language", function()
    game = start()
    local translated = EXPERIENCE:gsub("Actions = {", '%0 Action.AddTranslations { File = "text.csv" },')
    assert(game:Edit {
      ["experiences/test.lua"] = translated:format('"std.inventory"', 4),
      ["experiences/text.csv"] = "Key,en,de\nstd.inventory.elsewhere,,Woanders angemeldet",
    })
    ann = game:Join { Name = "Ann", Language = "de" }
    game:Step(0.3)
    join(game, "Ann")
    assert.equal("Woanders angemeldet", ann:GetDisconnectReason())
  end)

  it("follows its player in a transfer, with its latest change", function()
    game = start()
    ann = join(game, "Ann")
    game:Eval(function()
      World.GameMode:StartTask(function()
        local player = require("who")("Ann")
        assert(Rooms.Transfer({ player }, assert(Rooms.Create { Private = true })))
        player.Inventory:Add("Sword")
      end)
    end)
    game:Step(3)
    assert.are_not.equal(game:GetCode(), ann:GetRoom():GetCode())
    assert.equal("1:Swordx1", bag(ann, "Ann"))
  end)

  it("is handed over to a login in another room", function()
    game = start()
    ann = join(game, "Ann")
    add("Sword")
    local elsewhere = game:Join { Name = "Ann", Room = "new:test" }
    game:Step(1)
    assert.matches("You have joined from somewhere else", ann:GetDisconnectReason())
    assert.equal("1:Swordx1", bag(elsewhere, "Ann"))
  end)

  it(
    "goes on through a long outage, in which nobody takes what was dropped, and stores all of it afterwards",
    function()
      game = start()
      ann = join(game, "Ann")
      join(game, "Bob")
      add("Coin", 8)
      Test.SetStoreAway(true)
      game:Step(14)
      add("Sword")
      ask("Drop", 1, 3)
      ann:Disconnect()
      game:Step(2)
      assert.same({ "", "Coinx3" }, { bag(game, "Bob"), game:Eval(lying) })
      Test.SetStoreAway(false)
      game:Step(4)
      assert.equal("1:Coinx3", bag(game, "Bob"))
      game:Stop()
      assert.equal("1:Coinx5 2:Swordx1", bag(join(start(), "Ann"), "Ann"))
    end
  )

  it("sends away a player whose bag cannot be loaded", function()
    game = start()
    Test.SetStoreAway(true)
    ann = join(game, "Ann")
    game:Step(16)
    assert.matches("Your items could not be loaded", ann:GetDisconnectReason())
    assert.matches("could not be loaded", table.concat(game:Errors()))
  end)

  it("keeps what was added while the bag was loading", function()
    game = start()
    ann = join(game, "Ann")
    add("Sword")
    game:Eval(function() World.GameMode.gift = "Coin" end)
    assert.equal("1:Swordx1 2:Coinx1", bag(rejoin(game, ann, "Ann"), "Ann"))
  end)
end)

describe("std.trading", function()
  local game, ann, bob

  local function trade(client, method, ...)
    call(client, client == ann and "Ann" or "Bob", "Trade", method, ...)
    game:Step(0.3)
  end

  local function read(client, key)
    return client:Eval(function(name) return World:GetLocalPlayerController().Trade[name] end, key)
  end

  --- Ann offers 4 of her 10 coins for Bob's sword.
  local function open(options)
    game = start(options, '"std.trading"')
    ann, bob = join(game, "Ann"), join(game, "Bob")
    call(game, "Ann", "Inventory", "Add", "Coin", 10)
    call(game, "Bob", "Inventory", "Add", "Sword", 1, { Level = 2 })
    for _, client in ipairs { ann, bob } do
      client:Key("T", true)
      game:Step(0.3)
    end
    trade(ann, "Offer", 1, 4)
    trade(bob, "Offer", 1)
  end

  local function bags() return bag(game, "Ann") .. " | " .. bag(game, "Bob") end

  local BEFORE, AFTER = "1:Coinx10 | 1:Sword+2x1", "1:Coinx6 2:Sword+2x1 | 1:Coinx4"

  it("trades when both have confirmed, and stores both bags", function()
    open()
    trade(ann, "Confirm")
    assert.same({ BEFORE, true }, { bags(), read(bob, "IsPartnerConfirmed") })
    trade(bob, "Confirm")
    assert.same({ AFTER, "None" }, { bags(), read(ann, "State") })
    ann, bob = rejoin(game, ann, "Ann"), rejoin(game, bob, "Bob")
    assert.equal(AFTER, bags())
  end)

  it("takes no confirmation of an offer that has changed", function()
    open()
    trade(ann, "Confirm")
    trade(ann, "Offer", 1, 1)
    assert.is_false(read(ann, "IsConfirmed"))
    -- Bob's confirmation is on its way when Ann's offer changes.
    call(game, "Ann", "Trade", "Offer", 1, 2)
    call(game, "Ann", "Trade", "Confirm")
    trade(bob, "Confirm")
    assert.same({ BEFORE, false }, { bags(), read(bob, "IsConfirmed") })
  end)

  it("takes an item out of the offer when it changes in the bag, even in the frame of the last confirmation", function()
    open()
    trade(bob, "Confirm")
    game:Eval(function()
      require("who")("Bob").Inventory.Slots[1].State.Level = 1
      require("who")("Ann").Trade:Confirm()
    end)
    game:Step(0.3)
    assert.same({ "1:Coinx10 | 1:Sword+1x1", {} }, { bags(), read(ann, "Theirs") })
  end)

  it("waits for room in a full bag", function()
    open()
    call(game, "Ann", "Inventory", "Add", "Key", 3)
    trade(ann, "Confirm")
    trade(bob, "Confirm")
    assert.same({ "Full", "PartnerFull" }, { read(ann, "Problem"), read(bob, "Problem") })
    assert.equal("1:Sword+2x1", bag(game, "Bob"))
  end)

  it("is off when a player leaves, or walks out of range", function()
    open { TradeRange = 5 }
    game:Eval(place, "Bob", 6)
    game:Step(0.5)
    assert.equal("None", read(ann, "State"))
    open()
    trade(bob, "Confirm")
    bob:Disconnect()
    game:Step(0.3)
    trade(ann, "Confirm")
    assert.same({ "None", "1:Coinx10" }, { read(ann, "State"), bag(ann, "Ann") })
  end)

  it("is seen through when a player leaves, and the feature ends, before the store has answered", function()
    open()
    trade(ann, "Confirm")
    game:Eval(function()
      local player = require("who")("Bob")
      player.Trade:Confirm()
      player:Kick()
    end)
    assert(game:Edit { ["experiences/test.lua"] = EXPERIENCE:format("", 4) })
    game:Step(1)
    assert(game:Edit { ["experiences/test.lua"] = EXPERIENCE:format('"std.trading"', 4) })
    join(game, "Bob")
    assert.equal(AFTER, bags())
  end)

  it("holds both offers while the store is away, and has room for them even in a bag that has filled since", function()
    open()
    Test.SetStoreAway(true)
    trade(ann, "Confirm")
    trade(bob, "Confirm")
    call(game, "Ann", "Inventory", "Add", "Key", 3)
    game:Step(2)
    assert.same({ "Storing", "" }, { read(ann, "State"), bag(bob, "Bob") })
    Test.SetStoreAway(false)
    game:Step(3)
    assert.equal("1:Coinx6 2:Keyx1 3:Keyx1 4:Keyx1 5:Sword+2x1 | 1:Coinx4", bags())
  end)

  it("is stored before a room that wants one of the bags meanwhile gets it", function()
    open()
    Test.SetStoreAway(true)
    trade(ann, "Confirm")
    trade(bob, "Confirm")
    local elsewhere = game:Join { Name = "Bob", Room = "new:test" }
    game:Step(2)
    Test.SetStoreAway(false)
    game:Step(4)
    assert.equal(AFTER, bag(game, "Ann") .. " | " .. bag(elsewhere, "Bob"))
  end)

  it("is undone in both bags when the store refuses it", function()
    open()
    trade(ann, "Confirm")
    call(game, "Bob", "Inventory", "Save")
    game:Step(0.3)
    -- Somebody has written Bob's record behind the room's back, which only the store knows.
    local edited = { Class = "StdInventory", Player = "Bob", Values = { HasStarted = true } }
    start(nil, nil, nil, nil, { edited })
    call(game, "Bob", "Trade", "Confirm")
    assert.equal("1:Coinx6 | ", bags())
    game:Step(0.5)
    assert.same({ "None", BEFORE }, { read(ann, "State"), bags() })
    ann, bob = rejoin(game, ann, "Ann"), rejoin(game, bob, "Bob")
    assert.equal(BEFORE, bags())
  end)

  it("is stored, with no error, when the room stops before the store has answered", function()
    open()
    trade(ann, "Confirm")
    call(game, "Bob", "Trade", "Confirm")
    game:Stop()
    game = start()
    ann, bob = join(game, "Ann"), join(game, "Bob")
    assert.equal(AFTER, bags())
  end)

  it("gives both offers back when the leases are in doubt", function()
    open()
    Test.SetStoreAway(true)
    game:Step(14)
    trade(ann, "Confirm")
    trade(bob, "Confirm")
    assert.same({ "None", BEFORE }, { read(ann, "State"), bags() })
    Test.SetStoreAway(false)
    game:Step(3)
    ann, bob = rejoin(game, ann, "Ann"), rejoin(game, bob, "Bob")
    assert.equal(BEFORE, bags())
  end)

  it("with manual saving keeps for one player what was kept for the other, and no more", function()
    open { InventorySaving = "Manual" }
    call(game, "Bob", "Inventory", "Save")
    trade(ann, "Confirm")
    trade(bob, "Confirm")
    ann, bob = rejoin(game, ann, "Ann"), rejoin(game, bob, "Bob")
    assert.equal("2:Sword+2x1 | ", bags())
  end)
end)
