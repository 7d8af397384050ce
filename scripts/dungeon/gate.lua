--- The stairs down from the inn, where a player says that it is ready.
---@class dungeon.Gate: Actor
local Gate = Class("Gate", Actor, {
  Components = {
    Join = require("std.interactable") { Prompt = Text("gate.join"), Range = 2.5 },
    Leave = require("std.interactable") { Prompt = Text("gate.leave"), Range = 2.5 },
    Look = Visual { Sprite = "dungeon/stairs_down.png", Size = Vector(2, 2, 1), Layer = -2 },
  },
})

---@param hero Pawn
---@param choice std.Interactable
---@return boolean
function Gate:CanInteract(hero, choice)
  return hero.PlayerState ~= nil and hero.PlayerState.InParty == (choice == self.Leave)
end

---@param hero Pawn
---@param choice std.Interactable
function Gate:OnInteract(hero, choice) hero.PlayerState.InParty = choice == self.Join end

return Gate
