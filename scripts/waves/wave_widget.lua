---@class waves.WaveWidget: TextWidget
local WaveWidget = Class("WaveWidget", TextWidget, { Anchor = "Top", Order = 1 })

function WaveWidget:Refresh()
  local wave = World.GameState:Has("Wave") and World.GameState.Wave
  self.Visible = wave and wave.Number > 0
  if wave then self.Text = ("Wave %d: %d left"):format(wave.Number, wave.Remaining) end
end

return WaveWidget
