-- How a hero looks. Each machine works that out from what it knows of the hero, so none of it is sent.

---@class arena.HeroVisual: Visual
---@field Owner arena.Hero
local HeroVisual = Class("HeroVisual", Visual, { Replicates = false, SortByY = true })

---@return boolean
function HeroVisual:IsFacingLeft() return math.abs(self.Owner.Rotation.Yaw) > 90 end

--- The art is white, so that it takes the team's colour. `hero.json` beside it names the animations.
---@class arena.Robot: arena.HeroVisual
local Robot = Class("Robot", HeroVisual, {
  Sprite = "hero.png",
  Tint = "team",
  Size = Vector(1.5, 1.5, 1.5),
  RelativeLocation = Vector(0, -0.25, 0),
  Upright = true,
})

function Robot:Tick()
  local hero = self.Owner
  self.Animation = hero.Movement.Velocity:Length() > 0.5 and "walk" or "idle"
  self.FlipX = self:IsFacingLeft()
  if hero.PlayerState then self.Label = hero.PlayerState.PlayerName .. " · " .. math.ceil(hero.Vitals.Health) end
end

--- It turns with the hero, and is flipped so that it is never upside down.
---@class arena.Gun: arena.HeroVisual
local Gun = Class("Gun", HeroVisual, { Sprite = "gun.png", RelativeLocation = Vector(0.5, 0, 0) })

function Gun:Tick() self.FlipY = self:IsFacingLeft() end

--- A ring at the feet of the player's own hero.
---@class arena.Marker: arena.HeroVisual
local Marker = Class("Marker", HeroVisual, {
  Shape = "Ring",
  Color = "white",
  Size = Vector(1.2, 0.6, 0),
  RelativeLocation = Vector(0, 0.35, 0),
  Upright = true,
  Layer = -1,
})

function Marker:Tick()
  local player = World:GetLocalPlayerController()
  self.Visible = player ~= nil and player.Pawn == self.Owner
end

return { Robot = Robot, Gun = Gun, Marker = Marker }
