local Bag = require("std.internal.bag")
local Item = require("std.item")
local ItemPickup = require("std.item_pickup")
local items = require("std.items")
local option = require("std.internal.option")
local stacks = require("std.internal.stacks")

local REQUESTS_PER_SECOND = 20
local SAVING = { Always = true, Manual = true, Never = true }

--- Keeps the pawn of a player or a bot from being ready until its bag has loaded.
---@class std.InventoryWait: Component
---@field Owner Pawn
local InventoryWait = Class("InventoryWait", Component)

---@return boolean
function InventoryWait:CanChangeInitState()
  local controller = self.Owner.PlayerState and self.Owner.Controller
  return not controller or not controller:Has("Inventory") or controller.Inventory.IsLoaded
end

--- The items of a player, a bot or any other controller. It is `controller.Inventory`.
---@class std.Inventory: Component
---@field Owner Controller
---@field Slots std.Slots Only its player's machine is sent them.
---@field Size integer How many slots it has.
---@field IsLoaded boolean
---@field OnChanged Event On the server and on its player's machine, at most once a frame.
---@field OnNotice Event `(kind, name, count)`, on its player's machine.
---@field bag std.Bag?
---@field private optionSize integer
---@field private idInUse integer? The stack whose `Use` is running.
local Inventory = Class("Inventory", Component, {
  Properties = {
    Slots = Type.Map { Key = Type.Int, Of = stacks.Stack, Replicate = "OwnerOnly" },
    Size = Type.Int { Min = 0, Max = 500, Replicate = "OwnerOnly" },
    IsLoaded = Type.Bool { Replicate = "OwnerOnly" },
  },
  -- A request names a stack by its Id, since the slot that its player saw may hold another by now.
  RPCs = {
    ServerMove = Rpc.Server { Type.Int, Type.Int, Type.Int, Rate = REQUESTS_PER_SECOND },
    ServerDrop = Rpc.Server { Type.Int, Type.Int, Rate = REQUESTS_PER_SECOND },
    ServerUse = Rpc.Server { Type.Int, Rate = REQUESTS_PER_SECOND },
    Notify = Rpc.Client { Type.String, Type.String, Type.Int },
  },
  Events = { "OnChanged", "OnNotice" },
})

function Inventory:BeginPlay()
  if not self:HasAuthority() then return end
  self:followEdits()
  World.GameState.ExperienceManager.OnFeaturesChanged:Add(self, "followEdits")
end

function Inventory:OnExperienceLoaded()
  if self:HasAuthority() and not self.bag then self:StartTask("load") end
end

function Inventory:EndPlay()
  if self.bag then self.bag:detach() end
  self.bag = nil
end

---@private
function Inventory:load()
  local saving, controller = World.Options.InventorySaving or "Always", self.Owner
  if not SAVING[saving] then
    error(('option InventorySaving: expected "Always", "Manual" or "Never", got %q'):format(tostring(saving)), 0)
  end
  Wait() -- later in this frame a new controller gets its PlayerState, and a reload may add the table of items
  if controller:IsA(PlayerController) and not items.hasRows() then
    Log.Warn('std.inventory has no items; add their table with Action.AddData{ Name = "Items", Table = … }')
  end
  local bag, problem = Bag.open(controller, self.Size, saving ~= "Never")
  if not bag then
    Log.Error(problem, { Player = controller.PlayerState.PlayerName })
    return self:kick(Text("std.inventory.not_loaded"))
  end
  if bag.inventory then bag.inventory:kick(Text("std.inventory.elsewhere")) end
  self.bag, self.IsLoaded = bag, true
  bag:attach(self, saving == "Manual")
  self:followEdits()
  Messages.Broadcast("Inventory.Loaded", controller)
end

---@param reason string
function Inventory:kick(reason)
  local controller = self.Owner --[[@as PlayerController]]
  controller:Kick(reason)
end

---@private
function Inventory:followEdits()
  local size = math.floor(option("InventorySlots", 20))
  if size ~= self.optionSize then
    self.Size, self.optionSize = size, size
  end
  for _, stack in pairs(self.Slots) do
    local name = items.GetCurrentName(stack.Name)
    if name ~= stack.Name then stack.Name = name end
  end
  if self.bag then self.bag:updateSave() end
