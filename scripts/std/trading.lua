local Bag = require("std.internal.bag")
local items = require("std.items")
local option = require("std.internal.option")
local stacks = require("std.internal.stacks")

local CHECK_TIME = 0.25
local REQUEST_TIME = 20
local MAX_OFFERED = 6

local Offer = Type.List { Of = stacks.Stack, MaxLength = MAX_OFFERED, Replicate = "OwnerOnly" }

--- One player's side of a trade. It is the `Trade` of each PlayerController.
---@class std.Trade: Component
---@field Owner PlayerController
---@field State "None"|"Asking"|"Asked"|"Open"|"Storing"
---@field Partner PlayerState?
---@field Mine std.Stack[] What this player offers. It stays in the bag until both have confirmed.
---@field Theirs std.Stack[]
---@field IsConfirmed boolean
---@field IsPartnerConfirmed boolean
---@field Problem "None"|"Full"|"PartnerFull" Why the offers, as they are, could not be traded.
---@field Revision integer It rises with each change of either offer.
---@field private other std.Trade?
---@field private watch Handle?
---@field private askedAt number
local Trade = Class("Trade", Component, {
  Properties = {
    State = Type.Enum { "None", "Asking", "Asked", "Open", "Storing", Replicate = "OwnerOnly" },
    Partner = Type.Ref { Class = PlayerState, Replicate = "OwnerOnly" },
    Mine = Offer,
    Theirs = Offer,
    IsConfirmed = Type.Bool { Replicate = "OwnerOnly" },
    IsPartnerConfirmed = Type.Bool { Replicate = "OwnerOnly" },
    Problem = Type.Enum { "None", "Full", "PartnerFull", Replicate = "OwnerOnly" },
    Revision = Type.Int { Replicate = "OwnerOnly" },
  },
  RPCs = {
    Request = Rpc.Server { Type.Ref { Class = PlayerState }, Rate = 2 },
    Cancel = Rpc.Server {},
    ServerOffer = Rpc.Server { Type.Int, Type.Int, Rate = 20 },
    ServerConfirm = Rpc.Server { Type.Int, Rate = 10 },
  },
})

function Trade:BeginPlay()
  if self:HasAuthority() then self:getInventory().OnChanged:Add(self, "followBag") end
end

function Trade:EndPlay()
  if self:HasAuthority() then self:Cancel() end
end

---@private
---@return std.Inventory
function Trade:getInventory() return self.Owner.Inventory end

---@private
---@param kind string
function Trade:notify(kind)
  if self.Owner:Has("Inventory") then self:getInventory():Notify(kind, "", 0) end
end

---@private
---@param other std.Trade
---@return boolean
function Trade:canReach(other)
  if not (self.Owner.PlayerState.IsConnected and other.Owner.PlayerState.IsConnected) then return false end
  local range, a, b = option("TradeRange", 0), self.Owner.Pawn, other.Owner.Pawn
  return range == 0 or a ~= nil and b ~= nil and a.Location:Distance(b.Location) <= range
end

---@private
---@return boolean
function Trade:isFree()
  local bag = self:getInventory().bag
  return self.State == "None" and bag ~= nil and not bag.isTrading
end

--- Asks a player to trade, or accepts if that one has asked.
---@param player PlayerState?
function Trade:Request(player)
  local controller = player and player:GetOwningController()
  local other = controller and controller:GetComponent(Trade) --[[@as std.Trade?]]
  if not other or other == self then return end
  if other == self.other then
    if self.State == "Asked" then
      self.State, other.State = "Open", "Open"
    end
  elseif not self:isFree() or not other:isFree() then
    self:notify("Trade.Busy")
  elseif not self:canReach(other) then
    self:notify("Trade.TooFar")
  else
    self:begin(other, "Asking")
    other:begin(self, "Asked")
    self.askedAt, self.watch = World:GetTime(), self:Every(CHECK_TIME, "check")
  end
end

--- Accepts a request, or else asks the nearest player.
---@param isDown boolean
function Trade:OnInput_Trade(isDown)
  if not isDown then return end
  if self.State ~= "None" then return self:Request(self.Partner) end
  local pawn, nearest, least = self.Owner.Pawn, nil, math.huge
  for _, controller in ipairs(World:GetPlayerControllers()) do
    local distance = pawn and controller.Pawn and pawn.Location:Distance(controller.Pawn.Location)
    if controller ~= self.Owner and distance and distance < least then
      nearest, least = controller.PlayerState, distance
    end
  end
  if nearest then return self:Request(nearest) end
  self:notify("Trade.TooFar")
end

---@private
---@param other std.Trade
---@param state "Asking"|"Asked"
function Trade:begin(other, state)
  self.other, self.State, self.Partner = other, state, other.Owner.PlayerState
  self.Revision = self.Revision + 1
end

---@private
function Trade:check()
  local isUnanswered = self.State == "Asking" and World:GetTime() - self.askedAt > REQUEST_TIME
  if self.other and (isUnanswered or not self:canReach(self.other)) then self:Cancel() end
