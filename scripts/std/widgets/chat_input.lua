--- Where a player types for `std.chat`.
---@class std.ChatInputWidget: TextInputWidget
local ChatInput = Class("ChatInputWidget", TextInputWidget, { Anchor = "BottomLeft", Order = 1, Text = "Chat" })

function ChatInput:Refresh()
  self.Visible = self.Controller:Has("Chat")
  if self.Text == "Chat" then self.Text = Text("std.chat") end -- a caption that the game gave stays
end

---@param text string
function ChatInput:OnSubmit(text) self.Controller.Chat:Say(text) end

return ChatInput