end

function Inventory:OnChanged_Slots()
  if self.bag then self.bag:updateSave() end
  self.OnChanged:Broadcast()
end

---@param kind string
---@param name string
---@param count integer
function Inventory:Notify(kind, name, count) self.OnNotice:Broadcast(kind, name, count) end

---@param name string
---@return integer
function Inventory:Count(name)
  local count = 0
  for _, stack in pairs(self.Slots) do
    if stack.Name == name then count = count + stack.Count end
  end
  return count
end

--- Returns the first slot that holds an item.
---@param name string
---@return integer?
function Inventory:Find(name)
  for slot, stack in pairs(self.Slots) do
    if stack.Name == name then return slot end
  end
end

--- Returns how many more of an item would fit.
---@param name string
---@param state table<string, number>?
---@return integer
function Inventory:GetRoom(name, state)
  return stacks.room(self.Slots, self.Size, { Name = name, Count = 1, State = state or {} })
end

-- The next three raise their errors at the line of the game that called the method.

---@param inventory std.Inventory
---@param method string
local function checkServer(inventory, method)
  if inventory:HasAuthority() then return end
  error(("Inventory:%s is for the server; put it behind HasAuthority(), or in a Server RPC"):format(method), 3)
end

---@param count any
---@return integer
local function checkCount(count)
  if count == nil then return 1 end
  if type(count) == "number" and count >= 0 and count % 1 == 0 then return count end
  error("expected a whole number of items, got " .. tostring(count), 3)
end

---@param inventory std.Inventory
---@param slot any
---@return std.Stack?
local function stackIn(inventory, slot)
  if slot == nil or type(slot) == "number" then return inventory.Slots[slot] end
  error(("expected the number of a slot, got %q; Find(name) gives an item's slot"):format(tostring(slot)), 3)
end

--- Adds as many as fit, and returns how many that was.
---@param name string
---@param count integer? 1 if left out.
---@param state table<string, number>?
---@return integer
function Inventory:Add(name, count, state)
  checkServer(self, "Add")
  if type(name) ~= "string" then error("expected the name of an item, got " .. tostring(name), 2) end
  if items.Get(name).IsMissing then
    error(('there is no item %q; it needs a row in a table that Action.AddData adds as "Items"'):format(name), 2)
  end
  return stacks.add(self.Slots, self.Size, { Name = name, Count = checkCount(count), State = state or {} })
end

--- Removes that many, from the last slots first, or none if it has too few.
---@param name string
---@param count integer? 1 if left out.
---@return boolean
function Inventory:Remove(name, count)
  checkServer(self, "Remove")
  local left = checkCount(count)
  if self:Count(name) < left then return false end
  local used = stacks.usedSlots(self.Slots)
  for i = #used, 1, -1 do
    local stack = self.Slots[used[i]]
    if left > 0 and stack.Name == name then
      left = left - stacks.take(self.Slots, used[i], math.min(left, stack.Count)).Count
    end
  end
  return true
end

--- Removes items from one slot and returns them, or nil if it holds too few.
---@param slot integer
---@param count integer? All if left out.
---@return std.Stack?
function Inventory:RemoveAt(slot, count)
  checkServer(self, "RemoveAt")
  local stack = stackIn(self, slot)
  if not stack then return nil end
  count = checkCount(count or stack.Count)
  return count <= stack.Count and stacks.take(self.Slots, slot, count) or nil
end

