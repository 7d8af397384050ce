--- What outlasts a match. Each match has a new world, but the game instance stays.
---@class waves.Progress: GameInstanceSubsystem
---@field Matches integer
---@field BestWave integer
local Progress = Class("Progress", GameInstanceSubsystem, { Properties = { Matches = Type.Int, BestWave = Type.Int } })

function Progress:CountMatch() self.Matches = self.Matches + 1 end

--- Notes a cleared wave, and tells whether none was ever as late.
---@param wave integer
---@return boolean
function Progress:CountWave(wave)
  if wave <= self.BestWave then return false end
  self.BestWave = wave
  return true
end

return Progress
