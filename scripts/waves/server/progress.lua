--- What outlasts a match, and the server. Every room counts in the same slot.
---@class waves.Progress: SaveGame
---@field Matches integer
---@field BestWave integer
local Progress =
  Class("Progress", SaveGame, { SaveName = "WavesProgress", Properties = { Matches = Type.Int, BestWave = Type.Int } })

function Progress:CountMatch() self.Matches = self.Matches + 1 end

--- Notes a cleared wave, and tells whether none was ever as late.
---@param wave integer
---@return boolean
function Progress:CountWave(wave)
  if wave <= self.BestWave then return false end
  self.BestWave = wave
  return true
end

--- Another room saved first: add what happened here to what happened there.
---@param mine table<string, integer>
---@param base table<string, integer>
function Progress:OnConflict(mine, base)
  self.Matches = self.Matches + mine.Matches - base.Matches
  self.BestWave = math.max(self.BestWave, mine.BestWave)
end

return Progress
