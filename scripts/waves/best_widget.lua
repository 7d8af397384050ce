---@class waves.BestWidget: TextWidget
local BestWidget = Class("BestWidget", TextWidget, { Anchor = "Top", Order = 2, Scale = 0.85 })

function BestWidget:Refresh()
  local player = self.Controller.PlayerState --[[@as waves.Player]]
  self.Visible, self.Text = player.BestWave > 0, "Your best: wave " .. player.BestWave
end

return BestWidget