end

--- Ends the trade, or turns a request down. Once both have confirmed it is too late.
function Trade:Cancel()
  local other = self.other
  if not other then return end
  self:finish("Trade.Cancelled")
  other:finish("Trade.Cancelled")
end

---@package
---@param notice string
function Trade:finish(notice)
  if self.watch then self.watch:Cancel() end
  self.other, self.State, self.Partner = nil, "None", nil
  self.Mine, self.Theirs = {}, {}
  self.IsConfirmed, self.IsPartnerConfirmed, self.Problem = false, false, "None"
  self:notify(notice)
end

--- Offers items from a slot of the bag, in place of those that it offered from there. 0 takes them back.
---@param slot integer
---@param count integer? All if left out.
function Trade:Offer(slot, count)
  local stack = self:getInventory().Slots[slot]
  if stack then self:ServerOffer(stack.Id, count or stack.Count) end
end

--- Agrees to the offers as this machine shows them.
function Trade:Confirm() self:ServerConfirm(self.Revision) end

---@private
---@param id integer
---@param count integer
function Trade:ServerOffer(id, count)
  if self.State ~= "Open" then return end
  local inventory, index = self:getInventory(), stacks.findId(self.Mine, id)
  local slot = inventory:findRequested(id, count)
  if count == 0 and index then
    table.remove(self.Mine, index)
  elseif slot and (index or #self.Mine < MAX_OFFERED) then
    local offered = stacks.copy(inventory.Slots[slot], count)
    if items.Get(offered.Name).Bound then return inventory:Notify("Bound", offered.Name, count) end
    offered.Id = id
    self.Mine[index or #self.Mine + 1] = offered
  else
    return
  end
  self:showOffer()
end

--- Shows the partner the offer, and has both confirm again.
---@private
function Trade:showOffer()
  self.other.Theirs = self.Mine
  for _, side in ipairs { self, self.other } do
    side.Revision = side.Revision + 1
    side.IsConfirmed, side.IsPartnerConfirmed, side.Problem = false, false, "None"
  end
end

--- Takes out of the offer what the bag no longer has as it was offered.
---@private
function Trade:followBag()
  if self.State ~= "Open" then return end
  local inventory, hasChanged = self:getInventory(), false
  for index = #self.Mine, 1, -1 do
    local offered = self.Mine[index]
    local slot = inventory:findRequested(offered.Id, offered.Count)
    if not slot or not stacks.areAlike(inventory.Slots[slot], offered) or items.Get(offered.Name).Bound then
      table.remove(self.Mine, index)
      hasChanged = true
    end
  end
  if hasChanged then self:showOffer() end
end

--- Tells whether the partner's offer fits into the bag, once this player's has left it.
---@private
---@return boolean
function Trade:hasRoom()
  local inventory = self:getInventory()
  local slots = stacks.copyAll(inventory.Slots)
  for _, offered in ipairs(self.Mine) do
    stacks.take(slots, assert(stacks.findId(inventory.Slots, offered.Id)), offered.Count)
  end
  for _, offered in ipairs(self.Theirs) do
    if stacks.add(slots, inventory.Size, offered) < offered.Count then return false end
  end
  return true
end

---@private
---@param revision integer
function Trade:ServerConfirm(revision)
  local other = self.other
  if not other or self.State ~= "Open" then return end
  if not self:canReach(other) then return self:Cancel() end
  -- A bag tells of its changes only at the end of the frame.
  self:followBag()
  other:followBag()
  if revision ~= self.Revision then return end
  self.IsConfirmed, other.IsPartnerConfirmed = true, true
  if not other.IsConfirmed then return end
  local fitsHere, fitsThere = self:hasRoom(), other:hasRoom()
  if fitsHere and fitsThere then return self:carryOut(other) end
  self:showOffer()
  self.Problem, other.Problem = fitsHere and "PartnerFull" or "Full", fitsThere and "PartnerFull" or "Full"
end

--- From here on the bags see the trade through, even if a player leaves or this feature ends.
---@private
---@param other std.Trade
function Trade:carryOut(other)
  local both = { self, other }
  for _, side in ipairs(both) do
    side.other, side.State = nil, "Storing"
  end
  local mine = { bag = self:getInventory().bag, offer = self.Mine }
  local theirs = { bag = other:getInventory().bag, offer = other.Mine }
  Bag.trade(mine, theirs, function(ok)
    for _, side in ipairs(both) do
      if IsValid(side) then side:finish(ok and "Trade.Done" or "Trade.Failed") end
    end
    if ok and IsValid(self) and IsValid(other) then Messages.Broadcast("Trade.Done", self.Owner, other.Owner) end
  end)
end

return Feature {
  Requires = { "std.inventory" },
  Actions = {
    Action.AddComponents { To = PlayerController, Components = { Trade = Trade } },
    Action.AddInput {
      Configs = { InputConfig { Priority = -1, Actions = { Trade = Input.Button { "T", "GamepadBack" } } } },
    },
  },
}
