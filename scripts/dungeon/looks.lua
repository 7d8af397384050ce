-- How heroes and monsters look. Each machine works that out from what it knows of them, so none of it is sent.

---@class dungeon.Figure: Visual
---@field Owner dungeon.Hero|dungeon.Monster
local Figure = Class("Figure", Visual, {
  Replicates = false,
  Size = Vector(1.5, 1.5, 1.5),
  RelativeLocation = Vector(0, -0.25, 0),
  Upright = true,
  SortByY = true,
})

function Figure:Tick() self.FlipX = math.abs(self.Owner.Rotation.Yaw) > 90 end

---@class dungeon.HeroFigure: dungeon.Figure
local HeroFigure = Class("HeroFigure", Figure, {
  Sprite = "dungeon/hero1.png",
  Sheet = SpriteSheet { Columns = 6, Animations = { idle = { 1, 2, FrameRate = 2 }, walk = { From = 3, To = 6 } } },
})

function HeroFigure:Tick()
  HeroFigure.Super.Tick(self)
  self.Animation = self.Owner.Movement.Velocity:Length() > 0.5 and "walk" or "idle"
  local player = self.Owner.PlayerState
  if not player or self.Label == player.PlayerName then return end
  -- One name gives one colour, in every room and on every machine.
  self.Sprite = ("dungeon/hero%d.png"):format(RandomStream(player.PlayerName):Int(1, 4))
  self.Label = player.PlayerName
end

--- It shows under those who are hurt.
---@class dungeon.HealthBar: Visual
---@field Owner dungeon.Hero|dungeon.Monster
local HealthBar = Class("HealthBar", Visual, {
  Replicates = false,
  Color = "#e2483d",
  RelativeLocation = Vector(0, 0.65, 0),
  Upright = true,
  Layer = 1,
})

function HealthBar:Tick()
  local share = self.Owner.Vitals.Health / self.Owner.Vitals.MaxHealth
  self.Visible, self.Size = share < 1, Vector(1.2 * share, 0.12, 0)
end

return {
  Hero = HeroFigure,
  Monster = Figure { Sheet = SpriteSheet { Columns = 4, FrameRate = 7 } },
  HealthBar = HealthBar,
}
