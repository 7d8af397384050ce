---@class dungeon.Tonic: std.Item
---@field Owner dungeon.Hero
local Tonic = Class("Tonic", "std.item")

--- A hero who is unhurt keeps it.
---@return boolean
function Tonic:Use()
  local gained = self.Owner.Vitals:Heal(self:GetRow().Heal)
  if gained > 0 then self.Owner:SendCue("Hero.Healed", { Magnitude = gained }) end
  return gained > 0
end

return Tonic
