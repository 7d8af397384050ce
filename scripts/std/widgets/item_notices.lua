local ItemSlot = require("std.internal.item_slot")
local recent = require("std.internal.recent")

local SHOWN_TIME = 3
local ROWS = 4

---@param kind string
---@param item string
---@return string?
local function describe(kind, item)
  if kind == "Collected" then return "+ " .. item end
  if kind == "Full" then return Text("std.inventory.full", { Item = item }) end
  if kind == "Bound" then return Text("std.item.bound") end
  if kind == "Trade.Busy" then return Text("std.trade.busy") end
  if kind == "Trade.TooFar" then return Text("std.trade.too_far") end
  if kind == "Trade.Cancelled" then return Text("std.trade.cancelled") end
  if kind == "Trade.Done" then return Text("std.trade.done") end
  if kind == "Trade.Failed" then return Text("std.trade.failed") end
end

--- What has just been collected, and why something could not be done.
---@class std.ItemNoticesWidget: ListWidget
---@field private lines { Text: string, Until: number }[]
---@field private heard std.Inventory?
local Notices = Class("ItemNoticesWidget", ListWidget, { Anchor = "Left" })

function Notices:OnAdded() self.lines = {} end

---@private
---@param kind string
---@param name string
---@param count integer
function Notices:note(kind, name, count)
  local text = describe(kind, ItemSlot.getTitle { Name = name, Count = count, State = {} })
  if text then recent.push(self.lines, { Text = text, Until = World:GetTime() + SHOWN_TIME }, ROWS) end
end

function Notices:Refresh()
  local inventory = self.Controller:Has("Inventory") and self.Controller.Inventory or nil
  if inventory and inventory ~= self.heard then inventory.OnNotice:Add(self, "note") end
  self.heard = inventory
  local rows = {}
  for _, line in ipairs(self.lines) do
    if line.Until > World:GetTime() then table.insert(rows, line.Text) end
  end
  self.Items, self.Visible = rows, #rows > 0
end

return Notices
