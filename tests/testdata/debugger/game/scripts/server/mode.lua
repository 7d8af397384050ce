local Mode = Class("Mode", GameMode)

function Mode:Logout(player)
  print("logout " .. player.PlayerState.PlayerName)
end

return Mode
