---@class std.AcceptTradeButton: ButtonWidget
local Accept = Class("AcceptTradeButton", ButtonWidget)

function Accept:Refresh()
  self.Text, self.Visible = Text("std.trade.accept"), self.Controller.Trade.State == "Asked"
end

function Accept:OnClick() self.Controller.Trade:Request(self.Controller.Trade.Partner) end

---@class std.DeclineTradeButton: ButtonWidget
local Decline = Class("DeclineTradeButton", ButtonWidget)

function Decline:Refresh()
  self.Visible = self.Controller.Trade.State ~= "Storing"
  self.Text = self.Controller.Trade.State == "Asked" and Text("std.trade.decline") or Text("std.trade.cancel")
end

function Decline:OnClick() self.Controller.Trade:Cancel() end

--- A request to trade, and the wait for the store. It is no menu, so that a stranger cannot take a player's keys away.
---@class std.TradeRequestWidget: PanelWidget
local Request = Class("TradeRequestWidget", PanelWidget, {
  Anchor = "Top",
  Order = 1,
  Children = {
    TradeAnswers = PanelWidget { Layout = "Row", Children = { TradeAccept = Accept, TradeDecline = Decline } },
  },
})

function Request:Refresh()
  local trade = self.Controller:Has("Trade") and self.Controller.Trade or nil --[[@as std.Trade?]]
  self.Visible = trade ~= nil and trade.State ~= "None" and trade.State ~= "Open"
  if not trade or not self.Visible then return end
  local name = trade.Partner and trade.Partner.PlayerName or ""
  if trade.State == "Asked" then
    self.Text = Text("std.trade.asked", { Player = name })
  elseif trade.State == "Asking" then
    self.Text = Text("std.trade.waiting", { Player = name })
  else
    self.Text = Text("std.trade.storing")
  end
end

return Request
