---@class waves.Player: PlayerState
---@field BestWave integer From the player's save, which stays on the server.
local Player = Class("WavesPlayer", PlayerState, { Properties = { BestWave = Type.Int { Replicate = "OwnerOnly" } } })

return Player
