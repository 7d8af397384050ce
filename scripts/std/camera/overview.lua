--- Looks straight down at the whole map. With no map it follows the view target.
---@class std.OverviewCamera: std.TopDownCamera
local Overview = Class("OverviewCamera", "std.camera.top_down", { BlendTime = 0.5 })

---@param target Actor
---@param dt number
function Overview:UpdateView(target, dt)
  local map = World:GetMap()
  if not map then return Overview.Super.UpdateView(self, target, dt) end
  local half = (map.Max - map.Min) / 2
  local height = math.max(half.X, half.Y) / math.tan(math.rad(self.FieldOfView / 2))
  self.Location = map.Min + Vector(half.X, half.Y, height)
end

return Overview
