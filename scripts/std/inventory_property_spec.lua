-- Players on a bad network do random things with their items, and no item is ever made or lost.
-- A run goes on until it has had its rounds and its trades. For a long test, raise SEEDS.
local SEEDS, ROUNDS, TRADES = 1, 200, 6

local NAMES = { "Ann", "Bob", "Cy" }
local STARTING = { Coin = 17, Arrow = 6, Sword = 2, Key = 1 }

local ITEMS = [[
  return DataTable {
    Fields = { MaxStack = 1, Bound = false, RenamedFrom = "" },
    Rows = { Coin = { MaxStack = %d }, Sword = {}, Key = { Bound = true }, %s },
  }]]
local ARROW_ROWS = { "Arrow = { MaxStack = 4 }", "", 'Dart = { MaxStack = 3, RenamedFrom = "Arrow" }' }

local EXPERIENCE = [[
  local Hero = Class("Hero", Pawn, { Components = { Body = Collider { Response = "Overlap" } } })
  return Experience {
    PawnData = PawnData { PawnClass = Hero },
    Features = { %s },
    Actions = { Action.AddData { Name = "Items", Table = "items" } },
    Options = { InventorySlots = %d },
  }]]

--- Runs on a client. Most requests make sense; the rest name slots, stacks and counts that do not.
local function act(seed)
  local random, controller = RandomStream(seed), World:GetLocalPlayerController()
  if not controller or not controller:Has("Inventory") then return end
  local bag, trade = controller.Inventory, controller:Has("Trade") and controller.Trade
  local slot, other, count = random:Int(1, 8), random:Int(-1, 10), random:Pick { 1, 2, 3, 0, -2, 999 }
  if random:Chance(0.5) then count = nil end
  if random:Chance(0.7) then slot = random:Pick(require("std.internal.stacks").usedSlots(bag.Slots)) or slot end
  -- Too many changes would keep any trade from being confirmed.
  local roll = random:Int(1, trade and trade.State == "Open" and 50 or 20)
  if roll <= 3 then
    bag:Move(slot, other, count)
  elseif roll <= 5 then
    bag:Drop(slot, count)
  elseif roll == 6 then
    -- The ids of stacks are numbered across the room, so these often name another player's.
    local id = (bag.Slots[slot] and bag.Slots[slot].Id or 0) + random:Int(-5, 5)
    bag:ServerMove(id, other, count or 1)
    bag:ServerDrop(id + 1, count or 1)
    if trade then trade:ServerOffer(id + 2, count or 1) end
    if trade then trade:ServerConfirm(trade.Revision + random:Int(-1, 1)) end
  elseif not trade then
    return
  elseif trade.State ~= "Open" then
    trade:Request(trade.Partner or random:Pick(World.GameState.PlayerArray))
  elseif roll == 7 or trade.Problem ~= "None" then
    trade:Cancel()
  elseif roll <= 11 or #trade.Mine + #trade.Theirs == 0 then
    trade:Offer(slot, count)
  else
    trade:Confirm()
  end
end

--- Runs on the server. Returns what each player's bag holds, what lies about, and what trades are being stored.
local function census()
  local function add(counts, name, state, count)
    local kind = (name == "Dart" and "Arrow" or name) .. (state.Serial or "")
    assert(count >= 1, "an empty stack")
    counts[kind] = (counts[kind] or 0) + count
  end
  local bags, ground, isSettled = {}, {}, true
  for _, controller in ipairs(World:GetPlayerControllers()) do
    local inventory, counts = controller:Has("Inventory") and controller.Inventory, {}
    for _, stack in pairs(inventory and inventory.Slots or {}) do
      add(counts, stack.Name, stack.State, stack.Count)
    end
    bags[controller.PlayerState.PlayerName] = counts
    isSettled = isSettled and inventory and inventory.IsLoaded and not inventory.bag.isTrading
  end
  for _, pickup in ipairs(World:GetActorsOfClass("std.item_pickup")) do
    add(ground, pickup.Item, pickup.State, pickup.Count)
  end
  return bags, ground, isSettled
end

local function total(bags, ground)
  local counts = {}
  for _, holder in ipairs { ground, bags.Ann, bags.Bob, bags.Cy } do
    for kind, count in pairs(holder) do
      counts[kind] = (counts[kind] or 0) + count
    end
  end
  return counts
end

local function giveStartingItems(counts)
  for number, controller in ipairs(World:GetPlayerControllers()) do
    for name, count in pairs(counts) do
      for i = 1, count do
        controller.Inventory:Add(name, 1, name == "Sword" and { Serial = number * 10 + i } or nil)
      end
    end
  end
  local state = World.GameState
  state.trades = 0
  Messages.Listen(state, "Trade.Done", function() state.trades = state.trades + 1 end)
end

