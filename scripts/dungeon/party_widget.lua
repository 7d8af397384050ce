---@class dungeon.PartyWidget: ListWidget
local Party = Class("PartyWidget", ListWidget, { Anchor = "TopRight", Text = Text("party") })

function Party:Refresh()
  local names = {}
  for _, guest in ipairs(World.GameState.PlayerArray) do
    if guest.InParty then table.insert(names, guest.PlayerName) end
  end
  self.Items, self.Visible = names, #names > 0
end

return Party
