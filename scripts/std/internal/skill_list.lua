-- Each level has about a quarter of the tickets of the one below, so these are enough for 65,536.
local LEVELS = 8
local GOLDEN_RATIO = 0.6180339887498949

--- Tickets in the order of their skill, and then of their number. It is a skip list, so that a search, an insertion
--- and a removal each take time that grows only with the logarithm of its length.
---@class std.SkillList
---@field private above std.Ticket[] The first ticket of each level.
local SkillList = {}
SkillList.__index = SkillList

---@return std.SkillList
function SkillList.new() return setmetatable({ above = {} }, SkillList) end

--- Returns, for each level, the last ticket before a skill and a number, or the list itself if there is none.
---@private
---@param skill number
---@param number integer
---@return table[]
function SkillList:pathTo(skill, number)
  ---@type table
  local at = self
  local path = {}
  for level = LEVELS, 1, -1 do
    local ticket = at.above[level]
    while ticket and (ticket.skill < skill or ticket.skill == skill and ticket.number < number) do
      at, ticket = ticket, ticket.above[level]
    end
    path[level] = at
  end
  return path
end

--- Returns the nearest ticket below a skill, and the first at it or above. Go on from them by `below` and `above[1]`.
---@param skill number
---@return std.Ticket?, std.Ticket?
function SkillList:around(skill)
  local before = self:pathTo(skill, 0)[1]
  return before ~= self and before or nil, before.above[1]
end

---@param ticket std.Ticket
function SkillList:insert(ticket)
  local path = self:pathTo(ticket.skill, ticket.number)
  -- This spreads as evenly as math.random would, and leaves the game's random numbers alone.
  local chance = ticket.number * GOLDEN_RATIO % 1
  for level = 1, LEVELS do
    ticket.above[level] = path[level].above[level]
    path[level].above[level] = ticket
    chance = chance * 4
    if chance >= 1 then break end
  end
  ticket.below = path[1] ~= self and path[1] or nil
  if ticket.above[1] then ticket.above[1].below = ticket end
end

---@param ticket std.Ticket
function SkillList:remove(ticket)
  for level, before in ipairs(self:pathTo(ticket.skill, ticket.number)) do
    if before.above[level] == ticket then before.above[level] = ticket.above[level] end
  end
  if ticket.above[1] then ticket.above[1].below = ticket.below end
  ticket.above, ticket.below = {}, nil
end

return SkillList
