--- Each player's own record. It is open in one room at a time, so a second login takes over from the first.
---@class waves.PersonalBest: waves.Record
local PersonalBest = Class("WavesPersonalBest", "waves.server.record", { Exclusive = true })

return PersonalBest
