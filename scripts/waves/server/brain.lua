local Hero = require("arena.hero")

local THINK_TIME = 0.8
local REACH = 1.1

--- Chases the nearest hero and bites it. The engine finds the way, so a brain thinks about once a second.
---@class waves.Brain: AIController
---@field private prey Actor?
local Brain = Class("Brain", AIController, { DestroyWithPawn = true })

function Brain:OnPossess() self:StartTask("Hunt") end

function Brain:Hunt()
  Wait(math.random() * THINK_TIME) -- so that a wave does not think in one frame
  while true do
    local hero, distance = self:FindNearestHero()
    if hero and hero ~= self.prey then
      self.prey = hero
      self:MoveTo(hero, { Follow = true, AcceptanceRadius = 0.1 })
    end
    if hero and distance < REACH then hero.Vitals:TakeDamage(World.Options.BiteDamage, self.Pawn) end
    Wait(THINK_TIME)
  end
end

---@return Actor?, number
function Brain:FindNearestHero()
  local here, nearest, least = self.Pawn.Location, nil, math.huge
  for _, hero in ipairs(World:GetActorsOfClass(Hero)) do
    local distance = here:Distance(hero.Location)
    if distance < least then
      nearest, least = hero, distance
    end
  end
  return nearest, least
end

return Brain
