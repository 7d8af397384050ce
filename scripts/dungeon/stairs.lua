--- The way out of the crypt.
---@class dungeon.Stairs: Actor
local Stairs = Class("Stairs", Actor, {
  Components = {
    Steps = require("std.interactable") { Prompt = Text("stairs.climb"), HoldTime = 1 },
    Look = Visual { Sprite = "dungeon/stairs_up.png", Size = Vector(2, 2, 1), Layer = -2 },
  },
})

---@return boolean|string
function Stairs:CanInteract() return World.GameState.GamePhases:IsActive("Crypt.Escape") or Text("stairs.sealed") end

---@param hero Pawn
function Stairs:OnInteract(hero) Messages.Broadcast("Hero.Escaped", hero) end

return Stairs
