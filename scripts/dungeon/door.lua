---@class dungeon.Door: Actor
---@field Lock std.Interactable
---@field Look Visual
local Door = Class("Door", Actor, {
  Replicates = true,
  Components = {
    Body = Collider { Size = Vector(2, 1.6, 4) },
    Lock = require("std.interactable") { Prompt = Text("door.unlock"), Range = 2.5 },
    Look = Visual { Sprite = "dungeon/door.png", Sheet = SpriteSheet { Columns = 2 }, Frame = 1, Size = Vector(2, 2, 1) },
  },
})

---@param hero Pawn
---@return boolean|string
function Door:CanInteract(hero) return hero.Controller.Inventory:Count("key") > 0 or Text("door.locked") end

---@param hero Pawn
function Door:OnInteract(hero)
  hero.Controller.Inventory:Remove("key")
  self.Lock.Enabled, self.CollisionEnabled, self.Look.Frame = false, false, 2
  self:SendCue("Opened")
  Messages.Broadcast("Door.Opened")
end

return Door
