-- The rules. Players are sent every script but those in a folder named server, and specs.
---@class Mode: GameMode
local Mode = Class("Mode", GameMode)

---@param player PlayerController
function Mode:PostLogin(player) print(player.PlayerState.PlayerName .. " joins") end

---@param player PlayerState
---@param points number
function Mode:Award(player, points) player.Score = player.Score + points end

return Mode
