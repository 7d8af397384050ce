local Record = require("waves.server.record")

--- What outlasts a match. Each match has a new world, but the game instance stays.
---@class waves.Progress: GameInstanceSubsystem
---@field Matches integer Since the room opened.
---@field BestWave integer Ever.
---@field private record waves.Record? Nil until it has loaded. The game does not wait for that.
local Progress = Class("Progress", GameInstanceSubsystem, { Properties = { Matches = Type.Int, BestWave = Type.Int } })

function Progress:Initialize() self:StartTask("LoadRecord") end

function Progress:Deinitialize()
  if IsValid(self.record) then self.record:Close() end
end

function Progress:LoadRecord()
  self.record = assert(GetSubsystem(SaveGameSubsystem):Load(Record, "all"))
  self:CountWave(self.record.BestWave)
end

function Progress:CountMatch() self.Matches = self.Matches + 1 end

--- Notes a cleared wave, and tells whether it is the best yet.
---@param wave integer
---@return boolean
function Progress:CountWave(wave)
  local isRecord = wave > self.BestWave
  self.BestWave = math.max(self.BestWave, wave)
  if self.record then self.record.BestWave = math.max(self.record.BestWave, self.BestWave) end
  return isRecord
end

return Progress
