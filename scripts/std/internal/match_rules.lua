--- One entry of the option `Queues`, with its defaults filled in.
---@class std.MatchRules
---@field Playlist string
---@field Options table<string, any>
---@field Teams integer
---@field TeamSize integer
---@field MinPlayers integer
---@field FillTime number
---@field MixParties boolean
---@field SkillWindow number
---@field SkillGrowth number
---@field MaxSkillWindow number
---@field ServerOnly boolean

-- One transfer moves this many.
local MAX_PLAYERS = 256

local DEFAULTS = {
  Playlist = "",
  Options = {},
  Teams = 1,
  TeamSize = 4,
  MinPlayers = 0,
  FillTime = 0,
  MixParties = true,
  SkillWindow = 100,
  SkillGrowth = 10,
  MaxSkillWindow = 0,
  ServerOnly = false,
}

---@param name string
---@param given any
---@return std.MatchRules
local function read(name, given)
  local function check(holds, problem, ...)
    if not holds then error(("option Queues.%s: " .. problem):format(name, ...), 0) end
  end
  check(type(given) == "table", "expected a table, as in Queues = { dungeon = { TeamSize = 4 } }")
  local rules = {}
  for field, default in pairs(DEFAULTS) do
    rules[field] = default
  end
  for field, value in pairs(given) do
    check(DEFAULTS[field] ~= nil, "a queue has no field %q", tostring(field))
    check(type(value) == type(DEFAULTS[field]), "%s must be a %s", field, type(DEFAULTS[field]))
    check(type(value) ~= "number" or value >= 0, "%s cannot be negative", field)
    rules[field] = value
  end
  for _, field in ipairs { "Teams", "TeamSize" } do
    check(rules[field] >= 1 and rules[field] % 1 == 0, "%s must be a whole number from 1", field)
  end
  local players = rules.Teams * rules.TeamSize
  check(players <= MAX_PLAYERS, "a match has up to %d players", MAX_PLAYERS)
  check(rules.MinPlayers <= players, "MinPlayers is more than Teams times TeamSize")
  if rules.Playlist == "" then rules.Playlist = name end
  if rules.MinPlayers == 0 then rules.MinPlayers = rules.MixParties and players or 1 end
  return rules
end

--- Reads the option `Queues`, on the server.
---@return table<string, std.MatchRules>
return function()
  local queues, all = World.Options.Queues, {}
  if type(queues) ~= "table" or next(queues) == nil then
    error("std.matchmaking needs the option Queues, as in Options = { Queues = { dungeon = { TeamSize = 4 } } }", 0)
  end
  for name, given in pairs(queues) do
    all[name] = read(name, given)
  end
  return all
end
