local recent = require("std.internal.recent")

local KEPT_LINES = 50
local BURST = 3
local LINES_PER_SECOND = 1

local Line = Type.String { MaxLength = 200 }

-- Controls, line breaks and changes of direction, in UTF-8: what could make a line pass for another's.
local UNPRINTABLE = { "%c", "\194[\128-\159]", "\226\128[\168-\174]", "\226\129[\166-\169]" }

--- Lets a player talk to the others. It is the `Chat` of each PlayerController.
---@class std.Chat: Component
---@field Owner PlayerController
---@field Lines { Sender: string, Text: string }[] The latest that this player has heard, on its own machine.
---@field OnHeard Event `(sender, text)`, on the player's machine. A notice from the server has no sender.
---@field private quietAt number? When the lines sent so far will have been paid for.
local Chat = Class("Chat", Component, {
  Properties = { Lines = Type.List { Of = Type.Struct { Fields = { Sender = Type.String, Text = Line } } } },
  RPCs = { Say = Rpc.Server { Line, Rate = 10 }, Hear = Rpc.Client { Type.String, Line } },
  Events = { "OnHeard" },
})

---@param text string
---@return string
local function printable(text)
  for _, pattern in ipairs(UNPRINTABLE) do
    text = text:gsub(pattern, " ")
  end
  return text:match("^ *(.-) *$")
end

---@param text string
function Chat:Say(text)
  text = printable(text)
  if text == "" then return end
  if not self:spendLine() then return self:Hear("", Text("std.chat.too_fast")) end
  local player = self.Owner.PlayerState --[[@as PlayerState]]
  for _, controller in ipairs(World:GetPlayerControllers()) do
    local listener = controller:GetComponent(Chat) --[[@as std.Chat]]
    listener:Hear(player.PlayerName, text)
  end
  Messages.Broadcast("Chat.Said", player, text)
end

---@param sender string
---@param text string
function Chat:Hear(sender, text)
  recent.push(self.Lines, { Sender = sender, Text = text }, KEPT_LINES)
  self.OnHeard:Broadcast(sender, text)
end

---@private
---@return boolean
function Chat:spendLine()
  local now = World:GetTime()
  local quietAt = math.max(self.quietAt or now, now)
  if (quietAt - now) * LINES_PER_SECOND > BURST - 1 then return false end
  self.quietAt = quietAt + 1 / LINES_PER_SECOND
  return true
end

return Feature { Actions = { Action.AddComponents { To = PlayerController, Components = { Chat = Chat } } } }
