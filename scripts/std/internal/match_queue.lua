local SkillList = require("std.internal.skill_list")
local makeTeams = require("std.internal.match_teams")

--- A party's place in a queue.
---@class std.Ticket
---@field party std.Party
---@field size integer
---@field skill number
---@field since number When the party began to wait.
---@field number integer Counts up, as tickets are added.
---@field queue std.MatchQueue? It is nil once the ticket has been removed.
---@field above std.Ticket[] The next ticket on each of its levels of a SkillList.
---@field below std.Ticket?

--- The parties that wait for one kind of match. They take turns, oldest first, to look for others near their skill.
--- One turn looks at a bounded number of tickets, however long the queue is.
---@class std.MatchQueue
---@field private turns std.Ticket[] In the order of their arrival. Removed ones stay until the round ends.
---@field private turn integer The position in `turns` of the next one.
---@field private bySize table<integer, std.SkillList> By the size of their parties.
---@field private added integer
local Queue = {}
Queue.__index = Queue

---@return std.MatchQueue
function Queue.new() return setmetatable({ turns = {}, turn = 1, bySize = {}, added = 0 }, Queue) end

---@param party std.Party
---@param size integer
---@param skill number
---@param since number
---@return std.Ticket
function Queue:add(party, size, skill, since)
  self.added = self.added + 1
  local ticket =
    { party = party, size = size, skill = skill, since = since, number = self.added, queue = self, above = {} }
  self.bySize[size] = self.bySize[size] or SkillList.new()
  self.bySize[size]:insert(ticket)
  table.insert(self.turns, ticket)
  return ticket
end

---@param ticket std.Ticket
function Queue:remove(ticket)
  self.bySize[ticket.size]:remove(ticket)
  ticket.queue = nil
end

--- Returns the ticket whose turn it is, or nil at the end of a round.
---@return std.Ticket?
function Queue:nextTurn()
  while self.turn <= #self.turns do
    local ticket = self.turns[self.turn]
    self.turn = self.turn + 1
    if ticket.queue then return ticket end
  end
  local waiting = {}
  for _, ticket in ipairs(self.turns) do
    if ticket.queue then table.insert(waiting, ticket) end
  end
  self.turns, self.turn = waiting, 1
  return nil
end

--- Returns the tickets within a window of one's skill: the largest parties first and, of each size, as many of the
--- nearest as a match can hold. So many parties of a size that does not fit never hide one that does.
---@private
---@param first std.Ticket
---@param window number
---@param rules std.MatchRules
---@param canGo fun(party: std.Party): boolean
---@return std.Ticket[]
function Queue:near(first, window, rules, canGo)
  local function distance(ticket) return ticket and math.abs(ticket.skill - first.skill) or math.huge end
  local found = {}
  for size = rules.TeamSize, 1, -1 do
    local wanted = math.floor(rules.TeamSize / size) * rules.Teams
    local below, above
    if self.bySize[size] then
      below, above = self.bySize[size]:around(first.skill)
    end
    while wanted > 0 do
      local ticket
      if below and distance(below) < distance(above) then
        ticket, below = below, below.below
      elseif above then
        ticket, above = above, above.above[1]
      end
      if not ticket or distance(ticket) > window then break end
      if ticket ~= first and canGo(ticket.party) then
        table.insert(found, ticket)
        wanted = wanted - 1
      end
    end
  end
  return found
end

--- Returns the teams of a match that has a ticket in it, or nil. It removes nothing.
---@param ticket std.Ticket
---@param rules std.MatchRules
---@param now number
---@param canGo fun(party: std.Party): boolean
---@return std.Ticket[][]?
function Queue:findMatch(ticket, rules, now, canGo)
  if not canGo(ticket.party) then return nil end
  local waited = now - ticket.since
  local window = rules.SkillWindow + rules.SkillGrowth * waited
  if rules.MaxSkillWindow > 0 then window = math.min(window, rules.MaxSkillWindow) end
  local others = rules.MixParties and self:near(ticket, window, rules, canGo) or {}
  local needed = waited >= rules.FillTime and rules.MinPlayers or rules.Teams * rules.TeamSize
  return makeTeams(ticket, others, rules, needed)
end

return Queue
