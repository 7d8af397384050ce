--- Keeps a pickup in its place, and brings it back from a pool some time after it was collected.
---@class std.PickupSpawner: Actor
---@field Pickup string The module of a class that extends `std.pickup`.
---@field Cooldown number
---@field private pool Pool?
---@field private pooled string? The module that the pool was made for.
---@field private current Actor?
local PickupSpawner = Class("PickupSpawner", Actor, {
  Properties = { Pickup = Type.String, Cooldown = Type.Float { Default = 10, Min = 0 } },
  Components = { Pad = Visual { Shape = "Ring", Size = Vector(1.2, 1.2, 0), Color = "gray", Layer = -1 } },
})

function PickupSpawner:BeginPlay()
  if World.GameMode then self:restock() end
end

--- Follows an edit of the map in mid-match.
function PickupSpawner:OnConstruction()
  if IsValid(self.current) then self:restock() end
end

function PickupSpawner:EndPlay()
  if self.current then self.current:Destroy() end
end

---@private
function PickupSpawner:restock()
  if self.Pickup == "" then error(self.Name .. ' needs a Pickup: the name of a module, such as "arena.medkit"', 0) end
  if self.current then self.current:Destroy() end
  if self.pooled ~= self.Pickup then
    self.pool, self.pooled = World:CreatePool(self.Pickup, 1), self.Pickup
  end
  self.current = self.pool:Acquire { Location = self.Location }
  self.current.OnCollected:Add(self, "coolDown")
end

---@private
function PickupSpawner:coolDown() self:After(self.Cooldown, "restock") end

return PickupSpawner
