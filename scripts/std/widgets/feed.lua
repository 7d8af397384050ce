local recent = require("std.internal.recent")

--- The latest lines of `std.feed`.
---@class std.FeedWidget: ListWidget
---@field Rows integer
local FeedWidget = Class("FeedWidget", ListWidget, { Properties = { Rows = Type.Int { Default = 5, Min = 1 } } })

function FeedWidget:Refresh()
  local game = World.GameState
  self.Items = game:Has("Feed") and recent.last(game.Feed.Lines, self.Rows) or {}
  self.Visible = #self.Items > 0
end

return FeedWidget
