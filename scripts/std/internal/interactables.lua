--- The `std.interactable` components that are in play on this machine, as a set.
---@type table<std.Interactable, true>
local interactables = {}

return interactables
