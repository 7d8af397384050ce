local Queue = require("std.internal.match_queue")
local playerKey = require("std.internal.player_key")
local readRules = require("std.internal.match_rules")

local PASS_TIME = 0.25
-- These two bound what one frame does for one queue.
local TURNS_PER_PASS = 64
local MATCHES_PER_PASS = 8
local RETRY_TIME = 2
local MAX_FAILURES = 3

--- Players who go to a match together. A player who is alone is a party of one.
---@class std.Party
---@field members std.Matchmaking[]
---@field ticket std.Ticket? It is set while the party waits in a queue.
---@field since number? When all of them became ready. It lasts through a transfer that fails.
---@field isMatched boolean? It is set while the party's transfer is under way.
---@field failures integer? Transfers that have failed since they became ready.
---@field retryAt number?

--- Keeps the queues, and sends each match that it finds to a new room.
---@class std.Matchmaker: WorldSubsystem
---@field rules table<string, std.MatchRules>
---@field private queues table<string, std.MatchQueue>
local Matchmaker = Class("Matchmaker", WorldSubsystem)

function Matchmaker:Initialize()
  self.rules, self.queues = {}, {}
  self:Every(PASS_TIME, "readOptions") -- so that an edit counts, while a bad one leaves the last good rules
  self:Every(PASS_TIME, "pass")
  self:readOptions()
end

---@private
function Matchmaker:readOptions() self.rules = readRules() end

--- Returns the size of the largest party that some queue takes.
---@return integer
function Matchmaker:largestParty()
  local largest = 1
  for _, rules in pairs(self.rules) do
    largest = math.max(largest, rules.TeamSize)
  end
  return largest
end

--- Returns why a party can never be matched in a queue, or nil.
---@param party std.Party
---@param name string
---@return string?
function Matchmaker:whyUnfit(party, name)
  local rules = self.rules[name]
  if not rules then return Text("std.matchmaking.no_queue") end
  if #party.members > rules.TeamSize then return Text("std.matchmaking.too_large") end
  if not rules.MixParties and #party.members < rules.MinPlayers then return Text("std.matchmaking.too_small") end
  return nil
end

--- Returns the queue that every member is ready for, or nil.
---@param party std.Party
---@return string?
local function agreedQueue(party)
  local name = party.members[1] and party.members[1].Queue
  for _, member in ipairs(party.members) do
    if member.Queue ~= name then return nil end
  end
  return name ~= "" and name or nil
end

--- Gives a party its ticket or takes that away, and tells its members. Call it after any change to the party.
---@param party std.Party
function Matchmaker:update(party)
  if party.ticket then party.ticket.queue:remove(party.ticket) end
  party.ticket = nil
  local name = agreedQueue(party)
  if not name then
    party.since, party.failures, party.retryAt = nil, nil, nil
  elseif not party.isMatched then
    local skill = 0
    for _, member in ipairs(party.members) do
      skill = skill + member.Skill / #party.members
    end
    party.since = party.since or World:GetTime()
    self.queues[name] = self.queues[name] or Queue.new()
    party.ticket = self.queues[name]:add(party, #party.members, skill, party.since)
  end
  for _, member in ipairs(party.members) do
    member:show()
  end
end

--- Makes a party no longer ready, and tells it why.
---@param party std.Party
---@param problem string
function Matchmaker:dismiss(party, problem)
  for _, member in ipairs(party.members) do
    member.Queue, member.Problem = "", problem
  end
  self:update(party)
end

--- A party with a dropped player keeps its place, until that player has come back or has been logged out.
---@param party std.Party
---@return boolean
local function canGo(party)
  for _, member in ipairs(party.members) do
    if not member.Owner.PlayerState.IsConnected then return false end
  end
  return World:GetTime() >= (party.retryAt or 0)
end

---@private
function Matchmaker:pass()
  for name, queue in pairs(self.queues) do
    local matches = 0
    for _ = 1, TURNS_PER_PASS do
      local ticket = matches < MATCHES_PER_PASS and queue:nextTurn()
      if not ticket then break end
      local problem = self:whyUnfit(ticket.party, name)
      local teams = not problem and queue:findMatch(ticket, self.rules[name], World:GetTime(), canGo)
      if problem then self:dismiss(ticket.party, problem) end
      if teams then
        matches = matches + 1
        self:StartTask(function() self:send(name, teams) end)
      end
    end
  end
end

--- Has the parties of a match that did not start wait a moment. Each waits for another time, so that they meet others.
---@param parties std.Party[]
---@param problem string
local function holdBack(parties, problem)
  for _, party in ipairs(parties) do
    party.retryAt = World:GetTime() + RETRY_TIME * (1 + math.random())
    for _, member in ipairs(party.members) do
      member.Problem = problem
    end
  end
end

---@private
---@param name string
---@param teams std.Ticket[][]
function Matchmaker:send(name, teams)
  local rules, parties, players, teamOf = self.rules[name], {}, {}, {}
  for number, team in ipairs(teams) do
    for _, ticket in ipairs(team) do
      table.insert(parties, ticket.party)
      for _, member in ipairs(ticket.party.members) do
        table.insert(players, member.Owner)
        teamOf[playerKey(member.Owner)] = number
      end
    end
  end
  local room =
    { Playlist = rules.Playlist, Options = rules.Options, MaxPlayers = rules.Teams * rules.TeamSize, Private = true }
  local code, problem = Rooms.Create(room)
  if code then
    self:setMatched(parties, true)
    problem = select(2, Rooms.Transfer(players, code, { Queue = name, MatchedTeams = teamOf }))
    if not problem then return Messages.Broadcast("Matchmaking.Matched", name, players, code) end
    self:recover(parties, #players)
  else
    holdBack(parties, Text("std.matchmaking.waiting"))
  end
  Log.Warn("a match did not start", { queue = name, problem = problem })
  Messages.Broadcast("Matchmaking.Failed", name, problem)
end

---@private
---@param parties std.Party[]
---@param isMatched boolean
function Matchmaker:setMatched(parties, isMatched)
  for _, party in ipairs(parties) do
    party.isMatched = isMatched
    self:update(party)
  end
end

--- Puts parties back in their queue after a transfer has failed. One that keeps failing is dismissed,
--- since a player whom the room refuses would otherwise spoil every match.
---@private
---@param parties std.Party[]
---@param sent integer How many players they had.
function Matchmaker:recover(parties, sent)
  self:setMatched(parties, false)
  local remaining = 0
  for _, party in ipairs(parties) do
    remaining = remaining + #party.members
  end
  if remaining < sent then return end -- someone has left, which is no fault of the others
  holdBack(parties, Text("std.matchmaking.retrying"))
  for _, party in ipairs(parties) do
    party.failures = (party.failures or 0) + 1
    if party.failures >= MAX_FAILURES then self:dismiss(party, Text("std.matchmaking.failed")) end
  end
end

return Matchmaker
