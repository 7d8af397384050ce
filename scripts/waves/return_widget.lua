---@class waves.ReturnWidget: TextWidget
local ReturnWidget =
  Class("ReturnWidget", TextWidget, { Anchor = "Center", Text = "You return when this wave is cleared" })

function ReturnWidget:Refresh()
  self.Visible = self.Controller.Pawn == nil and World.GameState.MatchState == "InProgress"
end

return ReturnWidget
