local Hero = Class("Hero", Pawn, { RPCs = { Ask = Rpc.Server { Type.Int }, Answer = Rpc.Client { Type.Int } } })

function Hero:OnPawnReady()
  if not self:IsLocallyControlled() then return end
  self.asked = 0
  self:Every(0.1, function()
    self.asked = self.asked + 1
    self:Ask(self.asked)
  end)
end

function Hero:Ask(number)
  assert(number == (self.last or 0) + 1, "a call was lost") -- on the server
  self.last = number
  self:Answer(number)
end

function Hero:Answer(number)
  print("answer " .. number .. " to " .. self.asked) -- on the client
end

return Hero