local function movePawn(number, x)
  local controller = World:GetPlayerControllers()[number]
  if controller and controller.Pawn then controller.Pawn.Location = Vector(x, 0, 0) end
end

--- Ends one side of an open trade in the frame of its last confirmation, before the store has answered.
local function confirmAndKick()
  for _, controller in ipairs(World:GetPlayerControllers()) do
    if controller:Has("Trade") and controller.Trade.IsPartnerConfirmed then
      local name = controller.PlayerState.PlayerName
      controller.Trade:Confirm()
      controller:Kick()
      return name
    end
  end
end

local function play(seed)
  local random = RandomStream(seed)
  local files = {
    ["experiences/test.lua"] = EXPERIENCE:format('"std.trading"', 8),
    ["scripts/items.lua"] = ITEMS:format(10, ARROW_ROWS[1]),
  }
  local game, clients = Test.Start { Seed = seed, Files = files }, {}
  for _, name in ipairs(NAMES) do
    clients[name] = game:Join { Name = name }
  end
  game:Step(0.3)
  game:Eval(giveStartingItems, STARTING)
  local expected, checks, sawDrop = total(game:Eval(census)), 0, false
  assert.equal(3 * STARTING.Coin, expected.Coin)
  game:SetNet { Latency = 0.04, Jitter = 0.03, Loss = 0.15, Duplicate = 0.05 }

  local function playFor(seconds, interval)
    for _ = 1, seconds / interval do
      for _, name in ipairs(NAMES) do
        if clients[name] and clients[name]:IsConnected() then clients[name]:Eval(act, random:Int(1, 2 ^ 30)) end
      end
      game:Step(interval)
    end
  end

  local function disturb(name)
    local roll = random:Int(1, 9)
    if roll == 1 then
      clients[name]:Disconnect()
      clients[name] = nil
    elseif roll == 2 then
      clients[name]:Drop()
      game:Step(0.3)
      if not clients[name]:Reconnect() then clients[name] = nil end
    elseif roll == 3 then
      clients[name] = assert(game:Join { Name = name }) -- a second login, while the first is still there
    elseif roll == 4 then
      assert(game:Edit { ["scripts/items.lua"] = ITEMS:format(random:Int(3, 12), random:Pick(ARROW_ROWS)) })
    elseif roll == 5 then
      assert(game:Edit { ["experiences/test.lua"] = EXPERIENCE:format(random:Pick { "", '"std.inventory"' }, 8) })
      game:Step(0.1)
      assert(game:Edit { ["experiences/test.lua"] = EXPERIENCE:format('"std.trading"', random:Int(6, 10)) })
    elseif roll == 6 then
      -- Another room takes the bag's lease, while the player is still busy in this one.
      local visitor = game:Join { Name = name, Room = "new:test", Wait = false }
      playFor(2, 1 / 15)
      visitor:Disconnect()
      clients[name]:Disconnect()
      clients[name] = nil
    elseif roll == 7 then
      -- In the longer outage the leases come into doubt, and the saves take no changes.
      Test.SetStoreAway(true)
      playFor(random:Pick { 2, 2, 14 }, 0.2)
      clients[name]:Disconnect()
      clients[name] = nil
      playFor(0.6, 0.2)
      Test.SetStoreAway(false)
    else
      clients[game:Eval(confirmAndKick) or ""] = nil
    end
  end

  local round = 0
  while round < ROUNDS or game:Eval(function() return World.GameState.trades end) < TRADES do
    round = round + 1
    assert(round < 10 * ROUNDS, "the players cannot trade")
    for _, name in ipairs(NAMES) do
      if clients[name] then
        clients[name]:Eval(act, random:Int(1, 2 ^ 30))
        if random:Chance(0.025) then disturb(name) end
      elseif random:Chance(0.3) then
        clients[name] = assert(game:Join { Name = name })
      end
    end
    game:Eval(movePawn, random:Int(1, 3), random:Int(0, 3) * 3)
    game:Step(random:Int(1, 4) / 30)
    local bags, ground, isSettled = game:Eval(census)
    if isSettled and bags.Ann and bags.Bob and bags.Cy then
      checks, sawDrop = checks + 1, sawDrop or next(ground) ~= nil
      assert.same({ round = round, items = expected }, { round = round, items = total(bags, ground) })
    end
  end

  -- What the store holds after a shutdown, with what lay on the ground, is still all of it.
  game:SetNet {}
  game:Step(2)
  local _, ground = game:Eval(census)
  assert(checks > ROUNDS / 4 and sawDrop, "the run did too little to prove anything")
  game:Stop()
  game = Test.Start { Files = files }
  for _, name in ipairs(NAMES) do
    game:Join { Name = name }
  end
  game:Step(0.3)
  assert.same(expected, total(game:Eval(census), ground))
end

for seed = 1, SEEDS do
  it("moves, drops and trades neither make nor lose an item, with seed " .. seed, function() play(seed) end)
end
