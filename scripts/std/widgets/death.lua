local Death = require("std.internal.death")
local Health = require("std.health")

--- "You died", and the seconds until `std.respawn` brings the player back. It needs `std.hud`.
---@class std.DeathWidget: TextWidget
local DeathWidget = Class("DeathWidget", TextWidget, { Anchor = "Center", Order = -1, Scale = 1.5 })

--- A game may bring a pawn that it kept back to life.
---@param pawn Pawn?
---@return boolean
local function isAlive(pawn)
  local health = pawn and pawn:GetComponent(Health) --[[@as std.Health?]]
  return health ~= nil and health:IsAlive()
end

function DeathWidget:Refresh()
  local game = World.GameState
  local death = self.Controller:GetComponent(Death) --[[@as std.Death?]]
  self.Visible = death ~= nil and death.IsDead and game.MatchState == "InProgress" and not isAlive(self.Controller.Pawn)
  if not death or not self.Visible then return end
  local left = math.ceil(death.ReturnsAt - game:GetServerTime())
  self.Text = Text("std.death") .. (left > 0 and "\n" .. Text("std.death.return", { Seconds = left }) or "")
end

return DeathWidget
