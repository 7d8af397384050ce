local Item = require("std.item")
local items = require("std.items")
local option = require("std.internal.option")
local stacks = require("std.internal.stacks")

local MAX_QUICK_SLOTS = 9

--- Gives a controller's pawn the item in the selected slot of the quick bar, and those that are worn.
--- It is `controller.Equipment`. The quick bar is the first slots of the bag.
---@class std.Equipment: Component
---@field Owner Controller
---@field QuickSlots integer
---@field Selected integer
---@field private equipped table<string, std.Item> By their places.
---@field private pawn Pawn? The one that has those.
local Equipment = Class("Equipment", Component, {
  Properties = {
    QuickSlots = Type.Int { Min = 0, Max = MAX_QUICK_SLOTS, Replicate = "OwnerOnly" },
    Selected = Type.Int { Default = 1, Replicate = "OwnerOnly" },
  },
  RPCs = {
    Select = Rpc.Server { Type.Int, Rate = 20 },
    ServerWear = Rpc.Server { Type.Int, Type.Bool, Rate = 20 },
  },
})

function Equipment:BeginPlay()
  if not self:HasAuthority() then return end
  self.equipped = {}
  self:getInventory().OnChanged:Add(self, "update")
  self.Owner.OnPawnChanged:Add(self, "update")
  World.GameState.ExperienceManager.OnFeaturesChanged:Add(self, "update")
  self:update()
end

function Equipment:EndPlay()
  for _, item in pairs(self.equipped or {}) do
    item:Destroy()
  end
end

---@private
---@return std.Inventory
function Equipment:getInventory() return self.Owner.Inventory end

--- Returns what the pawn has in a place, or with none in its hand.
---@param place string?
---@return std.Item?
function Equipment:GetEquipped(place)
  local pawn = self.Owner.Pawn
  for _, item in ipairs(pawn and pawn:GetComponents(Item) or {}) do
    ---@cast item std.Item
    if item.EquipSlot == (place or "Hand") then return item end
  end
end

---@param slot integer
function Equipment:Select(slot)
  if slot < 1 or slot > self.QuickSlots then return end
  self.Selected = slot
  self:update()
end

--- Puts on an item that has an `EquipSlot`, in place of the one that was worn there. With false, takes it off.
---@param slot integer
---@param isWorn boolean?
function Equipment:Wear(slot, isWorn)
  local stack = self:getInventory().Slots[slot]
  if stack then self:ServerWear(stack.Id, isWorn ~= false) end
end

---@private
---@param id integer
---@param isWorn boolean
function Equipment:ServerWear(id, isWorn)
  local slots = self:getInventory().Slots
  local slot = stacks.findId(slots, id)
  local place = slot and items.GetWornPlace(slots[slot].Name)
  if not place then return end
  for _, stack in pairs(isWorn and slots or {}) do
    if items.GetWornPlace(stack.Name) == place then stack.IsWorn = false end
  end
  slots[slot].IsWorn = isWorn
  self:update()
end

--- Returns the stacks that the pawn should have, by their places.
---@private
---@return table<string, std.Stack>
function Equipment:getWanted()
  local slots, wanted = self:getInventory().Slots, {}
  for _, stack in pairs(slots) do
    local place = stack.IsWorn and items.GetWornPlace(stack.Name)
    if place then wanted[place] = stack end
  end
  local held = self.Selected <= self.QuickSlots and slots[self.Selected]
  if held and not items.GetWornPlace(held.Name) then wanted.Hand = held end
  return wanted
end

---@param item std.Item
---@param stack std.Stack?
---@return boolean
local function isStillRight(item, stack)
  if not stack or not IsValid(item) then return false end
  return item.StackId == stack.Id
    and item.ItemName == stack.Name
    and item:GetClass() == (items.GetClass(stack.Name) or Item)
end

---@private
function Equipment:update()
  self.QuickSlots = math.floor(option("QuickSlots", 5))
  local pawn = self.Owner.Pawn
  local wanted = pawn and self:getWanted() or {}
  for place, item in pairs(self.equipped) do
    if pawn == self.pawn and isStillRight(item, wanted[place]) then
      item:followRow()
    else
      self.equipped[place] = nil
      item:Destroy()
    end
  end
  self.pawn = pawn
  for place, stack in pairs(wanted) do
    if not self.equipped[place] then self:equip(place, stack) end
  end
end

---@private
---@param place string
---@param stack std.Stack
function Equipment:equip(place, stack)
  local class, name = items.GetClass(stack.Name) or Item, "Equipped" .. place:gsub("[^%w]", string.byte)
  -- A pawn that changes hands may still have its last controller's item.
  if self.pawn:Has(name) then self.pawn[name]:Destroy() end
  local item = self.pawn:NewComponent(class, name) --[[@as std.Item]]
  item.ItemName, item.EquipSlot, item.StackId = stack.Name, place, stack.Id
  self.equipped[place] = item
  item:Register()
end

---@param turn number
function Equipment:OnInput_NextSlot(turn)
  if turn == 0 or self.QuickSlots == 0 then return end
  self:Select((self.Selected - 1 + (turn > 0 and 1 or -1)) % self.QuickSlots + 1)
end

local actions = {
  Fire = Input.Button { "MouseLeft", "GamepadRightTrigger" },
  Reload = Input.Button { "R", "GamepadX" },
  NextSlot = Input.Axis { MouseWheel = -1, GamepadLeftBumper = -1, GamepadRightBumper = 1, Hidden = true },
}

for slot = 1, MAX_QUICK_SLOTS do
  actions["Slot" .. slot] = Input.Button { tostring(slot), Hidden = true }
  Equipment["OnInput_Slot" .. slot] = function(self, isDown)
    if isDown then self:Select(slot) end
  end
end

return Feature {
  Requires = { "std.inventory" },
  Actions = {
    Action.AddComponents { To = Controller, Components = { Equipment = Equipment } },
    -- A key that the game maps too is the game's.
    Action.AddInput { Configs = { InputConfig { Priority = -1, Actions = actions } } },
    Action.AddCueEffects {
      Effects = {
        ["Weapon.Swing"] = {},
        ["Weapon.Fire"] = {},
        ["Weapon.Reload"] = {},
        ["Weapon.Trace"] = {},
        ["Weapon.Hit"] = { Particles = { Count = 6, Color = "yellow", Size = 0.12, Duration = 0.25 } },
      },
    },
  },
}
