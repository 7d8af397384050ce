local items = require("std.items")
local stacks = require("std.internal.stacks")

---@class std.HeldLook: Visual
local HeldLook = Class("HeldLook", Visual, {
  Replicates = false,
  Size = Vector(0.9, 0.9, 0.9),
  RelativeLocation = Vector(0.65, 0, 0),
  Layer = 1,
})

---@class std.WornLook: Visual
local WornLook = Class("WornLook", Visual, { Replicates = false, Upright = true, SortByY = true })

--- What an item does. A row of the table of items names a subclass in its column `Class`. A pawn has one as a
--- component while it holds or wears the item, on every machine, and on the server for the moment of a `Use`.
---@class std.Item: Component
---@field Owner Pawn
---@field ItemName string The name of its row.
---@field EquipSlot string "Hand", or where it is worn. It is empty for a `Use` from the bag.
---@field StackId integer
---@field AbilitySets (AbilitySet|string)[] What the pawn is given while the item is equipped.
---@field LookClass ClassWithValues|Visual|false In place of the usual place and size of its look.
---@field look Visual? What shows on the pawn. A dedicated server has none.
---@field private grants Handle[]
---@field private grantedModule string
local Item = Class("Item", Component, {
  Properties = {
    ItemName = Type.String { Replicate = "All" },
    EquipSlot = Type.String { Replicate = "All" },
    StackId = Type.Int { Replicate = "OwnerOnly" },
  },
})

Item.AbilitySets = {}
Item.LookClass = false

--- Returns its row as it is now.
---@return std.ItemRow
function Item:GetRow() return items.Get(self.ItemName) end

--- Returns the bag that it is in, on the server and on its player's machine.
---@return std.Inventory?
function Item:GetInventory()
  local controller = self.Owner.Controller
  return controller and controller:Has("Inventory") and controller.Inventory or nil
end

--- Returns its stack and the slot of that, where the bag is known. The server may write the stack's `State`.
---@return std.Stack?, integer?
function Item:GetStack()
  local inventory = self:GetInventory()
  local slot = inventory and stacks.findId(inventory.Slots, self.StackId)
  if inventory and slot then return inventory.Slots[slot], slot end
end

--- Does what the item is for, on the server. Returning true uses one up.
---@return boolean?
function Item:Use() return false end

--- Runs on every machine, once the pawn has the item.
function Item:OnEquipped() end

--- Runs on every machine, before the pawn loses the item.
function Item:OnUnequipped() end

function Item:BeginPlay()
  if self:HasAuthority() then self:giveAbilitySets() end
  self:makeLook()
  if self.look then self:StartTask("keepLookUpdated") end
  self:OnEquipped()
end

function Item:EndPlay()
  self:OnUnequipped()
  self:takeAbilitySets()
  if self.look then self.look:Destroy() end
end

function Item:OnReload()
  if not self:HasBegunPlay() then return end
  if self:HasAuthority() then self:giveAbilitySets() end
  self:makeLook()
end

--- Follows an edit of the column `AbilitySet`.
function Item:followRow()
  if self.grantedModule ~= self:GetRow().AbilitySet then self:giveAbilitySets() end
end

---@private
function Item:giveAbilitySets()
  self:takeAbilitySets()
  local sets = { unpack(self.AbilitySets) }
  self.grantedModule = self:GetRow().AbilitySet
  if self.grantedModule ~= "" then table.insert(sets, self.grantedModule) end
  if #sets == 0 then return end
  local pawn = self.Owner
  local system = pawn:GetComponent(AbilitySystem) or pawn:AddComponent(AbilitySystem) --[[@as AbilitySystem]]
  for _, set in ipairs(sets) do
    table.insert(self.grants, system:GiveAbilitySet(set))
  end
end

---@private
function Item:takeAbilitySets()
  for _, grant in ipairs(self.grants or {}) do
    grant:Cancel()
  end
  self.grants = {}
end

---@private
function Item:makeLook()
  if World:GetNetMode() == "DedicatedServer" then return end
  if self.look then self.look:Destroy() end
  local class = self.LookClass or self.EquipSlot == "Hand" and HeldLook or WornLook
  self.look = self.Owner:AddComponent(class, self.Name .. "Look")
end

--- It is a task, so that `Tick` is left to the game.
---@private
function Item:keepLookUpdated()
  while true do
    self:updateLook()
    Wait()
  end
end

--- A held item shows as its icon if it has no look. It is flipped so that it is never upside down.
---@protected
function Item:updateLook()
  local look, row, isHeld = assert(self.look), self:GetRow(), self.EquipSlot == "Hand"
  if row.Look ~= "" then
    look.Sprite, look.Frame = row.Look, 0
  elseif isHeld and row.Icon ~= "" then
    look.Sprite, look.Frame = row.Icon, row.IconFrame
  end
  if not self.LookClass then look.Visible = row.Look ~= "" or isHeld and row.Icon ~= "" end
  local facesLeft = math.abs(self.Owner.Rotation:Normalized().Yaw) > 90
  look.FlipX, look.FlipY = facesLeft and look.Upright, facesLeft and not look.Upright
end

---@param isDown boolean
function Item:OnInput_Fire(isDown)
  if not isDown or self.EquipSlot ~= "Hand" then return end
  local inventory, _, slot = self:GetInventory(), self:GetStack()
  if inventory and slot then inventory:Use(slot) end
end

return Item
