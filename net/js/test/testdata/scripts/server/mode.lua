local Mode = Class("Mode", GameMode)

function Mode:PreLogin(options, _, id)
  if options.Name == "Mallory" then return "Not you\27[2J" end
  if options.Ask then return options.Ask .. " " .. id end
end

-- A player with the option Trips is sent on to a new room that many times.
function Mode:HandleStartingNewPlayer(pc)
  Mode.Super.HandleStartingNewPlayer(self, pc)
  local made = pc.TransferPayload or 0
  if made >= tonumber(pc.JoinOptions.Trips or 0) or pc.FailedTransferTo then return end
  self:StartTask(function()
    local code = assert(Rooms.Create { Private = true, Options = { Unwelcoming = pc.JoinOptions.Unwelcome } })
    assert(Rooms.Transfer({ pc }, code, made + 1))
  end)
end

function Mode:Login(...)
  if World.Options.Unwelcoming then return "Not here" end
  return Mode.Super.Login(self, ...)
end

return Mode
