local items = require("std.items")
local stacks = require("std.internal.stacks")

local CHECK_TIME = 0.5

--- The stored form of a bag.
---@class std.BagSave: SaveGame
---@field Slots std.Slots
---@field HasStarted boolean Whether it has had its starting items.
---@field bag std.Bag?
local BagSave = Class("StdInventory", SaveGame, {
  Exclusive = true,
  Properties = {
    Slots = Type.Map {
      Key = Type.Int,
      Of = Type.Struct { Fields = { Name = Type.String, Count = Type.Int, State = stacks.State, IsWorn = false } },
    },
    HasStarted = false,
  },
})

function BagSave:OnLoaded() self:Every(CHECK_TIME, "catchUp") end

---@private
function BagSave:catchUp()
  if self.bag then self.bag:catchUp() end
end

function BagSave:OnLeaseLost()
  if self.bag then self.bag:handOver() end
end

--- What the server keeps of one player's items. An `Inventory` ends with its world or its feature. The bag lasts
--- until the player has left the room and its last trade is stored, and holds the items while there is no `Inventory`.
---@class std.Bag
---@field inventory std.Inventory?
---@field isTrading boolean Whether the store has yet to answer for a trade.
---@field private key string|integer|nil
---@field private save std.BagSave?
---@field private hasStarted boolean
---@field private isManual boolean
---@field private playerId integer?
---@field private size integer
---@field private parkedSlots std.Slots
---@field private kept table<string, integer> How many of each kind the save may hold. See `stacks.kindOf`.
---@field private seen table<integer, { kind: string, count: integer }> Each stack at the last update, by its `Id`.
---@field private isBehind boolean? Whether the save lacks changes, because it could not take them.
---@field private waiting fun(ok: boolean, problem: string?)[] The calls of `store` that came meanwhile.
---@field private keepsAllLater boolean?
---@field private isHandingOver boolean?
---@field private isLost boolean? Whether the save has gone to another room.
---@field private closer Handle?
local Bag = {}
Bag.__index = Bag

--- The room's bags: saved ones by their save slots, and the others by their players' numbers.
---@type table<string|integer, std.Bag>
local openBags = {}

--- It lives as long as the room, so its tasks outlast a player, a feature and a world.
---@return SaveGameSubsystem
local function saves() return GetSubsystem(SaveGameSubsystem) end

---@param key string|integer|nil
---@param save std.BagSave?
---@param size integer
---@param getsStartingItems boolean
---@return std.Bag
local function newBag(key, save, size, getsStartingItems)
  local slots = save and stacks.copyAll(save.Slots) or {}
  local hasStarted = save and save.HasStarted
  if getsStartingItems and not hasStarted then
    for name in pairs(GetData("Items")) do
      local count = math.floor(items.Get(name).StartCount)
      if count > 0 then stacks.addWithOverflow(slots, size, { Name = name, Count = count, State = {} }) end
    end
  end
  local bag = { key = key, save = save, size = size, parkedSlots = slots, isTrading = false, waiting = {} }
  bag.kept = save and stacks.countByKind(slots) or {}
  bag.seen = {}
  -- A bag that was opened before the game had a table of items gets its starting items when it next loads.
  bag.hasStarted = hasStarted or items.hasRows()
  if key then openBags[key] = bag end
  if save then save.bag = bag end
  return setmetatable(bag, Bag)
end

--- Returns a controller's bag, or nil and the problem. It may wait for the store.
---@param controller Controller
---@param size integer
---@param isSaved boolean
---@return std.Bag?
---@return string?
function Bag.open(controller, size, isSaved)
  if not controller:IsA(PlayerController) then return newBag(nil, nil, size, controller.PlayerState ~= nil), nil end
  ---@cast controller PlayerController
  local slot = isSaved and controller.SaveSlot or ""
  if slot == "" then
    local id = controller.PlayerState.PlayerId
    return openBags[id] or newBag(id, nil, size, true)
  end
  if openBags[slot] then return openBags[slot] end
  local save, problem = saves():Load(BagSave, slot)
  if not save then return nil, problem end
  -- The same player may have logged in a second time meanwhile.
  if openBags[slot] then save:Close() end
  return openBags[slot] or newBag(slot, save, size, true)
end