--- Drops all that is not `Bound`, in a ring around a place.
---@param location Vector
function Inventory:DropAll(location)
  checkServer(self, "DropAll")
  local used = stacks.usedSlots(self.Slots)
  for i, slot in ipairs(used) do
    local stack = self.Slots[slot]
    -- A bomb that kills its user must not be dropped as well as used up.
    local count = stack.Id == self.idInUse and stack.Count - 1 or stack.Count
    if count > 0 and not items.Get(stack.Name).Bound then
      self:dropAt(slot, count, location + Rotator(0, 360 * i / #used, 0):Forward() * 0.4)
    end
  end
end

--- Keeps all that it holds now, and starts to store that.
function Inventory:Save()
  checkServer(self, "Save")
  if not self.bag then return end
  self.bag:keepAll()
  self.bag:store(function() end)
end

--- Is `Save` for a task. It returns true once the items would survive a crash, or else false and the problem.
---@return boolean, string?
function Inventory:SaveAndWait()
  checkServer(self, "SaveAndWait")
  local bag, answer = self.bag, nil
  if not bag or not bag:isSaved() then return false, "the bag is not saved, or has not loaded yet" end
  bag:keepAll()
  bag:store(function(...) answer = { ... } end)
  return unpack(WaitUntil(function() return answer end))
end

-- What a player may ask for. These work on the server too.

---@param from integer
---@param to integer
---@param count integer? All if left out.
function Inventory:Move(from, to, count)
  local stack = stackIn(self, from)
  if stack then self:ServerMove(stack.Id, to, count or stack.Count) end
end

---@param slot integer
---@param count integer? All if left out.
function Inventory:Drop(slot, count)
  local stack = stackIn(self, slot)
  if stack then self:ServerDrop(stack.Id, count or stack.Count) end
end

---@param slot integer
function Inventory:Use(slot)
  local stack = stackIn(self, slot)
  if stack then self:ServerUse(stack.Id) end
end

--- Returns the slot of a stack that a request names, if that stack has as many as it asks for.
---@param id integer
---@param count integer
---@return integer?
function Inventory:findRequested(id, count)
  local slot = self.IsLoaded and stacks.findId(self.Slots, id) or nil
  return slot and count >= 1 and count <= self.Slots[slot].Count and slot or nil
end

---@private
---@param id integer
---@param to integer
---@param count integer
function Inventory:ServerMove(id, to, count)
  local from = self:findRequested(id, count)
  if from and to ~= from and to >= 1 and to <= self.Size then stacks.move(self.Slots, from, to, count) end
end

---@private
---@param id integer
---@param count integer
function Inventory:ServerDrop(id, count)
  local slot, pawn = self:findRequested(id, count), self.Owner.Pawn
  if not slot or not pawn then return end
  local name = self.Slots[slot].Name
  if items.Get(name).Bound then return self:Notify("Bound", name, count) end
  self:dropAt(slot, count, pawn.Location)
end

--- Nobody may take the items until the store has the bag without them, or a crash could leave them in two saves.
---@private
---@param slot integer
---@param count integer
---@param location Vector
function Inventory:dropAt(slot, count, location)
  local stack = self.Slots[slot]
  local values = { Location = location, Item = stack.Name, Count = count, State = stack.State }
  local pickup = World:SpawnActor(ItemPickup, values) --[[@as std.ItemPickup]]
  stacks.take(self.Slots, slot, count)
  pickup.dropper, pickup.isWaiting = self.Owner.Pawn, self.bag ~= nil
  if not self.bag then return end
  self.bag:store(function(ok)
    if not IsValid(pickup) then return end
    pickup.isWaiting = false
    if not ok then pickup:Destroy() end -- the save still has them
  end)
end

---@private
---@param id integer
function Inventory:ServerUse(id)
  local slot, pawn = self:findRequested(id, 1), self.Owner.Pawn
  if not slot or not pawn then return end
  local name = self.Slots[slot].Name
  local class = items.GetClass(name)
  if not class or class.Use == Item.Use then return end
  if pawn:Has("StdUsedItem") then pawn.StdUsedItem:Destroy() end -- an error in its Use left it behind
  -- It is never registered, so it gives no abilities and shows no look.
  local item = pawn:NewComponent(class, "StdUsedItem") --[[@as std.Item]]
  item.ItemName, item.StackId = name, id
  self.idInUse = id
  local isUsedUp = item:Use()
  self.idInUse = nil
  item:Destroy()
  slot = isUsedUp and IsValid(self) and self:findRequested(id, 1) or nil
  if slot then stacks.take(self.Slots, slot, 1) end
end

return Feature {
  Actions = {
    Action.AddComponents { To = Controller, Components = { Inventory = Inventory } },
    Action.AddComponents { To = Pawn, Client = false, Components = { StdInventoryWait = InventoryWait } },
    Action.AddCueEffects { Effects = { ["Item.Collected"] = { Particles = { Count = 6, Speed = 3, Duration = 0.3 } } } },
  },
}
