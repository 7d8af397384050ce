--- Home plate, which the map places facing the field. Swings are seen and heard here.
---@class baseball.Plate: Actor
local Plate = Class("Plate", Actor, { Replicates = true, AlwaysRelevant = true })

function Plate:BeginPlay()
  if self:HasAuthority() then Messages.Listen(self, "Swing", "Show") end
end

---@param tag string
---@param count { Strikes: integer, Balls: integer }?
function Plate:Show(tag, count) self:SendCue(tag, { Data = count }) end

return Plate