---@private
---@return std.Slots
function Bag:getSlots() return self.inventory and self.inventory.Slots or self.parkedSlots end

---@return boolean
function Bag:isSaved() return self.save ~= nil end

--- Hands the items to an inventory. Those that it was given while it waited stay in it.
---@param inventory std.Inventory
---@param isManual boolean
function Bag:attach(inventory, isManual)
  if self.closer then self.closer:Cancel() end
  local early, player = stacks.copyAll(inventory.Slots), inventory.Owner.PlayerState
  for _, stack in pairs(self.parkedSlots) do
    stack.Id = stacks.newId()
  end
  inventory.Slots = self.parkedSlots
  self.inventory, self.parkedSlots = inventory, {}
  self.isManual, self.playerId = isManual, player and player.PlayerId
  self:receive(early)
  self:updateSave()
end

--- Takes the items back from an inventory that ends.
function Bag:detach()
  self:updateSave()
  self.parkedSlots, self.size = stacks.copyAll(self.inventory.Slots), self.inventory.Size
  self.inventory = nil
  if self.key and not self.isLost then self.closer = saves():StartTask(function() self:closeWhenLeft() end) end
end

---@private
---@return boolean
function Bag:isPlayerHere()
  for _, controller in ipairs(World:GetPlayerControllers()) do
    if controller.PlayerState and controller.PlayerState.PlayerId == self.playerId then return true end
  end
  return false
end

---@private
function Bag:closeWhenLeft()
  Wait()
  while self.isTrading or self.isBehind or self:isPlayerHere() do
    Wait(CHECK_TIME)
  end
  self:close()
end

---@private
function Bag:close()
  openBags[self.key] = nil
  if not self.save then return end
  self.save.bag = nil
  self.save:Close()
end

--- Gives the save its last changes, since the player has joined another room.
function Bag:handOver()
  self.isHandingOver = true
  self:updateSave()
  self:catchUp()
  self.isLost = true
  self:catchUp() -- what still waits, for a trade, will never be stored
  if self.closer then self.closer:Cancel() end
  self:close()
  if self.inventory then self.inventory:kick(Text("std.inventory.elsewhere")) end
end

---@private
---@param given std.Stack[]
function Bag:receive(given)
  local size = self.inventory and self.inventory.Size or self.size
  -- A room that is stopping has no table of items to stack them by. With no size, each takes the first empty slot.
  if not pcall(GetData, "Items") then size = 0 end
  for _, stack in pairs(given) do
    stacks.addWithOverflow(self:getSlots(), size, stack)
  end
end

--- Gives the save as much of `slots` as is kept. So with manual saving a gain waits for `keepAll`, but a loss counts
--- at once. Otherwise a player could give an item away, leave without saving, and have it again.
---@private
---@param slots std.Slots
function Bag:writeSave(slots)
  if not self.isManual then self.kept = stacks.countByKind(slots) end
  local saved, left = {}, self.kept
  for _, slot in ipairs(stacks.usedSlots(slots)) do
    local stack = slots[slot]
    local kind = stacks.kindOf(stack)
    local count = math.min(stack.Count, left[kind] or 0)
    if count > 0 then
      saved[slot], left[kind] = stacks.copy(stack, count), left[kind] - count
      saved[slot].IsWorn = stack.IsWorn
    end
  end
  self.kept = stacks.countByKind(saved)
  if self.save then
    self.save.Slots, self.save.HasStarted = saved, self.hasStarted
  end
end

--- During a trade the save holds that trade's outcome, and must not be written by itself.
--- It takes no changes either while the store has been away for so long that another room may have it.
---@private
---@return boolean
function Bag:canWriteSave()
  if self.isTrading or self.isLost then return false end
  return not self.save or self.isHandingOver or self.save:IsWritable()
end

--- An item that was kept stays so when its state or its name changes, as a gun's state does with each shot.
---@private
function Bag:followChangedStacks()
  local slots, kept, seen = self.inventory.Slots, self.kept, {}
  local counts = stacks.countByKind(slots)
  for _, stack in pairs(slots) do
    local kind, before = stacks.kindOf(stack), self.seen[stack.Id]
    if before and before.kind ~= kind and kept[before.kind] then
      local moved = Clamp(kept[before.kind] - (counts[before.kind] or 0), 0, before.count)
      kept[before.kind] = kept[before.kind] - moved
      kept[kind] = (kept[kind] or 0) + moved
    end
    seen[stack.Id] = { kind = kind, count = stack.Count }
  end
  self.seen = seen
