local Bot = Class("Bot", AIController)

function Bot:BeginPlay()
  self:Every(2, "ChoosePickup")
end

function Bot:ChoosePickup()
  local pickups = World:GetActorsOfClass("arena.pickup")
  self:MoveTo(pickups[math.random(#pickups)].Location)
end

return Class("Mode", GameMode, { BotControllerClass = Bot })
