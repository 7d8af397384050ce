---@class Coin: Actor
local Coin = Class("Coin", Actor, {
  Properties = { Value = Type.Int { Default = 1, Replicate = "All" } },
  Components = {
    Body = Collider { Radius = 0.3, Response = "Overlap" },
    Look = Visual { Sprite = "coin.png", Sheet = SpriteSheet { Columns = 6 } },
  },
})

-- The server decides who gets the coin. The new score and the new place then reach every player.
---@param hero Hero
function Coin:OnBeginOverlap(hero)
  if not self:HasAuthority() or not hero:IsA("hero") then return end
  World.GameMode:Award(hero.PlayerState, self.Value)
  self:SendCue("Coin.Taken", { Magnitude = self.Value }) -- effects.lua says how it looks and sounds
  self.Location = Rotator(0, math.random(60, 300), 0):Rotate(self.Location)
end

return Coin
