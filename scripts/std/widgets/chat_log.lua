local recent = require("std.internal.recent")

--- The latest lines of `std.chat`, with the sender in a column of its own.
---@class std.ChatLogWidget: ListWidget
---@field Rows integer
local ChatLog = Class("ChatLogWidget", ListWidget, {
  Anchor = "BottomLeft",
  Properties = { Rows = Type.Int { Default = 6, Min = 1 } },
})

function ChatLog:Refresh()
  local rows = {}
  if self.Controller:Has("Chat") then
    for i, line in ipairs(recent.last(self.Controller.Chat.Lines, self.Rows)) do
      rows[i] = line.Sender .. "\t" .. line.Text
    end
  end
  self.Items, self.Visible = rows, #rows > 0
end

return ChatLog
