--- Reads a number from `World.Options`, on the server.
---@param name string
---@param default number
---@return number
return function(name, default)
  local given = World.Options[name]
  if given == nil then return default end
  -- An option that the experience does not declare comes from the command line as text.
  return tonumber(given) or error(("option %s: expected a number, got %q"):format(name, tostring(given)), 2)
end
