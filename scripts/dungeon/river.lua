--- Stops monsters, and washes a hero who is not on the ferry back to the bank.
---@class dungeon.River: Actor
---@field Size Vector
---@field Bank Vector
---@field Water Collider
local River = Class("River", Actor, {
  Properties = { Size = Type.Vector, Bank = Type.Vector },
  Components = { Water = Collider { Channel = "Water", Response = "Overlap", Responses = { Monster = "Block" } } },
})

function River:OnConstruction() self.Water.Size = self.Size end

function River:BeginPlay()
  if self:HasAuthority() then self:Every(0.2, "WashAway") end
end

function River:WashAway()
  for _, hero in ipairs(self:GetOverlappingActors("dungeon.hero")) do
    if #hero:GetOverlappingActors("dungeon.ferry") == 0 then
      hero:SendCue("Splash")
      hero.Location = self.Bank
    end
  end
end

return River
