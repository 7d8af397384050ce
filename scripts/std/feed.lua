local recent = require("std.internal.recent")

local KEPT_LINES = 50
local MAX_LENGTH = 500

--- Prints the text of each `Feed` message of the server on every machine. It is `World.GameState.Feed`.
---@class std.Feed: Component
---@field Lines string[] The latest that this machine has had, the oldest first.
---@field OnLine Event `(text)`, on every machine.
local Feed = Class("Feed", Component, {
  Properties = { Lines = Type.List { Of = Type.String } },
  RPCs = { Post = Rpc.Multicast { Type.String { MaxLength = MAX_LENGTH } } },
  Events = { "OnLine" },
})

function Feed:BeginPlay()
  if self:HasAuthority() then Messages.Listen(self, "Feed", "relay") end
end

---@private
---@param text string
function Feed:relay(_, text) self:Post(text) end

---@param text string
function Feed:Post(text)
  print(text)
  recent.push(self.Lines, text, KEPT_LINES)
  self.OnLine:Broadcast(text)
end

return Feature { Actions = { Action.AddComponents { To = GameState, Components = { Feed = Feed } } } }
