local Hero = require("arena.hero")

local Restock = Class("Restock", Effect, { Add = { Grenades = 2 }, Cue = "Pickup.Ammo" })

---@class arena.Ammo: std.Pickup
local Ammo = Class("Ammo", "std.pickup", {
  Components = {
    Look = Visual {
      Sprite = "ammo.png",
      Sheet = SpriteSheet { Columns = 4, FrameRate = 5 },
      Size = Vector(1.25, 1.25, 1),
    },
  },
})

---@param hero arena.Hero
---@return boolean
function Ammo:IsWantedBy(hero)
  if not hero:IsA(Hero) then return false end
  local has = hero.AbilitySystem.Attributes
  return has.Grenades ~= has.MaxGrenades
end

---@param hero arena.Hero
function Ammo:Give(hero) hero.AbilitySystem:ApplyEffect(Restock) end

return Ammo
