---@class dungeon.Chest: Actor
---@field Loot string A row of loot.csv.
---@field Lid std.Interactable
---@field Look Visual
local Chest = Class("Chest", Actor, {
  Replicates = true,
  Properties = { Loot = "" },
  Components = {
    Body = Collider { Radius = 0.5 },
    Lid = require("std.interactable") { Prompt = Text("chest.open"), HoldTime = 0.8 },
    Look = Visual {
      Sprite = "dungeon/chest.png",
      Sheet = SpriteSheet { Columns = 2 },
      Frame = 1,
      Size = Vector(1.5, 1.5, 1),
      SortByY = true,
    },
  },
})

function Chest:OnInteract()
  self.Lid.Enabled, self.Look.Frame = false, 2
  self:SendCue("Opened")
  World.GameState.Loot:Drop(self.Loot, self.Location + Vector(0, 1.6, 0))
end

return Chest
