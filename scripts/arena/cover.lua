--- A wall that shots wear down. The map gives it its Size.
---@class arena.Cover: GeometryCollection
local Cover = Class(
  "Cover",
  GeometryCollection,
  { Size = Vector(1, 3, 1), Pieces = 10, DamageThresholds = { 40 }, Sprite = "crate.png" }
)

function Cover:BeginPlay()
  if self:HasAuthority() then World.GameState.OnMatchStateChanged:Add(self, "RepairForMatch") end
end

---@param chunk BrokenChunk
function Cover:OnBreak(chunk)
  if self:HasAuthority() then self:SendCue("Cover.Break", { Location = chunk.Location }) end
end

---@param state string
function Cover:RepairForMatch(state)
  if state == "InProgress" then self:Repair() end
end

return Cover
