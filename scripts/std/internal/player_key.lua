--- Returns a short name that a player has in every room. Whole ids would not fit the payload of a large match.
---@param controller PlayerController
---@return string
return function(controller)
  local text, hash = controller.Id or controller.PlayerState.PlayerName, 0
  for i = 1, #text do
    hash = (hash * 65599 + text:byte(i)) % 2147483647
  end
  return ("%x"):format(hash)
end
