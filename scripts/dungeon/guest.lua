--- A player at the inn.
---@class dungeon.Guest: PlayerState
---@field InParty boolean
local Guest = Class("Guest", PlayerState, { Properties = { InParty = Type.Bool { Replicate = "All" } } })

return Guest
