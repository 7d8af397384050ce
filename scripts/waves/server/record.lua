--- What outlasts the server.
---@class waves.Record: SaveGame
---@field BestWave integer
local Record = Class("WavesRecord", SaveGame, { Properties = { BestWave = Type.Int } })

--- Every room shares the record, so another may have stored it first.
---@param mine { BestWave: integer }
function Record:OnConflict(mine) self.BestWave = math.max(self.BestWave, mine.BestWave) end

return Record
