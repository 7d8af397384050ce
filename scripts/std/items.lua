--- The kinds of item: the rows that `Action.AddData` has added under the name "Items".
local items = {}

--- A row of the table of items. A game's own columns are there too.
---@class std.ItemRow
---@field Title string
---@field Description string
---@field Icon string An image under `assets/`.
---@field IconFrame integer
---@field Color string That of its title.
---@field MaxStack integer
---@field StartCount integer How many a new bag has.
---@field Bound boolean Whether it cannot be dropped or traded.
---@field RenamedFrom string
---@field Class string|std.Item The class, or its module, that says what the item does.
---@field EquipSlot string Where it is worn.
---@field Look string The image that shows on a pawn.
---@field AbilitySet string A module.
---@field IsMissing boolean Whether the table has no such row.
---@field [string] any

--- What std reads where a table has no such column.
local DEFAULTS = {
  Title = "",
  Description = "",
  Icon = "",
  IconFrame = 1,
  Color = "",
  MaxStack = 1,
  StartCount = 0,
  Bound = false,
  RenamedFrom = "",
  Class = "",
  EquipSlot = "",
  Look = "",
  AbilitySet = "",
  Cue = "",
  Damage = 0,
  Cooldown = 0.5,
  Range = 0,
  Arc = 90,
  Magazine = 0,
  Ammo = "",
  ReloadTime = 1,
  Pellets = 1,
  Spread = 0,
  SpreadGrowth = 0,
}

--- By name. Widgets ask for each slot in each frame, so a row is copied only when its table has been edited.
---@type table<string, { source: any, row: std.ItemRow }>
local cache = {}

---@type table<string, boolean>
local warnedColumns = {}

--- Tells whether std can read a value of a column. A wrong one is no error, since that could stop a trade halfway.
---@param column string
---@param value any
---@return boolean
local function isUsable(column, value)
  local default = DEFAULTS[column]
  if default == nil or column == "Class" or type(value) == type(default) then return true end
  if not warnedColumns[column] then
    warnedColumns[column] = true
    local problem = "the column %s of the table of items is passed over: std needs a %s there, and its field is a %s"
    Log.Warn(problem:format(column, type(default), type(value)))
  end
  return false
end

---@param name string
---@param source table?
---@return std.ItemRow
local function withDefaults(name, source)
  ---@type table<string, any>
  local row = { IsMissing = source == nil }
  for column, value in pairs(DEFAULTS) do
    row[column] = value
  end
  for column, value in pairs(source or {}) do
    if isUsable(column, value) then row[column] = value end
  end
  if row.Title == "" then row.Title = name end
  row.MaxStack = math.max(math.floor(row.MaxStack), 1)
  -- The table's own row raises the error for a misspelt column.
  return setmetatable(row, { __index = source })
end

--- Returns the row of an item as it is now. One that the table lacks has the defaults, and `IsMissing`.
---@param name string
---@return std.ItemRow
function items.Get(name)
  local source, cached = GetData("Items")[name], cache[name]
  if not cached or cached.source ~= source then
    cached = { source = source, row = withDefaults(name, source) }
    cache[name] = cached
  end
  return cached.row
end

--- Tells whether the game has added any items.
---@return boolean
function items.hasRows() return next(GetData("Items")) ~= nil end

--- Returns the name that an item has now, by the column `RenamedFrom`.
---@param name string
---@return string
function items.GetCurrentName(name)
  if not items.Get(name).IsMissing then return name end
  for newName in pairs(GetData("Items")) do
    if items.Get(newName).RenamedFrom == name then return newName end
  end
  return name
end

--- Returns the class that an item's row names, if it names one.
---@param name string
---@return std.Item?
function items.GetClass(name)
  local class = items.Get(name).Class
  if type(class) ~= "string" then return class end
  return class ~= "" and require(class) or nil
end

--- Returns where an item is worn, or nil for one that is held.
---@param name string
---@return string?
function items.GetWornPlace(name)
  local place = items.Get(name).EquipSlot
  return place ~= "" and place ~= "Hand" and place or nil
end

return items
