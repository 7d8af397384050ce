local items = require("std.items")
local stacks = require("std.internal.stacks")

--- Items that lie in the world. A player or a bot who touches them takes as many as fit into its bag.
---@class std.ItemPickup: std.Pickup
---@field Item string The name of their row.
---@field Count integer
---@field State table<string, number>
---@field Look Visual
---@field dropper Pawn? It must step off before it takes them again.
---@field isWaiting boolean? Whether the dropper's save may still hold them; nil if nobody dropped them.
---@field private toldFull Pawn?
local ItemPickup = Class("ItemPickup", "std.pickup", {
  Properties = {
    Item = Type.String { Replicate = "All" },
    Count = Type.Int { Default = 1, Min = 1, Replicate = "All" },
    State = stacks.State,
  },
  Components = {
    -- A player can drop any number in one place, and each would overlap all the others.
    Trigger = Collider { Radius = 0.5, Channel = "Pickup", Response = "Overlap", Responses = { Pickup = "Ignore" } },
    Look = Visual { Replicates = false, Size = Vector(0.8, 0.8, 0.8), Upright = true, Layer = -1 },
  },
})

function ItemPickup:BeginPlay()
  ItemPickup.Super.BeginPlay(self)
  World.GameState.ExperienceManager.OnFeaturesChanged:Add(self, "updateLook")
end

function ItemPickup:OnExperienceLoaded()
  self:updateLook()
  if self:HasAuthority() then self:NextTick("warnIfMisspelt") end
end

---@private
function ItemPickup:warnIfMisspelt()
  if self.isWaiting ~= nil or not items.Get(items.GetCurrentName(self.Item)).IsMissing then return end
  Log.Warn(("%s has the Item %q, which is no row of the table of items"):format(self.Name, self.Item))
end

function ItemPickup:OnChanged_Count() self:updateLook() end

function ItemPickup:OnChanged_Item() self:updateLook() end

---@private
function ItemPickup:updateLook()
  local row, look = items.Get(items.GetCurrentName(self.Item)), self.Look
  look.Sprite, look.Frame = row.Icon, row.IconFrame
  local count = self.Count > 1 and "×" .. self.Count or ""
  look.Label = row.Icon == "" and row.Title .. " " .. count or count
end

---@param pawn Pawn
---@return std.Inventory?
local function inventoryOf(pawn)
  local controller = pawn.PlayerState and pawn.Controller
  local inventory = controller and controller:Has("Inventory") and controller.Inventory
  return inventory and inventory.IsLoaded and inventory or nil
end

---@private
---@return std.Stack
function ItemPickup:getStack()
  return stacks.copy { Name = items.GetCurrentName(self.Item), Count = self.Count, State = self.State }
end

---@param pawn Pawn
---@return boolean
function ItemPickup:IsWantedBy(pawn)
  local inventory = inventoryOf(pawn)
  if not inventory or self.isWaiting or pawn == self.dropper then return false end
  return stacks.room(inventory.Slots, inventory.Size, self:getStack()) > 0
end

---@param other Actor
function ItemPickup:OnEndOverlap(other)
  if other == self.dropper then self.dropper = nil end
  if other == self.toldFull then self.toldFull = nil end
end

--- Unlike other pickups, it stays while some of it is left.
---@private
---@param pawn Pawn
---@return boolean isGone
function ItemPickup:offerTo(pawn)
  local inventory, stack = inventoryOf(pawn), self:getStack()
  if not inventory or self.isWaiting or pawn == self.dropper then return false end
  if not self:IsWantedBy(pawn) then
    if pawn ~= self.toldFull and stacks.room(inventory.Slots, inventory.Size, stack) == 0 then
      self.toldFull = pawn
      inventory:Notify("Full", stack.Name, stack.Count)
    end
    return false
  end
  local taken = stacks.add(inventory.Slots, inventory.Size, stack)
  local isGone = taken == self.Count
  if not isGone then self.Count = self.Count - taken end
  inventory:Notify("Collected", stack.Name, taken)
  self:SendCue("Item.Collected", { Source = pawn, Magnitude = taken })
  self.OnCollected:Broadcast(pawn)
  if isGone then self:Destroy() end
  return not IsValid(self)
end

return ItemPickup