end

function Bag:updateSave()
  if self.inventory and self.isManual then self:followChangedStacks() end
  self.isBehind = not self:canWriteSave()
  if self.isBehind then return end
  if self.keepsAllLater then
    self.kept, self.keepsAllLater = stacks.countByKind(self:getSlots()), false
  end
  self:writeSave(self:getSlots())
end

--- With manual saving, lets the save hold all that the bag does.
function Bag:keepAll()
  self.keepsAllLater = true
  self:updateSave()
end

--- Stores the bag now. `done` gets true once that would survive a crash, and at once for a bag that is not saved.
---@param done fun(ok: boolean, problem: string?)
function Bag:store(done)
  local save = self.save
  self:updateSave()
  if not save then return done(true) end
  if self.isLost then return done(false, "the bag has gone to another room") end
  if self.isBehind then return table.insert(self.waiting, done) end
  saves():StartTask(function() done(save:SaveAndWait()) end)
end

--- Does what had to wait while the save took no changes.
function Bag:catchUp()
  if self.isBehind then self:updateSave() end
  local waiting = self.waiting
  self.waiting = {}
  for _, done in ipairs(waiting) do
    self:store(done)
  end
end

--- One bag's part in a trade.
---@class std.TradeSide
---@field bag std.Bag
---@field offer std.Stack[] Each has the `Id` of a stack in the bag.
---@field given std.Stack[]? The items, once they have left the bag.
---@field keptGiven table<string, integer>? How many of those the save held.

--- Takes the offer out of the bag.
---@private
---@param side std.TradeSide
function Bag:beginTrade(side)
  self:updateSave()
  self.isTrading = true
  local slots = self:getSlots()
  side.given, side.keptGiven = {}, {}
  for i, offered in ipairs(side.offer) do
    side.given[i] = stacks.take(slots, assert(stacks.findId(slots, offered.Id)), offered.Count)
  end
  local left = stacks.countByKind(slots)
  for kind, count in pairs(self.kept) do
    self.kept[kind] = math.min(count, left[kind] or 0)
    side.keptGiven[kind] = count - self.kept[kind]
  end
end

---@param a table<string, integer>
---@param b table<string, integer>
---@return table<string, integer>
local function sum(a, b)
  local total = {}
  for _, counts in ipairs { a, b } do
    for kind, count in pairs(counts) do
      total[kind] = (total[kind] or 0) + count
    end
  end
  return total
end

--- Puts into the save what the bag will hold if the trade goes through.
---@package
---@param other std.TradeSide
function Bag:writeOutcome(other)
  local outcome, kept = stacks.copyAll(self:getSlots()), self.kept
  for _, stack in ipairs(other.given) do
    stacks.addWithOverflow(outcome, self.inventory.Size, stack)
  end
  self.kept = sum(kept, other.keptGiven)
  self:writeSave(outcome)
  self.kept = kept
end

---@package
---@param giver std.TradeSide The other side, or this bag's own if the trade failed.
function Bag:endTrade(giver)
  self:receive(giver.given)
  self.kept = sum(self.kept, giver.keptGiven)
  self.isTrading = false
  self:updateSave()
  self:catchUp()
end

--- Trades two offers. Both leave their bags at once, and both saves are written together. When the store has
--- answered, each offer goes into the other bag, or else back into its own. The rest of each bag stays in use.
---@param a std.TradeSide
---@param b std.TradeSide
---@param done fun(ok: boolean)
function Bag.trade(a, b, done)
  a.bag:beginTrade(a)
  b.bag:beginTrade(b)
  local function writeOutcomes()
    a.bag:writeOutcome(b)
    b.bag:writeOutcome(a)
  end
  local both = { a.bag.save }
  both[#both + 1] = b.bag.save
  saves():StartTask(function()
    local ok = #both == 0 or saves():SaveTogether(both, writeOutcomes)
    a.bag:endTrade(ok and b or a)
    b.bag:endTrade(ok and a or b)
    done(ok)
  end)
end

return Bag
