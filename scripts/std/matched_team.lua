local playerKey = require("std.internal.player_key")

--- Returns the team that `std.matchmaking` gave a player whom it sent to this room, or nil. It is for the server.
---@param controller PlayerController
---@return integer?
return function(controller)
  local payload = controller.TransferPayload
  local teams = type(payload) == "table" and payload.MatchedTeams
  return teams and teams[playerKey(controller)] or nil
end
