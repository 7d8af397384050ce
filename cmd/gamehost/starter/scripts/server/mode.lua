-- The rules. Players are sent every script but those in a folder named server, and specs.
---@class Mode: GameMode
local Mode = Class("Mode", GameMode, { PlayerSaveClass = "server.progress" })

---@param player PlayerController
function Mode:PostLogin(player) print(player.PlayerState.PlayerName .. " joins") end

---@param player PlayerController
---@param save Progress
function Mode:OnPlayerSaveLoaded(player, save)
  if save.Points > 0 then print(player.PlayerState.PlayerName .. " has won " .. save.Points .. " points so far") end
end

---@param player PlayerState
---@param points number
function Mode:Award(player, points)
  player.Score = player.Score + points
  local controller = player.Owner --[[@as Controller]]
  local save = controller.SaveGame -- a bot has none
  if save and save:IsWritable() then save.Points = save.Points + points end
end

return Mode
