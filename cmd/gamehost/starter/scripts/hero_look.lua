local COLORS = { "orange", "cyan", "pink", "yellow", "purple", "red", "blue", "white" }

-- How a hero looks. Each machine works that out by itself, so none of it is sent.
---@class HeroLook: Visual
---@field Owner Hero
local HeroLook = Class("HeroLook", Visual, {
  Sprite = "hero.png", -- in assets/, where hero.json names its animations
  Size = Vector(1.5, 1.5, 1),
  RelativeLocation = Vector(0, -0.25, 0),
  Upright = true,
  SortByY = true,
  Replicates = false,
})

function HeroLook:Tick()
  local velocity, player = self.Owner.Movement.Velocity, self.Owner.PlayerState
  self.Animation = velocity:Length() > 0.5 and "walk" or "idle"
  if math.abs(velocity.X) > 0.5 then self.FlipX = velocity.X < 0 end
  if player then
    self.Label = player.PlayerName
    self.Tint = COLORS[player.PlayerId % #COLORS + 1]
  end
end

return HeroLook
