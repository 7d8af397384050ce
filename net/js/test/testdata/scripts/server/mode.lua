local Mode = Class("Mode", GameMode)

function Mode:PreLogin(options, _, id)
  if options.Name == "Mallory" then return "Not you\27[2J" end
  if options.Ask then return options.Ask .. " " .. id end
end

return Mode
