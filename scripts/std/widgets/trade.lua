local BagGrid = require("std.internal.bag_grid")
local ItemSlot = require("std.internal.item_slot")
local stacks = require("std.internal.stacks")

local OFFER_SLOTS = 6

--- The seconds for which a changed offer cannot be confirmed, so that it cannot be switched under a player's finger.
local READING_TIME = 1

---@param widget Widget
---@return std.TradeWidget
local function menuOf(widget)
  while not widget:IsA(MenuWidget) do
    widget = assert(widget.Parent)
  end
  return widget --[[@as std.TradeWidget]]
end

--- Offers some of the stack with an Id, or all of it.
---@param widget Widget
---@param id integer
---@param count integer?
local function offer(widget, id, count)
  local slots = widget.Controller.Inventory.Slots
  local slot = stacks.findId(slots, id)
  if slot then widget.Controller.Trade:Offer(slot, count and math.min(count, slots[slot].Count)) end
  menuOf(widget).chosenId = count ~= 0 and id or nil
end

---@class std.TradeBagSlot: std.ItemSlot
local BagSlot = Class("TradeBagSlot", ItemSlot, { Width = 2, DropTag = "Trade.Offered" })

function BagSlot:Refresh()
  BagSlot.Super.Refresh(self)
  self.DragTag = self.Item and "Trade.Bag" or ""
  self.Marked = self.Item ~= nil and stacks.findId(self.Controller.Trade.Mine, self.Item.Id) ~= nil
end

function BagSlot:OnClick()
  if self.Item then offer(self, self.Item.Id, self.Marked and 0 or nil) end
end

---@param source Widget
function BagSlot:OnDrop(source) offer(self, source.Item.Id, 0) end

---@class std.OfferedSlot: std.ItemSlot
local OfferedSlot = Class("OfferedSlot", ItemSlot, { Width = 2.2, DropTag = "Trade.Bag" })

function OfferedSlot:Refresh()
  OfferedSlot.Super.Refresh(self)
  self.DragTag = self.Item and "Trade.Offered" or ""
end

function OfferedSlot:OnClick()
  if self.Item then offer(self, self.Item.Id, 0) end
end

---@param source Widget
function OfferedSlot:OnDrop(source) offer(self, source.Item.Id) end

local PartnerSlot = Class("PartnerSlot", ItemSlot, { Width = 2.2, Clickable = false })

---@class std.TradeAmount: TextInputWidget
local Amount = Class("TradeAmount", TextInputWidget, { MaxLength = 9, Width = 6 })

function Amount:Refresh()
  local slots, id = self.Controller.Inventory.Slots, menuOf(self).chosenId
  local slot = id and stacks.findId(slots, id)
  self.Text, self.Enabled = Text("std.trade.amount"), slot ~= nil and slots[slot].Count > 1
end

---@param text string
function Amount:OnSubmit(text)
  local count, id = tonumber(text:match("^%s*(%d+)%s*$") or ""), menuOf(self).chosenId
  if count and id then offer(self, id, count) end
end

---@class std.ConfirmTradeButton: ButtonWidget
local Confirm = Class("ConfirmTradeButton", ButtonWidget)

function Confirm:Refresh()
  local trade = self.Controller.Trade --[[@as std.Trade]]
  self.Text = Text("std.trade.confirm")
  self.Enabled = not trade.IsConfirmed and #trade.Mine + #trade.Theirs > 0 and menuOf(self):hasBeenRead()
end

function Confirm:OnClick() self.Controller.Trade:Confirm() end

local OfferGrid = PanelWidget { Layout = "Grid", Columns = 3, Gap = 0.25, Width = 7.1 }

--- Both offers, and the bag to offer from. It opens and closes with the trade, and closing it calls the trade off.
---@class std.TradeWidget: MenuWidget
---@field chosenId integer? The stack that was offered last.
---@field private theirs string? What the partner offered at the last look.
---@field private changedAt number
---@field private closedRevision integer?
local TradeWidget = Class("TradeWidget", MenuWidget, {
  Children = {
    TradeOffers = PanelWidget {
      Layout = "Row",
      Gap = 1.2,
      Children = {
        TradeMine = OfferGrid { EntryClass = OfferedSlot },
        TradeTheirs = OfferGrid { EntryClass = PartnerSlot },
      },
    },
    TradeStatus = TextWidget { Width = 17, Scale = 0.9, Color = "#a9b2c3" },
    TradeButtons = PanelWidget { Layout = "Row", Children = { TradeAmount = Amount, TradeConfirm = Confirm } },
    TradeBag = BagGrid { Columns = 7, EntryClass = BagSlot },
  },
})

---@private
---@return std.Trade?
function TradeWidget:getOpenTrade()
  local controller = self.Controller
  local trade = controller:Has("Inventory") and controller:Has("Trade") and controller.Trade
  return trade and trade.State == "Open" and trade or nil
end

function TradeWidget:OnClosed()
  local trade = self:getOpenTrade()
  self.chosenId, self.closedRevision = nil, trade and trade.Revision
  if trade then trade:Cancel() end
end

---@return boolean
function TradeWidget:hasBeenRead() return World:GetTime() - self.changedAt >= READING_TIME end

---@private
---@param trade std.Trade
function TradeWidget:noteChanges(trade)
  local parts = {}
  for i, stack in ipairs(trade.Theirs) do
    parts[i] = stack.Id .. "x" .. stack.Count
  end
  local theirs = table.concat(parts, " ")
  if theirs ~= self.theirs then
    self.theirs, self.changedAt = theirs, World:GetTime()
  end
end

---@param trade std.Trade
---@param values table
---@return string
local function statusOf(trade, values)
  if trade.Problem == "Full" then return Text("std.trade.full") end
  if trade.Problem == "PartnerFull" then return Text("std.trade.partner_full", values) end
  if trade.IsConfirmed then return Text("std.trade.waiting", values) end
  if trade.IsPartnerConfirmed then return Text("std.trade.confirmed", values) end
  return Text("std.trade.hint")
end

---@param grid PanelWidget
---@param offered std.Stack[]
---@param name string
---@param isConfirmed boolean
local function showOffer(grid, offered, name, isConfirmed)
  grid:SetListItems(offered, OFFER_SLOTS)
  grid.Text, grid.Color = isConfirmed and "✓ " .. name or name, isConfirmed and "green" or ""
end

function TradeWidget:Refresh()
  local trade = self:getOpenTrade()
  -- A menu that its player has closed stays so until the server's answer comes.
  if not trade or not trade.Partner or trade.Revision == self.closedRevision then return self:Close() end
  if not self.Visible then self:Open() end
  self:noteChanges(trade)
  local values = { Player = trade.Partner.PlayerName }
  self.Text = Text("std.trade")
  self:GetWidget("TradeStatus").Text = statusOf(trade, values)
  showOffer(self:GetWidget("TradeMine") --[[@as PanelWidget]], trade.Mine, Text("std.trade.you"), trade.IsConfirmed)
  showOffer(self:GetWidget("TradeTheirs") --[[@as PanelWidget]], trade.Theirs, values.Player, trade.IsPartnerConfirmed)
end

return TradeWidget
