local Matchmaker = require("std.internal.matchmaker")
local recent = require("std.internal.recent")

local KEPT_INVITATIONS = 8

local Player = Type.Ref { Class = PlayerState }
local QueueName = Type.String { MaxLength = 64 }

--- A player's party, and its place in a queue. It is the `Matchmaking` of each PlayerController.
---@class std.Matchmaking: Component
---@field Owner PlayerController
---@field Skill number The game sets it, on the server, before the player is ready.
---@field Status "Idle"|"Ready"|"Searching"|"Matched"
---@field Queue string The queue that the player is ready for, or "".
---@field Problem string Why the last thing that the player asked for did not happen, or "".
---@field Party { Player: PlayerState?, IsReady: boolean }[] The player is in it too.
---@field Invitations { From: PlayerState? }[]
---@field group std.Party The party, on the server.
local Matchmaking = Class("Matchmaking", Component, {
  Properties = {
    Skill = Type.Float { Min = -1e9, Max = 1e9 },
    Status = Type.Enum { "Idle", "Ready", "Searching", "Matched", Replicate = "All" },
    Queue = Type.String { Replicate = "All" },
    Problem = Type.String { Replicate = "All" },
    Party = Type.List { Of = Type.Struct { Fields = { Player = Player, IsReady = Type.Bool } }, Replicate = "All" },
    Invitations = Type.List { Of = Type.Struct { Fields = { From = Player } }, Replicate = "All" },
  },
  RPCs = {
    Ready = Rpc.Server { QueueName, Rate = 10 },
    Cancel = Rpc.Server { Rate = 10 },
    Invite = Rpc.Server { Player, Rate = 10 },
    Accept = Rpc.Server { Player, Rate = 10 },
    Decline = Rpc.Server { Player, Rate = 10 },
    LeaveParty = Rpc.Server { Rate = 10 },
  },
})

---@return std.Matchmaker
local function matchmaker() return GetSubsystem(Matchmaker) end

--- Returns the component of a player, or nil for a bot and for one who has left.
---@param player PlayerState?
---@return std.Matchmaking?
local function componentOf(player)
  local controller = player and player.Owner
  return controller and controller:GetComponent(Matchmaking) --[[@as std.Matchmaking?]]
end

function Matchmaking:BeginPlay()
  if not self:HasAuthority() then return end
  self.group = { members = { self } }
  if self.Owner.FailedTransferTo then self.Problem = Text("std.matchmaking.not_joined") end
  self:show()
end

function Matchmaking:EndPlay()
  if self:HasAuthority() then self:quitParty() end
end

---@param queue string
function Matchmaking:Ready(queue)
  local rules = matchmaker().rules[queue]
  if rules and rules.ServerOnly then
    self.Problem = Text("std.matchmaking.refused")
  else
    self:SetReady(queue)
  end
end

--- Is `Ready` for the server, and takes a queue that is `ServerOnly` too. Returns true, or nil and the problem.
---@param queue string
---@return boolean?, string?
function Matchmaking:SetReady(queue)
  assert(self:HasAuthority(), "SetReady is for the server; on a client, call Ready")
  local problem = self:whyBusy() or matchmaker():whyUnfit(self.group, queue)
  self.Problem = problem or ""
  if problem then return nil, problem end
  if queue ~= self.Queue then
    self.Queue, self.group.since = queue, nil
    matchmaker():update(self.group)
  end
  return true
end

function Matchmaking:Cancel()
  if self:whyBusy() then return end
  self.Queue, self.Problem = "", ""
  matchmaker():update(self.group)
end

---@param player PlayerState?
function Matchmaking:Invite(player)
  local guest = componentOf(player)
  if not guest or guest.group == self.group then return end
  guest:takeInvitation(self.Owner.PlayerState)
  recent.push(guest.Invitations, { From = self.Owner.PlayerState }, KEPT_INVITATIONS)
end

---@param player PlayerState?
function Matchmaking:Accept(player)
  local host = componentOf(player)
  if self:takeInvitation(player) and host then
    self:JoinParty(host.Owner)
  else
    self.Problem = Text("std.matchmaking.expired")
  end
end

---@param player PlayerState?
function Matchmaking:Decline(player) self:takeInvitation(player) end

--- Moves the player into another's party, on the server, with no invitation. Returns true, or nil and the problem.
---@param controller PlayerController
---@return boolean?, string?
function Matchmaking:JoinParty(controller)
  assert(self:HasAuthority(), "JoinParty is for the server; on a client, call Invite and Accept")
  local host = controller:GetComponent(Matchmaking) --[[@as std.Matchmaking]]
  if host.group == self.group then return true end
  local problem = self:whyBusy() or host:whyBusy()
  if not problem and #host.group.members >= matchmaker():largestParty() then
    problem = Text("std.matchmaking.party_full")
  end
  self.Problem = problem or ""
  if problem then return nil, problem end
  self:moveTo(host.group)
  return true
end

function Matchmaking:LeaveParty()
  if #self.group.members > 1 and not self:whyBusy() then self:moveTo { members = {} } end
end

--- Returns the controllers of the player's party, on the server.
---@return PlayerController[]
function Matchmaking:GetPartyControllers()
  local controllers = {}
  for i, member in ipairs(self.group.members) do
    controllers[i] = member.Owner
  end
  return controllers
end

---@return string?
function Matchmaking:whyBusy() return self.group.isMatched and "A match has been found already" or nil end

--- Removes a player's invitation, and those of players who have left. Returns whether there was one.
---@param player PlayerState?
---@return boolean
function Matchmaking:takeInvitation(player)
  local found = false
  for i = #self.Invitations, 1, -1 do
    local from = self.Invitations[i].From
    if from == nil or from == player then table.remove(self.Invitations, i) end
    found = found or from ~= nil and from == player
  end
  return found
end

---@private
---@param party std.Party
function Matchmaking:moveTo(party)
  self:quitParty()
  self.group, self.Queue = party, ""
  table.insert(party.members, self)
  matchmaker():update(party)
end

---@private
function Matchmaking:quitParty()
  local members = self.group.members
  for i = #members, 1, -1 do
    if members[i] == self then table.remove(members, i) end
  end
  local keeper = matchmaker() -- it may have ended first, with its world
  if keeper then keeper:update(self.group) end
end

--- Copies the state of the party to the properties that the player sees.
function Matchmaking:show()
  local party, shown = self.group, {}
  for i, member in ipairs(party.members) do
    shown[i] = { Player = member.Owner.PlayerState, IsReady = member.Queue ~= "" }
  end
  self.Party = shown
  self.Status = party.isMatched and "Matched" or party.ticket and "Searching" or self.Queue ~= "" and "Ready" or "Idle"
end

return Feature {
  Actions = {
    Action.AddSubsystems { Client = false, Subsystems = { Matchmaker } },
    Action.AddComponents { To = PlayerController, Components = { Matchmaking = Matchmaking } },
  },
}
