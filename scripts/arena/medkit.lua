local Hero = require("arena.hero")

---@class arena.Medkit: std.Pickup
---@field Amount number
local Medkit = Class("Medkit", "std.pickup", {
  Properties = { Amount = 50 },
  Components = {
    Look = Visual {
      Sprite = "medkit.png",
      Sheet = SpriteSheet { Columns = 4, FrameRate = 5 },
      Size = Vector(1.25, 1.25, 1),
    },
  },
})

---@param hero arena.Hero
---@return boolean
function Medkit:IsWantedBy(hero) return hero:IsA(Hero) and hero.Vitals.Health < hero.Vitals.MaxHealth end

---@param hero arena.Hero
function Medkit:Give(hero)
  hero:SendCue("Pickup.Medkit", { Magnitude = hero.Vitals:Heal(self.Amount) })
  Messages.Broadcast("Feed", hero.PlayerState.PlayerName .. " picks up a medkit")
end

return Medkit
