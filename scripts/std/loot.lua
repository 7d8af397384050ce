local ItemPickup = require("std.item_pickup")

local SCATTER = 0.9
local PICKUP_RADIUS = 0.3

--- Rolls the rows that `Action.AddData` has added as "Loot". It is `World.GameState.Loot`, on the server alone.
---@class std.Loot: Component
---@field private stream RandomStream
local Loot = Class("Loot", Component)

function Loot:BeginPlay()
  self.stream = RandomStream(World.Options.LootSeed)
  Messages.Listen(self, "Health.Died", "dropFromDead")
  World.GameState.ExperienceManager.OnFeaturesChanged:Add(self, "checkRows")
end

function Loot:OnExperienceLoaded() self:checkRows() end

--- Returns every name in a row.
---@param row std.LootRow
---@return string[]
local function entriesOf(row)
  local entries = { unpack(row.All) }
  for entry in pairs(row.OneOf) do
    table.insert(entries, entry)
  end
  return entries
end

--- A row "coin" may give the item "coin", so there its own name does not mean the row.
---@param rows table<string, std.LootRow>
---@param name string
---@param entry string
---@return boolean
local function isNested(rows, name, entry) return entry ~= name and rows[entry] ~= nil end

--- Reports a mistake when the table loads, and not on the day that a rare entry comes up.
---@private
function Loot:checkRows()
  local rows, items, progress = GetData("Loot"), GetData("Items"), {}
  local function check(name)
    if progress[name] == "started" then
      error(('the loot row "%s" gives itself, through other rows'):format(name), 0)
    end
    if progress[name] then return end
    progress[name] = "started"
    for _, entry in ipairs(entriesOf(rows[name])) do
      if isNested(rows, name, entry) then
        check(entry)
      elseif next(items) and not items[entry] then
        error(('the loot row "%s" gives "%s", which is no item and no other row'):format(name, entry), 0)
      end
    end
    progress[name] = "done"
  end
  for name in pairs(rows) do
    check(name)
  end
end

---@param weights table<string, number>
---@param stream RandomStream
---@return string?
local function pickByWeight(weights, stream)
  local total, picked = 0, nil
  for _, weight in pairs(weights) do
    total = total + weight
  end
  local left = stream:Float(0, total)
  for entry, weight in pairs(weights) do
    if weight > 0 and left >= 0 then picked = entry end
    left = left - weight
  end
  return picked
end

---@param rows table<string, std.LootRow>
---@param name string
---@param stream RandomStream
---@param counts table<string, integer>
local function roll(rows, name, stream, counts)
  local row = rows[name]
  if not stream:Chance(row.Chance) then return end
  for _ = 1, stream:Int(row.Min, math.max(row.Min, row.Max)) do
    local entries = { unpack(row.All) }
    entries[#entries + 1] = pickByWeight(row.OneOf, stream)
    for _, entry in ipairs(entries) do
      if isNested(rows, name, entry) then
        roll(rows, entry, stream, counts)
      else
        counts[entry] = (counts[entry] or 0) + 1
      end
    end
  end
end

---@param name any
local function checkName(name)
  if type(name) == "string" and GetData("Loot")[name] then return end
  error(
    ('there is no loot "%s"; it needs a row in a table that Action.AddData adds as "Loot"'):format(tostring(name)),
    3
  )
end

--- Returns how many of each item a row gives this time.
---@param name string
---@param stream RandomStream? In place of the feature's own.
---@return table<string, integer>
function Loot:Roll(name, stream)
  checkName(name)
  local counts = {}
  roll(GetData("Loot"), name, stream or self.stream, counts)
  return counts
end

--- Returns the place nearest to `to` that is on this side of every wall.
---@param from Vector
---@param to Vector
---@return Vector
local function shortOfWalls(from, to)
  for _, hit in ipairs(World:SweepAll(from, to, { Radius = PICKUP_RADIUS })) do
    if not hit.StartedInside and not hit.Actor:IsA(Pawn) then return hit.Location end
  end
  return to
end

--- Rolls a row, and lays what it gives around a place.
---@param name string
---@param location Vector
---@param stream RandomStream?
---@return std.ItemPickup[]
function Loot:Drop(name, location, stream)
  checkName(name)
  local counts, items, pickups = self:Roll(name, stream), {}, {}
  for item in pairs(counts) do
    table.insert(items, item)
  end
  local firstYaw = math.random() * 360
  for i, item in ipairs(items) do
    local place = location + Rotator(0, firstYaw + 360 * i / #items, 0):Forward() * SCATTER
    pickups[i] =
      World:SpawnActor(ItemPickup, { Location = shortOfWalls(location, place), Item = item, Count = counts[item] })
  end
  return pickups
end

---@private
---@param victim Actor
function Loot:dropFromDead(_, victim)
  if victim:Has("LootTable") and victim.LootTable ~= "" then self:Drop(victim.LootTable, victim.Location) end
end

return Feature { Actions = { Action.AddComponents { Client = false, To = GameState, Components = { Loot = Loot } } } }
