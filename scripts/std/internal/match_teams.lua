--- Returns the unused tickets that come nearest to filling `space` places. Of several ways, it takes the earliest tickets.
---@param tickets std.Ticket[]
---@param used table<std.Ticket, boolean>
---@param space integer
---@return std.Ticket[]
local function fill(tickets, used, space)
  -- This is the subset sum problem: lastOf[n] is the last ticket of a set that has exactly n players.
  local lastOf, most = {}, 0
  for _, ticket in ipairs(tickets) do
    if most == space then break end
    if not used[ticket] then
      for before = math.min(most, space - ticket.size), 0, -1 do
        local total = before + ticket.size
        if (before == 0 or lastOf[before]) and not lastOf[total] then
          lastOf[total] = ticket
          most = math.max(most, total)
        end
      end
    end
  end
  local chosen = {}
  while most > 0 do
    table.insert(chosen, lastOf[most])
    most = most - lastOf[most].size
  end
  return chosen
end

--- Deals the tickets again, the strongest first, each to the weakest team that had a party of its size.
---@param teams std.Ticket[][]
---@return std.Ticket[][]
local function balance(teams)
  local tickets, hands = {}, {}
  for number, team in ipairs(teams) do
    local places = {}
    for _, ticket in ipairs(team) do
      places[ticket.size] = (places[ticket.size] or 0) + 1
      table.insert(tickets, ticket)
    end
    hands[number] = { places = places, strength = 0, tickets = {} }
  end
  table.sort(tickets, function(a, b) return a.skill > b.skill or a.skill == b.skill and a.number < b.number end)
  for _, ticket in ipairs(tickets) do
    local weakest
    for _, hand in ipairs(hands) do
      local hasPlace = (hand.places[ticket.size] or 0) > 0
      if hasPlace and (not weakest or hand.strength < weakest.strength) then weakest = hand end
    end
    weakest.places[ticket.size] = weakest.places[ticket.size] - 1
    weakest.strength = weakest.strength + (ticket.skill - tickets[#tickets].skill) * ticket.size
    table.insert(weakest.tickets, ticket)
  end
  local balanced = {}
  for number, hand in ipairs(hands) do
    balanced[number] = hand.tickets
  end
  return balanced
end

--- Makes teams of `first` and some of `others`, and never splits a party. Returns nil if they have fewer players than `needed`.
---@param first std.Ticket
---@param others std.Ticket[] The largest parties first, since they are the hardest to place.
---@param rules std.MatchRules
---@param needed integer
---@return std.Ticket[][]?
return function(first, others, rules, needed)
  local left = first.size
  for _, ticket in ipairs(others) do
    left = left + ticket.size
  end
  if left < needed then return nil end
  local teams, used, placed = {}, {}, 0
  local largest = math.max(first.size, others[1] and others[1].size or 0)
  for number = 1, rules.Teams do
    -- Too few players for a full match are shared out evenly, as far as their parties allow.
    local share = math.ceil((left - placed) / (rules.Teams - number + 1))
    local space = math.min(rules.TeamSize, math.max(share, largest))
    local team = fill(others, used, number == 1 and space - first.size or space)
    if number == 1 then table.insert(team, first) end
    for _, ticket in ipairs(team) do
      used[ticket] = true
      placed = placed + ticket.size
    end
    teams[number] = team
  end
  return placed >= needed and balance(teams) or nil
end
