--- Each player's own record.
---@class waves.PersonalBest: waves.Record
local PersonalBest = Class("WavesPersonalBest", "waves.server.record")

return PersonalBest
